//! Programs on which some driver crashed, hung or gave a wrong result. They run on every driver.

#[cfg(target_os = "linux")]
mod growth;
mod lifetimes;
mod memory;
mod process;
mod programs;
mod sub_buffers;
mod waiting;

use crate::rig::*;
use clhpp::info::device;
use clhpp::*;

/// A sub-device of one compute unit. The test skips if the device cannot be split.
fn sub_device(rig: &Rig) -> Option<Device> {
    let several = rig.ask::<device::MaxComputeUnits>() > 1;
    if !several {
        harness::skip("the device has one compute unit");
    }
    supported(several.then(|| rig.device.partition(&Partition::Equally(1)))?)?.pop()
}

fn platform_name(rig: &Rig) -> Result<String> {
    rig.device.get_info::<device::Platform>()?.get_info::<info::platform::Name>()
}
