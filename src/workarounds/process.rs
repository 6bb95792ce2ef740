//! Whether the driver may still be called: not once the process exits, and not in a forked child.

use crate::error::{EXITING, FORKED};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

/// How long a call is held back after the exit has done its waiting. The process normally ends well
/// before. If it does not, a destructor is waiting for this thread, so the call returns an error.
const HELD_AT_EXIT: Duration = Duration::from_secs(2);

static IS_FORKED: AtomicBool = AtomicBool::new(false);
static IS_CLOSED: AtomicBool = AtomicBool::new(false);
static DRAINED_AT: OnceLock<Instant> = OnceLock::new();

/// A count of threads in the driver. There are several, so that threads seldom share a cache line.
#[repr(align(128))]
struct Count(AtomicUsize);

static INSIDE: [Count; 16] = [const { Count(AtomicUsize::new(0)) }; 16];

thread_local! {
    /// How many [`Inside`] this thread has. Only the first is counted, and only it can be refused.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static OWN_COUNT: &'static AtomicUsize = {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        &INSIDE[NEXT.fetch_add(1, Relaxed) % INSIDE.len()].0
    };
}

/// While it exists, its thread may call the driver, and the exit waits.
pub(crate) struct Inside(Option<&'static AtomicUsize>, PhantomData<*const ()>);

/// Admits this thread to the driver, or returns the status that says why not. Code that calls the driver
/// under a lock enters first, so that it is never held back with the lock.
#[inline]
pub(crate) fn enter() -> Result<Inside, i32> {
    if is_forked() {
        return Err(FORKED);
    }
    let count = (DEPTH.get() == 0).then(|| OWN_COUNT.with(|count| *count));
    if let Some(count) = count {
        count.fetch_add(1, SeqCst);
        if IS_CLOSED.load(SeqCst) {
            count.fetch_sub(1, SeqCst);
            std::thread::sleep(HELD_AT_EXIT.saturating_sub(DRAINED_AT.wait().elapsed()));
            return Err(EXITING);
        }
    }
    DEPTH.set(DEPTH.get() + 1);
    Ok(Inside(count, PhantomData))
}

impl Drop for Inside {
    #[inline]
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        if let Some(count) = self.0 {
            count.fetch_sub(1, SeqCst);
        }
    }
}

/// Admits this thread for the rest of its life, without counting it.
pub(super) fn admit_thread() {
    DEPTH.set(DEPTH.get() + 1);
}

pub(super) fn is_inside() -> bool {
    DEPTH.get() > 0
}

pub(super) fn is_any_thread_inside() -> bool {
    INSIDE.iter().any(|count| count.0.load(SeqCst) > 0)
}

/// Holds back all other threads from now on, and runs `drain`, which waits for their work.
pub(super) fn close(drain: impl FnOnce()) {
    admit_thread();
    IS_CLOSED.store(true, SeqCst);
    drain();
    DRAINED_AT.get_or_init(Instant::now);
}

/// Whether this is a child that was forked after its parent had made a context.
#[inline]
pub(crate) fn is_forked() -> bool {
    IS_FORKED.load(Relaxed)
}

/// Called in a forked child, which has only the thread that forked.
#[cfg(unix)]
pub(super) fn note_fork(had_context: bool) {
    IS_FORKED.store(had_context, Relaxed);
    INSIDE.iter().for_each(|count| count.0.store(0, Relaxed));
}
