//! Creating sub-buffers so that no driver crashes when they are dropped.

mod edge_guards;
mod late_release;

use crate::error::Result;
use crate::handle::Memory;
use crate::workarounds::Fault;
use std::ops::Range;

/// Runs `create`, which makes a sub-buffer of these `bytes` of `parent`.
#[inline]
pub(super) fn with_workarounds(
    parent: &Memory,
    bytes: Range<usize>,
    create: &dyn Fn() -> Result<Memory>,
) -> Result<Memory> {
    if Fault::SubBufferWriteLost.affects(parent)? {
        edge_guards::before_the_first_part(parent, Memory::move_from_host_to_device)?;
    }
    if Fault::OverlappingSubBuffers.affects(parent)? {
        return edge_guards::create(parent, bytes, create);
    }
    let part = create()?;
    if Fault::SubBufferReleaseRace.affects(parent)? {
        late_release::keep(parent, &part)?;
    }
    Ok(part)
}
