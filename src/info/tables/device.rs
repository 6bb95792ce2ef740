//! Queries of a device. They are answered by [`clGetDeviceInfo`].
//!
//! [`clGetDeviceInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceInfo

use crate::info::decode::{StringPointers, Terminated};
use crate::info::param::table;
use crate::values::ext;

table! {
    DeviceInfo for clhpp::Device {
        CL_DEVICE_TYPE = 0x1000 => Type: clhpp::DeviceType, "1.0";
        /// The PCI vendor id, or one from Khronos.
        CL_DEVICE_VENDOR_ID = 0x1001 => VendorId: u32, "1.0";
        CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002 => MaxComputeUnits: u32, "1.0";
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS = 0x1003 => MaxWorkItemDimensions: u32, "1.0";
        /// The maximum number of work-items in a work-group. A kernel's own limit may be lower.
        CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004 => MaxWorkGroupSize: usize, "1.0";
        /// The largest local size in each dimension.
        CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005 => MaxWorkItemSizes: Vec<usize>, "1.0", deprecated "3.1";
        /// The largest local size in each dimension.
        CL_DEVICE_MAX_WORK_GROUP_SIZES = 0x1005 => MaxWorkGroupSizes: Vec<usize>, "3.1";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = 0x1006 => PreferredVectorWidthChar: u32, "1.0";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT = 0x1007 => PreferredVectorWidthShort: u32, "1.0";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = 0x1008 => PreferredVectorWidthInt: u32, "1.0";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG = 0x1009 => PreferredVectorWidthLong: u32, "1.0";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT = 0x100A => PreferredVectorWidthFloat: u32, "1.0";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = 0x100B => PreferredVectorWidthDouble: u32, "1.0";
        /// The maximum clock frequency, in MHz.
        CL_DEVICE_MAX_CLOCK_FREQUENCY = 0x100C => MaxClockFrequency: u32, "1.0";
        /// The width of a global pointer, in bits.
        CL_DEVICE_ADDRESS_BITS = 0x100D => AddressBits: u32, "1.0";
        CL_DEVICE_MAX_READ_IMAGE_ARGS = 0x100E => MaxReadImageArgs: u32, "1.0";
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS = 0x100F => MaxWriteImageArgs: u32, "1.0";
        /// The maximum size of one memory object, in bytes.
        CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010 => MaxMemAllocSize: u64, "1.0";
        CL_DEVICE_IMAGE2D_MAX_WIDTH = 0x1011 => Image2dMaxWidth: usize, "1.0";
        CL_DEVICE_IMAGE2D_MAX_HEIGHT = 0x1012 => Image2dMaxHeight: usize, "1.0";
        CL_DEVICE_IMAGE3D_MAX_WIDTH = 0x1013 => Image3dMaxWidth: usize, "1.0";
        CL_DEVICE_IMAGE3D_MAX_HEIGHT = 0x1014 => Image3dMaxHeight: usize, "1.0";
        CL_DEVICE_IMAGE3D_MAX_DEPTH = 0x1015 => Image3dMaxDepth: usize, "1.0";
        CL_DEVICE_IMAGE_SUPPORT = 0x1016 => ImageSupport: bool, "1.0";
        /// The maximum total size of a kernel's arguments, in bytes.
        CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017 => MaxParameterSize: usize, "1.0";
        CL_DEVICE_MAX_SAMPLERS = 0x1018 => MaxSamplers: u32, "1.0";
        /// The alignment of a sub-buffer's start, in bits.
        CL_DEVICE_MEM_BASE_ADDR_ALIGN = 0x1019 => MemBaseAddrAlign: u32, "1.0";
        /// The smallest alignment that can be used for any data type, in bytes.
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE = 0x101A => MinDataTypeAlignSize: u32, "1.0", deprecated "1.2";
        CL_DEVICE_SINGLE_FP_CONFIG = 0x101B => SingleFpConfig: clhpp::FpConfig, "1.0";
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE = 0x101C => GlobalMemCacheType: clhpp::CacheType, "1.0";
        /// The size of a line of the global memory cache, in bytes.
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = 0x101D => GlobalMemCachelineSize: u32, "1.0";
        /// The size of the global memory cache, in bytes.
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101E => GlobalMemCacheSize: u64, "1.0";
        /// The size of global memory, in bytes.
        CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F => GlobalMemSize: u64, "1.0";
        /// The maximum size of a constant buffer, in bytes.
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE = 0x1020 => MaxConstantBufferSize: u64, "1.0";
        CL_DEVICE_MAX_CONSTANT_ARGS = 0x1021 => MaxConstantArgs: u32, "1.0";
        CL_DEVICE_LOCAL_MEM_TYPE = 0x1022 => LocalMemType: clhpp::LocalMemType, "1.0";
        /// The size of local memory, in bytes.
        CL_DEVICE_LOCAL_MEM_SIZE = 0x1023 => LocalMemSize: u64, "1.0";
        CL_DEVICE_ERROR_CORRECTION_SUPPORT = 0x1024 => ErrorCorrectionSupport: bool, "1.0";
        /// The resolution of the device's timer, in nanoseconds.
        CL_DEVICE_PROFILING_TIMER_RESOLUTION = 0x1025 => ProfilingTimerResolution: usize, "1.0";
        CL_DEVICE_ENDIAN_LITTLE = 0x1026 => EndianLittle: bool, "1.0";
        CL_DEVICE_AVAILABLE = 0x1027 => Available: bool, "1.0";
        CL_DEVICE_COMPILER_AVAILABLE = 0x1028 => CompilerAvailable: bool, "1.0";
        CL_DEVICE_EXECUTION_CAPABILITIES = 0x1029 => ExecutionCapabilities: clhpp::ExecCapabilities, "1.0";
        CL_DEVICE_QUEUE_PROPERTIES = 0x102A => QueueProperties: clhpp::QueueProperties, "1.0", deprecated "2.0";
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES = 0x102A => QueueOnHostProperties: clhpp::QueueProperties, "2.0";
        CL_DEVICE_NAME = 0x102B => Name: String, "1.0";
        CL_DEVICE_VENDOR = 0x102C => Vendor: String, "1.0";
        /// The driver's version, in a form that the vendor chooses.
        CL_DRIVER_VERSION = 0x102D => DriverVersion: String, "1.0";
        CL_DEVICE_PROFILE = 0x102E => Profile: String, "1.0";
        CL_DEVICE_VERSION = 0x102F => Version: clhpp::VersionString, "1.0";
        CL_DEVICE_EXTENSIONS = 0x1030 => Extensions: clhpp::NameList, "1.0";
        CL_DEVICE_PLATFORM = 0x1031 => Platform: clhpp::Platform, "1.0";
        /// The device's support for `double`. It is empty if there is none.
        CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032 => DoubleFpConfig: clhpp::FpConfig, "1.2";
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF = 0x1034 => PreferredVectorWidthHalf: u32, "1.1";
        CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035 => HostUnifiedMemory: bool, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR = 0x1036 => NativeVectorWidthChar: u32, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT = 0x1037 => NativeVectorWidthShort: u32, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = 0x1038 => NativeVectorWidthInt: u32, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG = 0x1039 => NativeVectorWidthLong: u32, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 0x103A => NativeVectorWidthFloat: u32, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0x103B => NativeVectorWidthDouble: u32, "1.1";
        CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF = 0x103C => NativeVectorWidthHalf: u32, "1.1";
        CL_DEVICE_OPENCL_C_VERSION = 0x103D => OpenclCVersion: clhpp::VersionString, "1.1", deprecated "3.0";
        CL_DEVICE_LINKER_AVAILABLE = 0x103E => LinkerAvailable: bool, "1.2";
        CL_DEVICE_BUILT_IN_KERNELS = 0x103F => BuiltInKernels: clhpp::NameList, "1.2";
        /// The maximum number of pixels in a 1D buffer image.
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE = 0x1040 => ImageMaxBufferSize: usize, "1.2";
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE = 0x1041 => ImageMaxArraySize: usize, "1.2";
        /// The device that this one was split from, or `None` for a root device.
        CL_DEVICE_PARENT_DEVICE = 0x1042 => ParentDevice: Option<clhpp::Device>, "1.2";
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES = 0x1043 => PartitionMaxSubDevices: u32, "1.2";
        /// The ways in which the device can be split.
        CL_DEVICE_PARTITION_PROPERTIES = 0x1044 => PartitionProperties: Vec<clhpp::PartitionKind> as Terminated, "1.2";
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN = 0x1045 => PartitionAffinityDomain: clhpp::AffinityDomain, "1.2";
        /// How this sub-device was created, or `None` for a root device.
        CL_DEVICE_PARTITION_TYPE = 0x1046 => PartitionType: Option<clhpp::Partition>, "1.2";
        CL_DEVICE_REFERENCE_COUNT = 0x1047 => ReferenceCount: u32, "1.2";
        CL_DEVICE_PREFERRED_INTEROP_USER_SYNC = 0x1048 => PreferredInteropUserSync: bool, "1.2";
        /// The size of the buffer that holds a kernel's `printf` output, in bytes.
        CL_DEVICE_PRINTF_BUFFER_SIZE = 0x1049 => PrintfBufferSize: usize, "1.2";
        /// The alignment of the rows of a 2D image that is created from a buffer, in pixels.
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT = 0x104A => ImagePitchAlignment: u32, "2.0";
        /// The alignment of the host memory behind a 2D image that is created from a buffer, in
        /// pixels.
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT = 0x104B => ImageBaseAddressAlignment: u32, "2.0";
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS = 0x104C => MaxReadWriteImageArgs: u32, "2.0";
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE = 0x104D => MaxGlobalVariableSize: usize, "2.0";
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES = 0x104E => QueueOnDeviceProperties: clhpp::QueueProperties, "2.0";
        /// The preferred size of an on-device queue, in bytes.
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE = 0x104F => QueueOnDevicePreferredSize: u32, "2.0";
        /// The maximum size of an on-device queue, in bytes.
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE = 0x1050 => QueueOnDeviceMaxSize: u32, "2.0";
        CL_DEVICE_MAX_ON_DEVICE_QUEUES = 0x1051 => MaxOnDeviceQueues: u32, "2.0";
        CL_DEVICE_MAX_ON_DEVICE_EVENTS = 0x1052 => MaxOnDeviceEvents: u32, "2.0";
        CL_DEVICE_SVM_CAPABILITIES = 0x1053 => SvmCapabilities: clhpp::SvmCapabilities, "2.0";
        CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE = 0x1054 => GlobalVariablePreferredTotalSize: usize, "2.0";
        CL_DEVICE_MAX_PIPE_ARGS = 0x1055 => MaxPipeArgs: u32, "2.0";
        CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = 0x1056 => PipeMaxActiveReservations: u32, "2.0";
        CL_DEVICE_PIPE_MAX_PACKET_SIZE = 0x1057 => PipeMaxPacketSize: u32, "2.0";
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT = 0x1058 => PreferredPlatformAtomicAlignment: u32, "2.0";
        CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT = 0x1059 => PreferredGlobalAtomicAlignment: u32, "2.0";
        CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT = 0x105A => PreferredLocalAtomicAlignment: u32, "2.0";
        /// The supported intermediate languages, such as `SPIR-V_1.2`. It is empty if there are
        /// none.
        CL_DEVICE_IL_VERSION = 0x105B => IlVersion: clhpp::NameList, "2.1";
        /// The maximum number of sub-groups in a work-group, or 0 if the device has no sub-groups.
        CL_DEVICE_MAX_NUM_SUB_GROUPS = 0x105C => MaxNumSubGroups: u32, "2.1";
        CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = 0x105D => SubGroupIndependentForwardProgress: bool, "2.1";
        CL_DEVICE_NUMERIC_VERSION = 0x105E => NumericVersion: clhpp::Version, "3.0";
        CL_DEVICE_EXTENSIONS_WITH_VERSION = 0x1060 => ExtensionsWithVersion: Vec<clhpp::NameVersion>, "3.0";
        CL_DEVICE_ILS_WITH_VERSION = 0x1061 => IlsWithVersion: Vec<clhpp::NameVersion>, "3.0";
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION = 0x1062 => BuiltInKernelsWithVersion: Vec<clhpp::NameVersion>, "3.0";
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES = 0x1063 => AtomicMemoryCapabilities: clhpp::AtomicCapabilities, "3.0";
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES = 0x1064 => AtomicFenceCapabilities: clhpp::AtomicCapabilities, "3.0";
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065 => NonUniformWorkGroupSupport: bool, "3.0";
        CL_DEVICE_OPENCL_C_ALL_VERSIONS = 0x1066 => OpenclCAllVersions: Vec<clhpp::NameVersion>, "3.0";
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x1067 => PreferredWorkGroupSizeMultiple: usize, "3.0";
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT = 0x1068 => WorkGroupCollectiveFunctionsSupport: bool, "3.0";
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = 0x1069 => GenericAddressSpaceSupport: bool, "3.0";
        /// An identifier of the device that is the same in every process and API.
        CL_DEVICE_UUID = 0x106A => Uuid: [u8; 16], "3.1";
        CL_DRIVER_UUID = 0x106B => DriverUuid: [u8; 16], "3.1";
        CL_DEVICE_LUID_VALID = 0x106C => LuidValid: bool, "3.1";
        /// The device's locally unique identifier. It is meaningful only if [`LuidValid`] is true.
        CL_DEVICE_LUID = 0x106D => Luid: [u8; 8], "3.1";
        CL_DEVICE_NODE_MASK = 0x106E => NodeMask: u32, "3.1";
        CL_DEVICE_OPENCL_C_FEATURES = 0x106F => OpenclCFeatures: Vec<clhpp::NameVersion>, "3.0";
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES = 0x1070 => DeviceEnqueueCapabilities: clhpp::DeviceEnqueueCapabilities, "3.0";
        CL_DEVICE_PIPE_SUPPORT = 0x1071 => PipeSupport: bool, "3.0";
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED = 0x1072 => LatestConformanceVersionPassed: String, "3.0";
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES = 0x1073 => IntegerDotProductCapabilities: clhpp::DotProductCapabilities, "3.1";
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT = 0x1074 => IntegerDotProductAccelerationProperties8bit: clhpp::DotProductAcceleration, "3.1";
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED = 0x1075 => IntegerDotProductAccelerationProperties4x8bitPacked: clhpp::DotProductAcceleration, "3.1";
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9 => SpirvExtendedInstructionSets: Vec<String> as StringPointers, "3.1";
        CL_DEVICE_SPIRV_EXTENSIONS = 0x12BA => SpirvExtensions: Vec<String> as StringPointers, "3.1";
        CL_DEVICE_SPIRV_CAPABILITIES = 0x12BB => SpirvCapabilities: Vec<u32>, "3.1";
        CL_DEVICE_HALF_FP_CONFIG = 0x1033 => HalfFpConfig: clhpp::FpConfig, "cl_khr_fp16";
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR = 0x104A => ImagePitchAlignmentKhr: u32, "cl_khr_image2d_from_buffer";
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR = 0x104B => ImageBaseAddressAlignmentKhr: u32, "cl_khr_image2d_from_buffer";
        CL_DEVICE_IL_VERSION_KHR = 0x105B => IlVersionKhr: clhpp::NameList, "cl_khr_il_program";
        CL_DEVICE_NUMERIC_VERSION_KHR = 0x105E => NumericVersionKhr: clhpp::Version, "cl_khr_extended_versioning";
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR = 0x105F => OpenclCNumericVersionKhr: clhpp::Version, "cl_khr_extended_versioning";
        CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR = 0x1060 => ExtensionsWithVersionKhr: Vec<clhpp::NameVersion>, "cl_khr_extended_versioning";
        CL_DEVICE_ILS_WITH_VERSION_KHR = 0x1061 => IlsWithVersionKhr: Vec<clhpp::NameVersion>, "cl_khr_extended_versioning";
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR = 0x1062 => BuiltInKernelsWithVersionKhr: Vec<clhpp::NameVersion>, "cl_khr_extended_versioning";
        CL_DEVICE_UUID_KHR = 0x106A => UuidKhr: [u8; 16], "cl_khr_device_uuid";
        CL_DRIVER_UUID_KHR = 0x106B => DriverUuidKhr: [u8; 16], "cl_khr_device_uuid";
        CL_DEVICE_LUID_VALID_KHR = 0x106C => LuidValidKhr: bool, "cl_khr_device_uuid";
        CL_DEVICE_LUID_KHR = 0x106D => LuidKhr: [u8; 8], "cl_khr_device_uuid";
        CL_DEVICE_NODE_MASK_KHR = 0x106E => NodeMaskKhr: u32, "cl_khr_device_uuid";
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR = 0x1073 => IntegerDotProductCapabilitiesKhr: clhpp::DotProductCapabilities, "cl_khr_integer_dot_product";
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR = 0x1074 => IntegerDotProductAccelerationProperties8bitKhr: clhpp::DotProductAcceleration, "cl_khr_integer_dot_product";
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR = 0x1075 => IntegerDotProductAccelerationProperties4x8bitPackedKhr: clhpp::DotProductAcceleration, "cl_khr_integer_dot_product";
        CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR = 0x1076 => KernelClockCapabilitiesKhr: ext::KernelClockCapabilities, "cl_khr_kernel_clock";
        CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR = 0x129A => CommandBufferSupportedQueuePropertiesKhr: clhpp::QueueProperties, "cl_khr_command_buffer";
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR = 0x12A9 => CommandBufferCapabilitiesKhr: ext::CommandBufferCapabilities, "cl_khr_command_buffer";
        CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR = 0x12AA => CommandBufferRequiredQueuePropertiesKhr: clhpp::QueueProperties, "cl_khr_command_buffer";
        CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR = 0x12AB => CommandBufferNumSyncDevicesKhr: u32, "cl_khr_command_buffer_multi_device";
        CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR = 0x12AC => CommandBufferSyncDevicesKhr: Vec<clhpp::Device>, "cl_khr_command_buffer_multi_device";
        CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR = 0x12B0 => MutableDispatchCapabilitiesKhr: ext::MutableDispatchFields, "cl_khr_command_buffer_mutable_dispatch";
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR = 0x12B9 => SpirvExtendedInstructionSetsKhr: Vec<String> as StringPointers, "cl_khr_spirv_queries";
        CL_DEVICE_SPIRV_EXTENSIONS_KHR = 0x12BA => SpirvExtensionsKhr: Vec<String> as StringPointers, "cl_khr_spirv_queries";
        CL_DEVICE_SPIRV_CAPABILITIES_KHR = 0x12BB => SpirvCapabilitiesKhr: Vec<u32>, "cl_khr_spirv_queries";
        CL_DEVICE_TERMINATE_CAPABILITY_KHR = 0x2031 => TerminateCapabilityKhr: ext::TerminateCapabilities, "cl_khr_terminate_context";
        CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR = 0x2035 => MaxNamedBarrierCountKhr: u32, "cl_khr_subgroup_named_barrier";
        CL_DEVICE_SEMAPHORE_TYPES_KHR = 0x204C => SemaphoreTypesKhr: Vec<ext::SemaphoreType>, "cl_khr_semaphore";
        CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = 0x204D => SemaphoreImportHandleTypesKhr: Vec<ext::SemaphoreHandleType>, "cl_khr_external_semaphore";
        CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x204E => SemaphoreExportHandleTypesKhr: Vec<ext::SemaphoreHandleType>, "cl_khr_external_semaphore";
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = 0x204F => ExternalMemoryImportHandleTypesKhr: Vec<ext::MemoryHandleType>, "cl_khr_external_memory";
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR = 0x2052 => ExternalMemoryImportAssumeLinearImagesHandleTypesKhr: Vec<ext::MemoryHandleType>, "cl_khr_external_memory";
        CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 => ComputeCapabilityMajorNv: u32, "cl_nv_device_attribute_query";
        CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001 => ComputeCapabilityMinorNv: u32, "cl_nv_device_attribute_query";
        CL_DEVICE_REGISTERS_PER_BLOCK_NV = 0x4002 => RegistersPerBlockNv: u32, "cl_nv_device_attribute_query";
        CL_DEVICE_WARP_SIZE_NV = 0x4003 => WarpSizeNv: u32, "cl_nv_device_attribute_query";
        CL_DEVICE_GPU_OVERLAP_NV = 0x4004 => GpuOverlapNv: bool, "cl_nv_device_attribute_query";
        CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005 => KernelExecTimeoutNv: bool, "cl_nv_device_attribute_query";
        CL_DEVICE_INTEGRATED_MEMORY_NV = 0x4006 => IntegratedMemoryNv: bool, "cl_nv_device_attribute_query";
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD = 0x4030 => PreferredWorkGroupSizeAmd: usize, "cl_amd_device_attribute_query";
        CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD = 0x4031 => MaxWorkGroupSizeAmd: usize, "cl_amd_device_attribute_query";
        CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD = 0x4033 => PreferredConstantBufferSizeAmd: usize, "cl_amd_device_attribute_query";
        CL_DEVICE_PCIE_ID_AMD = 0x4034 => PcieIdAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_PROFILING_TIMER_OFFSET_AMD = 0x4036 => ProfilingTimerOffsetAmd: u64, "cl_amd_device_attribute_query";
        CL_DEVICE_TOPOLOGY_AMD = 0x4037 => TopologyAmd: ext::TopologyAmd, "cl_amd_device_attribute_query";
        CL_DEVICE_BOARD_NAME_AMD = 0x4038 => BoardNameAmd: String, "cl_amd_device_attribute_query";
        CL_DEVICE_GLOBAL_FREE_MEMORY_AMD = 0x4039 => GlobalFreeMemoryAmd: Vec<usize>, "cl_amd_device_attribute_query";
        CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD = 0x4040 => SimdPerComputeUnitAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_SIMD_WIDTH_AMD = 0x4041 => SimdWidthAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD = 0x4042 => SimdInstructionWidthAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043 => WavefrontWidthAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD = 0x4044 => GlobalMemChannelsAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD = 0x4045 => GlobalMemChannelBanksAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD = 0x4046 => GlobalMemChannelBankWidthAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD = 0x4047 => LocalMemSizePerComputeUnitAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_LOCAL_MEM_BANKS_AMD = 0x4048 => LocalMemBanksAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD = 0x4049 => ThreadTraceSupportedAmd: bool, "cl_amd_device_attribute_query";
        CL_DEVICE_GFXIP_MAJOR_AMD = 0x404A => GfxipMajorAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_GFXIP_MINOR_AMD = 0x404B => GfxipMinorAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD = 0x404C => AvailableAsyncQueuesAmd: u32, "cl_amd_device_attribute_query";
        CL_DEVICE_PARENT_DEVICE_EXT = 0x4054 => ParentDeviceExt: Option<clhpp::Device>, "cl_ext_device_fission";
        CL_DEVICE_PARTITION_TYPES_EXT = 0x4055 => PartitionTypesExt: Vec<ext::FissionKind> as Terminated, "cl_ext_device_fission";
        CL_DEVICE_AFFINITY_DOMAINS_EXT = 0x4056 => AffinityDomainsExt: Vec<ext::FissionDomain> as Terminated, "cl_ext_device_fission";
        CL_DEVICE_REFERENCE_COUNT_EXT = 0x4057 => ReferenceCountExt: u32, "cl_ext_device_fission";
        CL_DEVICE_PARTITION_STYLE_EXT = 0x4058 => PartitionStyleExt: Vec<u64> as Terminated, "cl_ext_device_fission";
        CL_DEVICE_ME_VERSION_INTEL = 0x407E => MeVersionIntel: u32, "cl_intel_advanced_motion_estimation";
        CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM = 0x40A0 => ExtMemPaddingInBytesQcom: usize, "cl_qcom_ext_host_ptr";
        CL_DEVICE_PAGE_SIZE_QCOM = 0x40A1 => PageSizeQcom: usize, "cl_qcom_ext_host_ptr";
        CL_DEVICE_SVM_CAPABILITIES_ARM = 0x40B6 => SvmCapabilitiesArm: clhpp::SvmCapabilities, "cl_arm_shared_virtual_memory";
        CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM = 0x40BF => ComputeUnitsBitfieldArm: u64, "cl_arm_core_id";
        CL_DEVICE_MEMORY_CAPABILITIES_IMG = 0x40D8 => MemoryCapabilitiesImg: ext::MemAllocFlagsImg, "cl_img_mem_properties";
        CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG = 0x40DA => WorkgroupProtectionSvmCapabilitiesImg: clhpp::SvmCapabilities, "cl_img_safety_mechanisms";
        CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG = 0x40DB => WorkgroupProtectionDeviceEnqueueCapabilitiesImg: clhpp::DeviceEnqueueCapabilities, "cl_img_safety_mechanisms";
        CL_DEVICE_SAFETY_MEM_SIZE_IMG = 0x40DC => SafetyMemSizeImg: u64, "cl_img_safety_mechanisms";
        CL_DEVICE_SPIR_VERSIONS = 0x40E0 => SpirVersions: clhpp::NameList, "cl_khr_spir";
        CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL = 0x4104 => SimultaneousInteropsIntel: Vec<u32>, "cl_intel_simultaneous_sharing";
        CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL = 0x4105 => NumSimultaneousInteropsIntel: u32, "cl_intel_simultaneous_sharing";
        CL_DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108 => SubGroupSizesIntel: Vec<usize>, "cl_intel_required_subgroup_size";
        CL_DEVICE_AVC_ME_VERSION_INTEL = 0x410B => AvcMeVersionIntel: u32, "cl_intel_device_side_avc_motion_estimation";
        CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL = 0x410C => AvcMeSupportsTextureSamplerUseIntel: bool, "cl_intel_device_side_avc_motion_estimation";
        CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL = 0x410D => AvcMeSupportsPreemptionIntel: bool, "cl_intel_device_side_avc_motion_estimation";
        CL_DEVICE_PCI_BUS_INFO_KHR = 0x410F => PciBusInfoKhr: ext::PciBusInfo, "cl_khr_pci_bus_info";
        CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL = 0x417E => PlanarYuvMaxWidthIntel: usize, "cl_intel_planar_yuv";
        CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL = 0x417F => PlanarYuvMaxHeightIntel: usize, "cl_intel_planar_yuv";
        CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL = 0x418B => QueueFamilyPropertiesIntel: Vec<ext::QueueFamilyIntel>, "cl_intel_command_queue_families";
        CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL = 0x4190 => HostMemCapabilitiesIntel: ext::UsmCapabilities, "cl_intel_unified_shared_memory";
        CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL = 0x4191 => DeviceMemCapabilitiesIntel: ext::UsmCapabilities, "cl_intel_unified_shared_memory";
        CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4192 => SingleDeviceSharedMemCapabilitiesIntel: ext::UsmCapabilities, "cl_intel_unified_shared_memory";
        CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4193 => CrossDeviceSharedMemCapabilitiesIntel: ext::UsmCapabilities, "cl_intel_unified_shared_memory";
        CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL = 0x4194 => SharedSystemMemCapabilitiesIntel: ext::UsmCapabilities, "cl_intel_unified_shared_memory";
        CL_DEVICE_JOB_SLOTS_ARM = 0x41E0 => JobSlotsArm: u32, "cl_arm_job_slot_selection";
        CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM = 0x41E4 => SchedulingControlsCapabilitiesArm: ext::SchedulingControlsArm, "cl_arm_scheduling_controls";
        CL_DEVICE_MAX_WARP_COUNT_ARM = 0x41EA => MaxWarpCountArm: u32, "cl_arm_scheduling_controls";
        CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM = 0x41EB => SupportedRegisterAllocationsArm: Vec<i32>, "cl_arm_scheduling_controls";
        CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM = 0x41EE => ControlledTerminationCapabilitiesArm: ext::TerminationCapabilitiesArm, "cl_arm_controlled_kernel_termination";
        CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT = 0x4230 => CxxForOpenclNumericVersionExt: clhpp::Version, "cl_ext_cxx_for_opencl";
        CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4231 => SingleFpAtomicCapabilitiesExt: ext::FpAtomicCapabilities, "cl_ext_float_atomics";
        CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4232 => DoubleFpAtomicCapabilitiesExt: ext::FpAtomicCapabilities, "cl_ext_float_atomics";
        CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT = 0x4233 => HalfFpAtomicCapabilitiesExt: ext::FpAtomicCapabilities, "cl_ext_float_atomics";
        CL_DEVICE_IP_VERSION_INTEL = 0x4250 => IpVersionIntel: clhpp::Version, "cl_intel_device_attribute_query";
        CL_DEVICE_ID_INTEL = 0x4251 => IdIntel: u32, "cl_intel_device_attribute_query";
        CL_DEVICE_NUM_SLICES_INTEL = 0x4252 => NumSlicesIntel: u32, "cl_intel_device_attribute_query";
        CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL = 0x4253 => NumSubSlicesPerSliceIntel: u32, "cl_intel_device_attribute_query";
        CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL = 0x4254 => NumEusPerSubSliceIntel: u32, "cl_intel_device_attribute_query";
        CL_DEVICE_NUM_THREADS_PER_EU_INTEL = 0x4255 => NumThreadsPerEuIntel: u32, "cl_intel_device_attribute_query";
        CL_DEVICE_FEATURE_CAPABILITIES_INTEL = 0x4256 => FeatureCapabilitiesIntel: ext::FeatureCapabilitiesIntel, "cl_intel_device_attribute_query";
    }
}
