//! Keeping launches of one kernel over different ranges apart, under `Fault::OverlappingRanges`.
//!
//! Such a driver loads a kernel's code again for a wider range or an offset. When a launch ends, it
//! gives back the copy that was used last, by whichever launch, and aborts if that one is not in use.
//! The copies belong to the process, so launches in other contexts count too.

use super::{later, process, user_events};
use crate::command::common_args::with_common_args;
use crate::command::device_command::{DeviceCommand, Grid};
use crate::error::{Error, Result};
use crate::handle::{CommandQueue, Event, Kernel};
use crate::info::{event, kernel, program, queue};
use crate::loader::callback::{Table, table};
use crate::loader::{lock, returned_null};
use crate::object::InContext;
use crate::state;
use crate::values::{NDRange, QueueProperties};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The launches of one kernel on one queue that have not been seen to end.
struct Running {
    /// See [`identity`].
    source: u16,
    queue: usize,
    context: usize,
    /// The global size and the offset, or `None` if they differ among these launches.
    range: Option<(NDRange, Option<NDRange>)>,
    /// It completes after all of them.
    end: Event,
}

/// By the hash of the kernel's name.
static RUNNING: Table<Vec<Running>> = table();

/// Launches `kernel` after every launch of it over another range.
///
/// # Safety
/// As for [`Kernel::launch`].
pub(super) unsafe fn launch_apart(
    queue: &CommandQueue,
    wait: &[Event],
    kernel: &Kernel,
    grid: &Grid,
) -> Result<Event> {
    let ([name, source], range) = (identity(kernel)?, Some((grid.global, grid.offset)));
    let (address, context) = (queue.as_raw().addr(), queue.context_address()?);
    let in_order = !queue.get_info::<queue::Properties>()?.contains(QueueProperties::OUT_OF_ORDER);
    // An earlier launch could be waiting for a user event that is set only after this one.
    let conflicts = |other: &&Running| {
        !user_events::any_holds_a_command()
            && other.range != range
            && (other.source == source || other.source.min(source) == 0)
            && !(in_order && other.queue == address)
            && !has_ended(&other.end)
    };
    let _inside =
        process::enter().map_err(|status| Error::driver("clEnqueueNDRangeKernel", status))?;
    loop {
        let mut all = lock(&RUNNING);
        if all.is_empty() {
            later::poll(forget_ended);
        }
        let running = all.entry(name.into()).or_default();
        let earlier: Vec<_> = running.iter().filter(conflicts).collect();
        // A wait list cannot hold an event of another context.
        if let Some(foreign) = earlier.iter().find(|other| other.context != context) {
            let end = foreign.end.try_clone()?;
            drop(all);
            end.wait_quietly()
                .or_else(|error| if has_ended(&end) { Ok(()) } else { Err(error) })?;
            continue;
        }
        let events = wait.iter().chain(earlier.iter().map(|other| &other.end));
        let wait = events.map(Event::try_clone).collect::<Result<Vec<_>>>()?;
        let command = DeviceCommand::Launch { kernel, grid };
        // SAFETY: the added events are of the queue's context, and the caller guarantees the launch.
        let event =
            unsafe { with_common_args(queue, &wait, true, |common| command.issue(common)) }?
                .ok_or_else(|| returned_null("a launch that was asked for an event"))?;
        let mut own = Running { source, queue: address, context, range, end: event.try_clone()? };
        if let Some(at) = running.iter().position(|it| (it.source, it.queue) == (source, address))
            && let last = running.swap_remove(at)
            && !has_ended(&last.end)
        {
            own.range = range.filter(|_| last.range == range);
            if !in_order {
                own.end = queue.after(&[&last.end, &event]).marker().unwrap_or(own.end);
            }
        }
        running.push(own);
        return Ok(event);
    }
}

fn has_ended(event: &Event) -> bool {
    !event.get_info::<event::CommandExecutionStatus>().is_ok_and(|status| status.as_raw() > 0)
}

/// An event keeps its context alive, so it is released soon. Says whether none is left.
fn forget_ended() -> bool {
    let mut all = lock(&RUNNING);
    all.retain(|_, running| {
        running.retain(|launches| !has_ended(&launches.end));
        !running.is_empty()
    });
    all.is_empty()
}

/// Hashes of the kernel's name and of its program's source. The second is zero for a program without
/// source, which may have the same code as any other. A collision only orders two launches needlessly.
fn identity(kernel: &Kernel) -> Result<[u16; 2]> {
    let hash = |text: String| match text.is_empty() {
        true => 0,
        false => (BuildHasherDefault::<DefaultHasher>::new().hash_one(text) as u16).max(1),
    };
    let record = state::table::find(kernel.as_raw());
    if let Some(known) = record.and_then(|it| it.with_kept(|known: &mut Option<[u16; 2]>| *known)) {
        return Ok(known);
    }
    let source = kernel.get_info::<kernel::Program>()?.get_info::<program::Source>()?;
    let identity = [kernel.get_info::<kernel::FunctionName>()?, source].map(hash);
    record.inspect(|record| record.with_kept(|known| *known = Some(identity)));
    Ok(identity)
}
