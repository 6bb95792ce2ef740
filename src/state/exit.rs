//! Letting a driver's work end before the process does.
//!
//! `exit` destroys a compiler's global variables while other threads go on, so a build or a first
//! launch that is still running crashes.

use super::poll;
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{Raw, api, call, lock};
use std::collections::BTreeSet;
use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, Weak};
use std::time::{Duration, Instant};

/// How long the exit waits for commands, which may never end.
const FOR_COMMANDS: Duration = Duration::from_secs(10);

/// What the exit waits for. Queues and events are exposed addresses.
struct Unfinished {
    /// The queues that the crate owns. Each leaves the list before its last release.
    queues: BTreeSet<usize>,
    /// For each queue that was dropped, a reference to a marker after its last command.
    markers: Vec<usize>,
    /// Each with how long it is waited for.
    delays: Vec<(Weak<()>, Duration)>,
}

static UNFINISHED: Mutex<Unfinished> =
    Mutex::new(Unfinished { queues: BTreeSet::new(), markers: Vec::new(), delays: Vec::new() });

/// Makes the exit wait until the result is dropped, but no longer than `limit`.
pub(crate) fn delay(limit: Duration) -> Arc<()> {
    install();
    let (token, mut unfinished) = (Arc::new(()), lock(&UNFINISHED));
    unfinished.delays.retain(|(token, _)| token.strong_count() > 0);
    unfinished.delays.push((Arc::downgrade(&token), limit));
    token
}

/// Makes the exit wait for the commands of `queue`.
///
/// # Safety
/// The queue must have OpenCL 1.2, and stay alive until [`queue_dropped`] is called for it.
pub(crate) unsafe fn wait_for_queue(queue: Raw) {
    install();
    lock(&UNFINISHED).queues.insert(queue.expose_provenance());
}

/// Called before the crate gives up its last reference to `queue`.
pub(crate) fn queue_dropped(queue: Raw) {
    let mut unfinished = lock(&UNFINISHED);
    let Some(queue) = unfinished.queues.take(&queue.addr()) else { return };
    // SAFETY: the queue was still in the list.
    unfinished.markers.extend(unsafe { mark(queue) });
    // A marker keeps its context alive, so it is released soon. Without a thread, the exit does it.
    if unfinished.markers.len() == 1 {
        let _ = poll::until_done(|| lock(&UNFINISHED).release_ended_markers());
    }
}

/// Enqueues a marker, and flushes.
///
/// # Safety
/// `queue` must be alive, and have OpenCL 1.2.
unsafe fn mark(queue: usize) -> Option<usize> {
    let (queue, mut marker) = (ptr::with_exposed_provenance_mut(queue), ptr::null_mut());
    // SAFETY: the caller guarantees the queue, and there is room for the event.
    unsafe {
        api::clEnqueueMarkerWithWaitList().pointer?(queue, 0, ptr::null(), &mut marker);
        let _ = call!(api::clFlush(), queue);
    }
    (!marker.is_null()).then(|| marker.expose_provenance())
}

impl Unfinished {
    /// Says whether none is left.
    fn release_ended_markers(&mut self) -> bool {
        self.markers.retain(|&marker| {
            let marker: Raw = ptr::with_exposed_provenance_mut(marker);
            let query = raw_query!(clGetEventInfo, CL_EVENT_COMMAND_EXECUTION_STATUS);
            // SAFETY: the list owns a reference to the marker.
            let status = reply::fixed(query, unsafe { getter!(api::clGetEventInfo(), marker) });
            let running = matches!(status, Ok(1_i32..));
            if !running {
                // SAFETY: the list gives that reference up.
                unsafe { (api::clReleaseEvent().pointer)(marker) };
            }
            running
        });
        self.markers.is_empty()
    }
}

/// The process that started the work. A forked child has none of the threads that would end it.
static PROCESS: AtomicU32 = AtomicU32::new(0);

/// Makes the exit wait. It is called for each context too, as a chance to run on the main thread.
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
    static STARTED: Mutex<Option<Instant>> = Mutex::new(None);
    if PROCESS.load(Relaxed) != std::process::id() {
        return;
    }
    let mut started = lock(&STARTED);
    if started.is_none() {
        let Unfinished { queues, markers, .. } = &mut *lock(&UNFINISHED);
        // SAFETY: the lock keeps the queues in the list.
        markers
            .extend(std::mem::take(queues).into_iter().filter_map(|queue| unsafe { mark(queue) }));
    }
    let start = *started.get_or_insert_with(Instant::now);
    loop {
        let (mut unfinished, waited) = (lock(&UNFINISHED), start.elapsed());
        let delays = |(token, limit): &(Weak<()>, _)| token.strong_count() > 0 && waited < *limit;
        let idle = unfinished.release_ended_markers() || waited >= FOR_COMMANDS;
        if idle && !unfinished.delays.iter().any(delays) {
            return;
        }
        drop(unfinished);
        std::thread::sleep(Duration::from_millis(1));
    }
}
