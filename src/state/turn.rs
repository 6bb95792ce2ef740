//! Letting one thread at a time wait inside a driver with [`Fault::ConcurrentWaits`].
//!
//! Intel's CPU runtime makes a waiting thread run its tasks. With no room for another such thread,
//! it turns the wait into a task, which a thread can pick up in the middle of the work that is waited
//! for. So the others sleep until the driver calls back. No thread waits for its turn, since the one
//! that has it may be waiting for a user event.
//!
//! [`Fault::ConcurrentWaits`]: crate::faults::Fault::ConcurrentWaits

use crate::error::Result;
use crate::loader::callback::Registry;
use crate::loader::{Raw, api, call};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

/// Threads are always counted, because one may already be waiting when turns become necessary.
static WAITING_INSIDE: AtomicUsize = AtomicUsize::new(0);
static NECESSARY: AtomicBool = AtomicBool::new(false);
static SLEEPERS: Registry<Arc<OnceLock<i32>>> = Registry::new();

/// Called for each out-of-order queue. In-order queues alone do not hang.
pub(crate) fn make_necessary() {
    NECESSARY.store(true, SeqCst);
}

/// The permission to wait inside the driver.
pub(crate) struct Turn(());

impl Turn {
    pub fn take() -> Option<Self> {
        let admit = |others| (others == 0 || !NECESSARY.load(SeqCst)).then_some(others + 1);
        WAITING_INSIDE.fetch_update(SeqCst, SeqCst, admit).ok().map(|_| Self(()))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        WAITING_INSIDE.fetch_sub(1, SeqCst);
    }
}

/// Sleeps until the command has ended, and says whether it completed. It returns `false` at once if
/// the driver refuses the callback.
///
/// # Safety
/// The event must be alive and have OpenCL 1.1.
pub(crate) unsafe fn sleep_until_ended(event: Raw) -> bool {
    extern "system" fn wake(_event: Raw, status: i32, key: Raw) {
        let _ = SLEEPERS.take(key).map(|reported| reported.set(status));
    }
    let reported = Arc::new(OnceLock::new());
    // SAFETY: the caller's promise, and the callback only looks its key up.
    let registered = SLEEPERS.register(Arc::clone(&reported), |key| unsafe {
        call!(api::clSetEventCallback().unchecked(), event, opencl_sys::CL_COMPLETE, wake, key)
    });
    registered.is_ok() && *reported.wait() == opencl_sys::CL_COMPLETE
}

/// `clFinish`, or without the turn a sleep until a marker has completed.
///
/// # Safety
/// The queue must be alive and have OpenCL 1.2.
#[cold]
pub(crate) unsafe fn finish(queue: Raw) -> Result<()> {
    let (turn, mut marker) = (Turn::take(), ptr::null_mut());
    // SAFETY: the caller's promise. There is room for the marker, which comes with one reference.
    unsafe {
        if turn.is_none() {
            let enqueue = api::clEnqueueMarkerWithWaitList().unchecked();
            call!(enqueue, queue, 0, ptr::null(), &mut marker)?;
        }
        if !marker.is_null() {
            let completed = call!(api::clFlush(), queue).is_ok() && sleep_until_ended(marker);
            (api::clReleaseEvent().pointer)(marker);
            // A marker fails with the first command that does, which may be before the others end.
            if completed {
                return Ok(());
            }
        }
        call!(api::clFinish(), queue)
    }
}
