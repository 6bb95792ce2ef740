//! Value sets of KHR and EXT extensions.

use super::declare::open_enum;
use super::flags::flags;

flags! {
    /// The kinds of object that a device can terminate.
    TerminateCapabilities: u64 = cl_device_terminate_capability_khr {
        CONTEXT = CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR as 1 << 0,
    }
}

flags! {
    /// The clocks that a kernel can read.
    KernelClockCapabilities: u64 = cl_device_kernel_clock_capabilities_khr {
        SCOPE_DEVICE = CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR as 1 << 0,
        SCOPE_WORK_GROUP = CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR as 1 << 1,
        SCOPE_SUB_GROUP = CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR as 1 << 2,
    }
}

flags! {
    /// Atomic operations on one floating-point type.
    FpAtomicCapabilities: u64 = cl_device_fp_atomic_capabilities_ext {
        GLOBAL_FP_ATOMIC_LOAD_STORE = CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT as 1 << 0,
        GLOBAL_FP_ATOMIC_ADD = CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT as 1 << 1,
        GLOBAL_FP_ATOMIC_MIN_MAX = CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT as 1 << 2,
        LOCAL_FP_ATOMIC_LOAD_STORE = CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT as 1 << 16,
        LOCAL_FP_ATOMIC_ADD = CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT as 1 << 17,
        LOCAL_FP_ATOMIC_MIN_MAX = CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT as 1 << 18,
    }
}

flags! {
    /// What command buffers can do across devices.
    PlatformCommandBufferCapabilities: u64 = cl_platform_command_buffer_capabilities_khr {
        UNIVERSAL_SYNC = CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR as 1 << 0,
        REMAP_QUEUES = CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR as 1 << 1,
        AUTOMATIC_REMAP = CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR as 1 << 2,
    }
}

flags! {
    /// What command buffers can do on a device.
    CommandBufferCapabilities: u64 = cl_device_command_buffer_capabilities_khr {
        KERNEL_PRINTF = CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR as 1 << 0,
        DEVICE_SIDE_ENQUEUE = CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR as 1 << 1,
        SIMULTANEOUS_USE = CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR as 1 << 2,
        MULTIPLE_QUEUE = CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR as 1 << 4,
    }
}

open_enum! {
    /// The state of a command buffer. Older revisions of the extension call the value 2 pending.
    CommandBufferState: u32 = cl_command_buffer_state_khr {
        RECORDING = CL_COMMAND_BUFFER_STATE_RECORDING_KHR as 0,
        EXECUTABLE = CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR as 1,
        FINALIZED = CL_COMMAND_BUFFER_STATE_FINALIZED_KHR as 2,
    }
}

flags! {
    /// The parts of a recorded launch that can change.
    MutableDispatchFields: u64 = cl_mutable_dispatch_fields_khr {
        GLOBAL_OFFSET = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR as 1 << 0,
        GLOBAL_SIZE = CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR as 1 << 1,
        LOCAL_SIZE = CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR as 1 << 2,
        ARGUMENTS = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR as 1 << 3,
        EXEC_INFO = CL_MUTABLE_DISPATCH_EXEC_INFO_KHR as 1 << 4,
    }
}

open_enum! {
    /// The kind of a semaphore.
    SemaphoreType: u32 = cl_semaphore_type_khr {
        BINARY = CL_SEMAPHORE_TYPE_BINARY_KHR as 1,
    }
}

open_enum! {
    /// The type of handle through which a semaphore is shared with other APIs.
    SemaphoreHandleType: u32 = cl_external_semaphore_handle_type_khr {
        OPAQUE_FD = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR as 0x2055,
        OPAQUE_WIN32 = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR as 0x2056,
        OPAQUE_WIN32_KMT = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR as 0x2057,
        SYNC_FD = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR as 0x2058,
        D3D12_FENCE = CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR as 0x2059,
        OPAQUE_WIN32_NAME = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR as 0x2068,
    }
}

open_enum! {
    /// The type of handle through which memory is shared with other APIs.
    MemoryHandleType: u32 = cl_external_memory_handle_type_khr {
        OPAQUE_FD = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR as 0x2060,
        OPAQUE_WIN32 = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR as 0x2061,
        OPAQUE_WIN32_KMT = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR as 0x2062,
        DMA_BUF = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR as 0x2067,
        OPAQUE_WIN32_NAME = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR as 0x2069,
        ANDROID_HARDWARE_BUFFER = CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR as 0x2070,
    }
}

open_enum! {
    /// The API behind a DirectX 9 media surface.
    Dx9AdapterType: u32 = cl_dx9_media_adapter_type_khr {
        D3D9 = CL_ADAPTER_D3D9_KHR as 0x2020,
        D3D9EX = CL_ADAPTER_D3D9EX_KHR as 0x2021,
        DXVA = CL_ADAPTER_DXVA_KHR as 0x2022,
    }
}

open_enum! {
    /// A way to split a device under `cl_ext_device_fission`.
    FissionKind: u64 = cl_device_partition_property_ext {
        EQUALLY = CL_DEVICE_PARTITION_EQUALLY_EXT as 0x4050,
        BY_COUNTS = CL_DEVICE_PARTITION_BY_COUNTS_EXT as 0x4051,
        BY_NAMES = CL_DEVICE_PARTITION_BY_NAMES_EXT as 0x4052,
        BY_AFFINITY_DOMAIN = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT as 0x4053,
    }
}

open_enum! {
    /// An affinity domain under `cl_ext_device_fission`.
    FissionDomain: u64 = cl_device_partition_property_ext {
        L1_CACHE = CL_AFFINITY_DOMAIN_L1_CACHE_EXT as 0x1,
        L2_CACHE = CL_AFFINITY_DOMAIN_L2_CACHE_EXT as 0x2,
        L3_CACHE = CL_AFFINITY_DOMAIN_L3_CACHE_EXT as 0x3,
        L4_CACHE = CL_AFFINITY_DOMAIN_L4_CACHE_EXT as 0x4,
        NUMA = CL_AFFINITY_DOMAIN_NUMA_EXT as 0x10,
        NEXT_FISSIONABLE = CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT as 0x100,
    }
}
