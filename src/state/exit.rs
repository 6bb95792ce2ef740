//! Letting a driver's work end before the process does.
//!
//! `exit` destroys a compiler's global variables while other threads go on, so a build or a first
//! launch that is still running crashes.

use super::in_flight::Checkpoint;
use crate::loader::lock;
use crate::workarounds::Fault;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock, Weak};
use std::time::{Duration, Instant};

/// How long the exit waits for commands, which may never end.
const FOR_COMMANDS: Duration = Duration::from_secs(10);

/// The tokens of [`delay`], each with its limit.
static DELAYS: Mutex<Vec<(Weak<()>, Duration)>> = Mutex::new(Vec::new());

/// Makes the exit wait until the result is dropped, but no longer than `limit`.
#[inline]
pub(crate) fn delay(limit: Duration) -> Arc<()> {
    install();
    let (token, mut delays) = (Arc::new(()), lock(&DELAYS));
    delays.retain(|(token, _)| token.strong_count() > 0);
    delays.push((Arc::downgrade(&token), limit));
    token
}

/// The process that started the work. A forked child has none of the threads that would end it.
static PROCESS: AtomicU32 = AtomicU32::new(0);

/// Makes the exit wait. It is called for each context and queue, as a chance to run on the main thread.
///
/// A compiler registers destructors as it runs, and those run before an older `atexit` function.
/// The main thread's variables are dropped before all of them, so one of those is used where it can be.
pub(crate) fn install() {
    struct AtExit;

    impl Drop for AtExit {
        fn drop(&mut self) {
            wait();
        }
    }
    thread_local!(static ON_MAIN: AtExit = const { AtExit });
    static INSTALLED: Once = Once::new();
    unsafe extern "C" {
        safe fn atexit(function: extern "C" fn()) -> std::ffi::c_int;
    }
    // In a DLL, Windows has ended the other threads by then, so the wait would be in vain.
    if cfg!(windows) {
        return;
    }
    INSTALLED.call_once(|| {
        PROCESS.store(std::process::id(), Relaxed);
        atexit(wait);
    });
    if std::thread::current().name() == Some("main") {
        let _ = ON_MAIN.try_with(|_| ());
    }
}

extern "C" fn wait() {
    static STARTED: OnceLock<(Instant, Option<Checkpoint>)> = OnceLock::new();
    if PROCESS.load(Relaxed) != std::process::id() {
        return;
    }
    let (start, commands) = *STARTED
        .get_or_init(|| (Instant::now(), Fault::CommandsAtExit.is_in_use().then(Checkpoint::now)));
    let delays =
        |(token, limit): &(Weak<()>, _)| token.strong_count() > 0 && start.elapsed() < *limit;
    while (commands.is_some_and(|it| !it.is_reached()) && start.elapsed() < FOR_COMMANDS)
        || lock(&DELAYS).iter().any(delays)
    {
        std::thread::sleep(Duration::from_millis(1));
    }
    super::poll::stop();
}
