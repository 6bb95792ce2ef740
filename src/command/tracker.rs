//! The events of transfers that still use host memory.

use crate::error::{Error, Result, error};
use crate::handle::{CommandQueue, Context, Event};
use crate::info::event;
use crate::loader::lock;
use crate::object::{outcome, unreported};
use std::sync::Mutex;
use std::time::Duration;

#[derive(Debug, Default)]
pub struct Tracker(Mutex<Transfers>);

#[derive(Debug, Default)]
pub(super) struct Transfers {
    pub events: Vec<Event>,
    /// These must outlive the wait, because a context holds the kernel faults that the wait may report.
    contexts: Vec<Context>,
}

/// How waiting ended.
pub(super) enum WaitOutcome {
    /// The memory is free again.
    Known(Result<()>),
    /// The driver may still use the memory.
    Unknown(Error),
}

impl Tracker {
    pub(super) fn push(&self, queue: &CommandQueue, event: Event) {
        let mut transfers = lock(&self.0);
        transfers.events.push(event);
        if unreported::any()
            && let Ok(context) = queue.context()
            && !transfers.contexts.contains(context)
        {
            transfers.contexts.extend(context.try_clone().ok());
        }
    }

    pub(super) fn take(&self) -> Transfers {
        std::mem::take(&mut lock(&self.0))
    }
}

/// Waits for all `events`. The first error is the result.
#[inline]
pub(super) fn wait_for_all(events: &[Event]) -> WaitOutcome {
    let mut result = Ok(());
    for event in events {
        match wait_one(event) {
            WaitOutcome::Known(outcome) => result = result.and(outcome),
            unknown => return unknown,
        }
    }
    WaitOutcome::Known(result)
}

/// A wait that fails says nothing about the command, so its status and its queue are asked too.
fn wait_one(event: &Event) -> WaitOutcome {
    let status = || event.get_info::<event::CommandExecutionStatus>().map(|status| status.as_raw());
    let error = match event.wait_quietly().map(|()| status()) {
        Ok(Ok(1..)) => error!(BadReply, "clWaitForEvents returned before the command had ended"),
        Ok(status) => return WaitOutcome::Known(status.and_then(outcome)),
        Err(error) => error,
    };
    if matches!(status(), Ok(..=0)) || matches!(event.finish_queue(), Ok(true)) {
        return WaitOutcome::Known(Err(error));
    }
    WaitOutcome::Unknown(error)
}

/// Waits for transfers on borrowed memory, which cannot be leaked. If the driver goes on refusing
/// for a second, only ending the process is sound.
#[inline]
pub(super) fn wait_or_abort(events: &[Event]) -> Result<()> {
    let mut first_error = None;
    for _ in 0..100 {
        match wait_for_all(events) {
            WaitOutcome::Known(result) => return first_error.map_or(result, Err),
            WaitOutcome::Unknown(error) => first_error = first_error.or(Some(error)),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    abort(first_error.unwrap_or_else(|| error!(Driver, "no answer")))
}

pub(super) fn abort(error: Error) -> ! {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "clhpp: the driver may still use borrowed memory: {error}");
    std::process::abort()
}
