//! Running part of a test in a fresh process.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

/// Names the closure that a child is to run: its position in the test, then within that closure, and so on.
const TARGET: &str = "CLHPP_TEST_CHILD";
const FINISHED: &str = "the child ran its closure to the end";
pub const TIME_LIMIT: Duration = Duration::from_secs(120);

thread_local! {
    /// The closure that is running, in the form of `TARGET`, and how many have been met within it.
    static POSITION: RefCell<(String, u32)> = RefCell::default();
}

fn test_name() -> String {
    thread::current().name().unwrap_or("(unnamed thread)").into()
}

/// Runs `body` in a fresh process, with each variable set to its value, or removed for `None`.
///
/// The process runs the calling test again, under the rules given for [`Fake::run`](crate::Fake::run) in the
/// [crate's documentation](crate). The test fails if `body` panics, crashes or takes two minutes.
///
/// ```no_run
/// harness::isolated(&[("OCL_ICD_VENDORS", Some("/nonexistent")), ("LD_PRELOAD", None)], || {
///     assert_eq!(std::env::var("OCL_ICD_VENDORS").unwrap(), "/nonexistent");
/// });
/// ```
#[track_caller]
pub fn isolated(variables: &[(&str, Option<&str>)], body: impl FnOnce()) {
    in_child(&[], variables, TIME_LIMIT, body);
}

/// Like [`isolated`], for a test that may take as long as `limit`.
#[track_caller]
pub fn isolated_for(limit: Duration, body: impl FnOnce()) {
    in_child(&[], &[], limit, body);
}

#[track_caller]
pub fn in_child(
    wrapper: &[&str],
    variables: &[(&str, Option<&str>)],
    limit: Duration,
    body: impl FnOnce(),
) {
    let here = POSITION.with_borrow_mut(|(within, met)| {
        *met += 1;
        format!("{within}{met}/")
    });
    let target = env::var(TARGET).unwrap_or_default();
    if here.starts_with(&target) && here != target {
        supervise(&|| this_test(wrapper, variables, &here), limit);
    } else if target.starts_with(&here) {
        POSITION.set((here.clone(), 0));
        let passed = panic::catch_unwind(AssertUnwindSafe(body)).is_ok();
        if passed && here == target {
            println!("\n{FINISHED}");
        }
        exit(if passed { 0 } else { 101 });
    }
}

/// Ends the process as returning from `main` does.
fn exit(status: i32) -> ! {
    if cfg!(windows) {
        // SAFETY: no other thread of the child exits. `process::exit` would skip the handlers here.
        unsafe { libc::exit(status) }
    }
    process::exit(status)
}

/// A command that starts `program`, which was built for the same system as the test.
///
/// Where that takes an emulator, `CLHPP_TEST_RUNNER` names it.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    wrapped(env::var("CLHPP_TEST_RUNNER").as_deref().ok().as_slice(), program.as_ref())
}

fn wrapped(wrapper: &[&str], program: &OsStr) -> Command {
    let mut words = wrapper.iter().map(AsRef::as_ref).chain([program]);
    let mut command = Command::new(words.next().expect("the program is among the words"));
    command.args(words);
    command
}

fn this_test(wrapper: &[&str], variables: &[(&str, Option<&str>)], target: &str) -> Command {
    let executable = env::current_exe().expect("the test's executable");
    let mut command = match wrapper {
        [] => command(executable),
        _ => wrapped(wrapper, executable.as_os_str()),
    };
    command.args([&test_name(), "--exact", "--nocapture", "--include-ignored"]).env(TARGET, target);
    for &(name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

/// The child's status, or `None` if it was killed after `limit`, and its output.
fn run_within(mut command: Command, limit: Duration) -> (Option<ExitStatus>, String) {
    let (mut reader, writer) = io::pipe().expect("a pipe");
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone().expect("a second end of the pipe"))
        .stderr(writer);
    let mut child =
        command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    // The command holds write ends, which would keep the pipe open.
    drop(command);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).expect("the child's output");
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    let in_time = receiver.recv_timeout(limit).ok();
    let hung = in_time.is_none();
    let output = in_time.unwrap_or_else(|| {
        child.kill().expect("the child can be killed");
        receiver.recv_timeout(Duration::from_secs(5)).unwrap_or_default()
    });
    let status = child.wait().expect("the child's status");
    ((!hung).then_some(status), output)
}

#[track_caller]
fn supervise(command: &dyn Fn() -> Command, limit: Duration) {
    let (mut status, mut output) = run_within(command(), limit);
    // Wine guards its waits with spin locks. If the exit ends a thread that holds one, a DLL's clean-up
    // spins for ever. That is rare, so a hang of the crate's own would show in the second run.
    if cfg!(windows) && status.is_none() && output.contains(FINISHED) {
        announce(&format!("{} hung in its exit, and runs once more", test_name()));
        (status, output) = run_within(command(), limit);
    }
    output.lines().filter(|line| line.starts_with("SKIPPED ")).for_each(announce);
    let Some(status) = status else {
        panic!("the child hung, and was killed after {limit:?}:\n{output}")
    };
    assert!(status.success(), "the child failed with {status}:\n{output}");
    let Some((said, _)) = output.split_once(FINISHED) else {
        panic!("the child never ran its closure:\n{output}")
    };
    print!("{said}");
}

/// Prints a line even if the test passes. libtest captures only the printing macros.
pub fn announce(line: &str) {
    io::stderr().write_all(format!("\n{line}\n").as_bytes()).expect("standard error");
}

/// Says that the calling test skips something, and why. The caller then returns.
///
/// Prints `SKIPPED test: reason`, and appends that line to the file named by `CLHPP_TEST_SKIPS`, if that is set.
pub fn skip(reason: impl std::fmt::Display) {
    let line = format!("SKIPPED {}: {reason}", test_name());
    announce(&line);
    if let Some(path) = env::var_os("CLHPP_TEST_SKIPS") {
        let file = fs::File::options().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            .expect("CLHPP_TEST_SKIPS");
    }
}
