//! Simulated machines. Only the tests of isolation have a driver.

mod changes;
mod isolation;
mod properties;
mod reports;
mod selector;

use clhpp::testing::Machine;
use clhpp::{Device, DeviceType, Result, info::device};

/// A made-up report with the forms that clinfo's source has for each vendor.
const VENDORS: &str = include_str!("../../support/reports/vendors.txt");

fn vendors() -> Machine {
    Machine::from_clinfo(VENDORS).unwrap()
}

fn devices(machine: &Machine) -> Vec<Device> {
    machine.run(|| Device::all(DeviceType::ALL)).unwrap()
}

fn names(devices: Result<Vec<Device>>) -> Vec<String> {
    Vec::from_iter(devices.unwrap().iter().map(|found| found.get_info::<device::Name>().unwrap()))
}
