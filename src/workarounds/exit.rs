//! Letting a driver's work end before the process does.
//!
//! `exit` destroys a compiler's global variables while other threads go on, so a build or a command that
//! still runs crashes. The handler here waits for those, and holds back new ones.
//!
//! It must run before those destructors. Handlers run newest first, and a compiler registers more as it
//! works, so this one is registered again and again. The best moment for that is the end of a thread,
//! because `exit` drops its thread's variables before it runs any handler.

use super::marker::Marker;
use super::{process, queues};
use crate::loader::lock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

/// How long the exit waits for commands and calls, which may never end.
const FOR_COMMANDS: Duration = Duration::from_secs(10);
pub(crate) const FOR_BUILDS: Duration = Duration::from_secs(60);

/// The tokens of [`delay`], each with its limit.
static DELAYS: Mutex<Vec<(Weak<()>, Duration)>> = Mutex::new(Vec::new());

/// How many builds are in the driver.
pub(super) static BUILDS: AtomicUsize = AtomicUsize::new(0);
pub(super) static HAS_COMPILED: AtomicBool = AtomicBool::new(false);
static IS_REGISTERED: AtomicBool = AtomicBool::new(false);

/// Makes the exit wait until the result is dropped, but no longer than `limit`. Meanwhile all threads
/// can still use the driver.
#[inline]
pub(crate) fn delay(limit: Duration) -> Arc<()> {
    let (token, mut delays) = (Arc::new(()), lock(&DELAYS));
    delays.retain(|(token, _)| token.strong_count() > 0);
    delays.push((Arc::downgrade(&token), limit));
    token
}

/// Makes the handler the next one to run.
fn register() {
    unsafe extern "C" {
        safe fn atexit(function: extern "C" fn()) -> std::ffi::c_int;
    }
    // Windows runs a program's handlers before those of any driver, so one is enough.
    if !IS_REGISTERED.swap(true, Relaxed) || cfg!(unix) {
        atexit(wait);
    }
}

/// Called before and after a call that may load a part of a driver.
pub(crate) fn watch_process() {
    static ALLOWANCE: Allowance = Allowance::new();
    ALLOWANCE.register();
}

/// Limits a cause for [`register`] that can recur for ever, since each handler takes a few bytes. A
/// compiler has registered its destructors long before the limit is reached.
pub(super) struct Allowance(AtomicU32);

impl Allowance {
    pub const fn new() -> Self {
        Self(AtomicU32::new(4096))
    }

    /// Says whether it did.
    pub fn register(&self) -> bool {
        self.0
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .map(|_| register())
            .is_ok()
    }
}

struct AtThreadEnd {
    is_first_thread: bool,
}

impl Drop for AtThreadEnd {
    fn drop(&mut self) {
        // Threads that end before the first build must not use up what the compiler needs.
        static ALLOWANCES: [Allowance; 2] = [const { Allowance::new() }; 2];
        match (IS_REGISTERED.load(Relaxed), self.is_first_thread) {
            (true, true) => register(),
            (true, false) => _ = ALLOWANCES[usize::from(HAS_COMPILED.load(Relaxed))].register(),
            (false, _) => {}
        }
    }
}

/// Called on each thread that uses the driver, any of which may end the process.
#[inline]
pub(super) fn watch_thread() {
    thread_local!(static AT_END: AtThreadEnd = const { AtThreadEnd { is_first_thread: false } });
    let _ = AT_END.try_with(|_| ());
    #[cfg(windows)]
    super::windows_exit::watch_thread();
}

/// Watches the main thread, or the one that loads a plugin, even if it never uses the driver.
#[cfg(any(target_os = "linux", target_os = "android"))]
#[used]
#[unsafe(link_section = ".init_array")]
static WATCH_FIRST_THREAD: extern "C" fn() = {
    extern "C" fn watch() {
        thread_local!(static AT_END: AtThreadEnd = const { AtThreadEnd { is_first_thread: true } });
        let _ = AT_END.try_with(|_| ());
    }
    watch
};

extern "C" fn wait() {
    // Windows runs the handlers of a DLL only after it has ended the other threads.
    #[cfg(windows)]
    if super::windows_exit::other_threads_are_gone() {
        return;
    }
    // A thread that is inside the driver has either run this handler already, or is exiting from within a call.
    if process::is_forked() || process::is_inside() {
        return;
    }
    let start = Instant::now();
    let delays =
        |(token, limit): &(Weak<()>, _)| token.strong_count() > 0 && start.elapsed() < *limit;
    sleep_while(|| lock(&DELAYS).iter().any(delays));
    process::close(|| {
        let start = Instant::now();
        sleep_while(|| BUILDS.load(Relaxed) > 0 && start.elapsed() < FOR_BUILDS);
        let start = Instant::now();
        // A thread may be waiting for a command of a queue that was not flushed yet.
        if process::is_any_thread_inside() {
            drop(queues::ends_before_exit());
        }
        sleep_while(|| process::is_any_thread_inside() && start.elapsed() < FOR_COMMANDS);
        let mut ends: Vec<Arc<Marker>> = queues::ends_before_exit();
        sleep_while(|| {
            ends.retain(|marker| !marker.has_ended());
            !ends.is_empty() && start.elapsed() < FOR_COMMANDS
        });
    });
}

fn sleep_while(mut condition: impl FnMut() -> bool) {
    while condition() {
        std::thread::sleep(Duration::from_millis(1));
    }
}
