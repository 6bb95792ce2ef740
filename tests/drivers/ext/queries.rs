use crate::rig::Rig;
use clhpp::ext::IcdLoader;
use clhpp::info::{DeviceInfo, device, loader};
use clhpp::*;

fn rig(extension: &str) -> Option<Rig> {
    let rig = Rig::new().unwrap();
    if !rig.lists(extension) {
        harness::skip(format_args!("the device lacks {extension}"));
        return None;
    }
    Some(rig)
}

#[test]
fn a_device_query_is_answered_or_refused_with_its_extension() {
    let rig = Rig::new().unwrap();
    for info in DeviceInfo::ALL {
        let (name, Some(extension)) = (info.describe().name(), info.describe().extension()) else {
            continue;
        };
        match rig.device.query(*info) {
            Ok(value) => println!("{name} = {value}"),
            Err(error) if error.status() == Some(Status::INVALID_VALUE) => {
                assert!(error.to_string().contains(extension), "{error}");
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Driver, "{error}"),
        }
    }
}

#[test]
fn nvidia_attributes_are_plausible() -> Result<()> {
    let Some(Rig { device, .. }) = rig("cl_nv_device_attribute_query") else { return Ok(()) };
    assert_eq!(device.get_info::<device::WarpSizeNv>()?, 32);
    assert!((1..100).contains(&device.get_info::<device::ComputeCapabilityMajorNv>()?));
    assert!(device.get_info::<device::ComputeCapabilityMinorNv>()? < 10);
    assert!(device.get_info::<device::RegistersPerBlockNv>()?.is_power_of_two());
    let unified = device.get_info::<device::HostUnifiedMemory>()?;
    assert_eq!(device.get_info::<device::IntegratedMemoryNv>()?, unified);
    device.get_info::<device::GpuOverlapNv>()?;
    device.get_info::<device::KernelExecTimeoutNv>().map(drop)
}

#[test]
fn the_pci_address_is_one() -> Result<()> {
    let Some(Rig { device, .. }) = rig("cl_khr_pci_bus_info") else { return Ok(()) };
    let pci = device.get_info::<device::PciBusInfoKhr>()?;
    println!("{pci:x?}");
    assert!(pci.bus < 256 && pci.device < 32 && pci.function < 8, "{pci:?}");
    Ok(())
}

#[test]
fn uuids_are_set_and_stable() -> Result<()> {
    let Some(Rig { device, .. }) = rig("cl_khr_device_uuid") else { return Ok(()) };
    let uuid = device.get_info::<device::UuidKhr>()?;
    assert_ne!(uuid, [0; 16]);
    assert_eq!(device.get_info::<device::Uuid>()?, uuid);
    assert_ne!(device.get_info::<device::DriverUuidKhr>()?, [0; 16]);
    Ok(())
}

#[test]
fn the_loader_names_itself() -> Result<()> {
    match IcdLoader::get() {
        Ok(found) => assert!(found.get_info::<loader::OclVersion>()?.starts_with("OpenCL ")),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            harness::skip(error);
        }
    }
    Ok(())
}
