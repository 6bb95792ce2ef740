//! Starting examples and tools.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Once;

/// The example's executable. `cargo test --test examples` builds none, so this does.
pub fn example(name: &str) -> PathBuf {
    static BUILT: Once = Once::new();
    let test = std::env::current_exe().unwrap();
    let profile = test.ancestors().nth(2).unwrap();
    BUILT.call_once(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["build", "--examples", "--target-dir"]);
        cargo
            .arg(profile.parent().unwrap())
            .args(profile.ends_with("release").then_some("--release"));
        printed(cargo.env_remove("LD_PRELOAD").output().unwrap());
    });
    profile.join("examples").join(name)
}

/// What a program that succeeded wrote to standard output.
#[track_caller]
pub fn printed(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The output of a tool. If it is not installed, the test skips.
pub fn installed(tool: &mut Command) -> Option<Output> {
    match tool.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            harness::skip(format_args!("{:?} is not installed", tool.get_program()));
            None
        }
        output => Some(output.unwrap()),
    }
}

/// What an example prints under Oclgrind, which must have no complaint.
pub fn under_oclgrind(name: &str) -> Option<String> {
    let mut oclgrind = Command::new("oclgrind");
    oclgrind.args(["--check-api", "--data-races"]).arg(example(name)).env_remove("LD_PRELOAD");
    let output = installed(&mut oclgrind)?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    // A query that OpenCL 1.2 does not know is refused, and so is the first try at a long reply.
    let refused_query = |report: &&str| report.contains("Info\n\tError:    CL_INVALID_VALUE");
    let complaints =
        log.split("\n\n").filter(|report| !report.trim().is_empty() && !refused_query(report));
    assert_eq!(Vec::from_iter(complaints), [""; 0]);
    Some(printed(output))
}
