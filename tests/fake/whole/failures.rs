//! Each driver call fails in turn. `--nocapture` shows how many points were tried.

use super::workloads::WORKLOADS;
use crate::loader::stand_in::loader_for_3_1;
use crate::rig::*;
use harness::{Fake, Platform, Progress, spec};
use std::collections::BTreeSet;

/// What only an older platform is called with.
const REPLACED: [&str; 10] = [
    "clCreateCommandQueue",
    "clCreateImage2D",
    "clCreateImage3D",
    "clCreateSampler",
    "clEnqueueBarrier",
    "clEnqueueMarker",
    "clEnqueueTask",
    "clEnqueueWaitForEvents",
    "clGetExtensionFunctionAddress",
    "clSetCommandQueueProperty",
];

/// Runs the workloads on the first of these platforms, with each call giving `status` in turn, and
/// lets `check` see the functions that were made to fail.
fn sweep(platforms: &[&str], progress: Progress, status: i32, check: impl FnOnce(BTreeSet<&str>)) {
    // The loader passes the name of an extension function to the platform whose suffix it ends in.
    let platform = |number| Platform::version(&format!("OpenCL {number}")).icd_suffix("KHR");
    let fake = Fake::new().env("LD_PRELOAD", &loader_for_3_1());
    with_driver(platforms.iter().map(platform).fold(fake, Fake::platform), |driver| {
        let rigs = (0..platforms.len()).map(|index| Rig::new(driver, index));
        let rigs = rigs.collect::<clhpp::Result<Vec<_>>>()?;
        let (mut points, mut failed) = (0, BTreeSet::new());
        for (_, workload) in WORKLOADS.iter().filter(|(since, _)| *since <= platforms[0]) {
            let mut outcome = Ok(());
            points += driver.fail_each_call(status, || {
                driver.progress(progress);
                outcome = workload(&rigs[0]);
                driver.complete_all();
                failed.extend(
                    driver.log().iter().filter(|call| call.status == status).map(|it| it.function),
                );
                driver.clear_calls();
            });
            // In the last run, nothing failed.
            outcome?;
        }
        println!(
            "failure points on OpenCL {} with status {status}: {points}",
            platforms.join(" beside ")
        );
        check(failed);
        Ok(())
    });
}

fn assert_all_current_functions(failed: BTreeSet<&str>) {
    let core = spec::functions().iter().filter(|row| row.since.is_core()).map(|row| row.name);
    let spared: BTreeSet<_> = core.filter(|name| !failed.contains(name)).collect();
    // The loader answers two calls itself.
    assert_eq!(
        spared,
        REPLACED.into_iter().chain(["clGetPlatformIDs", "clUnloadCompiler"]).collect()
    );
}

#[test]
fn every_call_fails_in_turn_while_commands_are_pending() {
    sweep(&["3.1"], Progress::Held, OUT_OF_RESOURCES, assert_all_current_functions);
}

#[test]
fn every_call_fails_in_turn_on_opencl_1_0() {
    sweep(&["1.0"], Progress::Held, OUT_OF_RESOURCES, |failed| {
        assert_eq!(
            Vec::from_iter(REPLACED.into_iter().filter(|name| !failed.contains(name))),
            [""; 0]
        );
    });
}

#[test]
fn every_call_fails_in_turn_with_the_status_that_also_means_an_unknown_query() {
    if under_valgrind() {
        return harness::skip(
            "too slow under valgrind, which sees the same calls with another status",
        );
    }
    sweep(&["3.1"], Progress::AtOnce, INVALID_VALUE, assert_all_current_functions);
}

#[test]
fn every_call_fails_in_turn_beside_an_old_platform() {
    if under_valgrind() {
        return harness::skip("too slow under valgrind, which sees each platform alone");
    }
    sweep(&["3.1", "1.1"], Progress::Held, OUT_OF_RESOURCES, assert_all_current_functions);
}
