//! Changing a copy of a machine.

use super::*;
use crate::rig::assert_fails;
use clhpp::info::{Param, platform};
use clhpp::{ErrorKind, FpConfig, Partition, Platform};

#[test]
fn a_change_reaches_neither_the_original_nor_earlier_handles() -> Result<()> {
    let original = vendors();
    let before = devices(&original);
    let mut copy = original.clone();
    copy.set::<device::LocalMemSize>(16 << 10).remove::<device::GlobalMemSize>();
    copy.devices_mut()[1].set::<device::LocalMemSize>(7);
    copy.platforms_mut()[1].set::<platform::Name>("Pink".into());
    let after = devices(&copy);
    let local = after.iter().map(|found| found.get_info::<device::LocalMemSize>().unwrap());
    assert_eq!(Vec::from_iter(local), [16 << 10, 7, 16 << 10, 16 << 10]);
    assert_fails(
        after[0].get_info::<device::GlobalMemSize>(),
        ErrorKind::Driver,
        "CL_INVALID_VALUE",
    );
    assert_eq!(after[2].get_info::<device::Platform>()?.get_info::<platform::Name>()?, "Pink");
    assert_eq!(before[0].get_info::<device::LocalMemSize>()?, 48 << 10);
    assert_eq!(devices(&original), before);
    assert_ne!(copy, original);
    Ok(())
}

#[test]
fn a_value_that_is_set_comes_back() -> Result<()> {
    macro_rules! round_trip {
        ($($query:ident = $value:expr;)*) => {$(
            let value: <device::$query as Param<Device>>::Value = $value;
            // The machine is gone by the time of the query.
            let found = devices(vendors().set::<device::$query>(Clone::clone(&value)));
            assert_eq!(found[1].get_info::<device::$query>()?, value);
        )*};
    }
    let given = devices(&vendors());
    round_trip! {
        Name = "é".repeat(5000);
        ImageSupport = true;
        DoubleFpConfig = FpConfig::FMA | FpConfig::from_bits_retain(1 << 63);
        Version = String::from("OpenCL 1.2").into();
        MaxWorkItemSizes = vec![usize::MAX; 100];
        SpirvExtensions = vec!["SPV_KHR_a".into(), String::new(), "SPV_KHR_b".into()];
        PartitionType = Some(Partition::ByCounts(vec![1, 2]));
        PartitionType = None;
        OpenclCFeatures = given[0].get_info::<device::OpenclCAllVersions>()?;
        QueueFamilyPropertiesIntel = given[3].get_info::<device::QueueFamilyPropertiesIntel>()?;
    }
    Ok(())
}

#[test]
fn a_removed_extension_takes_its_version_and_its_queries_along() -> Result<()> {
    let mut machine = vendors();
    machine.remove_extension("cl_khr_fp64").remove_extension("cl_nv_device_attribute_query");
    machine.remove_extension("cl_khr_pci");
    let device = &devices(&machine)[0];
    let listed = device.get_info::<device::Extensions>()?;
    assert_eq!(listed.as_str(), "cl_khr_device_uuid cl_khr_pci_bus_info");
    let versions = device.get_info::<device::ExtensionsWithVersion>()?;
    assert!(versions.iter().map(|extension| extension.name()).eq(listed.iter()));
    assert_fails(device.get_info::<device::WarpSizeNv>(), ErrorKind::Driver, "it needs cl_nv");
    assert_eq!(device.get_info::<device::PciBusInfoKhr>()?.bus, 27);
    let platform = &machine.run(Platform::all)?[0];
    assert_eq!(platform.get_info::<platform::Extensions>()?.as_str(), "cl_khr_icd");
    Ok(())
}
