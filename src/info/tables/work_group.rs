//! Queries of a kernel's work-groups on one device. They are answered by
//! [`clGetKernelWorkGroupInfo`].
//!
//! [`clGetKernelWorkGroupInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelWorkGroupInfo

use crate::info::param::table;
use crate::info::subject;
use crate::values::ext;

table! {
    WorkGroupInfo for subject::KernelWorkGroup {
        /// The largest work-group that this kernel can have.
        CL_KERNEL_WORK_GROUP_SIZE = 0x11B0 => WorkGroupSize: usize, "1.0";
        /// The kernel's `reqd_work_group_size`, or zeros if it has none.
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11B1 => CompileWorkGroupSize: [usize; 3], "1.0";
        /// The local memory that the kernel uses, in bytes, including the local arguments that are
        /// set so far.
        CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2 => LocalMemSize: u64, "1.0";
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x11B3 => PreferredWorkGroupSizeMultiple: usize, "1.1";
        /// The private memory that each work-item uses, in bytes.
        CL_KERNEL_PRIVATE_MEM_SIZE = 0x11B4 => PrivateMemSize: u64, "1.1";
        /// The maximum global size. It is defined only for custom devices and built-in kernels.
        CL_KERNEL_GLOBAL_WORK_SIZE = 0x11B5 => GlobalWorkSize: [usize; 3], "1.2";
        CL_KERNEL_SPILL_MEM_SIZE_INTEL = 0x4109 => SpillMemSizeIntel: u64, "cl_intel_required_subgroup_size";
        CL_KERNEL_ALLOCATIONS_INFO_INTEL = 0x425A => AllocationsInfoIntel: Vec<ext::KernelAllocationIntel>, "cl_intel_kernel_allocations_info";
    }
}
