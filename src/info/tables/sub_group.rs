//! Queries of a kernel's sub-groups on one device. They are answered by
//! [`clGetKernelSubGroupInfo`].
//!
//! [`clGetKernelSubGroupInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelSubGroupInfo

use crate::info::param::table;
use crate::info::subject;

table! {
    SubGroupInfo for subject::KernelSubGroup {
        /// The local size that gives a number of sub-groups, which is the query's input. It is all
        /// zeros if there is no such size.
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT = 0x11B8 => LocalSizeForSubGroupCount: [usize; 3], "2.1";
        CL_KERNEL_MAX_NUM_SUB_GROUPS = 0x11B9 => MaxNumSubGroups: usize, "2.1";
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS = 0x11BA => CompileNumSubGroups: usize, "2.1";
        /// The maximum size of a sub-group for a local size, which is the query's input.
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE = 0x2033 => MaxSubGroupSizeForNdrange: usize, "2.1";
        /// The number of sub-groups in a work-group for a local size, which is the query's input.
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE = 0x2034 => SubGroupCountForNdrange: usize, "2.1";
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL = 0x410A => CompileSubGroupSizeIntel: usize, "cl_intel_required_subgroup_size";
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR = 0x2033 => MaxSubGroupSizeForNdrangeKhr: usize, "cl_khr_subgroups", getter "clGetKernelSubGroupInfoKHR";
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR = 0x2034 => SubGroupCountForNdrangeKhr: usize, "cl_khr_subgroups", getter "clGetKernelSubGroupInfoKHR";
    }
}
