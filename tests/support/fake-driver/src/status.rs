//! The status codes that the driver returns, less their `CL_` prefix.

pub type Outcome<T = ()> = Result<T, i32>;

pub fn require(condition: bool, otherwise: i32) -> Outcome {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub const DEVICE_NOT_FOUND: i32 = -1;
pub const OUT_OF_RESOURCES: i32 = -5;
pub const PROFILING_INFO_NOT_AVAILABLE: i32 = -7;
pub const MEM_COPY_OVERLAP: i32 = -8;
pub const IMAGE_FORMAT_MISMATCH: i32 = -9;
pub const IMAGE_FORMAT_NOT_SUPPORTED: i32 = -10;
pub const BUILD_PROGRAM_FAILURE: i32 = -11;
pub const MISALIGNED_SUB_BUFFER_OFFSET: i32 = -13;
pub const EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: i32 = -14;
pub const COMPILE_PROGRAM_FAILURE: i32 = -15;
pub const LINK_PROGRAM_FAILURE: i32 = -17;
pub const DEVICE_PARTITION_FAILED: i32 = -18;
pub const KERNEL_ARG_INFO_NOT_AVAILABLE: i32 = -19;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_PLATFORM: i32 = -32;
pub const INVALID_DEVICE: i32 = -33;
pub const INVALID_CONTEXT: i32 = -34;
pub const INVALID_COMMAND_QUEUE: i32 = -36;
pub const INVALID_HOST_PTR: i32 = -37;
pub const INVALID_MEM_OBJECT: i32 = -38;
pub const INVALID_IMAGE_FORMAT_DESCRIPTOR: i32 = -39;
pub const INVALID_IMAGE_SIZE: i32 = -40;
pub const INVALID_SAMPLER: i32 = -41;
pub const INVALID_BINARY: i32 = -42;
pub const INVALID_PROGRAM: i32 = -44;
pub const INVALID_PROGRAM_EXECUTABLE: i32 = -45;
pub const INVALID_KERNEL_NAME: i32 = -46;
pub const INVALID_KERNEL: i32 = -48;
pub const INVALID_ARG_INDEX: i32 = -49;
pub const INVALID_ARG_VALUE: i32 = -50;
pub const INVALID_ARG_SIZE: i32 = -51;
pub const INVALID_KERNEL_ARGS: i32 = -52;
pub const INVALID_WORK_DIMENSION: i32 = -53;
pub const INVALID_WORK_GROUP_SIZE: i32 = -54;
pub const INVALID_EVENT_WAIT_LIST: i32 = -57;
pub const INVALID_EVENT: i32 = -58;
pub const INVALID_OPERATION: i32 = -59;
pub const INVALID_GL_OBJECT: i32 = -60;
pub const INVALID_BUFFER_SIZE: i32 = -61;
pub const INVALID_GLOBAL_WORK_SIZE: i32 = -63;
pub const INVALID_IMAGE_DESCRIPTOR: i32 = -65;
pub const INVALID_PIPE_SIZE: i32 = -69;
pub const INVALID_GL_SHAREGROUP_REFERENCE_KHR: i32 = -1000;
pub const PLATFORM_NOT_FOUND_KHR: i32 = -1001;
pub const INVALID_COMMAND_BUFFER_KHR: i32 = -1138;
pub const INVALID_SYNC_POINT_WAIT_LIST_KHR: i32 = -1139;
pub const INVALID_MUTABLE_COMMAND_KHR: i32 = -1141;
pub const INVALID_SEMAPHORE_KHR: i32 = -1142;
pub const INVALID_D3D10_RESOURCE_KHR: i32 = -1003;
pub const INVALID_D3D11_RESOURCE_KHR: i32 = -1007;
pub const INVALID_EGL_OBJECT_KHR: i32 = -1093;
