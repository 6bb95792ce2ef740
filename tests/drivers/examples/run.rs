//! Starting examples and tools.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

/// A command that runs an example.
pub fn example(name: &str) -> Command {
    harness::command(path_of(name))
}

/// Cargo builds the examples, so that they are never stale. Where it cannot run,
/// `CLHPP_TEST_EXAMPLES` names the folder that holds them.
fn path_of(name: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        if let Some(folder) = std::env::var_os("CLHPP_TEST_EXAMPLES") {
            return folder.into();
        }
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(env!("CARGO_MANIFEST_DIR")).env_remove("LD_PRELOAD");
        cargo.args(["build", "--examples", "--all-features", "--target-dir"]).arg(target);
        printed(cargo.output().unwrap());
        target.join("debug/examples")
    });
    FOLDER.join(name).with_extension(std::env::consts::EXE_EXTENSION)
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
pub fn under_oclgrind(name: &str, arguments: &[&str]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut oclgrind = Command::new("oclgrind");
    oclgrind.args(["--check-api", "--data-races", "--log", "kernels.log"]).arg(path_of(name));
    oclgrind.args(arguments).current_dir(&folder).env("TMPDIR", folder.path());
    let output = installed(oclgrind.env_remove("LD_PRELOAD"))?;
    // Oclgrind makes the log only once there is a context.
    assert_eq!(std::fs::read_to_string(folder.path().join("kernels.log")).unwrap_or_default(), "");
    // Wrong calls are reported on standard error. A query that OpenCL 1.2 does not know is among
    // them, and so is the first try at a long reply.
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    let reports = log.split("Oclgrind - ").skip(1);
    let complaints = reports.filter(|it| !it.contains("Info\n\tError:    CL_INVALID_VALUE"));
    assert_eq!(Vec::from_iter(complaints), [""; 0]);
    Some(printed(output))
}
