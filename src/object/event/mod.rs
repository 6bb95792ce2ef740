//! Waiting for events, and asking them.

pub(crate) mod future;
pub(crate) mod user;
mod watch;

use crate::error::{Error, Result};
use crate::handle::{ANY_FOREIGN_QUEUE, CommandQueue, Event};
use crate::info::{EventInfo, Param, ProfilingInfo, Value, event, get, profiling, queue, subject};
use crate::loader::{Function, Raw, api, call, callback, count, getter};
use crate::object::{InContext, if_owned};
use crate::object::{explain, unreported};
use crate::state::platform::{CHECK_WAITS, checks};
use crate::values::{ExecutionStatus, QueueProperties};
use crate::workarounds::{Fault, profiling_times, waits};
use std::sync::Arc;
use std::time::Duration;

impl Event {
    /// Blocks until the command completes. It returns an error if the command failed. Calls
    /// [`clWaitForEvents`].
    ///
    /// [`clWaitForEvents`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clWaitForEvents
    #[inline]
    pub fn wait(&self) -> Result<()> {
        Self::wait_all(self.as_ref())
    }

    /// Blocks until all `events` complete. They must belong to one context. It returns an error if
    /// one of the commands failed. Calls [`clWaitForEvents`].
    ///
    /// [`clWaitForEvents`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clWaitForEvents
    #[doc(alias("clWaitForEvents", "waitForEvents"))]
    #[inline]
    pub fn wait_all(events: &[Self]) -> Result<()> {
        Self::wait_for(events)?;
        unreported::after(events)
    }

    /// Waits, and leaves the faults of kernels for a wait of the program's to report.
    #[inline]
    pub(crate) fn wait_quietly(&self) -> Result<()> {
        Self::wait_for(self.as_ref())
    }

    #[inline]
    fn wait_for(events: &[Self]) -> Result<()> {
        let [first, others @ ..] = events else { return Ok(()) };
        if checks() & (Self::CHECKED_UNDER | CHECK_WAITS) != 0 {
            first.ensure_same_driver(others)?;
            if checks() & CHECK_WAITS != 0 {
                waits::before_a_wait(first, others)?;
            }
        }
        // SAFETY: an `Event` is its handle, and all are alive and of one driver.
        unsafe { call!(api::clWaitForEvents(), count(events)?, events.as_ptr().cast()) }
            .map_err(|error| explain::wait_list(error, events))
    }

    /// Returns whether the command has completed, or an error if it failed. Calls
    /// [`clGetEventInfo`].
    ///
    /// This is not a synchronisation point, so call [`wait`](Self::wait) before you read what the
    /// command wrote.
    ///
    /// [`clGetEventInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetEventInfo
    #[inline]
    pub fn is_complete(&self) -> Result<bool> {
        let status = self.get_info::<event::CommandExecutionStatus>()?;
        outcome(status.as_raw()).map(|()| status == ExecutionStatus::COMPLETE)
    }

    /// Returns how long the command ran. The command must have completed, and its queue must have
    /// [`PROFILING`](crate::QueueProperties::PROFILING). Calls [`clGetEventProfilingInfo`].
    ///
    /// [`clGetEventProfilingInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetEventProfilingInfo
    #[inline]
    pub fn duration(&self) -> Result<Duration> {
        let start = self.get_profiling_info::<profiling::CommandStart>()?;
        let end = self.get_profiling_info::<profiling::CommandEnd>()?;
        Ok(end.saturating_sub(start))
    }

    /// Returns the result of the query `P`, one of those in [`info::event`](crate::info::event).
    /// Calls [`clGetEventInfo`].
    ///
    /// [`clGetEventInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetEventInfo
    #[doc(alias = "clGetEventInfo")]
    #[inline]
    pub fn get_info<P: Param<Event>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetEventInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: EventInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetEventInfo(), self.as_raw())) }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::profiling`](crate::info::profiling). Calls [`clGetEventProfilingInfo`].
    ///
    /// [`clGetEventProfilingInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetEventProfilingInfo
    #[doc(alias = "clGetEventProfilingInfo")]
    #[inline]
    pub fn get_profiling_info<P: Param<subject::EventProfiling>>(&self) -> Result<P::Value> {
        self.ensure_has_times()?;
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetEventProfilingInfo(), self.as_raw())) }
            .map_err(|error| explain::profiling(error, self))
    }

    /// Works like [`get_profiling_info`](Self::get_profiling_info), but for a query that is chosen
    /// at run time.
    #[inline]
    pub fn query_profiling(&self, info: ProfilingInfo) -> Result<Value> {
        self.ensure_has_times()?;
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetEventProfilingInfo(), self.as_raw())) }
            .map_err(|error| explain::profiling(error, self))
    }

    /// Runs `callback` when the command completes, and passes it an error if the command failed.
    /// Calls [`clSetEventCallback`].
    ///
    /// All callbacks run on one thread that this crate owns, so they may call OpenCL, block or
    /// panic. A callback that blocks delays the others. Flush the command's queue, or the command
    /// may never complete.
    ///
    /// ```
    /// let queue = clhpp::CommandQueue::get_default()?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// queue.marker()?.on_complete(move |outcome| drop(sender.send(outcome)))?;
    /// queue.flush()?;
    /// receiver.recv().expect("the callback runs")?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clSetEventCallback`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetEventCallback
    #[doc(alias("clSetEventCallback", "setCallback"))]
    pub fn on_complete(&self, callback: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.on_status(ExecutionStatus::COMPLETE, callback)
    }

    /// Works like [`on_complete`](Self::on_complete), but runs `callback` when the command reaches
    /// `status`, which is `SUBMITTED`, `RUNNING` or `COMPLETE`. Calls [`clSetEventCallback`].
    ///
    /// [`clSetEventCallback`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetEventCallback
    pub fn on_status(
        &self,
        status: ExecutionStatus,
        callback: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        let (event, doubtful) =
            (Arc::new(self.try_clone()?), Fault::CallbackHidesFailure.affects(self)?);
        watch::notify(&Arc::clone(&event), &callback::CLOSURES, status, move |reported| {
            let asked = doubtful.then(|| event.get_info::<event::CommandExecutionStatus>().ok());
            let mut result =
                outcome(asked.flatten().map_or(reported, |asked| asked.as_raw().min(reported)));
            if status == ExecutionStatus::COMPLETE && unreported::any() {
                result = result.and_then(|()| event.wait());
            }
            drop(event);
            callback(result);
        })
    }

    /// Fails if the command has no times. Some drivers would return made-up ones instead of this error.
    #[inline]
    fn ensure_has_times(&self) -> Result<()> {
        if Fault::TimesUnchecked.affects(self)? {
            profiling_times::ensure_measured(self)
                .map_err(|error| explain::profiling(error, self))?;
        }
        Ok(())
    }

    /// Whether the command's queue has `property`. `None` if that queue is gone.
    #[inline]
    pub(crate) fn queue_has(&self, property: QueueProperties) -> Result<Option<bool>> {
        let Some(id) = self.get_info::<event::CommandQueue>()? else { return Ok(None) };
        if_owned(id.as_raw(), || {
            // SAFETY: `if_owned` keeps the queue alive. A wrapper could become its last owner, and wait.
            let properties = unsafe {
                get::<CommandQueue, queue::Properties>(getter!(
                    api::clGetCommandQueueInfo(),
                    id.as_raw()
                ))
            }?;
            Ok(properties.contains(property))
        })
    }

    /// Flushes the command's queue if it can, and says whether the command will run without a wait.
    #[inline]
    pub(crate) fn submit(&self) -> Result<bool> {
        // SAFETY: the event proves that the library is loaded.
        Ok(self.on_queue(unsafe { api::clFlush() })?
            || !ANY_FOREIGN_QUEUE.load(std::sync::atomic::Ordering::Relaxed)
            || self.get_info::<event::CommandExecutionStatus>()? != ExecutionStatus::QUEUED)
    }

    /// Finishes the command's queue, and says whether it could.
    #[inline]
    pub(crate) fn finish_queue(&self) -> Result<bool> {
        // SAFETY: the event proves that the library is loaded.
        self.on_queue(unsafe { api::clFinish() })
    }

    #[inline]
    fn on_queue(&self, function: Function<unsafe extern "system" fn(Raw) -> i32>) -> Result<bool> {
        let Some(queue) = self.get_info::<event::CommandQueue>()? else { return Ok(false) };
        // SAFETY: both callers pass a function that takes any live queue.
        Ok(if_owned(queue.as_raw(), || unsafe { call!(function, queue.as_raw()) })?.is_some())
    }
}

/// Lets a single event be used as a wait list.
impl AsRef<[Event]> for Event {
    #[inline]
    fn as_ref(&self) -> &[Event] {
        std::slice::from_ref(self)
    }
}

/// A negative execution status is a failure.
#[inline]
pub(crate) fn outcome(status: i32) -> Result<()> {
    if status >= 0 {
        Ok(())
    } else {
        Err(Error::with_status(format_args!("a command ended"), status))
    }
}
