//! Queries of a context. They are answered by [`clGetContextInfo`].
//!
//! [`clGetContextInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetContextInfo

use crate::info::decode::Terminated;
use crate::info::param::table;

table! {
    ContextInfo for clhpp::Context {
        CL_CONTEXT_REFERENCE_COUNT = 0x1080 => ReferenceCount: u32, "1.0";
        CL_CONTEXT_DEVICES = 0x1081 => Devices: Vec<clhpp::Device>, "1.0";
        /// The keys and values as they were given, without the terminating zero.
        CL_CONTEXT_PROPERTIES = 0x1082 => Properties: Vec<isize> as Terminated, "1.0";
        CL_CONTEXT_NUM_DEVICES = 0x1083 => NumDevices: u32, "1.1";
        CL_CONTEXT_D3D10_PREFER_SHARED_RESOURCES_KHR = 0x402C => D3d10PreferSharedResourcesKhr: bool, "cl_khr_d3d10_sharing";
        CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR = 0x402D => D3d11PreferSharedResourcesKhr: bool, "cl_khr_d3d11_sharing";
    }
}
