//! Queries of an allocation of unified shared memory. They are answered by
//! [`clGetMemAllocInfoINTEL`].
//!
//! [`clGetMemAllocInfoINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html

use crate::info::param::table;
use crate::info::subject;
use crate::values::ext;
use std::ffi::c_void;
use std::ptr::NonNull;

table! {
    UsmInfo for subject::UsmAllocation {
        CL_MEM_ALLOC_FLAGS_INTEL = 0x4195 => FlagsIntel: ext::UsmFlags, "cl_intel_unified_shared_memory";
        CL_MEM_ALLOC_TYPE_INTEL = 0x419A => TypeIntel: ext::UsmType, "cl_intel_unified_shared_memory";
        CL_MEM_ALLOC_BASE_PTR_INTEL = 0x419B => BasePtrIntel: Option<NonNull<c_void>>, "cl_intel_unified_shared_memory";
        CL_MEM_ALLOC_SIZE_INTEL = 0x419C => SizeIntel: usize, "cl_intel_unified_shared_memory";
        CL_MEM_ALLOC_DEVICE_INTEL = 0x419D => DeviceIntel: Option<clhpp::Device>, "cl_intel_unified_shared_memory";
        CL_MEM_ALLOC_BUFFER_LOCATION_INTEL = 0x419E => BufferLocationIntel: u32, "cl_intel_mem_alloc_buffer_location";
    }
}
