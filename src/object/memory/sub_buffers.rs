//! Choosing when sub-buffers are released, under `Fault::SubBufferReleaseRace`.
//!
//! Such a driver adds every sub-buffer to each command on the parent, even one that its own thread is
//! just freeing. So the crate keeps a reference, and gives it up only where no such command starts:
//! while the parent makes another sub-buffer, or once the parent has no handle left.

use crate::error::Result;
use crate::handle::Memory;
use crate::info::mem;
use crate::loader::lock;
use crate::state::poll;
use std::collections::BTreeMap;
use std::sync::Mutex;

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
pub(super) fn keep(parent: &Memory, part: &Memory) -> Result<()> {
    let (part, mut families) = (part.try_clone()?, lock(&FAMILIES));
    if let Some(family) = families.get_mut(&parent.as_raw().addr()) {
        // Looking only when the number has doubled keeps the cost for each sub-buffer constant.
        if family.parts.len() >= 2 * family.in_use {
            family.parts.retain(|part| !has_references(part, 1));
            family.in_use = family.parts.len();
        }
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

/// Releases each family that no handle or command uses, and says whether none is left.
fn release_unused(families: &mut BTreeMap<usize, Family>) -> bool {
    // Each part has a reference to its parent.
    families.retain(|_, Family { parent, parts, .. }| {
        !(has_references(parent, 1 + parts.len()) && parts.iter().all(|it| has_references(it, 1)))
    });
    families.is_empty()
}

fn has_references(memory: &Memory, count: usize) -> bool {
    memory.get_info::<mem::ReferenceCount>().is_ok_and(|found| found as usize <= count)
}
