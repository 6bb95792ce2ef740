//! Waiting for a callback instead of inside a driver with [`Fault::OutOfOrderWait`].
//!
//! Intel's CPU runtime makes a waiting thread run its tasks. With no room for one more such thread,
//! it turns the wait into a task. A thread that picks that up in the middle of the work that is waited
//! for then waits for itself.
//!
//! [`Fault::OutOfOrderWait`]: crate::workarounds::Fault::OutOfOrderWait

use super::poll;
use crate::error::Result;
use crate::loader::callback::Registry;
use crate::loader::{Function, Raw, api, call};
use std::ptr;
use std::sync::{Arc, OnceLock};

/// The driver's thread wakes these itself, because the sleeper may be one of the crate's workers.
static SLEEPERS: Registry<Arc<OnceLock<i32>>> = Registry::new();

/// Sleeps until the command has ended, and says whether it completed. It returns `false` at once if
/// no callback can be set.
///
/// # Safety
/// The event must be alive and have OpenCL 1.1.
pub(crate) unsafe fn until_ended(event: Raw) -> bool {
    extern "system" fn wake(_event: Raw, status: i32, key: Raw) {
        let _ = SLEEPERS.take(key).map(|reported| reported.set(status));
    }
    let Some(register) = api::clSetEventCallback().pointer else { return false };
    let reported = Arc::new(OnceLock::new());
    // SAFETY: the caller's promise, and the callback only looks its key up.
    let registered = SLEEPERS.register(Arc::clone(&reported), |key| unsafe {
        call!(
            Function { name: "clSetEventCallback", pointer: register },
            event,
            opencl_sys::CL_COMPLETE,
            wake,
            key
        )
    });
    registered.is_ok() && *reported.wait() == opencl_sys::CL_COMPLETE
}

/// Does what `clFinish` does, by sleeping until a marker has completed.
///
/// # Safety
/// The queue must be alive and have OpenCL 1.2.
#[cold]
pub(crate) unsafe fn until_finished(queue: Raw) -> Result<()> {
    let mut marker = ptr::null_mut();
    // SAFETY: the caller's promise. There is room for the marker, which comes with one reference.
    unsafe {
        if let Some(enqueue) = api::clEnqueueMarkerWithWaitList().pointer
            && enqueue(queue, 0, ptr::null(), &mut marker) == opencl_sys::CL_SUCCESS
            && !marker.is_null()
        {
            let completed = call!(api::clFlush(), queue).is_ok() && until_ended(marker);
            (api::clReleaseEvent().pointer)(marker);
            if completed {
                return Ok(());
            }
        }
        // A marker may fail with the first command that does, before the others have ended.
        call!(api::clFinish(), queue)
    }
}

/// Finishes a queue whose last handle is being dropped, and keeps it and its `parents` for one more round
/// of [`poll`].
///
/// The driver's thread lets go of the queue only after it has reported the last command. If that
/// destroys the queue, the thread waits for itself. A `clFinish` rules that out, and is harmless once
/// the queue has been idle for a while.
///
/// # Safety
/// As for [`until_finished`].
pub(crate) unsafe fn retire(queue: Raw, parents: impl Send + 'static) {
    // SAFETY: the caller's promise.
    let _ = unsafe { until_finished(queue) };
    // SAFETY: the queue is alive.
    if unsafe { call!(api::clRetainCommandQueue(), queue) }.is_err() {
        return;
    }
    let address = queue.expose_provenance();
    let release = move || {
        let queue = ptr::with_exposed_provenance_mut(address);
        // SAFETY: this runs once, and gives up the reference that was taken above.
        unsafe {
            (api::clFinish().pointer)(queue);
            (api::clReleaseCommandQueue().pointer)(queue);
        }
    };
    // The first round may come at once.
    let mut is_first = true;
    let task = move || {
        let _until_the_task_ends = &parents;
        (!std::mem::take(&mut is_first)).then(release).is_some()
    };
    if poll::until_done(task).is_err() {
        release();
    }
}
