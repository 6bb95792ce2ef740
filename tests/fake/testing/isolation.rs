//! Simulated and real objects never mix. The fake driver fails a test if it sees a foreign handle.

use super::*;
use crate::rig::*;
use clhpp::info::{build, work_group};
use clhpp::*;
use std::sync::Barrier;
use std::thread;

fn default_name() -> String {
    Device::get_default().unwrap().get_info::<device::Name>().unwrap()
}

#[test]
fn it_works_with_no_library() {
    harness::isolated(
        &[("CLHPP_LIBRARY", Some("/nowhere/libOpenCL.so")), ("CLHPP_DEVICE", None)],
        || {
            assert_eq!(vendors().run(default_name), "Green Small");
            assert_fails(vendors().run(Context::get_default), ErrorKind::Unsupported, "simulated");
            work_is_refused(&devices(&vendors()));
            assert_fails(Platform::all(), ErrorKind::NoLibrary, "/nowhere");
        },
    );
}

fn work_is_refused(devices: &[Device]) {
    let refused = |result| assert_fails(result, ErrorKind::Unsupported, "only answers queries");
    for device in devices {
        let platform = device.clone().get_info::<device::Platform>().unwrap();
        refused(Context::new(std::slice::from_ref(device)).map(drop));
        refused(
            Context::builder()
                .platform(platform.clone())
                .build_from_type(DeviceType::ALL)
                .map(drop),
        );
        refused(device.partition(&Partition::Equally(1)).map(drop));
        refused(device.host_timer().map(drop));
        refused(device.device_and_host_timer().map(drop));
        refused(platform.unload_compiler());
    }
    let platform = devices[0].get_info::<device::Platform>().unwrap();
    // SAFETY: the function is not called.
    refused(unsafe { platform.extension_function::<usize>("cl_khr_icd", "clAcme") }.map(drop));
    #[cfg(feature = "fission")]
    refused(devices[3].fission(&ext::fission::Fission::Equally(1)).map(drop));
}

#[test]
fn a_simulated_handle_never_reaches_the_driver() {
    with_rig(|rig| {
        let (program, kernel) = (rig.program(SAXPY)?, rig.kernel(SAXPY)?);
        let simulated = devices(&vendors());
        rig.driver.clear_calls();
        thread::scope(|threads| threads.spawn(|| work_is_refused(&simulated)).join().unwrap());
        assert_eq!(rig.driver.call_names(), [""; 0]);

        let (device, one) = (&simulated[0], &simulated[..1]);
        let foreign = |result| assert_fails(result, ErrorKind::InvalidInput, "another platform");
        foreign(Context::new(&[rig.device.clone(), device.clone()]).map(drop));
        foreign(Context::new(&[device.clone(), rig.device.clone()]).map(drop));
        foreign(Context::builder().platform(rig.platform.clone()).build(one).map(drop));
        foreign(CommandQueue::new(&rig.context, device).map(drop));
        foreign(program.get_build_info::<build::Log>(device).map(drop));
        foreign(kernel.get_work_group_info::<work_group::WorkGroupSize>(device).map(drop));
        let on_device = QueueProperties::ON_DEVICE;
        for result in [
            DeviceCommandQueue::new(&rig.context, device, on_device, None).map(drop),
            Program::from_source(&rig.context, SAXPY)?.build_for(one, ""),
            Program::from_built_in_kernels(&rig.context, one, &["fake.copy"]).map(drop),
        ] {
            let kind = result.unwrap_err().kind();
            assert!(matches!(kind, ErrorKind::InvalidInput | ErrorKind::Unsupported), "{kind:?}");
        }
        Ok(())
    });
}

#[test]
fn defaults_do_not_mix() {
    for real_first in [false, true] {
        with_driver(harness::Fake::new(), |driver| {
            if real_first {
                Device::get_default()?;
            }
            let (machine, found) = (vendors(), devices(&vendors()));
            machine.run(|| {
                Device::all(DeviceType::CPU)?[0].set_default()?;
                assert_eq!(default_name(), "Blue CPU");
                assert_eq!(machine.run(default_name), "Green Small");
                assert_eq!(default_name(), "Blue CPU");
                assert_fails(CommandQueue::get_default(), ErrorKind::Unsupported, "simulated");
                Ok::<_, Error>(())
            })?;
            assert_eq!(real_first, driver.calls("clGetDeviceIDs") > 0);
            assert_fails(found[0].set_default(), ErrorKind::InvalidInput, "another machine");
            assert_eq!(default_name(), "Fake device 0.0");
            let real = Device::get_default()?;
            assert_fails(
                machine.run(|| real.set_default()),
                ErrorKind::InvalidInput,
                "another machine",
            );
            assert_eq!(machine.run(default_name), "Green Small");
            Ok(())
        });
    }
}

#[test]
fn threads_see_their_own_machines_and_a_panic_restores_the_real_one() {
    with_rig(|rig| {
        let all_inside = Barrier::new(5);
        thread::scope(|threads| {
            for number in 0..4 {
                let all_inside = &all_inside;
                threads.spawn(move || {
                    vendors().set::<device::Name>(format!("{number}")).run(|| {
                        all_inside.wait();
                        let name = default_name();
                        all_inside.wait();
                        assert_eq!(name, format!("{number}"));
                    });
                });
            }
            all_inside.wait();
            let real = Platform::all();
            all_inside.wait();
            assert_eq!(real.unwrap(), std::slice::from_ref(&rig.platform));
        });
        let machine = vendors();
        std::panic::catch_unwind(|| machine.run(|| panic!("the test fails"))).unwrap_err();
        assert_eq!(Platform::all()?, std::slice::from_ref(&rig.platform));
        let buffer = machine.run(|| Buffer::from_slice(&rig.context, &[7_u8]))?;
        assert_eq!(buffer.read_to_vec(&rig.queue)?, [7]);
        Ok(())
    });
}
