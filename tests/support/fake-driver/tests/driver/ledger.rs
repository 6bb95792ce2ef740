//! What the ledger catches.

use crate::ffi::Session;
use harness::{Fake, Kind, Platform};

#[test]
#[should_panic(expected = "made_by: \"clCreateBuffer\"")]
fn a_leak_fails_the_test() {
    Fake::new().run(|driver| _ = Session::new(driver).buffer(&[1]));
}

#[test]
#[should_panic(expected = "was already released")]
fn a_double_release_fails_the_test() {
    Fake::new().run(|driver| {
        let buffer = Session::new(driver).buffer(&[1]);
        ok!(clReleaseMemObject(buffer));
        assert_eq!(status!(clReleaseMemObject(buffer)), -38);
    });
}

#[test]
#[should_panic(expected = "clRetainDevice: the platform does not offer Core(1, 2)")]
fn a_call_newer_than_the_platform_fails_the_test() {
    Fake::new()
        .platform(Platform::version("OpenCL 1.1 fake"))
        .run(|driver| _ = cl!(clRetainDevice(driver.device(0, 0))));
}

#[test]
fn children_keep_parents_alive() {
    Fake::new().run(|driver| {
        let buffer = Session::new(driver).buffer(&[1]);
        assert_eq!(driver.live(Kind::Context), 1);
        ok!(clReleaseMemObject(buffer));
        assert_eq!(driver.live(Kind::Context), 0);
    });
}

#[test]
fn a_refused_release_is_no_leak() {
    Fake::new().run(|driver| {
        let buffer = Session::new(driver).buffer(&[1]);
        driver.fail_nth("clReleaseMemObject", 1, -5);
        assert_eq!(status!(clReleaseMemObject(buffer)), -5);
        assert_eq!(
            (driver.entry(buffer).references, driver.entry(buffer).refused_releases),
            (1, 1)
        );
    });
}

#[test]
fn a_handle_of_another_platform_is_a_violation() {
    Fake::new().platform(Platform::default()).platform(Platform::default()).run(|driver| {
        let session = Session::new(driver);
        assert_eq!(cl!(clCreateCommandQueue(session.context, driver.device(1, 0))), 0);
        assert!(driver.take_violations()[0].contains("another platform"));
    });
}

#[test]
fn without_recording_the_ledger_stays_small() {
    Fake::new().run(|driver| {
        driver.stop_recording();
        let session = Session::new(driver);
        for _ in 0..2000 {
            let buffer = session.buffer(&[1]);
            ok!(clEnqueueMarkerWithWaitList(session.queue));
            ok!(clReleaseMemObject(buffer));
        }
        assert_eq!((driver.calls("clCreateBuffer"), driver.log().len()), (2000, 0));
        assert!(driver.ledger().len() < 300);
    });
}
