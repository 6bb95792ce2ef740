//! Simulated machines. Only the tests of isolation have a driver.

mod changes;
mod default_device;
mod for_people;
mod isolation;
mod posted;
mod properties;
mod reports;
mod selector;

use clhpp::info::{device, platform};
use clhpp::testing::Machine;
use clhpp::{Device, DeviceType, Platform, Result};

/// A made-up report with the forms that clinfo's source has for each vendor.
const VENDORS: &str = include_str!("../../support/reports/vendors.txt");
/// Likewise, as plain `clinfo` and as AMD's `clinfo` print one.
const PLAIN: &str = include_str!("../../support/reports/plain.txt");
const AMD: &str = include_str!("../../support/reports/amd.txt");

fn vendors() -> Machine {
    Machine::from_clinfo(VENDORS).unwrap()
}

fn devices(machine: &Machine) -> Vec<Device> {
    machine.run(|| Device::all(DeviceType::ALL)).unwrap()
}

fn names(devices: Result<Vec<Device>>) -> Vec<String> {
    Vec::from_iter(devices.unwrap().iter().map(|found| found.get_info::<device::Name>().unwrap()))
}

/// Each platform's name, with those of its devices.
fn contents(machine: &Machine) -> String {
    let describe = |found: &Platform| {
        let name = found.get_info::<platform::Name>().unwrap_or("?".into());
        format!("{name}: {}", names(found.devices(DeviceType::ALL)).join(", "))
    };
    Vec::from_iter(machine.run(Platform::all).unwrap().iter().map(describe)).join("; ")
}
