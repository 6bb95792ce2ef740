//! Eight processes on one cache, some of which die in the middle of a write.

use super::source;
use crate::rig::Rig;
use clhpp::engine::{CacheOutcome, ProgramCache};
use std::ffi::c_int;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{env, fs};
use tempfile::TempDir;

const ROLE: &str = "CLHPP_TEST_CACHE_ROLE";
const PROGRAMS: u32 = 3;
/// Where a victim's write is cut: past the entry's header, inside any driver's binary.
const CUT: usize = 100;
const SIGKILL: c_int = 9;

#[test]
fn eight_processes_get_right_results_while_some_die_writing() {
    let rig = Rig::new().unwrap();
    if let Ok(role) = env::var(ROLE) {
        return if role == "worker" { work(&rig) } else { die_writing(&rig) };
    }
    let folder = tempfile::tempdir().unwrap();
    let roles = ["worker", "victim", "worker", "worker", "victim", "worker", "victim", "worker"];
    let children = roles.map(|role| start(role, folder.path()));
    for ((child, _drivers_cache), role) in children.into_iter().zip(roles) {
        let output = child.wait_with_output().unwrap();
        match role {
            "worker" => assert!(output.status.success(), "{output:?}"),
            _ => assert_eq!(output.status.signal(), Some(SIGKILL), "{output:?}"),
        }
    }
    let sizes = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    assert_eq!(
        sizes.filter(|&size| size == CUT as u64).count(),
        3,
        "each victim leaves a torn draft"
    );

    let cache = ProgramCache::in_folder(folder.path());
    for n in 0..=PROGRAMS {
        let (program, outcome) = cache.build_with_outcome(&rig.context, &source(n), "").unwrap();
        let expected = if n < PROGRAMS { CacheOutcome::Loaded } else { CacheOutcome::Stored };
        assert_eq!((rig.answer(&program), outcome), (n, expected));
    }
}

/// Each child gets its own folder for PoCL's cache, where processes that build one source can fail each other.
fn start(role: &str, folder: &Path) -> (Child, TempDir) {
    let drivers_cache: TempDir = tempfile::tempdir().unwrap();
    let mut command = harness::command(env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact"]);
    command
        .env(ROLE, role)
        .env("CLHPP_CACHE_DIR", folder)
        .env("POCL_CACHE_DIR", drivers_cache.path());
    (command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), drivers_cache)
}

fn work(rig: &Rig) {
    for n in (0..PROGRAMS).cycle().take(12) {
        let program = ProgramCache::new().build(&rig.context, &source(n), "").unwrap();
        assert_eq!(rig.answer(&program), n);
    }
}

/// Works like the others, and is killed while it stores one more program.
fn die_writing(rig: &Rig) {
    work(rig);
    DOOMED.store(true, SeqCst);
    ProgramCache::new().build(&rig.context, &source(PROGRAMS), "").unwrap();
}

static DOOMED: AtomicBool = AtomicBool::new(false);

/// Stands in for the C library's `write` in this executable, so that the kill always lands inside
/// an entry. From outside, that moment is a few microseconds wide.
///
/// # Safety
/// `data` must point to `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn write(file: c_int, data: *const u8, len: usize) -> isize {
    unsafe extern "C" {
        fn writev(file: c_int, parts: *const [usize; 2], count: c_int) -> isize;
        safe fn raise(signal: c_int) -> c_int;
    }
    // SAFETY: the caller guarantees that the bytes are valid, and an `iovec` is an address and a length.
    unsafe {
        if DOOMED.load(SeqCst) && len > CUT && *data.cast::<[u8; 8]>() == *b"CLHPPBIN" {
            writev(file, &[data.expose_provenance(), CUT], 1);
            raise(SIGKILL);
        }
        writev(file, &[data.expose_provenance(), len], 1)
    }
}
