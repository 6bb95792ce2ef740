//! Queries of a recorded launch that can be changed. They are answered by
//! [`clGetMutableCommandInfoKHR`].
//!
//! [`clGetMutableCommandInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetMutableCommandInfoKHR

use crate::info::decode::Terminated;
use crate::info::param::table;
use crate::info::subject;
use std::ffi::c_void;
use std::ptr::NonNull;

table! {
    MutableCommandInfo for subject::MutableCommand {
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR = 0x12A0 => CommandQueueKhr: Option<clhpp::handle::QueueId>, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR = 0x12A1 => CommandBufferKhr: Option<NonNull<c_void>>, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR = 0x12A2 => PropertiesArrayKhr: Vec<u64> as Terminated, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_DISPATCH_KERNEL_KHR = 0x12A3 => DispatchKernelKhr: Option<clhpp::handle::KernelId>, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR = 0x12A4 => DispatchDimensionsKhr: u32, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR = 0x12A5 => DispatchGlobalWorkOffsetKhr: Vec<usize>, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR = 0x12A6 => DispatchGlobalWorkSizeKhr: Vec<usize>, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR = 0x12A7 => DispatchLocalWorkSizeKhr: Vec<usize>, "cl_khr_command_buffer_mutable_dispatch";
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR = 0x12AD => CommandTypeKhr: clhpp::CommandType, "cl_khr_command_buffer_mutable_dispatch";
    }
}
