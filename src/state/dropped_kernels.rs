//! Keeping a dropped kernel until its launches have ended, under `Fault::KernelFreedByItsLaunch`.
//!
//! Such a driver may submit a launch later, on a thread of its own. If the launch then has the last
//! reference to the kernel, that thread frees the kernel and goes on reading it.

use super::in_flight::Checkpoint;
use super::poll;
use crate::error::{Result, ensure};
use crate::loader::{Raw, api, call, lock};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a new build waits for commands, which may never end.
const BEFORE_A_BUILD: Duration = Duration::from_secs(10);

/// A reference to a kernel. The objects are exposed addresses.
struct Kept {
    kernel: usize,
    program: usize,
    /// One is made later for all new kernels, so that a drop enqueues nothing.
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
pub(crate) fn wait_for_those_of(program: Raw) -> Result<()> {
    let start = Instant::now();
    while lock(&KEPT).iter().any(|kept| kept.program == program.addr()) {
        ensure!(
            start.elapsed() < BEFORE_A_BUILD,
            InvalidInput,
            "the program's dropped kernels may still be running; finish all queues before building it again"
        );
        release_unused();
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Says whether no kernel is left. Only one checkpoint is open at a time, so that markers do not pile
/// up behind a long command.
fn release_unused() -> bool {
    let mut all = lock(&KEPT);
    let Some(oldest) = all.first() else { return true };
    let launches = oldest.launches.unwrap_or_else(|| {
        let now = Checkpoint::now();
        all.iter_mut().for_each(|kept| kept.launches = Some(now));
        now
    });
    if launches.is_reached() {
        all.retain(|kept| kept.launches.is_none());
    }
    all.is_empty()
}

impl Drop for Kept {
    fn drop(&mut self) {
        let kernel = std::ptr::with_exposed_provenance_mut(self.kernel);
        // SAFETY: this is the reference that `keep` took.
        unsafe { (api::clReleaseKernel().pointer)(kernel) };
    }
}
