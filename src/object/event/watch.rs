//! Hearing of an event's status, also where the driver does not call back.

use crate::error::{Result, ensure};
use crate::handle::Event;
use crate::info::event;
use crate::loader::callback::{self, Worker};
use crate::loader::{api, call};
use crate::values::ExecutionStatus;
use crate::workarounds::{Fault, later};
use std::ptr;
use std::sync::Arc;

/// Runs `closure` on `worker` with the status that the driver reports, once the event has reached
/// `status` or failed. A failure is looked for only while the caller keeps `event`.
pub(crate) fn notify(
    event: &Arc<Event>,
    worker: &'static Worker,
    status: ExecutionStatus,
    closure: impl FnOnce(i32) + Send + 'static,
) -> Result<()> {
    let register = api::clSetEventCallback().on(&**event)?;
    ensure!((0..=2).contains(&status.as_raw()), InvalidInput, "no callback fires at {status}");
    let needs_poll = Fault::NoCallbackOnFailure.affects(&**event)?;
    callback::once(worker, closure, |key| {
        // SAFETY: the event is alive, and the callback only looks its key up.
        unsafe { call!(register, event.as_raw(), status.as_raw(), callback::event_reached, key) }?;
        // An earlier poll could run a closure that the driver then refuses.
        if needs_poll {
            let (event, key) = (Arc::downgrade(event), key.addr());
            later::poll(move || event.upgrade().is_none_or(|event| report_end(&event, key)));
        }
        Ok(())
    })
}

/// Calls back in the driver's place if the command has ended, and says whether it has.
#[inline]
fn report_end(event: &Event, key: usize) -> bool {
    let status = event.get_info::<event::CommandExecutionStatus>().map(|status| status.as_raw());
    let Ok(status @ ..=0) = status else { return false };
    callback::event_reached(ptr::null_mut(), status, ptr::without_provenance_mut(key));
    true
}
