//! Constants that clinfo prints by a name which this crate's value sets do not have.

const NAMES: &[(&str, u64)] = &[
    ("CL_NONE", 0),
    ("CL_DEVICE_PARTITION_BY_NAMES_INTEL", 0x4052),
    ("CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT", 0x4052),
    // Of earlier drafts of their extensions.
    ("CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", 1 << 3),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR", 0x2063),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR", 0x2064),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR", 0x2065),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR", 0x2066),
    ("CL_QUEUE_NO_SYNC_OPERATIONS_INTEL", 1 << 29),
    ("CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", 1 << 0),
    ("CL_GLOBAL_FP_ATOMIC_ADD_EXT", 1 << 1),
    ("CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", 1 << 2),
    ("CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", 1 << 16),
    ("CL_LOCAL_FP_ATOMIC_ADD_EXT", 1 << 17),
    ("CL_LOCAL_FP_ATOMIC_MIN_MAX_EXT", 1 << 18),
    // Context properties, in CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL. The misspelling is clinfo's.
    ("CL_GL_CONTEXT_KHR", 0x2008),
    ("CL_EGL_DISPALY_KHR", 0x2009),
    ("CL_EGL_DISPLAY_KHR", 0x2009),
    ("CL_GLX_DISPLAY_KHR", 0x200A),
    ("CL_WGL_HDC_KHR", 0x200B),
    ("CL_CGL_SHAREGROUP_KHR", 0x200C),
    ("CL_CONTEXT_ADAPTER_D3D9_KHR", 0x2025),
    ("CL_CONTEXT_ADAPTER_D3D9EX_KHR", 0x2026),
    ("CL_CONTEXT_ADAPTER_DXVA_KHR", 0x2027),
    ("CL_CONTEXT_D3D10_DEVICE_KHR", 0x4014),
    ("CL_CONTEXT_D3D11_DEVICE_KHR", 0x401D),
    ("CL_CONTEXT_D3D9_DEVICE_INTEL", 0x4026),
    ("CL_CONTEXT_D3D9EX_DEVICE_INTEL", 0x4072),
    ("CL_CONTEXT_DXVA_DEVICE_INTEL", 0x4073),
    ("CL_CONTEXT_VA_API_DISPLAY_INTEL", 0x4097),
];

pub(super) fn value_of(name: &str) -> Option<u64> {
    if let Some(bit) = name.strip_prefix("CL_QUEUE_CAPABILITY_UNKNOWN_") {
        return 1_u64.checked_shl(bit.parse().ok()?);
    }
    // clinfo 3.0.25 runs other names on after that of the third atomic capability.
    let name = name.split_once("CL_UNKNOWN_FP_ATOMIC_").map_or(name, |(first, _)| first);
    NAMES.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}
