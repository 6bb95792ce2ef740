//! Awaiting an event.

use super::outcome;
use super::watch;
use crate::error::Result;
use crate::handle::Event;
use crate::loader::{WAKERS, lock};
use crate::values::ExecutionStatus;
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
    event: Arc<Event>,
    shared: Option<Arc<Mutex<Shared>>>,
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
        EventFuture { event: Arc::new(self), shared: None }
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
            return Poll::Ready(reported.map_or(Ok(()), outcome));
        }
        if self.shared.is_none() {
            let shared =
                Arc::new(Mutex::new(Shared { reported: None, waker: context.waker().clone() }));
            let for_callback = Arc::clone(&shared);
            watch::notify(&self.event, &WAKERS, ExecutionStatus::COMPLETE, move |status| {
                let mut shared = lock(&for_callback);
                shared.reported = Some(status);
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
