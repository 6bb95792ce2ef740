//! Keeping a dropped kernel until its launches have ended, under `Fault::KernelFreedByItsLaunch`.
//!
//! Such a driver may submit a launch later, on a thread of its own. If the launch then has the last
//! reference to the kernel, that thread frees the kernel and goes on reading it.

use super::in_flight::Checkpoint;
use super::poll;
use crate::loader::{Raw, api, call, lock};
use std::sync::Mutex;

/// A reference to a kernel. The objects are exposed addresses.
struct Kept {
    kernel: usize,
    program: usize,
    /// The polling thread makes one for all new kernels, so that a drop enqueues nothing.
    launches: Option<Checkpoint>,
}

static KEPT: Mutex<Vec<Kept>> = Mutex::new(Vec::new());

/// # Safety
/// The kernel must be alive.
#[cold]
pub(crate) unsafe fn keep(kernel: Raw, program: usize) {
    let mut kept = lock(&KEPT);
    let is_polled = !kept.is_empty() || poll::until_done(release_unused).is_ok();
    // SAFETY: the caller keeps the kernel alive.
    if is_polled && unsafe { call!(api::clRetainKernel(), kernel) }.is_ok() {
        kept.push(Kept { kernel: kernel.expose_provenance(), program, launches: None });
    }
}

/// Called before `program` is built again, which it must not be while it has kernels.
#[cold]
pub(crate) fn release_those_of(program: Raw) {
    lock(&KEPT).retain(|kept| kept.program != program.addr());
}

/// Says whether no kernel is left.
fn release_unused() -> bool {
    let (mut all, mut now) = (lock(&KEPT), None);
    all.retain_mut(|kept| {
        !kept.launches.get_or_insert_with(|| *now.get_or_insert_with(Checkpoint::now)).is_reached()
    });
    all.is_empty()
}

impl Drop for Kept {
    fn drop(&mut self) {
        let kernel = std::ptr::with_exposed_provenance_mut(self.kernel);
        // SAFETY: this is the reference that `keep` took.
        unsafe { (api::clReleaseKernel().pointer)(kernel) };
    }
}
