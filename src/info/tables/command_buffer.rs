//! Queries of a command buffer. They are answered by [`clGetCommandBufferInfoKHR`].
//!
//! [`clGetCommandBufferInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetCommandBufferInfoKHR

use crate::info::decode::Terminated;
use crate::info::param::table;
use crate::info::subject;
use crate::values::ext;

table! {
    CommandBufferInfo for subject::CommandBuffer {
        CL_COMMAND_BUFFER_QUEUES_KHR = 0x1294 => QueuesKhr: Vec<clhpp::CommandQueue>, "cl_khr_command_buffer";
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR = 0x1295 => NumQueuesKhr: u32, "cl_khr_command_buffer";
        CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR = 0x1296 => ReferenceCountKhr: u32, "cl_khr_command_buffer";
        CL_COMMAND_BUFFER_STATE_KHR = 0x1297 => StateKhr: ext::CommandBufferState, "cl_khr_command_buffer";
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR = 0x1298 => PropertiesArrayKhr: Vec<u64> as Terminated, "cl_khr_command_buffer";
        CL_COMMAND_BUFFER_CONTEXT_KHR = 0x1299 => ContextKhr: clhpp::Context, "cl_khr_command_buffer";
    }
}
