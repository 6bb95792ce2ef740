//! Awaiting an event.

use super::outcome;
use super::watch;
use crate::error::Result;
use crate::handle::Event;
use crate::info::event;
use crate::loader::callback::run_in_order;
use crate::loader::{WAKERS, lock};
use crate::values::ExecutionStatus;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

/// The future that `event.await` creates. It works under any executor, and flushes the command's
/// queue.
///
/// ```
/// async fn drain(queue: &clhpp::CommandQueue) -> clhpp::Result<()> {
///     queue.marker()?.await
/// }
/// # let mut task = std::pin::pin!(drain(clhpp::CommandQueue::get_default()?));
/// # let mut context = std::task::Context::from_waker(std::task::Waker::noop());
/// # loop { if let std::task::Poll::Ready(done) = task.as_mut().poll(&mut context) { break done?; } }
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a future does nothing unless it is awaited"]
pub struct EventFuture {
    event: Arc<Event>,
    shared: Option<Arc<Mutex<Shared>>>,
    /// Whether it leaves the faults of kernels for another wait to report.
    is_quiet: bool,
}

#[derive(Debug)]
struct Shared {
    reported: Option<i32>,
    waker: Waker,
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    #[inline]
    fn into_future(self) -> EventFuture {
        EventFuture { event: Arc::new(self), shared: None, is_quiet: false }
    }
}

impl Future for EventFuture {
    type Output = Result<()>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        let reported = self.shared.as_ref().and_then(|shared| {
            let mut shared = lock(shared);
            shared.waker.clone_from(context.waker());
            shared.reported
        });
        // The status comes first, because of `Fault::CallbackHidesFailure`.
        if self.event.is_complete()? || reported.is_some() {
            // Only a wait makes the command's writes visible. It returns at once.
            let wait = if self.is_quiet { Event::wait_quietly } else { Event::wait };
            return Poll::Ready(reported.map_or(Ok(()), outcome).and_then(|()| wait(&self.event)));
        }
        if self.shared.is_none() {
            let shared =
                Arc::new(Mutex::new(Shared { reported: None, waker: context.waker().clone() }));
            self.listen(&shared)?;
            self.shared = Some(shared);
        }
        Poll::Pending
    }
}

impl EventFuture {
    #[inline]
    pub(crate) fn quiet(event: Event) -> Self {
        Self { is_quiet: true, ..event.into_future() }
    }

    /// Makes sure that the command runs, and that its end wakes the task.
    #[inline]
    fn listen(&self, shared: &Arc<Mutex<Shared>>) -> Result<()> {
        let shared = Arc::clone(shared);
        let report = move |status| {
            let mut shared = lock(&shared);
            shared.reported = Some(status);
            let waker = shared.waker.clone();
            drop(shared);
            waker.wake();
        };
        let (event, complete) = (Arc::clone(&self.event), ExecutionStatus::COMPLETE);
        let will_run = event.submit()?;
        if watch::notify(&event, &WAKERS, complete, report.clone()).is_ok() && will_run {
            return Ok(());
        }
        // A wait needs no callback, and flushes the queues that the crate has no handle to. One thread
        // waits for all events of a queue.
        let queue = event.get_info::<event::CommandQueue>()?;
        let line = queue.map_or(event.as_raw(), |queue| queue.as_raw()).addr();
        let wait = move || {
            let status =
                event.wait_quietly().err().map(|error| error.status().map(|it| it.as_raw()));
            drop(event);
            report(status.map_or(0, |it| it.unwrap_or(opencl_sys::CL_INVALID_OPERATION)));
        };
        run_in_order(line, Box::new(wait))
    }
}
