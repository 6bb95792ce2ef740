//! Queries of a semaphore. They are answered by [`clGetSemaphoreInfoKHR`].
//!
//! [`clGetSemaphoreInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetSemaphoreInfoKHR

use crate::info::decode::Terminated;
use crate::info::param::table;
use crate::info::subject;
use crate::values::ext;

table! {
    SemaphoreInfo for subject::Semaphore {
        CL_SEMAPHORE_CONTEXT_KHR = 0x2039 => ContextKhr: clhpp::Context, "cl_khr_semaphore";
        CL_SEMAPHORE_REFERENCE_COUNT_KHR = 0x203A => ReferenceCountKhr: u32, "cl_khr_semaphore";
        CL_SEMAPHORE_PROPERTIES_KHR = 0x203B => PropertiesKhr: Vec<u64> as Terminated, "cl_khr_semaphore";
        CL_SEMAPHORE_PAYLOAD_KHR = 0x203C => PayloadKhr: u64, "cl_khr_semaphore";
        CL_SEMAPHORE_TYPE_KHR = 0x203D => TypeKhr: ext::SemaphoreType, "cl_khr_semaphore";
        CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x203F => ExportHandleTypesKhr: Vec<ext::SemaphoreHandleType>, "cl_khr_external_semaphore";
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR = 0x2053 => DeviceHandleListKhr: Vec<clhpp::Device>, "cl_khr_semaphore";
        CL_SEMAPHORE_EXPORTABLE_KHR = 0x2054 => ExportableKhr: bool, "cl_khr_external_semaphore";
    }
}
