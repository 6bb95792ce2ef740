//! Keeping an event's queue alive for as long as the event has handles, under `Fault::EventsNeedTheirQueue`.

use super::Fault;
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{Raw, api, call};
use crate::state::table::{self, Parents};
use std::ptr::with_exposed_provenance_mut;

/// A driver's reference that is not counted as an owner, so dropping the program's last handle still
/// flushes the queue.
struct Held(usize);

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: this is the reference that was taken for it.
        unsafe { (api::clReleaseCommandQueue().pointer)(with_exposed_provenance_mut(self.0)) };
    }
}

/// Called for each new handle of an event.
///
/// # Safety
/// The event must be alive.
#[inline(always)]
pub(crate) unsafe fn hold(event: Raw) {
    if Fault::EventsNeedTheirQueue.is_in_use() {
        // SAFETY: the caller's promise is passed on.
        unsafe { register(event) }
    }
}

/// # Safety
/// The event must be alive.
#[cold]
unsafe fn register(event: Raw) {
    table::register(event, &|| {
        let query = raw_query!(clGetEventInfo, CL_EVENT_COMMAND_QUEUE);
        // SAFETY: the event is alive.
        let queue = reply::address(query, unsafe { getter!(api::clGetEventInfo(), event) });
        let held = queue.ok().filter(|&address| address != 0).and_then(|address| {
            let raw = with_exposed_provenance_mut(address);
            // SAFETY: a queue that has an owner is alive.
            let retained =
                table::if_owned(raw, |_| unsafe { call!(api::clRetainCommandQueue(), raw) });
            retained?.ok().map(|()| Held(address))
        });
        (std::ptr::null(), Some(Box::new(held)))
    });
}

/// Called before a handle releases its event. The result is dropped after that.
#[inline(always)]
pub(crate) fn let_go(event: Raw) -> Parents {
    #[cold]
    fn unregister(event: Raw) -> Parents {
        table::unregister(event)
    }
    if Fault::EventsNeedTheirQueue.is_in_use() { unregister(event) } else { None }
}
