//! A few fixed seeds on the driver that `OCL_ICD_VENDORS` selects.

use std::process::Command;

#[track_caller]
fn run(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_random-programs"));
    // A preloaded logger would slow the children, and count calls that no test checks.
    let output = command.args(arguments).env_remove("LD_PRELOAD").output().expect("the tester");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed.into_owned()
}

#[track_caller]
fn assert_passes(arguments: [&str; 3]) {
    let printed = run(&arguments);
    assert!(printed.starts_with(&format!("{} ", arguments[2])), "not all seeds ran: {printed}");
}

#[test]
fn random_programs_match_the_model() {
    assert_passes(["calls", "1", "12"]);
}

#[cfg(target_os = "linux")]
#[test]
fn random_options_build_as_they_do_in_c() {
    assert_passes(["options", "1", "8"]);
}

#[cfg(target_os = "linux")]
#[test]
fn loops_do_not_grow() {
    let printed = run(&["soak", "2000"]);
    assert!(printed.contains("owning-buffers: ") && printed.ends_with(" 0 failed\n"), "{printed}");
}
