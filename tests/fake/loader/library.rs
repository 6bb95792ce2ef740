//! Finding the library, and finding platforms and devices in it.

use crate::loader::stand_in::{OWN_STATUS, library, search_path, system_loader};
use crate::rig::*;
use clhpp::grain::Fine;
use clhpp::info::{device, platform};
use clhpp::*;
use harness::{Fake, Platform as Described};
use std::sync::Barrier;

const NOT_A_LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");

/// Hides the system's loader behind these two files.
fn with_names(folder: &str, versioned: &str, plain: &str) -> Fake {
    let path = search_path(folder, &[("libOpenCL.so.1", versioned), ("libOpenCL.so", plain)]);
    Fake::new().cold_loader().env("LD_LIBRARY_PATH", &path)
}

/// Whether `clFlush` is answered by a stand-in.
fn flush_is_intercepted(driver: &harness::Driver) -> Result<bool> {
    let status = Rig::new(driver, 0)?.queue.flush().err().and_then(|error| error.status());
    Ok(status == Some(Status::from_raw(OWN_STATUS)))
}

#[test]
fn no_loader_lists_the_names_tried_and_what_to_install() {
    let loader = system_loader();
    with_driver(with_names("no-loader", NOT_A_LIBRARY, NOT_A_LIBRARY), |_| {
        for text in ["\n  libOpenCL.so.1: ", "\n  libOpenCL.so: ", "apt install", "CLHPP_LIBRARY"] {
            assert_fails(Platform::all(), ErrorKind::NoLibrary, text);
        }
        assert_fails(Context::get_default(), ErrorKind::NoLibrary, "Tried");

        // SAFETY: this is the system's loader.
        unsafe { load_library(loader) }?;
        assert_eq!(Platform::all()?.len(), 1);
        Ok(())
    });
}

#[test]
fn loaders_name_may_be_either_one_alone() {
    let loader = system_loader();
    let versioned = with_names("versioned-name", &loader, NOT_A_LIBRARY);
    for fake in [versioned, with_names("plain-name", NOT_A_LIBRARY, &loader)] {
        with_rig_on(fake, |rig| {
            assert_eq!(rig.platform.get_info::<platform::Name>()?, "Fake platform 0");
            Ok(())
        });
    }
}

#[test]
fn loaders_name_may_be_an_explicit_path() {
    let path = library((3, 0), &["clFlush"]);
    with_driver(Fake::new().env("CLHPP_LIBRARY", &path), |driver| {
        assert!(flush_is_intercepted(driver)?);
        Ok(())
    });
    with_driver(Fake::new(), |driver| {
        // SAFETY: the stand-in forwards to the system's loader.
        let (first, second) = unsafe { (load_library(&path), load_library(&path)) };
        assert_fails(second, ErrorKind::InvalidInput, "already loaded");
        assert!(flush_is_intercepted(driver)?);
        first
    });
}

#[test]
fn loaders_name_that_is_explicit_has_no_fallback() {
    with_driver(Fake::new().env("CLHPP_LIBRARY", "/nowhere/libCL.so"), |_| {
        assert_fails(Platform::all(), ErrorKind::NoLibrary, "\n  /nowhere/libCL.so: ");
        Ok(())
    });
}

#[test]
fn a_refused_library_leaves_no_symbol_behind() {
    let partial = library((0, 0), &["clFlush"]);
    with_driver(Fake::new(), |driver| {
        // SAFETY: the stand-in has no initialisers.
        let refused = unsafe { load_library(&partial) };
        assert_fails(refused, ErrorKind::NoLibrary, "it lacks clGetPlatformIDs");
        assert!(!flush_is_intercepted(driver)?);
        Ok(())
    });
}

#[test]
fn symbols_in_the_process_come_first() {
    // A tool that has one function, beside the loader; and one that has all, with no loader to open.
    let (partial, whole) = (library((0, 0), &["clFlush"]), library((1, 2), &["clFlush"]));
    let hidden = with_names("preloaded", NOT_A_LIBRARY, NOT_A_LIBRARY);
    for fake in [Fake::new().env("LD_PRELOAD", &partial), hidden.env("LD_PRELOAD", &whole)] {
        with_driver(fake, |driver| {
            assert!(flush_is_intercepted(driver)?);
            assert_eq!(driver.calls("clFlush"), 0);
            Ok(())
        });
    }
}

#[test]
fn old_driver_a_loader_with_only_1_2_symbols_gets_the_older_calls() {
    let fake = Fake::new().env("CLHPP_LIBRARY", &library((1, 2), &[]));
    with_rig_on(fake, |rig @ Rig { device, context, queue, .. }| {
        assert_eq!(rig.effects(|| CommandQueue::new(context, device))?, ["clCreateCommandQueue"]);
        let sampler = || Sampler::new(context, false, AddressingMode::NONE, FilterMode::NEAREST);
        assert_eq!(rig.effects(sampler)?, ["clCreateSampler"]);
        assert_eq!(Buffer::from_slice(context, &[1, 2_u8])?.read_to_vec(queue)?, [1, 2]);

        let lacking = "the OpenCL library lacks clSVMAlloc, of OpenCL 2.0";
        assert_fails(Svm::<u8, Fine>::zeroed(context, 1), ErrorKind::Unsupported, lacking);
        assert_fails(device.host_timer(), ErrorKind::Unsupported, "lacks clGetHostTimer");
        Ok(())
    });
}

#[test]
fn old_driver_a_loader_with_only_1_1_symbols_counts_no_device() {
    with_rig_on(Fake::new().env("CLHPP_LIBRARY", &library((1, 1), &[])), |rig| {
        drop(rig.device.try_clone()?);
        assert_eq!(rig.driver.calls("clRetainDevice") + rig.driver.calls("clReleaseDevice"), 0);
        Ok(())
    });
}

#[test]
fn old_driver_unloads_the_compiler_without_naming_a_platform() {
    with_driver(versions(&["1.1"]), |driver| {
        Platform::all()?[0].unload_compiler()?;
        assert_eq!(driver.calls("clUnloadPlatformCompiler"), 0);
        Ok(())
    });
    // The system's loader keeps this call to itself, so only a stand-in sees it.
    let path = library((3, 0), &["clUnloadCompiler"]);
    with_driver(versions(&["1.1", "1.2"]).env("CLHPP_LIBRARY", &path), |driver| {
        let platforms = Platform::all()?;
        assert_fails(platforms[0].unload_compiler(), ErrorKind::Driver, "clUnloadCompiler failed");
        platforms[1].unload_compiler()?;
        assert_eq!(
            driver.last_call("clUnloadPlatformCompiler")[0].int(),
            driver.platform(1) as u64
        );
        Ok(())
    });
}

#[test]
fn nothing_there_status_1001_is_an_empty_list() {
    with_driver(Fake::new().no_platform(), |_| {
        assert_eq!((Platform::all()?, Device::all(DeviceType::ALL)?), (vec![], vec![]));
        assert_fails(Context::from_type(DeviceType::ALL), ErrorKind::NoDevice, "on 0 platforms");
        assert_fails(Device::get_default(), ErrorKind::NoDevice, "no OpenCL device");
        Ok(())
    });
}

#[test]
fn nothing_there_selection_skips_empty_and_failing_platforms() {
    let (empty, failing) = (Described::default().devices(0), Described::default().failing(-6));
    let fake = Fake::new().platform(empty).platform(failing).platform(Described::default());
    with_driver(fake, |_| {
        let (platforms, devices) = (Platform::all()?, Device::all(DeviceType::ALL)?);
        assert_eq!(platforms[0].devices(DeviceType::ALL)?, []);
        assert_fails(
            platforms[1].devices(DeviceType::ALL),
            ErrorKind::Driver,
            "OUT_OF_HOST_MEMORY",
        );
        assert_eq!(devices[0].get_info::<device::Name>()?, "Fake device 2.0");
        assert_eq!(
            Context::from_type(DeviceType::GPU)?.get_info::<info::context::Devices>()?,
            devices
        );
        // With nothing found, the failure may be the reason.
        assert_fails(Device::all(DeviceType::CPU), ErrorKind::Driver, "OUT_OF_HOST_MEMORY");
        Ok(())
    });
}

#[test]
fn nothing_there_a_count_left_unwritten_is_an_empty_list() {
    with_rig(|Rig { driver, platform, .. }| {
        driver.fail_nth("clGetDeviceIDs", 2, 0);
        assert_eq!(platform.devices(DeviceType::ALL)?, []);
        driver.succeed_without_effect("clGetDeviceIDs");
        assert_eq!(platform.devices(DeviceType::ALL)?, []);
        Ok(())
    });
}

#[test]
fn first_use_from_16_threads_gives_all_the_same_list() {
    for _ in 0..rounds(5) {
        with_driver(two_devices().cold_loader(), |driver| {
            let start = Barrier::new(16);
            let list = || (start.wait(), Device::all(DeviceType::ALL)).1;
            std::thread::scope(|scope| {
                for thread in Vec::from_iter((0..16).map(|_| scope.spawn(list))) {
                    let found =
                        Vec::from_iter(thread.join().unwrap()?.iter().map(|it| it.as_raw().addr()));
                    assert_eq!(found, [driver.device(0, 0), driver.device(0, 1)]);
                }
                Ok(())
            })
        });
    }
}
