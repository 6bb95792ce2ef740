//! What a launch does first while a driver with one of the [`LAUNCH_FAULTS`](super::LAUNCH_FAULTS) is in use.

use super::exit::Allowance;
use super::{Fault, dropped_kernels, local_memory, overlap, process};
use crate::command::common_args::with_common_args;
use crate::command::device_command::{DeviceCommand, Grid};
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Kernel};
use crate::loader::{Raw, Registry, api, call, returned_null, run_in_order};
use crate::state::table;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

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
    let (is_first, command) =
        (is_first_launch(queue, kernel)?, DeviceCommand::Launch { kernel, grid });
    // SAFETY: the caller's promise is passed on.
    let event = unsafe {
        match Fault::OverlappingRanges.affects(queue)? {
            true => Some(overlap::launch_apart(queue, wait, kernel, grid)?),
            false if is_first => Some(
                with_common_args(queue, wait, true, |common| command.issue(common))?
                    .ok_or_else(|| returned_null("a launch that was asked for an event"))?,
            ),
            false => None,
        }
    };
    if is_first && let Some(event) = &event {
        // If this fails, only the threads that have used the driver can exit safely.
        let _ = stay_ahead_of_the_compiler(event);
    }
    Ok(event)
}

/// After this many kernels, a compiler is taken to have registered all its destructors.
const FIRST_KERNELS: usize = 16;

/// Whether this is the first launch of one of the first kernels, on a driver that compiles it then.
fn is_first_launch(queue: &CommandQueue, kernel: &Kernel) -> Result<bool> {
    #[derive(Default)]
    struct WasLaunched(bool);
    static KERNELS: AtomicUsize = AtomicUsize::new(0);
    let mark = |WasLaunched(was): &mut WasLaunched| !std::mem::replace(was, true);
    let is_first = KERNELS.load(Relaxed) < FIRST_KERNELS
        && Fault::CompilesAtLaunch.affects(queue)?
        && table::find(kernel.as_raw()).is_some_and(|record| record.with_kept(mark));
    if is_first {
        KERNELS.fetch_add(1, Relaxed);
    }
    Ok(is_first)
}

/// Keeps the [exit's handler](super::exit) the newest until `launch` has ended, since a thread that has
/// never used the driver may end the process meanwhile.
fn stay_ahead_of_the_compiler(launch: &Event) -> Result<()> {
    static ALLOWANCE: Allowance = Allowance::new();
    static RUNNING: Registry<()> = Registry::new();
    extern "system" fn ended(_event: Raw, _status: i32, key: Raw) {
        RUNNING.take(key);
    }
    // A query of the status could block while the driver compiles.
    let set = api::clSetEventCallback().on(launch)?;
    let key = RUNNING.register((), |key| {
        // SAFETY: the event is alive, and the callback only looks its key up.
        unsafe { call!(set, launch.as_raw(), opencl_sys::CL_COMPLETE, ended, key) }
            .map(|()| key.addr())
    })?;
    let work = move || {
        while ALLOWANCE.register() && RUNNING.get(std::ptr::without_provenance_mut(key)).is_some() {
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    run_in_order((&raw const ALLOWANCE).addr(), Box::new(work))
}
