//! Which queues, programs, kernels and contexts this crate holds a reference to, and their parents.
//!
//! A driver may refuse a handle once the program has released it, even while a child keeps the object
//! alive. Intel's does. So a child that is listed here holds a reference of its own to its parent.
//!
//! An event names its queue but does not keep it alive, so that queue may be used only if it is
//! listed here. Any other has been flushed by its release, or belongs to foreign code.

use super::wrapper::{ClObject, Parents, Wrapper};
use crate::error::Result;
use crate::loader::api;
use crate::loader::call::{Raw, call};
use crate::loader::callback::{Table, lock, table};

/// By address, the number of wrappers and the parents.
static REFERENCES: Table<(usize, Parents)> = table();

/// Counts a wrapper. The first finds the parents; an object works without, while they have handles.
pub(super) fn begin(object: Raw, find_parents: &dyn Fn() -> Parents) {
    let mut references = lock(&REFERENCES);
    let (count, _) = references.entry(object.addr()).or_default();
    *count += 1;
    if *count == 1 {
        // The parents are counted here too.
        drop(references);
        let parents = find_parents();
        if let Some(entry) = lock(&REFERENCES).get_mut(&object.addr()) {
            entry.1 = parents;
        }
    }
}

/// Counts a wrapper less, and gives the parents to the last.
pub(super) fn end(object: Raw) -> Parents {
    let mut references = lock(&REFERENCES);
    let (count, _) = references.get_mut(&object.addr())?;
    *count -= 1;
    if *count == 0 { references.remove(&object.addr())?.1 } else { None }
}

/// Whether an object that is listed here holds `parent`.
pub(crate) fn has_children<T: ClObject + 'static>(parent: T) -> bool {
    let references = lock(&REFERENCES);
    let mut parents = references.values().filter_map(|(_, parents)| parents.as_ref());
    parents.any(|held| held.downcast_ref::<Wrapper<T>>().is_some_and(|held| held.id() == parent))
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
