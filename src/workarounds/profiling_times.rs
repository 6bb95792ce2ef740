//! Refusing the times of a command that was not measured, under `Fault::TimesUnchecked`.

use super::Fault;
use crate::error::{Error, Result};
use crate::handle::Event;
use crate::info::{Param, event, profiling};
use crate::loader::{api, getter, reply};
use crate::values::{ExecutionStatus, QueueProperties};

#[cold]
pub(crate) fn ensure_measured(event: &Event) -> Result<()> {
    let has_completed =
        event.get_info::<event::CommandExecutionStatus>()? == ExecutionStatus::COMPLETE;
    // SAFETY: the borrow keeps the event alive.
    let get = unsafe { getter!(api::clGetEventProfilingInfo(), event.as_raw()) };
    // Where the queue is gone, a time of zero tells that it did not profile.
    let was_stamped =
        || reply::fixed(profiling::CommandQueued::QUERY, get).is_ok_and(|time: u64| time != 0);
    if !has_completed || !event.queue_has(QueueProperties::PROFILING)?.unwrap_or_else(was_stamped) {
        return Err(Error::driver(
            "clGetEventProfilingInfo",
            opencl_sys::CL_PROFILING_INFO_NOT_AVAILABLE,
        ));
    }
    Fault::NoTimes.refuse_on(event)
}
