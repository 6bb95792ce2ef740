use super::{answer_kernel, source};
use crate::rig::{Rig, refused};
use clhpp::engine::CacheOutcome::{Loaded, Stored, Uncached};
use clhpp::engine::{CacheOutcome, ProgramCache};
use clhpp::info::device;
use clhpp::{Buffer, Checked, CommandQueue, Context, DeviceType, KernelFunctor};
use std::fs;
use std::path::Path;

fn run(rig: &Rig, folder: &Path, source: &str, options: &str) -> (u32, CacheOutcome) {
    let cache = ProgramCache::in_folder(folder);
    let (program, outcome) = cache.build_with_outcome(&rig.context, source, options).unwrap();
    (rig.answer(&program), outcome)
}

#[test]
fn a_loaded_program_computes_what_its_options_say() {
    let (rig, folder) = (Rig::new().unwrap(), tempfile::tempdir().unwrap());
    let folder = folder.path().join("données en cache");
    for outcome in [Stored, Loaded] {
        assert_eq!(run(&rig, &folder, &source("N"), "-D N=1"), (1, outcome.clone()));
        assert_eq!(run(&rig, &folder, &source("N"), "-D N=2"), (2, outcome));
    }
}

#[test]
fn a_truncated_entry_is_rebuilt() {
    let (rig, folder) = (Rig::new().unwrap(), tempfile::tempdir().unwrap());
    run(&rig, folder.path(), &source(3), "");
    let entry = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let bytes = fs::read(&entry).unwrap();
    fs::write(&entry, &bytes[..bytes.len() / 2]).unwrap();
    assert_eq!(run(&rig, folder.path(), &source(3), ""), (3, Stored));
    assert_eq!(run(&rig, folder.path(), &source(3), ""), (3, Loaded));
}

#[test]
fn a_header_that_changes_is_never_served_stale() {
    let (rig, folder) = (Rig::new().unwrap(), tempfile::tempdir().unwrap());
    let header = folder.path().join("n.h");
    let text = format!("#include \"{}\"\n{}", header.display(), source("N"));
    for n in [4, 5] {
        fs::write(&header, format!("#define N {n}\n")).unwrap();
        // The option defeats the caches of drivers that do not look at headers either.
        let (answer, outcome) = run(&rig, folder.path(), &text, &format!("-D ROUND={n}"));
        assert!(answer == n && matches!(outcome, Uncached(_)), "{answer} {outcome:?}");
    }
}

#[test]
fn argument_checks_that_were_asked_for_survive() {
    let (rig, folder) = (Rig::new().unwrap(), tempfile::tempdir().unwrap());
    let cache = ProgramCache::in_folder(folder.path());
    for _cold_then_warm in 0..2 {
        let program = cache.build(&rig.context, &source(6), "-cl-kernel-arg-info").unwrap();
        assert_eq!(answer_kernel(&program).checked(), [Checked::Type]);
        refused(KernelFunctor::<(Buffer<f32>,)>::new(&program, "answer"), "float");
    }
}

#[test]
fn every_device_of_a_context_gets_a_binary_that_runs() {
    harness::isolated(&[("POCL_DEVICES", Some("basic pthread"))], || {
        let (rig, folder) = (Rig::new().unwrap(), tempfile::tempdir().unwrap());
        let platform = rig.device.get_info::<device::Platform>().unwrap();
        let devices = platform.devices(DeviceType::ALL).unwrap();
        if devices.len() < 2 {
            return harness::skip("the platform has one device");
        }
        let (context, cache) =
            (Context::new(&devices).unwrap(), ProgramCache::in_folder(folder.path()));
        for expected in [Stored, Loaded] {
            let (program, outcome) = cache.build_with_outcome(&context, &source(7), "").unwrap();
            assert_eq!(outcome, expected);
            for device in devices.iter().cloned() {
                let queue = CommandQueue::new(&context, &device).unwrap();
                assert_eq!(Rig { device, context: context.clone(), queue }.answer(&program), 7);
            }
        }
    });
}
