//! Choosing among several vendors' devices by vendor and by closure.

use super::*;
use crate::rig::assert_fails;
use clhpp::ErrorKind;
use clhpp::engine::DeviceSelector;

#[test]
fn devices_are_filtered_and_ranked() {
    harness::isolated(&[("CLHPP_DEVICE", None)], || {
        let mut machine = vendors();
        machine.set::<device::Vendor>("Green Corporation".into());
        machine.devices_mut()[2].set::<device::Vendor>("Advanced Micro Devices, Inc.".into());
        let ranked = |selector: DeviceSelector| names(machine.run(|| selector.ranked()));
        let all = DeviceSelector::new;
        assert_eq!(ranked(all().vendor("AMD")), ["gfx1030"]);
        assert_eq!(ranked(all().vendor("green")), ["Green Small", "Green Large", "Blue CPU"]);

        let units = Device::get_info::<device::MaxComputeUnits>;
        let small = all().filter(move |found| Ok(units(found)? < 100));
        assert_eq!(ranked(small.clone()), ["Green Large", "Blue CPU"]);
        let none = machine.run(|| small.filter(|_| Ok(false)).best());
        assert_fails(none.clone(), ErrorKind::NoDevice, "Green Large (Green): filter 2 refused it");
        assert_fails(none, ErrorKind::NoDevice, "CL_DEVICE_MAX_COMPUTE_UNITS");

        let fewest = move |found: &Device| units(found).map(std::cmp::Reverse);
        assert_eq!(
            ranked(all().rank_by(fewest)),
            ["Blue CPU", "Green Large", "Green Small", "gfx1030"]
        );
        let doubles = all().rank_by(|found| found.has_extension("cl_khr_fp64"));
        assert_eq!(ranked(doubles.clone()), ["Green Small", "Green Large", "gfx1030", "Blue CPU"]);
        assert_eq!(
            ranked(doubles.rank_by(fewest)),
            ["Green Large", "Green Small", "Blue CPU", "gfx1030"]
        );
    });
}
