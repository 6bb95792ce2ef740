//! Queries of a kernel. They are answered by [`clGetKernelInfo`].
//!
//! [`clGetKernelInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelInfo

use crate::info::param::table;

table! {
    KernelInfo for clhpp::Kernel {
        CL_KERNEL_FUNCTION_NAME = 0x1190 => FunctionName: String as crate::info::kernel_names::SourceName, "1.0";
        CL_KERNEL_NUM_ARGS = 0x1191 => NumArgs: u32, "1.0";
        CL_KERNEL_REFERENCE_COUNT = 0x1192 => ReferenceCount: u32, "1.0";
        CL_KERNEL_CONTEXT = 0x1193 => Context: clhpp::Context, "1.0";
        CL_KERNEL_PROGRAM = 0x1194 => Program: clhpp::Program, "1.0";
        CL_KERNEL_ATTRIBUTES = 0x1195 => Attributes: String, "1.2";
        CL_KERNEL_MAX_WARP_COUNT_ARM = 0x41E9 => MaxWarpCountArm: u32, "cl_arm_scheduling_controls";
    }
}
