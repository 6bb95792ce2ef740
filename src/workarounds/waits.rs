//! Waiting for events and queues where the driver's own waits are faulty.
//!
//! Under `Fault::OutOfOrderWait`, the driver makes a waiting thread run its tasks. With no room for one
//! more such thread, it turns the wait into a task. A thread that picks that up in the middle of the work
//! that is waited for then waits for itself. So the crate sleeps until a callback instead.

use super::Fault;
use super::marker::Marker;
use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use crate::info::queue;
use crate::loader::callback::Registry;
use crate::loader::{Function, Raw, api, call};
use crate::object::context::membership::InContext;
use crate::state::OnPlatform;
use crate::state::platform::{CHECK_WAITS, checks};
use crate::values::{QueueProperties, Version};
use opencl_sys::CL_COMPLETE;
use std::sync::{Arc, OnceLock};

/// The driver's thread wakes these itself, because the sleeper may be one of the crate's workers.
static SLEEPERS: Registry<Arc<OnceLock<i32>>> = Registry::new();

fn may_hang(object: &impl OnPlatform) -> Result<bool> {
    Ok(checks() & CHECK_WAITS != 0
        && Fault::OutOfOrderWait.affects(object)?
        && object.platform_has(Version::V1_2)?)
}

/// Sleeps until the command has ended, and says whether it completed. It returns `false` at once if no
/// callback can be set.
///
/// # Safety
/// The event must be alive and have OpenCL 1.1.
unsafe fn sleep_until_ended(event: Raw) -> bool {
    extern "system" fn wake(_event: Raw, status: i32, key: Raw) {
        let _ = SLEEPERS.take(key).map(|reported| reported.set(status));
    }
    let Some(pointer) = api::clSetEventCallback().pointer else { return false };
    let (set, reported) =
        (Function { name: "clSetEventCallback", pointer }, Arc::new(OnceLock::new()));
    // SAFETY: the caller's promise, and the callback only looks its key up.
    let register = |key| unsafe { call!(set, event, CL_COMPLETE, wake, key) };
    SLEEPERS.register(Arc::clone(&reported), register).is_ok() && *reported.wait() == CL_COMPLETE
}

/// Sleeps until those commands have ended for which a wait inside the driver could hang.
#[cold]
#[inline(never)]
pub(crate) fn before_a_wait(first: &Event, others: &[Event]) -> Result<()> {
    if !may_hang(first)? {
        return Ok(());
    }
    let (context, events) = (first.context_address()?, || std::iter::once(first).chain(others));
    for event in events() {
        // The driver refuses these at once.
        if event.context_address()? != context {
            return Ok(());
        }
        // This driver also starts the commands of a queue that the crate cannot flush.
        event.submit()?;
    }
    for event in events() {
        // A queue to which the crate has no handle cannot be queried, so it is treated as out of order.
        if event.queue_has(QueueProperties::OUT_OF_ORDER)? != Some(false) {
            // SAFETY: the event is alive, and such a platform has OpenCL 1.2.
            unsafe { sleep_until_ended(event.as_raw()) };
        }
    }
    Ok(())
}

/// Does what `clFinish` should.
#[cold]
#[inline(never)]
pub(crate) fn finish(queue: &CommandQueue) -> Result<()> {
    let raw = queue.as_raw();
    let sleeps = may_hang(queue)?
        && queue.get_info::<queue::Properties>()?.contains(QueueProperties::OUT_OF_ORDER);
    // SAFETY: the queue is alive. It sleeps only on a platform with OpenCL 1.2.
    unsafe {
        // A marker may fail with the first command that does, before the others have ended.
        if sleeps && Marker::on(raw).is_some_and(|marker| sleep_until_ended(marker.as_raw())) {
            return Ok(());
        }
        call!(api::clFinish(), raw)?;
    }
    if Fault::BlockingCallReturnsEarly.affects(queue)? {
        queue.marker()?.wait_quietly()
    } else {
        Ok(())
    }
}
