//! What the two workarounds that keep sub-buffers need to know of a parent.

use crate::handle::Memory;
use crate::info::mem;
use crate::state::table;

/// Whether `memory` has at most `count` references.
#[inline]
pub(super) fn has_references(memory: &Memory, count: usize) -> bool {
    memory.get_info::<mem::ReferenceCount>().is_ok_and(|found| found as usize <= count)
}

/// Whether the program has dropped `parent`, to which a workaround holds `kept` references.
///
/// A pool's reference does not count: the pool waits for the others to go, and never lends such a
/// buffer again.
#[inline]
pub(super) fn is_dropped(parent: &Memory, kept: usize) -> bool {
    // Only a pool's buffers have records. A pool frees the record before it releases the buffer.
    has_references(parent, kept)
        || has_references(parent, kept + 1) && table::find(parent.as_raw()).is_some()
}

/// Whether a table of `len` parents should be searched for dropped ones before it gets another. A
/// loop must not pile them up until the polling thread next looks, nor take quadratic time.
#[inline]
pub(super) fn is_time_to_search(len: usize) -> bool {
    len < 64 || len.is_power_of_two()
}
