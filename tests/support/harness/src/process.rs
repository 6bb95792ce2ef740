//! Plugins, forks, and what a process uses.

use libloading::Library;
use std::time::Duration;

/// How long a random tester's child may print nothing: `CLHPP_TEST_HANG_SECONDS`, or else two minutes.
pub fn hang_limit() -> Duration {
    let chosen = std::env::var("CLHPP_TEST_HANG_SECONDS").ok();
    Duration::from_secs(chosen.map_or(120, |text| text.parse().expect("a number of seconds")))
}

/// The library of `tests/support/plugin`, which the calling package must depend on. Dropping this unloads it.
#[derive(Debug)]
pub struct Plugin(Library);

impl Plugin {
    /// Loads it from the folder in which Cargo builds dependencies.
    pub fn load() -> Self {
        let (program, name) = (
            std::env::current_exe().expect("this program"),
            libloading::library_filename("plugin"),
        );
        let paths = [program.with_file_name("deps").join(&name), program.with_file_name(&name)];
        let path = paths.into_iter().find(|path| path.exists()).expect("the plugin is built");
        // SAFETY: it is the tests' own library.
        Self(unsafe { Library::new(path) }.expect("the plugin loads"))
    }

    /// Calls one of its functions.
    pub fn call(&self, name: &str) -> u32 {
        // SAFETY: all its functions have this signature.
        unsafe { self.0.get::<extern "C" fn() -> u32>(name) }.expect("a function of the plugin")()
    }
}

/// Runs `body` in a forked child, and checks that it neither panics, crashes nor hangs.
#[cfg(target_os = "linux")]
#[track_caller]
pub fn in_forked_child(body: impl FnOnce()) {
    let mut status = 0;
    // SAFETY: glibc lets a child allocate, and this one never returns into the parent's code.
    unsafe {
        let child = libc::fork();
        assert!(child >= 0, "the fork failed");
        if child == 0 {
            libc::alarm(60);
            let panicked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).is_err();
            libc::_exit(panicked.into());
        }
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
    }
    assert_eq!(status, 0, "the child's status, where 14 is a hang and 256 a panic");
}

/// How many threads this process has.
#[cfg(target_os = "linux")]
pub fn thread_count() -> usize {
    std::fs::read_dir("/proc/self/task").expect("the list of threads").count()
}

/// How much memory this process has in use.
#[cfg(target_os = "linux")]
pub fn resident_bytes() -> usize {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only gives free pages back, which glibc would keep at their highest number.
    unsafe {
        libc::malloc_trim(0)
    };
    let status = std::fs::read_to_string("/proc/self/status").expect("the process's status");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    1024 * line.and_then(|size| size.trim().parse::<usize>().ok()).expect("the resident size")
}
