//! Value sets of vendor extensions.

use super::declare::open_enum;
use super::flags::flags;

flags! {
    /// What a device can do with one kind of unified shared memory.
    UsmCapabilities: u64 = cl_device_unified_shared_memory_capabilities_intel {
        ACCESS = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL as 1 << 0,
        ATOMIC_ACCESS = CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL as 1 << 1,
        CONCURRENT_ACCESS = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL as 1 << 2,
        CONCURRENT_ATOMIC_ACCESS = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL as 1 << 3,
    }
}

flags! {
    /// Hints for an allocation of unified shared memory.
    UsmFlags: u64 = cl_mem_alloc_flags_intel {
        WRITE_COMBINED = CL_MEM_ALLOC_WRITE_COMBINED_INTEL as 1 << 0,
        INITIAL_PLACEMENT_DEVICE = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL as 1 << 1,
        INITIAL_PLACEMENT_HOST = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL as 1 << 2,
    }
}

open_enum! {
    /// Where unified shared memory lives.
    UsmType: u32 = cl_unified_shared_memory_type_intel {
        UNKNOWN = CL_MEM_TYPE_UNKNOWN_INTEL as 0x4196,
        HOST = CL_MEM_TYPE_HOST_INTEL as 0x4197,
        DEVICE = CL_MEM_TYPE_DEVICE_INTEL as 0x4198,
        SHARED = CL_MEM_TYPE_SHARED_INTEL as 0x4199,
    }
}

flags! {
    /// Special instructions of an Intel GPU.
    FeatureCapabilitiesIntel: u64 = cl_device_feature_capabilities_intel {
        DP4A = CL_DEVICE_FEATURE_FLAG_DP4A_INTEL as 1 << 0,
        DPAS = CL_DEVICE_FEATURE_FLAG_DPAS_INTEL as 1 << 1,
    }
}

flags! {
    /// The commands that a queue family accepts. If no flag is set, it accepts all of them.
    QueueCapabilitiesIntel: u64 = cl_command_queue_capabilities_intel {
        CREATE_SINGLE_QUEUE_EVENTS = CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL as 1 << 0,
        CREATE_CROSS_QUEUE_EVENTS = CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL as 1 << 1,
        SINGLE_QUEUE_EVENT_WAIT_LIST = CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL as 1 << 2,
        CROSS_QUEUE_EVENT_WAIT_LIST = CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL as 1 << 3,
        TRANSFER_BUFFER = CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL as 1 << 8,
        TRANSFER_BUFFER_RECT = CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL as 1 << 9,
        MAP_BUFFER = CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL as 1 << 10,
        FILL_BUFFER = CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL as 1 << 11,
        TRANSFER_IMAGE = CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL as 1 << 12,
        MAP_IMAGE = CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL as 1 << 13,
        FILL_IMAGE = CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL as 1 << 14,
        TRANSFER_BUFFER_IMAGE = CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL as 1 << 15,
        TRANSFER_IMAGE_BUFFER = CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL as 1 << 16,
        MARKER = CL_QUEUE_CAPABILITY_MARKER_INTEL as 1 << 24,
        BARRIER = CL_QUEUE_CAPABILITY_BARRIER_INTEL as 1 << 25,
        KERNEL = CL_QUEUE_CAPABILITY_KERNEL_INTEL as 1 << 26,
    }
}

flags! {
    /// The scheduling controls of an Arm GPU.
    SchedulingControlsArm: u64 = cl_device_scheduling_controls_capabilities_arm {
        KERNEL_BATCHING = CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM as 1 << 0,
        WORKGROUP_BATCH_SIZE = CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM as 1 << 1,
        WORKGROUP_BATCH_SIZE_MODIFIER = CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM as 1 << 2,
        DEFERRED_FLUSH = CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM as 1 << 3,
        REGISTER_ALLOCATION = CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM as 1 << 4,
        WARP_THROTTLING = CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM as 1 << 5,
        COMPUTE_UNIT_BATCH_QUEUE_SIZE = CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM as 1 << 6,
        COMPUTE_UNIT_LIMIT = CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM as 1 << 7,
    }
}

flags! {
    /// The ways in which a kernel can terminate itself.
    TerminationCapabilitiesArm: u64 = cl_device_controlled_termination_capabilities_arm {
        SUCCESS = CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM as 1 << 0,
        FAILURE = CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM as 1 << 1,
        QUERY = CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM as 1 << 2,
    }
}

open_enum! {
    /// The reason why a command was terminated.
    TerminationReasonArm: u32 = cl_command_termination_reason_arm {
        COMPLETION = CL_COMMAND_TERMINATION_COMPLETION_ARM as 0,
        CONTROLLED_SUCCESS = CL_COMMAND_TERMINATION_CONTROLLED_SUCCESS_ARM as 1,
        CONTROLLED_FAILURE = CL_COMMAND_TERMINATION_CONTROLLED_FAILURE_ARM as 2,
        ERROR = CL_COMMAND_TERMINATION_ERROR_ARM as 3,
    }
}

flags! {
    /// Kinds of memory on an Imagination GPU.
    MemAllocFlagsImg: u64 = cl_mem_alloc_flags_img {
        RELAX_REQUIREMENTS = CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG as 1 << 0,
        GPU_WRITE_COMBINE = CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG as 1 << 1,
        GPU_CACHED = CL_MEM_ALLOC_GPU_CACHED_IMG as 1 << 2,
        CPU_LOCAL = CL_MEM_ALLOC_CPU_LOCAL_IMG as 1 << 3,
        GPU_LOCAL = CL_MEM_ALLOC_GPU_LOCAL_IMG as 1 << 4,
        GPU_PRIVATE = CL_MEM_ALLOC_GPU_PRIVATE_IMG as 1 << 5,
    }
}
