//! What a parent makes of its child's end.

use harness::{Fake, isolated};
use std::time::Duration;
use std::{env, fs, process, thread};

#[test]
#[should_panic(expected = "SIGABRT")]
fn a_crash_fails_the_test() {
    isolated(&[], || process::abort());
}

#[test]
#[should_panic(expected = "the child hung")]
fn a_hang_fails_the_test() {
    Fake::new().time_limit(Duration::from_millis(200)).run(|_| {
        loop {
            thread::park();
        }
    });
}

#[test]
fn a_child_that_finds_no_test_fails() {
    let outcome = thread::Builder::new()
        .name("no such test".into())
        .spawn(|| isolated(&[], || {}))
        .unwrap()
        .join();
    assert!(outcome.unwrap_err().downcast::<String>().unwrap().contains("never ran its closure"));
}

#[test]
#[should_panic(expected = "second and inner")]
fn later_and_nested_closures_run_with_their_own_environment() {
    isolated(&[("A", Some("first"))], || assert_eq!(env::var("A").unwrap(), "first"));
    isolated(&[("A", Some("second"))], || {
        isolated(&[("B", Some("inner"))], || {
            panic!("{} and {}", env::var("A").unwrap(), env::var("B").unwrap())
        });
    });
}

#[test]
fn the_driver_adds_no_symbol_to_the_process() {
    Fake::new().env("LD_PRELOAD", "").run(|_| {
        let process = libloading::os::unix::Library::this();
        // SAFETY: the symbol is only read as an address.
        assert!(unsafe { process.get::<usize>(b"clGetExtensionFunctionAddress") }.is_err());
    });
}

#[test]
fn a_skip_is_appended_to_the_file() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/skips");
    isolated(&[("CLHPP_TEST_SKIPS", Some(path))], || {
        fs::write(path, "earlier\n").unwrap();
        harness::skip("nothing, this is the test of skip");
        let expected =
            "earlier\nSKIPPED a_skip_is_appended_to_the_file: nothing, this is the test of skip\n";
        assert_eq!(fs::read_to_string(path).unwrap(), expected);
    });
}
