//! Queries of any memory object. They are answered by [`clGetMemObjectInfo`].
//!
//! [`clGetMemObjectInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetMemObjectInfo

use crate::info::decode::Terminated;
use crate::info::param::table;
use crate::values::ext;
use std::ffi::c_void;
use std::ptr::NonNull;

table! {
    MemInfo for clhpp::Memory {
        CL_MEM_TYPE = 0x1100 => Type: clhpp::MemObjectType, "1.0";
        CL_MEM_FLAGS = 0x1101 => Flags: clhpp::MemFlags, "1.0";
        /// The size of the object, in bytes.
        CL_MEM_SIZE = 0x1102 => Size: usize, "1.0";
        /// The host memory that the object uses, if any.
        CL_MEM_HOST_PTR = 0x1103 => HostPtr: Option<NonNull<c_void>>, "1.0";
        CL_MEM_MAP_COUNT = 0x1104 => MapCount: u32, "1.0";
        CL_MEM_REFERENCE_COUNT = 0x1105 => ReferenceCount: u32, "1.0";
        CL_MEM_CONTEXT = 0x1106 => Context: clhpp::Context, "1.0";
        /// The object that this one is a part or a view of.
        CL_MEM_ASSOCIATED_MEMOBJECT = 0x1107 => AssociatedMemobject: Option<clhpp::Memory>, "1.1";
        /// The offset of a sub-buffer in its parent, in bytes.
        CL_MEM_OFFSET = 0x1108 => Offset: usize, "1.1";
        CL_MEM_USES_SVM_POINTER = 0x1109 => UsesSvmPointer: bool, "2.0";
        CL_MEM_PROPERTIES = 0x110A => Properties: Vec<u64> as Terminated, "3.0";
        CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR = 0x2028 => Dx9MediaAdapterTypeKhr: ext::Dx9AdapterType, "cl_khr_dx9_media_sharing";
        CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR = 0x2029 => Dx9MediaSurfaceInfoKhr: ext::Dx9SurfaceInfo, "cl_khr_dx9_media_sharing";
        CL_MEM_D3D10_RESOURCE_KHR = 0x4015 => D3d10ResourceKhr: Option<NonNull<c_void>>, "cl_khr_d3d10_sharing";
        CL_MEM_D3D11_RESOURCE_KHR = 0x401E => D3d11ResourceKhr: Option<NonNull<c_void>>, "cl_khr_d3d11_sharing";
        CL_MEM_DX9_RESOURCE_INTEL = 0x4027 => Dx9ResourceIntel: Option<NonNull<c_void>>, "cl_intel_dx9_media_sharing";
        CL_MEM_DX9_SHARED_HANDLE_INTEL = 0x4074 => Dx9SharedHandleIntel: Option<NonNull<c_void>>, "cl_intel_dx9_media_sharing";
        CL_MEM_VA_API_MEDIA_SURFACE_INTEL = 0x4098 => VaApiMediaSurfaceIntel: Option<NonNull<c_void>>, "cl_intel_va_api_media_sharing";
        CL_MEM_USES_SVM_POINTER_ARM = 0x40B7 => UsesSvmPointerArm: bool, "cl_arm_shared_virtual_memory";
        CL_MEM_DEVICE_ADDRESS_EXT = 0x5001 => DeviceAddressExt: Vec<u64>, "cl_ext_buffer_device_address";
    }
}
