//! What a launch does first while a driver with one of the [`LAUNCH_FAULTS`](super::LAUNCH_FAULTS) is in use.

use super::{Fault, dropped_kernels, local_memory, overlap, process};
use crate::command::device_command::Grid;
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Kernel};

/// Checks a launch for the faults of its driver. If one of them needs it, this also enqueues the launch,
/// and returns its event.
///
/// # Safety
/// As for [`Kernel::launch`], and the events must have passed `ensure_same_driver`.
#[cold]
#[inline(never)]
pub(crate) unsafe fn guarded_launch(
    queue: &CommandQueue,
    wait: &[Event],
    kernel: &Kernel,
    grid: &Grid,
) -> Result<Option<Event>> {
    // The launch is about to be refused, and the locks below may never be free.
    if process::is_forked() {
        return Ok(None);
    }
    local_memory::ensure_fits(queue, kernel)?;
    if Fault::KernelFreedByItsLaunch.affects(queue)? {
        dropped_kernels::note_launch(queue, kernel)?;
    }
    let may_overlap = Fault::OverlappingRanges.affects(queue)?;
    // SAFETY: the caller's promise is passed on.
    may_overlap.then(|| unsafe { overlap::launch_apart(queue, wait, kernel, grid) }).transpose()
}
