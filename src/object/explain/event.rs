//! Why an event has no times, and which event of a wait list failed.

use crate::error::{Error, because};
use crate::handle::Event;
use crate::info::event;
use crate::values::{CommandType, ExecutionStatus, Status};

/// For `clGetEventProfilingInfo`.
#[cold]
#[inline]
pub(crate) fn profiling(error: Error, event: &Event) -> Error {
    error.explained(&[Status::PROFILING_INFO_NOT_AVAILABLE], &|| {
        if event.get_info::<event::CommandType>()? == CommandType::USER {
            because!("a user event has no times");
        }
        let status = event.get_info::<event::CommandExecutionStatus>()?;
        if status.as_raw() < 0 {
            because!("the command failed with {}", Status::from_raw(status.as_raw()));
        }
        let make = "`CommandQueue::with_properties` and `QueueProperties::PROFILING`";
        match (
            event.queue_has(crate::QueueProperties::PROFILING)?,
            status == ExecutionStatus::COMPLETE,
        ) {
            (Some(false), _) => because!("its queue does not profile; make it with {make}"),
            (Some(true), true) => Ok(None),
            (Some(true), false) => because!("the command is still {status}; `wait` for it first"),
            (None, _) => because!("the command must have ended, on a queue made with {make}"),
        }
    })
}

/// For any call that waits for `events`.
#[cold]
#[inline(never)]
pub(crate) fn wait_list(error: Error, events: &[Event]) -> Error {
    error.explained(&[Status::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST], &|| {
        for (index, event) in events.iter().enumerate() {
            match event.is_complete() {
                Err(cause) if events.len() == 1 => because!("{cause}"),
                Err(cause) => because!("event {index} of {}: {cause}", events.len()),
                Ok(_) => {}
            }
        }
        Ok(None)
    })
}
