//! Which queues this crate holds a reference to.
//!
//! An event names its queue but does not keep it alive, so that queue may be used only if it is
//! listed here. Any other has been flushed by its release, or belongs to foreign code.

use crate::error::Result;
use crate::loader::api;
use crate::loader::call::{Raw, call};
use crate::loader::callback::{Table, lock, table};

static REFERENCES: Table<usize> = table();

pub(super) fn note(queue: Raw, begins: bool) {
    let mut references = lock(&REFERENCES);
    let count = references.entry(queue.addr()).or_default();
    *count = if begins { *count + 1 } else { count.saturating_sub(1) };
    if *count == 0 {
        references.remove(&queue.addr());
    }
}

/// Runs `work` while `queue` is alive, if this crate holds a reference to it.
pub(crate) fn if_owned<T>(queue: Raw, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let references = lock(&REFERENCES);
    if !references.contains_key(&queue.addr()) {
        return Ok(None);
    }
    // SAFETY: a wrapper leaves the list before it releases, so the queue is alive under the lock.
    unsafe { call!(api::clRetainCommandQueue(), queue) }?;
    // The work can be slow.
    drop(references);
    let result = work();
    // SAFETY: this is the reference taken above.
    unsafe { (api::clReleaseCommandQueue().pointer)(queue) };
    result.map(Some)
}
