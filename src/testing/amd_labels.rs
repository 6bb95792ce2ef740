//! The labels of AMD's `clinfo`, which comes with its drivers and with ROCm. The misspellings are its own.
//!
//! It prints six of the eight flags of `SingleFpConfig`, so that query has no label here.

use super::notation::{Label, labels};

pub(super) static PLATFORM: &[Label] = labels! { platform:
    "Platform Profile" => Text: Profile;
    "Platform Version" => Text: Version;
    "Platform Name" => Text: Name;
    "Platform Vendor" => Text: Vendor;
    "Platform Extensions" => Text: Extensions;
};

pub(super) static DEVICE: &[Label] = labels! { device:
    "Device Type" => Names(TYPES): Type;
    "Vendor ID" => Hex: VendorId;
    // Older versions print the vendor's id under this label.
    "Device ID" => Numbers: VendorId;
    "Board name" => Text: BoardNameAmd;
    "Device Topology" => Topology: TopologyAmd;
    "Max compute units" => Numbers: MaxComputeUnits;
    "Max work items dimensions" => WorkItemLines: MaxWorkItemDimensions, MaxWorkItemSizes;
    "Max work group size" => Numbers: MaxWorkGroupSize;
    "Preferred vector width char" => Numbers: PreferredVectorWidthChar;
    "Preferred vector width short" => Numbers: PreferredVectorWidthShort;
    "Preferred vector width int" => Numbers: PreferredVectorWidthInt;
    "Preferred vector width long" => Numbers: PreferredVectorWidthLong;
    "Preferred vector width float" => Numbers: PreferredVectorWidthFloat;
    "Preferred vector width double" => Numbers: PreferredVectorWidthDouble;
    "Native vector width char" => Numbers: NativeVectorWidthChar;
    "Native vector width short" => Numbers: NativeVectorWidthShort;
    "Native vector width int" => Numbers: NativeVectorWidthInt;
    "Native vector width long" => Numbers: NativeVectorWidthLong;
    "Native vector width float" => Numbers: NativeVectorWidthFloat;
    "Native vector width double" => Numbers: NativeVectorWidthDouble;
    "Max clock frequency" => Numbers: MaxClockFrequency;
    "Address bits" => Numbers: AddressBits;
    "Max memory allocation" => Numbers: MaxMemAllocSize;
    "Image support" => Bool: ImageSupport;
    "Max number of images read arguments" => Numbers: MaxReadImageArgs;
    "Max number of images write arguments" => Numbers: MaxWriteImageArgs;
    "Max image 2D width" => Numbers: Image2dMaxWidth;
    "Max image 2D height" => Numbers: Image2dMaxHeight;
    "Max image 3D width" => Numbers: Image3dMaxWidth;
    "Max image 3D height" => Numbers: Image3dMaxHeight;
    "Max image 3D depth" => Numbers: Image3dMaxDepth;
    "Max samplers within kernel" => Numbers: MaxSamplers;
    "Max size of kernel argument" => Numbers: MaxParameterSize;
    "Alignment (bits) of base address" => Numbers: MemBaseAddrAlign;
    "Minimum alignment (bytes) for any datatype" => Numbers: MinDataTypeAlignSize;
    "Cache type" => Names(CACHE_TYPES): GlobalMemCacheType;
    "Cache line size" => Numbers: GlobalMemCachelineSize;
    "Cache size" => Numbers: GlobalMemCacheSize;
    "Global memory size" => Numbers: GlobalMemSize;
    "Constant buffer size" => Numbers: MaxConstantBufferSize;
    "Max number of constant args" => Numbers: MaxConstantArgs;
    "Local memory type" => Names(LOCAL_TYPES): LocalMemType;
    "Local memory size" => Numbers: LocalMemSize;
    "Max pipe arguments" => Numbers: MaxPipeArgs;
    "Max pipe active reservations" => Numbers: PipeMaxActiveReservations;
    "Max pipe packet size" => Numbers: PipeMaxPacketSize;
    "Max global variable size" => Numbers: MaxGlobalVariableSize;
    "Max global variable preferred total size" => Numbers: GlobalVariablePreferredTotalSize;
    "Max read/write image args" => Numbers: MaxReadWriteImageArgs;
    "Max on device events" => Numbers: MaxOnDeviceEvents;
    "Queue on device max size" => Numbers: QueueOnDeviceMaxSize;
    "Max on device queues" => Numbers: MaxOnDeviceQueues;
    "Queue on device preferred size" => Numbers: QueueOnDevicePreferredSize;
    "SVM capabilities" => FlagLines(SVM, 4): SvmCapabilities;
    "Preferred platform atomic alignment" => Numbers: PreferredPlatformAtomicAlignment;
    "Preferred global atomic alignment" => Numbers: PreferredGlobalAtomicAlignment;
    "Preferred local atomic alignment" => Numbers: PreferredLocalAtomicAlignment;
    "Error correction support" => Bool: ErrorCorrectionSupport;
    "Unified memory for Host and Device" => Bool: HostUnifiedMemory;
    "Profiling timer resolution" => Numbers: ProfilingTimerResolution;
    "Device endianess" => Bool: EndianLittle;
    "Available" => Bool: Available;
    "Compiler available" => Bool: CompilerAvailable;
    "Execution capabilities" => FlagLines(EXECUTION, 2): ExecutionCapabilities;
    "Queue properties" => FlagLines(QUEUE, 2): QueueOnHostProperties;
    "Queue on Host properties" => FlagLines(QUEUE, 2): QueueOnHostProperties;
    "Queue on Device properties" => FlagLines(QUEUE, 2): QueueOnDeviceProperties;
    "Name" => Text: Name;
    "Vendor" => Text: Vendor;
    "Device OpenCL C version" => Text: OpenclCVersion;
    "Driver version" => Text: DriverVersion;
    "Profile" => Text: Profile;
    "Version" => Text: Version;
    "Extensions" => Text: Extensions;
};

/// For a device of several types, it prints none.
const TYPES: &[(&str, u64)] = &[
    ("CL_DEVICE_TYPE_DEFAULT", 1),
    ("CL_DEVICE_TYPE_CPU", 2),
    ("CL_DEVICE_TYPE_GPU", 4),
    ("CL_DEVICE_TYPE_ACCRLERATOR", 8),
    ("CL_DEVICE_TYPE_ACCELERATOR", 8),
];
const CACHE_TYPES: &[(&str, u64)] = &[("None", 0), ("Read only", 1), ("Read/Write", 2)];
const LOCAL_TYPES: &[(&str, u64)] = &[("Local", 1), ("Scratchpad", 1), ("Global", 2)];
const SVM: &[&str] = &["Coarse grain buffer", "Fine grain buffer", "Fine grain system", "Atomics"];
const EXECUTION: &[&str] = &["Execute OpenCL kernels", "Execute native function"];
const QUEUE: &[&str] = &["Out-of-Order", "Profiling"];
