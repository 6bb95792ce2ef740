//! Waiting for events, and asking them.

pub(crate) mod future;
pub(crate) mod user;
mod watch;

use crate::error::{Error, Result};
use crate::faults::Fault;
use crate::handle::{CommandQueue, Event};
use crate::info::{EventInfo, Param, ProfilingInfo, Value, event, get, profiling, subject};
use crate::loader::{Function, Raw, api, call, callback, count, getter};
use crate::object::explain;
use crate::object::{InContext, if_owned};
use crate::values::{ExecutionStatus, QueueProperties};
use std::sync::Arc;
use std::time::Duration;

impl Event {
    /// Waits for the command. It is an error if the command failed.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        Self::wait_all(self.as_ref())
    }

    /// Waits for commands of one context. It is an error if one failed. C: `clWaitForEvents`.
    #[doc(alias("clWaitForEvents", "waitForEvents"))]
    #[inline]
    pub fn wait_all(events: &[Self]) -> Result<()> {
        let [first, others @ ..] = events else { return Ok(()) };
        first.ensure_same_driver(others)?;
        // SAFETY: an `Event` is its handle, and all are alive and of one driver.
        unsafe { call!(api::clWaitForEvents(), count(events)?, events.as_ptr().cast()) }
            .map_err(|error| explain::wait_list(error, events))
    }

    /// Whether the command has ended. It is an error if it failed.
    ///
    /// This is no synchronisation point: [`wait`](Self::wait) before reading what the command wrote.
    #[inline]
    pub fn is_complete(&self) -> Result<bool> {
        let status = self.get_info::<event::CommandExecutionStatus>()?;
        outcome(status.as_raw()).map(|()| status == ExecutionStatus::COMPLETE)
    }

    /// How long the command ran. It must have ended, on a queue with
    /// [`PROFILING`](crate::QueueProperties::PROFILING).
    #[inline]
    pub fn duration(&self) -> Result<Duration> {
        let start = self.get_profiling_info::<profiling::CommandStart>()?;
        let end = self.get_profiling_info::<profiling::CommandEnd>()?;
        Ok(end.saturating_sub(start))
    }

    /// Asks a query of [`info::event`](crate::info::event). C: `clGetEventInfo`.
    #[doc(alias = "clGetEventInfo")]
    #[inline]
    pub fn get_info<P: Param<Event>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetEventInfo(), self.as_raw())) }
    }

    /// Like [`get_info`](Self::get_info), for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: EventInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetEventInfo(), self.as_raw())) }
    }

    /// Asks a query of [`info::profiling`](crate::info::profiling). C: `clGetEventProfilingInfo`.
    #[doc(alias = "clGetEventProfilingInfo")]
    #[inline]
    pub fn get_profiling_info<P: Param<subject::EventProfiling>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetEventProfilingInfo(), self.as_raw())) }
            .map_err(|error| explain::profiling(error, self))
    }

    /// Like [`get_profiling_info`](Self::get_profiling_info), for a query that is chosen at run time.
    #[inline]
    pub fn query_profiling(&self, info: ProfilingInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetEventProfilingInfo(), self.as_raw())) }
            .map_err(|error| explain::profiling(error, self))
    }

    /// Runs `callback` when the command ends, with an error if it failed. C: `clSetEventCallback`.
    ///
    /// All callbacks run on one thread of this crate, so they may call OpenCL, block or panic; one
    /// that blocks delays the others. The command's queue must be flushed for it to end.
    ///
    /// ```
    /// let queue = clhpp::CommandQueue::get_default()?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// queue.marker()?.on_complete(move |outcome| drop(sender.send(outcome)))?;
    /// queue.flush()?;
    /// receiver.recv().expect("the callback runs")?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("clSetEventCallback", "setCallback"))]
    pub fn on_complete(&self, callback: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.on_status(ExecutionStatus::COMPLETE, callback)
    }

    /// Like [`on_complete`](Self::on_complete), for `SUBMITTED`, `RUNNING` or `COMPLETE`.
    pub fn on_status(
        &self,
        status: ExecutionStatus,
        callback: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        let (event, doubtful) =
            (Arc::new(self.try_clone()?), Fault::CallbackHidesFailure.affects(self)?);
        watch::notify(&Arc::clone(&event), &callback::CLOSURES, status, move |reported| {
            let asked = doubtful.then(|| event.get_info::<event::CommandExecutionStatus>().ok());
            drop(event);
            callback(outcome(
                asked.flatten().map_or(reported, |asked| asked.as_raw().min(reported)),
            ));
        })
    }

    /// Whether the command's queue profiles. `None` if that queue is gone.
    pub(crate) fn queue_profiles(&self) -> Result<Option<bool>> {
        let Some(id) = self.get_info::<event::CommandQueue>()? else { return Ok(None) };
        if_owned(id.as_raw(), || {
            // SAFETY: `if_owned` keeps the queue alive.
            let queue = unsafe { CommandQueue::share(id.0) }?;
            Ok(queue
                .get_info::<crate::info::queue::Properties>()?
                .contains(QueueProperties::PROFILING))
        })
    }

    /// Flushes the command's queue, and says whether it could.
    #[inline]
    pub(crate) fn flush_queue(&self) -> Result<bool> {
        // SAFETY: the event proves that the library is loaded.
        self.on_queue(unsafe { api::clFlush() })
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

/// A wait list of one.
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
