//! The two forms that are printed for people: plain `clinfo`, and AMD's program of that name.

use super::*;
use crate::rig::assert_fails;
use clhpp::info::{DeviceInfo as D, PlatformInfo as P};
use clhpp::{ErrorKind, Platform, Status};

fn assert_answers(devices: &[Device], expected: &[(usize, D, &str)]) {
    for &(index, query, expected) in expected {
        let answer = devices[index].query(query).map(|value| format!("{value:#}"));
        assert_eq!(answer.as_deref().ok(), Some(expected), "{query:?}: {answer:?}");
    }
}

fn assert_missing(devices: &[Device], queries: &[(usize, D)]) {
    for &(index, query) in queries {
        let status = devices[index].query(query).map_err(|error| error.status());
        assert_eq!(status, Err(Some(Status::INVALID_VALUE)), "{query:?}");
    }
}

#[test]
fn each_notation_of_plain_clinfo_is_read() -> Result<()> {
    let machine = Machine::from_clinfo(PLAIN)?;
    assert_eq!(contents(&machine), "Red: gfx1030; Empty: ; Green: Green Small, Green Large");
    assert_answers(
        &devices(&machine),
        &[
            (0, D::VendorId, "4098"),
            (0, D::Type, "5"),
            (0, D::BoardNameAmd, "Red™ RX [Édition: 2]"),
            (0, D::TopologyAmd, "1:193:0:0"),
            (0, D::MaxClockFrequency, "2575"),
            (0, D::GfxipMajorAmd, "10"),
            (0, D::GfxipMinorAmd, "3"),
            (0, D::PartitionProperties, ""),
            (0, D::PartitionAffinityDomain, "0"),
            (0, D::MaxWorkItemSizes, "1024 1024 64"),
            (0, D::MaxWorkGroupSize, "256"),
            (0, D::MaxWorkGroupSizeAmd, "1024"),
            (0, D::PreferredVectorWidthChar, "4"),
            (0, D::NativeVectorWidthChar, "2"),
            (0, D::SingleFpConfig, "166"),
            (0, D::AddressBits, "64"),
            (0, D::EndianLittle, "1"),
            (0, D::GlobalMemSize, "17163091968"),
            (0, D::GlobalFreeMemoryAmd, "16760832 16000000"),
            (0, D::MemBaseAddrAlign, "1024"),
            (0, D::PreferredGlobalAtomicAlignment, "64"),
            (0, D::GlobalMemCacheType, "2"),
            (0, D::Image2dMaxWidth, "16384"),
            (0, D::Image2dMaxHeight, "8192"),
            (0, D::Image3dMaxDepth, "1024"),
            (0, D::QueueOnHostProperties, "2"),
            (0, D::ProfilingTimerOffsetAmd, "1700000000000000000"),
            (0, D::IlsWithVersion, "SPIR-V:4202496"),
            (0, D::BuiltInKernels, ""),
            (1, D::Uuid, "00112233445566778899aabbccddeeff"),
            (1, D::OpenclCAllVersions, "OpenCL C:4194304 OpenCL C:12582912"),
            (1, D::CxxForOpenclNumericVersionExt, "4194304"),
            (1, D::PciBusInfoKhr, "1:27:0:2"),
            (1, D::ComputeUnitsBitfieldArm, "65543"),
            (1, D::ComputeCapabilityMinorNv, "6"),
            (1, D::SubGroupSizesIntel, "8 16 32"),
            (1, D::AtomicMemoryCapabilities, "273"),
            (1, D::ExecutionCapabilities, "1"),
            (1, D::ExtensionsWithVersion, "cl_khr_fp64:4194304 cl_khr_device_uuid:0"),
        ],
    );
    let green = &machine.run(Platform::all)?[2];
    let queries =
        [P::ExtensionsWithVersion, P::NumericVersion, P::ExternalMemoryImportHandleTypesKhr];
    assert_eq!(
        queries.map(|query| format!("{:#}", green.query(query).unwrap())),
        ["cl_khr_fp64:4194304 cl_khr_icd:4194304", "12582912", "8288 8295"]
    );
    assert_fails(
        devices(&machine)[1].query(D::IlsWithVersion),
        ErrorKind::Driver,
        "OUT_OF_RESOURCES",
    );
    Ok(())
}

#[test]
fn each_notation_of_amds_clinfo_is_read() -> Result<()> {
    let machine = Machine::from_clinfo(AMD)?;
    assert_eq!(contents(&machine), "Red: gfx1030, Of two types; Blue: Blue Card");
    assert_answers(
        &devices(&machine),
        &[
            (0, D::Type, "4"),
            (0, D::VendorId, "4098"),
            (0, D::BoardNameAmd, "Red™ RX [Édition: 2]"),
            (0, D::TopologyAmd, "1:193:16:1"),
            (0, D::MaxWorkItemDimensions, "3"),
            (0, D::MaxWorkItemSizes, "1024 512 64"),
            (0, D::MaxClockFrequency, "2575"),
            (0, D::GlobalMemCacheType, "1"),
            (0, D::LocalMemType, "1"),
            (0, D::SvmCapabilities, "3"),
            (0, D::HostUnifiedMemory, "0"),
            (0, D::EndianLittle, "1"),
            (0, D::QueueOnHostProperties, "2"),
            (1, D::BoardNameAmd, ""),
            (2, D::Type, "8"),
            (2, D::VendorId, "32902"),
        ],
    );
    let profiles = machine.run(Platform::all)?.into_iter().map(|it| it.query(P::Profile).unwrap());
    assert_eq!(
        Vec::from_iter(profiles.map(|it| it.to_string())),
        ["FULL_PROFILE", "EMBEDDED_PROFILE"]
    );
    Ok(())
}

#[test]
fn a_value_that_is_not_all_there_is_missing() -> Result<()> {
    let of = |text: &str| devices(&Machine::from_clinfo(text).unwrap());
    let plain = [
        (0, D::HalfFpConfig),
        (0, D::PreferredWorkGroupSizeMultiple),
        (1, D::GfxipMinorAmd),
        (1, D::FeatureCapabilitiesIntel),
    ];
    assert_missing(&of(PLAIN), &plain);
    assert_missing(&of(AMD), &[(0, D::SingleFpConfig), (1, D::Type)]);
    assert_missing(&of(&PLAIN.replace("Round to zero", "[...]")), &[(0, D::SingleFpConfig)]);
    assert_missing(&of(&AMD.replace("Max work items[2]", "[...]")), &[(0, D::MaxWorkItemSizes)]);
    let cut_list = &PLAIN[..PLAIN.rfind("cl_khr_device_uuid").unwrap()];
    assert_missing(&of(cut_list.trim_end()), &[(1, D::ExtensionsWithVersion)]);
    Ok(())
}
