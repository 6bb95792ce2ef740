//! Platforms, devices, sub-devices and timers.

use crate::rig::{Rig, offered};
use clhpp::info::{device, platform};
use clhpp::*;

#[test]
fn devices_are_listed_by_type() -> Result<()> {
    let device = Device::get_default()?;
    let platform = device.get_info::<device::Platform>()?;
    assert!(Platform::all()?.contains(&platform));
    let own = device.get_info::<device::Type>()?;
    for kind in [DeviceType::CPU, DeviceType::GPU, DeviceType::ACCELERATOR] {
        assert_eq!(platform.devices(kind)?.contains(device), own.contains(kind), "{kind}");
        assert_eq!(Device::all(kind)?.contains(device), own.contains(kind), "{kind}");
    }
    Ok(())
}

#[test]
fn extensions_match_as_whole_words() -> Result<()> {
    let device = Device::get_default()?;
    assert!(device.has_extension("cl_khr_byte_addressable_store")?);
    assert!(!device.has_extension("cl_khr_byte")?);
    for listed in device.get_info::<device::ExtensionsWithVersion>().unwrap_or_default() {
        assert_eq!(device.extension_version(listed.name())?, Some(listed.version()));
    }
    assert_eq!(device.extension_version("cl_khr_byte")?, None);
    Ok(())
}

#[test]
fn an_extension_function_is_found_and_runs() -> Result<()> {
    type Raw = *mut std::ffi::c_void;
    type Allocate = unsafe extern "system" fn(Raw, *const u64, usize, u32, *mut i32) -> Raw;
    type Free = unsafe extern "system" fn(Raw, Raw) -> i32;
    const USM: &str = "cl_intel_unified_shared_memory";
    let rig = Rig::new()?;
    let platform = rig.device.get_info::<device::Platform>()?;
    // SAFETY: these are the extension's signatures, and the device lists it.
    unsafe {
        let found = platform.extension_function::<Allocate>(USM, "clHostMemAllocINTEL");
        let Some(allocate) = offered(rig.device.has_extension(USM)?, found, USM) else {
            return Ok(());
        };
        let free = platform.extension_function::<Free>(USM, "clMemFreeINTEL")?;
        let memory = allocate(rig.context.as_raw(), std::ptr::null(), 64, 0, &mut 0);
        assert!(!memory.is_null());
        assert_eq!(free(rig.context.as_raw(), memory), 0);
    }
    Ok(())
}

/// The sub-devices, after checking that they know where they come from.
fn split(partition: Partition) -> Result<Option<Vec<Device>>> {
    let rig = Rig::new()?;
    let present = rig.ask::<device::PartitionProperties>().contains(&partition.kind());
    let parts = offered(present, rig.device.partition(&partition), &partition.kind().to_string());
    for part in parts.iter().flatten() {
        assert_eq!(part.get_info::<device::ParentDevice>()?.as_ref(), Some(&rig.device));
        let reported = part.get_info::<device::PartitionType>()?.expect("a sub-device has one");
        assert_eq!(reported.kind(), partition.kind());
    }
    Ok(parts)
}

#[test]
fn a_device_splits_equally() -> Result<()> {
    let Some(parts) = split(Partition::Equally(1))? else { return Ok(()) };
    let units = Device::get_default()?.get_info::<device::MaxComputeUnits>()?;
    assert_eq!(parts.len(), units as usize);
    assert_eq!(parts[0].get_info::<device::PartitionType>()?, Some(Partition::Equally(1)));
    let before = parts[0].get_info::<device::ReferenceCount>()?;
    let copy = parts[0].clone();
    assert_eq!(parts[0].get_info::<device::ReferenceCount>()?, before + 1);
    drop(copy);
    assert_eq!(parts[0].get_info::<device::ReferenceCount>()?, before);
    Ok(())
}

#[test]
fn a_sub_device_of_a_count_runs_commands() {
    crate::rig::alone(|| {
        let Some(parts) = split(Partition::ByCounts(vec![1]))? else { return Ok(()) };
        assert_eq!(parts.len(), 1);
        assert_eq!(parts[0].get_info::<device::MaxComputeUnits>()?, 1);
        let rig = Rig::on(&parts[0])?;
        let kernel = rig.kernel("kernel void k(global uint *x) { *x = 7; }")?;
        // SAFETY: the kernel writes one element.
        assert_eq!(unsafe { rig.output_of(&kernel, 1) }?, [7]);
        Ok(())
    });
}

#[test]
fn a_device_splits_by_affinity() -> Result<()> {
    let partition = Partition::ByAffinityDomain(AffinityDomain::NEXT_PARTITIONABLE);
    assert!(split(partition)?.is_none_or(|parts| !parts.is_empty()));
    Ok(())
}

#[test]
fn timers_advance() -> Result<()> {
    const WHAT: &str = "CL_PLATFORM_HOST_TIMER_RESOLUTION";
    let device = Device::get_default()?;
    let present = Platform::get_default()?.get_info::<platform::HostTimerResolution>()? > 0;
    let both = offered(present, device.device_and_host_timer(), WHAT);
    std::thread::sleep(std::time::Duration::from_millis(2));
    let host = offered(present, device.host_timer(), WHAT);
    let Some(((device_then, host_then), host_now)) = both.zip(host) else { return Ok(()) };
    assert!(host_now > host_then);
    assert!(device.device_and_host_timer()?.0 > device_then);
    Ok(())
}
