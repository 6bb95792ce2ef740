//! Choosing when sub-buffers are released, under `Fault::SubBufferReleaseRace`.
//!
//! Such a driver adds every sub-buffer to each command on the parent, even one that its own thread is
//! just freeing. So the crate keeps a reference, and gives it up only where no such command starts:
//! while the parent makes another sub-buffer, or once the parent has no handle left.

use crate::error::Result;
use crate::handle::Memory;
use crate::info::mem;
use crate::loader::lock;
use crate::state::{poll, table};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

/// A buffer with the sub-buffers that it has had.
struct Family {
    parent: Memory,
    parts: Vec<Memory>,
    /// How many parts were left when they were last looked at.
    in_use: usize,
}

/// By the parent's address.
static FAMILIES: Mutex<BTreeMap<usize, Family>> = Mutex::new(BTreeMap::new());

/// Keeps `part`, which was just made of `parent`.
#[cold]
#[inline]
pub(super) fn keep(parent: &Memory, part: &Memory) -> Result<()> {
    let (part, mut families) = (part.try_clone()?, lock(&FAMILIES));
    if let Some(family) = families.get_mut(&parent.as_raw().addr()) {
        family.release_unused_parts();
        family.parts.push(part);
        return Ok(());
    }
    if families.is_empty() {
        poll::until_done(|| release_unused(&mut lock(&FAMILIES)))?;
    }
    // A loop must not pile up parents until the thread next looks.
    if families.len() < 64 || families.len().is_power_of_two() {
        release_unused(&mut families);
    }
    families.insert(
        parent.as_raw().addr(),
        Family { parent: parent.try_clone()?, parts: vec![part], in_use: 0 },
    );
    Ok(())
}

impl Family {
    /// Up to this many parts, each call looks at all. Past it, only one that finds their number doubled.
    const FEW: usize = 32;

    #[inline]
    fn release_unused_parts(&mut self) {
        let before = self.parts.len();
        if before >= Self::FEW && before < 2 * self.in_use {
            return;
        }
        // The parent's latest command holds every part, and costs the square of their number. In a
        // loop there always is such a command, so it is given a moment to end.
        if before >= Self::FEW {
            let busy = |_: &usize| !has_references(&self.parts[before - 2], 1);
            (0..before.min(100)).take_while(busy).for_each(|_| sleep(Duration::from_millis(1)));
        }
        self.parts.retain(|part| !has_references(part, 1));
        self.in_use = self.parts.len();
    }
}

/// Releases each family that no handle or command uses, and says whether none is left.
#[inline]
fn release_unused(families: &mut BTreeMap<usize, Family>) -> bool {
    // Each part has a reference to its parent.
    families.retain(|_, Family { parent, parts, .. }| {
        !(is_dropped(parent, 1 + parts.len()) && parts.iter().all(|it| has_references(it, 1)))
    });
    families.is_empty()
}

/// Whether the program has dropped `parent`, to which its family holds `kept` references. A pool's
/// reference does not count: the pool waits for the others to go, and never lends such a buffer again.
#[inline]
fn is_dropped(parent: &Memory, kept: usize) -> bool {
    // Only a pool's buffers have records. A pool frees the record before it releases the buffer.
    has_references(parent, kept)
        || has_references(parent, kept + 1) && table::find(parent.as_raw()).is_some()
}

#[inline]
fn has_references(memory: &Memory, count: usize) -> bool {
    memory.get_info::<mem::ReferenceCount>().is_ok_and(|found| found as usize <= count)
}
