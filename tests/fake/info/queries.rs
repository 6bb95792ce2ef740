//! Every core query, asked by its marker on an object of the fake driver.

use crate::rig::*;
use clhpp::info::*;
use clhpp::{
    AddressingMode, Buffer, CommandQueue, DeviceCommandQueue, FilterMode, Image2D, Kernel, Pipe,
    QueueProperties, Result, Sampler,
};
use harness::{Driver, spec};
use std::any::type_name;
use std::collections::BTreeSet;

/// Checks that the driver was asked for `P`, and that the answer's type stands for its C type.
fn check<S: Subject, P: Param<S>>(driver: &Driver, answer: Result<P::Value>) -> &'static str {
    let (row, rust_type) = (spec::query(P::QUERY.name()), type_name::<P::Value>());
    answer.expect(row.name);
    assert_eq!(driver.last_call(row.getter)["param_name"].int(), u64::from(row.id), "{}", row.name);
    let fitting: &[&str] = match row.c_type {
        _ if row.name == "CL_PROGRAM_IL" => &["Vec<u8>"],
        _ if row.getter == "clGetEventProfilingInfo" => &["Duration"],
        "cl_bool" => &["bool"],
        "cl_uint" => &["u32"],
        "cl_ulong" => &["u64"],
        "cl_int" => &["ExecutionStatus"],
        "size_t" => &["usize"],
        "char[]" => &["String", "NameList"],
        "cl_device_id" => &["Device", "Device>"],
        "cl_context" => &["Context"],
        "cl_mem" => &["Memory>"],
        "cl_command_queue" => &["QueueId>"],
        "cl_version" => &["Version"],
        "cl_name_version[]" => &["NameVersion>"],
        _ => return row.name,
    };
    assert!(fitting.iter().any(|end| rust_type.ends_with(end)), "{} is {rust_type}", row.name);
    row.name
}

#[test]
fn all_220_core_queries_are_answered_with_their_types() {
    with_rig(|rig @ Rig { driver, platform, device, context, .. }| {
        let on_device = DeviceCommandQueue::new(context, device, QueueProperties::empty(), None)?;
        let buffer = Buffer::<u8>::zeroed(context, 8)?;
        let image = Image2D::zeroed(context, RGBA8, [2, 2])?;
        let pipe = Pipe::<u32>::new(context, 4)?;
        let sampler = Sampler::new(context, true, AddressingMode::REPEAT, FilterMode::LINEAR)?;
        let program = rig.program(SAXPY)?;
        let kernel = Kernel::new(&program, "saxpy")?;
        let timed = CommandQueue::with_properties(context, device, QueueProperties::PROFILING)?;
        let event = timed.marker()?;

        let mut asked = BTreeSet::new();
        macro_rules! ask {
            ($($object:ident.$getter:ident $arguments:tt $module:ident: $($marker:ident)*;)*) => {$($(
                let answer = $object.$getter::<$module::$marker> $arguments;
                asked.insert(check::<_, $module::$marker>(driver, answer));
            )*)*};
        }
        ask! {
            platform.get_info() platform:
                Profile Version Name Vendor Extensions HostTimerResolution NumericVersion
                ExtensionsWithVersion;
            device.get_info() device:
                Type VendorId MaxComputeUnits MaxWorkItemDimensions MaxWorkGroupSize
                MaxWorkItemSizes MaxWorkGroupSizes PreferredVectorWidthChar
                PreferredVectorWidthShort PreferredVectorWidthInt PreferredVectorWidthLong
                PreferredVectorWidthFloat PreferredVectorWidthDouble MaxClockFrequency AddressBits
                MaxReadImageArgs MaxWriteImageArgs MaxMemAllocSize Image2dMaxWidth Image2dMaxHeight
                Image3dMaxWidth Image3dMaxHeight Image3dMaxDepth ImageSupport MaxParameterSize
                MaxSamplers MemBaseAddrAlign MinDataTypeAlignSize SingleFpConfig GlobalMemCacheType
                GlobalMemCachelineSize GlobalMemCacheSize GlobalMemSize MaxConstantBufferSize
                MaxConstantArgs LocalMemType LocalMemSize ErrorCorrectionSupport
                ProfilingTimerResolution EndianLittle Available CompilerAvailable
                ExecutionCapabilities QueueProperties QueueOnHostProperties Name Vendor
                DriverVersion Profile Version Extensions Platform DoubleFpConfig
                PreferredVectorWidthHalf HostUnifiedMemory NativeVectorWidthChar
                NativeVectorWidthShort NativeVectorWidthInt NativeVectorWidthLong
                NativeVectorWidthFloat NativeVectorWidthDouble NativeVectorWidthHalf OpenclCVersion
                LinkerAvailable BuiltInKernels ImageMaxBufferSize ImageMaxArraySize ParentDevice
                PartitionMaxSubDevices PartitionProperties PartitionAffinityDomain PartitionType
                ReferenceCount PreferredInteropUserSync PrintfBufferSize ImagePitchAlignment
                ImageBaseAddressAlignment MaxReadWriteImageArgs MaxGlobalVariableSize
                QueueOnDeviceProperties QueueOnDevicePreferredSize QueueOnDeviceMaxSize
                MaxOnDeviceQueues MaxOnDeviceEvents SvmCapabilities GlobalVariablePreferredTotalSize
                MaxPipeArgs PipeMaxActiveReservations PipeMaxPacketSize
                PreferredPlatformAtomicAlignment PreferredGlobalAtomicAlignment
                PreferredLocalAtomicAlignment IlVersion MaxNumSubGroups
                SubGroupIndependentForwardProgress NumericVersion ExtensionsWithVersion
                IlsWithVersion BuiltInKernelsWithVersion AtomicMemoryCapabilities
                AtomicFenceCapabilities NonUniformWorkGroupSupport OpenclCAllVersions
                PreferredWorkGroupSizeMultiple WorkGroupCollectiveFunctionsSupport
                GenericAddressSpaceSupport Uuid DriverUuid LuidValid Luid NodeMask OpenclCFeatures
                DeviceEnqueueCapabilities PipeSupport LatestConformanceVersionPassed
                IntegerDotProductCapabilities IntegerDotProductAccelerationProperties8bit
                IntegerDotProductAccelerationProperties4x8bitPacked SpirvExtendedInstructionSets
                SpirvExtensions SpirvCapabilities;
            context.get_info() context:
                ReferenceCount Devices Properties NumDevices;
            on_device.get_info() queue:
                Context Device ReferenceCount Properties Size DeviceDefault PropertiesArray;
            buffer.get_info() mem:
                Type Flags Size HostPtr MapCount ReferenceCount Context AssociatedMemobject Offset
                UsesSvmPointer Properties;
            image.get_image_info() image:
                Format ElementSize RowPitch SlicePitch Width Height Depth ArraySize Buffer
                NumMipLevels NumSamples;
            pipe.get_pipe_info() pipe:
                PacketSize MaxPackets Properties;
            sampler.get_info() sampler:
                ReferenceCount Context NormalizedCoords AddressingMode FilterMode Properties;
            program.get_info() program:
                ReferenceCount Context NumDevices Devices Source BinarySizes Binaries NumKernels
                KernelNames Il ScopeGlobalCtorsPresent ScopeGlobalDtorsPresent;
            program.get_build_info(device) build:
                Status Options Log BinaryType GlobalVariableTotalSize;
            kernel.get_info() kernel:
                FunctionName NumArgs ReferenceCount Context Program Attributes;
            kernel.get_arg_info(0) arg:
                AddressQualifier AccessQualifier TypeName TypeQualifier Name;
            kernel.get_work_group_info(device) work_group:
                WorkGroupSize CompileWorkGroupSize LocalMemSize PreferredWorkGroupSizeMultiple
                PrivateMemSize GlobalWorkSize;
            event.get_info() event:
                CommandQueue CommandType ReferenceCount CommandExecutionStatus Context;
            event.get_profiling_info() profiling:
                CommandQueued CommandSubmit CommandStart CommandEnd CommandComplete;
            kernel.get_sub_group_info(device, 2) sub_group: LocalSizeForSubGroupCount;
            kernel.get_sub_group_info(device, ()) sub_group: MaxNumSubGroups CompileNumSubGroups;
            kernel.get_sub_group_info(device, 64.into()) sub_group:
                MaxSubGroupSizeForNdrange SubGroupCountForNdrange;
        }
        let core = spec::queries().iter().filter(|row| row.since.is_core());
        assert_eq!(asked, core.map(|row| row.name).collect());
        assert_eq!(asked.len(), 220);
        Ok(())
    });
}

#[test]
fn a_query_chosen_at_run_time_gives_what_its_marker_gives() {
    with_rig(|Rig { device, context, .. }| {
        for &info in DeviceInfo::ALL {
            device.query(info).unwrap_or_else(|error| panic!("{info:?}: {error}"));
        }
        assert_eq!(device.query(DeviceInfo::MaxComputeUnits)?, Value::Number(8));
        assert_eq!(
            device.query(DeviceInfo::Name)?,
            Value::Text(device.get_info::<device::Name>()?)
        );
        assert_eq!(device.query(DeviceInfo::ParentDevice)?, Value::None);
        let kind = device.query(DeviceInfo::Type)?;
        assert_eq!(format!("{kind} {kind:#}"), "GPU 4");
        let listed = Value::List(vec![Value::Address(device.as_raw().addr())]);
        assert_eq!(context.query(ContextInfo::Devices)?, listed);
        Ok(())
    });
}
