//! Keeping a dropped kernel until its launches have ended, under `Fault::KernelFreedByItsLaunch`.
//!
//! Such a driver may submit a launch later, on a thread of its own. If the launch then has the last
//! reference to the kernel, that thread frees the kernel and goes on reading it.

use super::Fault;
use super::queues::Uses;
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Kernel};
use crate::info::kernel;
use crate::loader::{api, call};
use crate::state::table::{self, Record};
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a new build waits for launches, which may never end.
const BEFORE_A_BUILD: Duration = Duration::from_secs(10);

/// Kept by a program, and shared with each of its kernels that was launched.
#[derive(Clone, Default)]
struct Launched(Arc<()>);

/// Kept by a kernel, and so dropped just before its last handle releases it.
#[derive(Default)]
struct Launches {
    queues: Uses,
    /// The kernel's address, and its program's token.
    of: Option<(usize, Launched)>,
}

pub(super) fn note_launch(queue: &CommandQueue, kernel: &Kernel) -> Result<()> {
    let Some(record) = table::find(kernel.as_raw()) else { return Ok(()) };
    let is_first = record.with_kept(|launches: &mut Launches| {
        launches.queues.add(queue.as_raw());
        launches.of.is_none()
    });
    if is_first {
        let program = kernel.get_info::<kernel::Program>()?;
        let token =
            table::find(program.as_raw()).map(|it| it.with_kept(|it: &mut Launched| it.clone()));
        let of = (kernel.as_raw().expose_provenance(), token.unwrap_or_default());
        record.with_kept(|launches: &mut Launches| launches.of = Some(of));
    }
    Ok(())
}

impl Drop for Launches {
    fn drop(&mut self) {
        let Some((kernel, token)) = self.of.take() else { return };
        // SAFETY: the last handle has not released the kernel yet.
        if unsafe { call!(api::clRetainKernel(), with_exposed_provenance_mut(kernel)) }.is_ok() {
            self.queues.keep((Retained(kernel), token));
        }
    }
}

struct Retained(usize);

impl Drop for Retained {
    fn drop(&mut self) {
        // SAFETY: this is the reference that was taken for it.
        unsafe { (api::clReleaseKernel().pointer)(with_exposed_provenance_mut(self.0)) };
    }
}

/// Called before a program whose kernels have no handles is built again, which it must not be while the
/// driver still has one of them.
#[inline]
pub(crate) fn wait_for_those_of(program: &Record) -> Result<()> {
    let start = Instant::now();
    while Fault::KernelFreedByItsLaunch.is_in_use()
        && program.with_kept(|launched: &mut Launched| Arc::strong_count(&launched.0) > 1)
    {
        ensure!(
            start.elapsed() < BEFORE_A_BUILD,
            InvalidInput,
            "the program's dropped kernels may still be running; finish all queues before building it again"
        );
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}
