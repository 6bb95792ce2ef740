//! Hearing of an event's status, also when its command fails.
//!
//! Under `Fault::NoCallbackOnFailure`, a thread looks at the events that
//! are still awaited now and then. It ends when there are none.

use crate::error::{Result, ensure};
use crate::faults::Fault;
use crate::handle::Event;
use crate::info::event;
use crate::loader::callback::{self, Worker, lock};
use crate::loader::{api, call};
use crate::values::ExecutionStatus;
use std::ptr;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(100);

/// An event with the key of its callback.
type Watched = (Weak<Event>, usize);

/// `None` while the thread is not running.
static WATCHED: Mutex<Option<Vec<Watched>>> = Mutex::new(None);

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
    callback::once(worker, closure, |key| {
        if Fault::NoCallbackOnFailure.affects(&**event)? {
            watch(Arc::downgrade(event), key.addr())?;
        }
        // SAFETY: the event is alive, and the callback only looks its key up.
        unsafe { call!(register, event.as_raw(), status.as_raw(), callback::event_reached, key) }
    })
}

#[inline]
fn watch(event: Weak<Event>, key: usize) -> Result<()> {
    let mut watched = lock(&WATCHED);
    if watched.is_none() {
        callback::spawn("clhpp-watch", sweep)?;
    }
    watched.get_or_insert_default().push((event, key));
    Ok(())
}

#[inline]
fn sweep() {
    let mut awaited = Vec::new();
    loop {
        {
            let mut watched = lock(&WATCHED);
            awaited.extend(watched.replace(Vec::new()).into_iter().flatten());
            if awaited.is_empty() {
                *watched = None;
                return;
            }
        }
        std::thread::sleep(INTERVAL);
        awaited
            .retain(|(event, key)| event.upgrade().is_some_and(|event| !report_end(&event, *key)));
    }
}

/// Calls back in the driver's place if the command has ended, and says whether it has.
#[inline]
fn report_end(event: &Event, key: usize) -> bool {
    let status = event.get_info::<event::CommandExecutionStatus>().map(|status| status.as_raw());
    let Ok(status @ ..=0) = status else { return false };
    callback::event_reached(ptr::null_mut(), status, ptr::without_provenance_mut(key));
    true
}
