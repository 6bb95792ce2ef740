//! Awaiting an event.

use crate::error::Result;
use crate::handle::objects::Event;
use crate::loader::callback::{WAKERS, lock};
use crate::values::event::ExecutionStatus;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

/// What `event.await` waits on. It works under any executor, and flushes the command's queue.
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
    event: Event,
    shared: Option<Arc<Mutex<Shared>>>,
}

#[derive(Debug)]
struct Shared {
    outcome: Option<Result<()>>,
    waker: Waker,
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture { event: self, shared: None }
    }
}

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        if let Some(shared) = &self.shared {
            let mut shared = lock(shared);
            shared.waker.clone_from(context.waker());
            if let Some(outcome) = &shared.outcome {
                return Poll::Ready(outcome.clone());
            }
        }
        if self.event.is_complete()? {
            return Poll::Ready(Ok(()));
        }
        if self.shared.is_none() {
            let shared =
                Arc::new(Mutex::new(Shared { outcome: None, waker: context.waker().clone() }));
            let for_callback = Arc::clone(&shared);
            self.event.notify(&WAKERS, ExecutionStatus::COMPLETE, move |outcome| {
                let mut shared = lock(&for_callback);
                shared.outcome = Some(outcome);
                let waker = shared.waker.clone();
                drop(shared);
                waker.wake();
            })?;
            self.shared = Some(shared);
            self.event.flush_queue()?;
        }
        Poll::Pending
    }
}
