//! Which queues this crate holds a reference to.
//!
//! An event names its queue but does not keep it alive, so a future may flush that queue only if it
//! is listed here. Any other has been flushed by its release, or belongs to foreign code.

use crate::error::Result;
use crate::loader::api;
use crate::loader::call::{Function, Raw, call};
use crate::loader::callback::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;

static REFERENCES: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

pub(super) fn note(queue: Raw, begins: bool) {
    let mut references = lock(&REFERENCES);
    let count = references.entry(queue.addr()).or_default();
    *count = if begins { *count + 1 } else { count.saturating_sub(1) };
    if *count == 0 {
        references.remove(&queue.addr());
    }
}

/// Calls `clFlush` or `clFinish` on `queue` if this crate keeps it alive, and says whether it did.
///
/// # Safety
/// `function` must be sound to call on any live queue.
pub(crate) unsafe fn call_if_owned(
    queue: Raw,
    function: Function<unsafe extern "system" fn(Raw) -> i32>,
) -> Result<bool> {
    let references = lock(&REFERENCES);
    if !references.contains_key(&queue.addr()) {
        return Ok(false);
    }
    // SAFETY: a wrapper leaves the list before it releases, so the queue is alive under the lock,
    // and after it by the reference taken here. The call can be slow, so it waits until then.
    unsafe {
        call!(api::clRetainCommandQueue(), queue)?;
        drop(references);
        let called = call!(function, queue);
        (api::clReleaseCommandQueue().pointer)(queue);
        called.map(|()| true)
    }
}
