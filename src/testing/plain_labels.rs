//! The labels of plain `clinfo`, from version 2.0 on. The misspellings are those of older versions.

use super::notation::{Label, labels};

pub(super) static PLATFORM: &[Label] = labels! { platform:
    "Platform Name" => Text: Name;
    "Platform Vendor" => Text: Vendor;
    "Platform Version" => Text: Version;
    "Platform Profile" => Text: Profile;
    "Platform Extensions" => Text: Extensions;
    "Platform Extensions with Version" => VersionLines: ExtensionsWithVersion;
    "Platform Numeric Version" => Numbers: NumericVersion;
    "Platform Extensions function suffix" => Text: IcdSuffixKhr;
    "Platform Max metadata object keys (AMD)" => Numbers: "CL_PLATFORM_MAX_KEYS_AMD";
    "Platform Host timer resolution" => Numbers: HostTimerResolution;
    "Platform External memory handle types" => Names(MEMORY_HANDLES): ExternalMemoryImportHandleTypesKhr;
    "Platform Semaphore types" => Names(SEMAPHORES): SemaphoreTypesKhr;
    "Platform External semaphore import types" => Names(SEMAPHORE_HANDLES): SemaphoreImportHandleTypesKhr;
    "Platform External semaphore export types" => Names(SEMAPHORE_HANDLES): SemaphoreExportHandleTypesKhr;
};

pub(super) static DEVICE: &[Label] = labels! { device:
    "Device Name" => Text: Name;
    "Device Vendor" => Text: Vendor;
    "Device Vendor ID" => Numbers: VendorId;
    "Device Version" => Text: Version;
    "Device UUID" => Text: UuidKhr;
    "Driver UUID" => Text: DriverUuidKhr;
    "Valid Device LUID" => Bool: LuidValidKhr;
    "Device LUID" => Text: LuidKhr;
    "Device Node Mask" => Numbers: NodeMaskKhr;
    "Device Numeric Version" => Numbers: NumericVersion;
    "Driver Version" => Text: DriverVersion;
    "Device OpenCL C Version" => Text: OpenclCVersion;
    "Device OpenCL C Numeric Version" => Numbers: OpenclCNumericVersionKhr;
    "Device OpenCL C all versions" => VersionLines: OpenclCAllVersions;
    "Device OpenCL C features" => VersionLines: OpenclCFeatures;
    "Device C++ for OpenCL Numeric Version" => Numbers: CxxForOpenclNumericVersionExt;
    "Latest conformance test passed" => Text: LatestConformanceVersionPassed;
    "Latest comfornace test passed" => Text: LatestConformanceVersionPassed;
    "Device Type" => Names(TYPES): Type;
    "Device Board Name (AMD)" => Text: BoardNameAmd;
    "Device PCI-e ID (AMD)" => Numbers: PcieIdAmd;
    "Device Topology (AMD)" => Text: TopologyAmd;
    "Device PCI bus info (KHR)" => Text: PciBusInfoKhr;
    "Device Profile" => Text: Profile;
    "Device Available" => Bool: Available;
    "Compiler Available" => Bool: CompilerAvailable;
    "Linker Available" => Bool: LinkerAvailable;
    "Max compute units" => Numbers: MaxComputeUnits;
    "Available core IDs" => BitRanges: ComputeUnitsBitfieldArm;
    "Available core IDs (ARM)" => BitRanges: ComputeUnitsBitfieldArm;
    "Available job slots (ARM)" => BitRanges: JobSlotsArm;
    "SIMD per compute unit (AMD)" => Numbers: SimdPerComputeUnitAmd;
    "SIMD width (AMD)" => Numbers: SimdWidthAmd;
    "SIMD instruction width (AMD)" => Numbers: SimdInstructionWidthAmd;
    "Max clock frequency" => Numbers: MaxClockFrequency;
    "Compute Capability (NV)" => Dotted: ComputeCapabilityMajorNv, ComputeCapabilityMinorNv;
    "Graphics IP (AMD)" => Dotted: GfxipMajorAmd, GfxipMinorAmd;
    "Device IP (Intel)" => Numbers: IpVersionIntel;
    "Device ID (Intel)" => Numbers: IdIntel;
    "Slices (Intel)" => Numbers: NumSlicesIntel;
    "Sub-slices per slice (Intel)" => Numbers: NumSubSlicesPerSliceIntel;
    "EUs per sub-slice (Intel)" => Numbers: NumEusPerSubSliceIntel;
    "Threads per EU (Intel)" => Numbers: NumThreadsPerEuIntel;
    "Feature capabilities (Intel)" => Names(INTEL_FEATURES): FeatureCapabilitiesIntel;
    "Core Temperature (Altera)" => Numbers: "CL_DEVICE_CORE_TEMPERATURE_ALTERA";
    "Max number of sub-devices" => Numbers: PartitionMaxSubDevices;
    "Supported partition types" => Names(PARTITIONS): PartitionProperties;
    "Supported affinity domains" => Names(DOMAINS): PartitionAffinityDomain;
    "Supported partition types (ext)" => Names(FISSIONS): PartitionTypesExt;
    "Supported affinity domains (ext)" => Names(FISSION_DOMAINS): AffinityDomainsExt;
    "Max work item dimensions" => Numbers: MaxWorkItemDimensions;
    "Max work item sizes" => Numbers: MaxWorkItemSizes;
    "Max work group size" => Numbers: MaxWorkGroupSize;
    "Preferred work group size (AMD)" => Numbers: PreferredWorkGroupSizeAmd;
    "Max work group size (AMD)" => Numbers: MaxWorkGroupSizeAmd;
    "Preferred work group size multiple (device)" => Numbers: PreferredWorkGroupSizeMultiple;
    "Warp size (NV)" => Numbers: WarpSizeNv;
    "Wavefront width (AMD)" => Numbers: WavefrontWidthAmd;
    "Max sub-groups per work group" => Numbers: MaxNumSubGroups;
    "Max named sub-group barriers" => Numbers: MaxNamedBarrierCountKhr;
    "Sub-group sizes (Intel)" => Numbers: SubGroupSizesIntel;
    "char" => Numbers: PreferredVectorWidthChar, NativeVectorWidthChar;
    "short" => Numbers: PreferredVectorWidthShort, NativeVectorWidthShort;
    "int" => Numbers: PreferredVectorWidthInt, NativeVectorWidthInt;
    "long" => Numbers: PreferredVectorWidthLong, NativeVectorWidthLong;
    "half" => Numbers: PreferredVectorWidthHalf, NativeVectorWidthHalf;
    "float" => Numbers: PreferredVectorWidthFloat, NativeVectorWidthFloat;
    "double" => Numbers: PreferredVectorWidthDouble, NativeVectorWidthDouble;
    // The specification has the last flag for single precision only.
    "Half-precision Floating-point support" => FlagLines(FLOATS, 7): HalfFpConfig;
    "Single-precision Floating-point support" => FlagLines(FLOATS, 8): SingleFpConfig;
    "Double-precision Floating-point support" => FlagLines(FLOATS, 7): DoubleFpConfig;
    "Address bits" => Architecture: AddressBits, EndianLittle;
    "External memory handle types" => Names(MEMORY_HANDLES): ExternalMemoryImportHandleTypesKhr;
    "External memory assume linear img handle types" => Names(MEMORY_HANDLES):
        ExternalMemoryImportAssumeLinearImagesHandleTypesKhr;
    "Semaphore types" => Names(SEMAPHORES): SemaphoreTypesKhr;
    "External semaphore import types" => Names(SEMAPHORE_HANDLES): SemaphoreImportHandleTypesKhr;
    "External semaphore export types" => Names(SEMAPHORE_HANDLES): SemaphoreExportHandleTypesKhr;
    "Global memory size" => Numbers: GlobalMemSize;
    "Global free memory (AMD)" => Numbers: GlobalFreeMemoryAmd;
    "Global memory channels (AMD)" => Numbers: GlobalMemChannelsAmd;
    "Global memory banks per channel (AMD)" => Numbers: GlobalMemChannelBanksAmd;
    "Global memory bank width (AMD)" => Numbers: GlobalMemChannelBankWidthAmd;
    "Error Correction support" => Bool: ErrorCorrectionSupport;
    "Max memory allocation" => Numbers: MaxMemAllocSize;
    "Unified memory for Host and Device" => Bool: HostUnifiedMemory;
    "Integrated memory (NV)" => Bool: IntegratedMemoryNv;
    "Shared Virtual Memory (SVM) capabilities" => FlagLines(SVM, 4): SvmCapabilities;
    "Shared Virtual Memory (SVM) capabilities (ARM)" => FlagLines(SVM, 4): SvmCapabilitiesArm;
    "Host USM capabilities (Intel)" => Names(USM): HostMemCapabilitiesIntel;
    "Device USM capabilities (Intel)" => Names(USM): DeviceMemCapabilitiesIntel;
    "Single-Device USM caps (Intel)" => Names(USM): SingleDeviceSharedMemCapabilitiesIntel;
    "Cross-Device USM caps (Intel)" => Names(USM): CrossDeviceSharedMemCapabilitiesIntel;
    "Shared System USM caps (Intel)" => Names(USM): SharedSystemMemCapabilitiesIntel;
    "Minimum alignment for any data type" => Numbers: MinDataTypeAlignSize;
    "Alignment of base address" => Numbers: MemBaseAddrAlign;
    "Page size (QCOM)" => Numbers: PageSizeQcom;
    "External memory padding (QCOM)" => Numbers: ExtMemPaddingInBytesQcom;
    "Externa memory padding (QCOM)" => Numbers: ExtMemPaddingInBytesQcom;
    "SVM" => Numbers: PreferredPlatformAtomicAlignment;
    "Global" => Numbers: PreferredGlobalAtomicAlignment;
    "Local" => Numbers: PreferredLocalAtomicAlignment;
    "Atomic memory capabilities" => Names(ATOMICS): AtomicMemoryCapabilities;
    "Atomic fence capabilities" => Names(ATOMICS): AtomicFenceCapabilities;
    "Max size for global variable" => Numbers: MaxGlobalVariableSize;
    "Preferred total size of global vars" => Numbers: GlobalVariablePreferredTotalSize;
    "Global Memory cache type" => Names(CACHE_TYPES): GlobalMemCacheType;
    "Global Memory cache size" => Numbers: GlobalMemCacheSize;
    "Global Memory cache line" => Numbers: GlobalMemCachelineSize;
    "Global Memory cache line size" => Numbers: GlobalMemCachelineSize;
    "Image support" => Bool: ImageSupport;
    "Max number of samplers per kernel" => Numbers: MaxSamplers;
    "Max size for 1D images from buffer" => Numbers: ImageMaxBufferSize;
    "Max 1D or 2D image array size" => Numbers: ImageMaxArraySize;
    "Base address alignment for 2D image buffers" => Numbers: ImageBaseAddressAlignment;
    "Pitch alignment for 2D image buffers" => Numbers: ImagePitchAlignment;
    "Max 2D image size" => Numbers: Image2dMaxWidth, Image2dMaxHeight;
    "Max 3D image size" => Numbers: Image3dMaxWidth, Image3dMaxHeight, Image3dMaxDepth;
    "Max number of read image args" => Numbers: MaxReadImageArgs;
    "Max number of write image args" => Numbers: MaxWriteImageArgs;
    "Max number of read/write image args" => Numbers: MaxReadWriteImageArgs;
    "Pipe support" => Bool: PipeSupport;
    "Max number of pipe args" => Numbers: MaxPipeArgs;
    "Max active pipe reservations" => Numbers: PipeMaxActiveReservations;
    "Max pipe packet size" => Numbers: PipeMaxPacketSize;
    "Local memory type" => Names(LOCAL_TYPES): LocalMemType;
    "Local memory size" => Numbers: LocalMemSize;
    "Local memory size per CU (AMD)" => Numbers: LocalMemSizePerComputeUnitAmd;
    "Local memory syze per CU (AMD)" => Numbers: LocalMemSizePerComputeUnitAmd;
    "Local memory banks (AMD)" => Numbers: LocalMemBanksAmd;
    "Registers per block (NV)" => Numbers: RegistersPerBlockNv;
    "Max number of constant args" => Numbers: MaxConstantArgs;
    "Max constant buffer size" => Numbers: MaxConstantBufferSize;
    "Preferred constant buffer size (AMD)" => Numbers: PreferredConstantBufferSizeAmd;
    "Generic address space support" => Bool: GenericAddressSpaceSupport;
    "Max size of kernel argument" => Numbers: MaxParameterSize;
    "Max number of atomic counters" => Numbers: "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT";
    "Queue properties" => FlagLines(QUEUE, 2): QueueOnHostProperties;
    "Queue properties (on host)" => FlagLines(QUEUE, 2): QueueOnHostProperties;
    "Device enqueue capabilities" => Names(ENQUEUE): DeviceEnqueueCapabilities;
    "Queue properties (on device)" => FlagLines(QUEUE, 2): QueueOnDeviceProperties;
    "Preferred size" => Numbers: QueueOnDevicePreferredSize;
    "Max size" => Numbers: QueueOnDeviceMaxSize;
    "Max queues on device" => Numbers: MaxOnDeviceQueues;
    "Max events on device" => Numbers: MaxOnDeviceEvents;
    "Command buffer capabilities" => Names(COMMAND_BUFFERS): CommandBufferCapabilitiesKhr;
    "Required queue properties for command buffer" => FlagLines(QUEUE, 2):
        CommandBufferRequiredQueuePropertiesKhr;
    "Mutable dispatch capabilities" => Names(MUTABLE_FIELDS): MutableDispatchCapabilitiesKhr;
    "Terminate capability (2.x and later)" => Names(TERMINATIONS): TerminateCapabilityKhr;
    "Terminate capability (2.x define)" => Names(TERMINATIONS): TerminateCapabilityKhr;
    "Controlled termination caps. (ARM)" => Names(ARM_TERMINATIONS): ControlledTerminationCapabilitiesArm;
    "Prefer user sync for interop" => Bool: PreferredInteropUserSync;
    "Number of simultaneous interops (Intel)" => Numbers: NumSimultaneousInteropsIntel;
    "Number of P2P devices (AMD)" => Numbers: "CL_DEVICE_NUM_P2P_DEVICES_AMD";
    "Profiling timer resolution" => Numbers: ProfilingTimerResolution;
    "Profiling timer offset since Epoch (AMD)" => Numbers: ProfilingTimerOffsetAmd;
    "Execution capabilities" => FlagLines(EXECUTION, 2): ExecutionCapabilities;
    "Non-uniform work-groups" => Bool: NonUniformWorkGroupSupport;
    "Work-group collective functions" => Bool: WorkGroupCollectiveFunctionsSupport;
    "Sub-group independent forward progress" => Bool: SubGroupIndependentForwardProgress;
    "Thread trace supported (AMD)" => Bool: ThreadTraceSupportedAmd;
    "Kernel execution timeout (NV)" => Bool: KernelExecTimeoutNv;
    "Concurrent copy and kernel execution (NV)" => Bool: GpuOverlapNv;
    "Number of async copy engines" => Numbers: "CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV";
    "Number of async queues (AMD)" => Numbers: AvailableAsyncQueuesAmd;
    "Max real-time compute queues (AMD)" => Numbers: "CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD";
    "Max real-time compute units (AMD)" => Numbers: "CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD";
    "Scheduling controls (ARM)" => Names(ARM_SCHEDULING): SchedulingControlsCapabilitiesArm;
    "Supported reg allocs (ARM)" => Numbers: SupportedRegisterAllocationsArm;
    "Max warps/CU (ARM)" => Numbers: MaxWarpCountArm;
    "IL version" => Text: IlVersion;
    "ILs with version" => VersionLines: IlsWithVersion;
    "SPIR versions" => Text: SpirVersions;
    "printf() buffer size" => Numbers: PrintfBufferSize;
    "Built-in kernels" => Text: BuiltInKernels;
    "Built-in kernels with version" => VersionLines: BuiltInKernelsWithVersion;
    "Motion Estimation accelerator version (Intel)" => Numbers: MeVersionIntel;
    "Device-side AVC Motion Estimation version" => Numbers: AvcMeVersionIntel;
    "Supports texture sampler use" => Bool: AvcMeSupportsTextureSamplerUseIntel;
    "Supports preemption" => Bool: AvcMeSupportsPreemptionIntel;
    "Device Extensions" => Text: Extensions;
    "Device Extensions with Version" => VersionLines: ExtensionsWithVersion;
};

type Names = &'static [(&'static str, u64)];

const TYPES: Names = &[("Default", 1), ("CPU", 2), ("GPU", 4), ("Accelerator", 8), ("Custom", 16)];
const CACHE_TYPES: Names = &[("None", 0), ("Read-Only", 1), ("Read/Write", 2)];
const LOCAL_TYPES: Names = &[("None", 0), ("Local", 1), ("Global", 2)];
const INTEL_FEATURES: Names = &[("DP4A", 1), ("DPAS", 2)];
const ENQUEUE: Names = &[("supported", 1), ("replaceable default queue", 2)];
const SEMAPHORES: Names = &[("Binary", 1)];
const TERMINATIONS: Names = &[("Context", 1)];
const ARM_TERMINATIONS: Names =
    &[("Controlled Success", 1), ("Controlled Failurure", 2), ("Query", 4)];
const PARTITIONS: Names = &[
    ("None", 0),
    ("equally", 0x1086),
    ("by counts", 0x1087),
    ("by affinity domain", 0x1088),
    ("by names (Intel)", 0x4052),
];
const FISSIONS: Names = &[
    ("None", 0),
    ("equally", 0x4050),
    ("by counts", 0x4051),
    ("by names (Intel)", 0x4052),
    ("by affinity domain", 0x4053),
];
const DOMAINS: Names = &[
    ("NUMA", 1),
    ("L4 cache", 2),
    ("L3 cache", 4),
    ("L2 cache", 8),
    ("L1 cache", 16),
    ("next partitionable", 32),
];
const FISSION_DOMAINS: Names = &[
    ("L1 cache", 1),
    ("L2 cache", 2),
    ("L3 cache", 3),
    ("L4 cache", 4),
    ("NUMA", 0x10),
    ("next fissionable", 0x100),
];
const ATOMICS: Names = &[
    ("relaxed", 1),
    ("acquire/release", 2),
    ("sequentially-consistent", 4),
    ("work-item scope", 8),
    ("work-group scope", 16),
    ("device scope", 32),
    ("all-devices scope", 64),
];
const USM: Names = &[
    ("USM access", 1),
    ("USM atomic access", 2),
    ("USM concurrent access", 4),
    ("USM concurrent atomic access", 8),
];
const COMMAND_BUFFERS: Names = &[
    ("kernel printf", 1),
    ("device side enqueue", 2),
    ("simultaneous use", 4),
    ("out of order", 8),
];
/// clinfo calls the global size "Local Offset".
const MUTABLE_FIELDS: Names = &[
    ("Global Offset", 1),
    ("Local Offset", 2),
    ("Local Size", 4),
    ("Arguments", 8),
    ("Exec Info", 16),
];
const ARM_SCHEDULING: Names = &[
    ("Kernel batching", 1),
    ("Work-group batch size", 2),
    ("Work-group batch size modifier", 4),
    ("Deferred flush", 8),
    ("Register allocation", 16),
    ("Warp throttling", 32),
    ("Compute unit batch queue size", 64),
    ("Compute unit limit", 128),
];
const MEMORY_HANDLES: Names = &[
    ("Opaque FD", 0x2060),
    ("Opaqe Win32", 0x2061),
    ("Opaque Win32 KMT", 0x2062),
    ("D3D11 Texture", 0x2063),
    ("D3D11 Texture KMT", 0x2064),
    ("D3D12 Heap", 0x2065),
    ("D3D12 Resource", 0x2066),
    ("DMA buffer", 0x2067),
];
const SEMAPHORE_HANDLES: Names = &[
    ("Opaque FD", 0x2055),
    ("Opaque Win32", 0x2056),
    ("Opaque Win32 KMT", 0x2057),
    ("Sync FD", 0x2058),
    ("D3D12 Fence", 0x2059),
];

const FLOATS: &[&str] = &[
    "Denormals",
    "Infinity and NANs",
    "Round to nearest",
    "Round to zero",
    "Round to infinity",
    "IEEE754-2008 fused multiply-add",
    "Support is emulated in software",
    "Correctly-rounded divide and sqrt operations",
];
const SVM: &[&str] = &[
    "Coarse-grained buffer sharing",
    "Fine-grained buffer sharing",
    "Fine-grained system sharing",
    "Atomics",
];
const QUEUE: &[&str] = &["Out-of-order execution", "Profiling"];
const EXECUTION: &[&str] = &["Run OpenCL kernels", "Run native kernels"];
