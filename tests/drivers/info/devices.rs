//! Every core query of platforms and devices.

use crate::rig::Rig;
use clhpp::info::{DeviceInfo, PlatformInfo, Query, device, platform};
use clhpp::*;

/// Whether the query is core in the version that the driver has.
fn is_due(rig: &Rig, query: &Query) -> bool {
    query.since().is_some_and(|version| rig.has(version))
}

#[test]
fn every_core_query_is_answered() -> Result<()> {
    let (rig, platform) = (Rig::new()?, Platform::get_default()?);
    let of_platform = PlatformInfo::ALL.iter().map(|&info| (info.describe(), platform.query(info)));
    let of_device = DeviceInfo::ALL.iter().map(|&info| (info.describe(), rig.device.query(info)));
    let mut answered = 0;
    for (_, answer) in of_platform.chain(of_device).filter(|(query, _)| is_due(&rig, query)) {
        match answer {
            Ok(_) => answered += 1,
            // Drivers refuse some queries about features that they lack.
            Err(error) if error.status() == Some(Status::INVALID_VALUE) => harness::skip(error),
            Err(error) => return Err(error),
        }
    }
    assert!(answered > 80, "only {answered} queries are answered");
    Ok(())
}

#[test]
fn texts_agree_with_their_numeric_forms() -> Result<()> {
    let (device, platform) = (Device::get_default()?, Platform::get_default()?);
    let agree = |text: VersionString, number: Version| {
        assert_eq!(text.number(), Some(Version::new(number.major(), number.minor(), 0)));
    };
    agree(
        platform.get_info::<platform::Version>()?,
        platform.get_info::<platform::NumericVersion>()?,
    );
    agree(device.get_info::<device::Version>()?, device.get_info::<device::NumericVersion>()?);
    let listed = device.get_info::<device::Extensions>()?;
    let versioned = device.get_info::<device::ExtensionsWithVersion>()?;
    assert!(versioned.iter().any(|extension| listed.contains(extension.name())));
    let languages = device.get_info::<device::OpenclCAllVersions>()?;
    assert!(languages.iter().all(|language| language.name() == "OpenCL C"), "{languages:?}");
    assert!(languages.iter().any(|language| language.version() == Version::V1_2));
    assert!(platform.get_info::<platform::Profile>()?.ends_with("_PROFILE"));
    Ok(())
}

#[test]
fn the_compiler_confirms_what_the_device_says() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = rig.kernel(
        "kernel void k(global uint *x) {
            x[0] = 8 * sizeof(size_t);
        #ifdef __ENDIAN_LITTLE__
            x[1] = 1;
        #endif
        #ifdef __IMAGE_SUPPORT__
            x[2] = 1;
        #endif
        }",
    )?;
    let flags = [rig.ask::<device::EndianLittle>(), rig.ask::<device::ImageSupport>()];
    // SAFETY: the kernel writes three elements.
    let found = unsafe { rig.output_of(&kernel, 3) }?;
    assert_eq!(found, [rig.ask::<device::AddressBits>(), flags[0].into(), flags[1].into()]);
    Ok(())
}

#[test]
fn limits_are_consistent() -> Result<()> {
    let rig = Rig::new()?;
    let dimensions = rig.ask::<device::MaxWorkItemDimensions>();
    assert_eq!(rig.ask::<device::MaxWorkItemSizes>().len(), dimensions as usize);
    let largest = rig.ask::<device::MaxMemAllocSize>();
    assert!((1 << 20..=rig.ask::<device::GlobalMemSize>()).contains(&largest));
    assert!(rig.ask::<device::MemBaseAddrAlign>().is_power_of_two());
    assert!(rig.ask::<device::SingleFpConfig>().contains(FpConfig::INF_NAN));
    assert_eq!(rig.device.get_info::<device::ParentDevice>()?, None);
    assert_eq!(rig.device.get_info::<device::PartitionType>()?, None);
    Ok(())
}
