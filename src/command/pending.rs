//! Non-blocking transfers that own their host memory.

use super::Enqueue;
use super::scope::{Scope, track};
use super::tracker::{self, WaitOutcome, wait_for_all};
use crate::error::{Failed, Result};
use crate::handle::Event;
use crate::loader::{RELEASES, lock};
use crate::object::event::future::EventFuture;
use crate::object::{Buffer, HostMemory, unreported};
use bytemuck::Pod;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

/// Host memory that is in use by non-blocking transfers. Call [`wait`](Self::wait) or use `.await`
/// to get it back.
///
/// Dropping a `Pending` waits for the transfers. Forgetting it leaks the memory, which is sound.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context};
///
/// let queue = CommandQueue::get_default()?;
/// let buffer = Buffer::<u32>::zeroed(Context::get_default()?, 3)?;
/// let upload = buffer.write_owned(queue, 0, vec![1, 2, 3])?;
/// let download = buffer.read_owned(queue.after(&upload), 0, vec![0; 3])?;
/// assert_eq!(download.wait()?, upload.wait()?);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[must_use = "dropping it waits for the transfer"]
pub struct Pending<H> {
    /// Taken when the transfers have been waited for.
    host: Option<H>,
    transfers: tracker::Transfers,
}

impl<H> Pending<H> {
    /// Takes `host` and lends it to the closure `start`, which can begin any transfers on it
    /// through its scope, including those of rectangles, images and SVM.
    ///
    /// ```
    /// use clhpp::{ChannelOrder, ChannelType, CommandQueue, Context, Image2D, ImageFormat, Pending};
    ///
    /// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
    /// let image = Image2D::zeroed(Context::get_default()?, format, [1, 1])?;
    /// let queue = CommandQueue::get_default()?;
    /// let pending = Pending::start(vec![1.0_f32; 4], |scope, pixels| {
    ///     image.read(scope.on(queue), image.whole(), pixels)
    /// })?;
    /// assert_eq!(pending.wait()?, [0.0; 4]);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    pub fn start<T: Pod>(
        host: H,
        start: impl for<'scope> FnOnce(&'scope Scope<'scope, 'static>, &'scope mut [T]) -> Result<()>,
    ) -> Result<Self, Failed<H>>
    where
        H: HostMemory<T>,
    {
        let mut pending = Self { host: None, transfers: Default::default() };
        let slice: *mut [T] = &raw mut **pending.host.insert(host);
        // SAFETY: the slice stays put and unused while `pending` holds its owner, which is until the
        // transfers have ended. The closure works for any lifetime, so it cannot keep the reference.
        let (result, transfers) = track(|scope| start(scope, unsafe { &mut *slice }));
        pending.transfers = transfers;
        match result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(()) => Ok(pending),
            Err(error) => Err(Failed {
                error,
                data: pending.wait_quietly().map_or_else(Failed::into_data, Some),
            }),
        }
    }

    /// Returns the events of the transfers. To make a command wait for them, pass
    /// [`queue.after(&pending)`](crate::CommandQueue::after).
    pub fn events(&self) -> &[Event] {
        &self.transfers.events
    }

    /// Waits for the transfers to complete, and returns the memory.
    pub fn wait(mut self) -> Result<H, Failed<H>> {
        let host: H = self.wait_quietly()?;
        match unreported::after(&self.transfers.events) {
            Ok(()) => Ok(host),
            Err(error) => Err(Failed::new(error, host)),
        }
    }

    fn wait_quietly(&mut self) -> Result<H, Failed<H>> {
        self.finish().expect("only waiting takes the memory")
    }

    fn finish(&mut self) -> Option<Result<H, Failed<H>>> {
        self.host.as_ref()?;
        let ending = wait_for_all(&self.transfers.events);
        let host = self.host.take()?;
        Some(match ending {
            WaitOutcome::Known(Ok(())) => Ok(host),
            WaitOutcome::Known(Err(error)) => Err(Failed::new(error, host)),
            WaitOutcome::Unknown(error) => {
                std::mem::forget(host);
                Err(Failed { error, data: None })
            }
        })
    }
}

impl<H> Drop for Pending<H> {
    fn drop(&mut self) {
        drop(self.finish());
    }
}

impl<H> AsRef<[Event]> for Pending<H> {
    fn as_ref(&self) -> &[Event] {
        &self.transfers.events
    }
}

super::wait_list::slices! { [H] Pending<H>; }

impl<H> std::fmt::Debug for Pending<H> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Pending").field(&self.transfers.events).finish()
    }
}

impl<H: Send + 'static> IntoFuture for Pending<H> {
    type Output = Result<H, Failed<H>>;
    type IntoFuture = PendingFuture<H>;

    fn into_future(self) -> PendingFuture<H> {
        let transfers = Box::pin(async move {
            for index in 0..self.transfers.events.len() {
                // Whatever goes wrong here, `wait` finds out how the transfer ended.
                if let Ok(event) = self.transfers.events[index].try_clone() {
                    let _ = EventFuture::quiet(event).await;
                }
            }
            self
        });
        PendingFuture { transfers: Some(transfers), abandon: Abandoned::start }
    }
}

type Transfers<H> = Pin<Box<dyn Future<Output = Pending<H>> + Send>>;

/// The transfers of a future that was dropped. They go on as a task of the crate's own.
struct Abandoned<H>(Mutex<Option<Transfers<H>>>);

impl<H: 'static> Abandoned<H> {
    fn start(transfers: Transfers<H>) {
        // Without the thread, dropping the transfers here waits for them.
        if RELEASES.start().is_ok() {
            Arc::new(Self(Mutex::new(Some(transfers)))).poll();
        }
    }

    fn poll(self: Arc<Self>) {
        let (waker, mut transfers) = (Waker::from(Arc::clone(&self)), lock(&self.0));
        transfers.take_if(|it| it.as_mut().poll(&mut Context::from_waker(&waker)).is_ready());
    }
}

impl<H: 'static> Wake for Abandoned<H> {
    fn wake(self: Arc<Self>) {
        RELEASES.post(|| self.poll());
    }
}

/// The future that `.await` creates from a [`Pending`].
///
/// Dropping it, as a timeout does, does not block. The transfers continue, and the memory is
/// dropped when they have completed.
#[must_use = "a future does nothing unless it is awaited"]
pub struct PendingFuture<H> {
    /// `None` once they have ended or panicked.
    transfers: Option<Transfers<H>>,
    /// Chosen where `H` is known to be `'static`, which `Drop` cannot ask for.
    abandon: fn(Transfers<H>),
}

impl<H> Future for PendingFuture<H> {
    type Output = Result<H, Failed<H>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut transfers = self.transfers.take().expect("a future is not polled after its end");
        let state = transfers.as_mut().poll(context);
        self.transfers = state.is_pending().then_some(transfers);
        state.map(Pending::wait)
    }
}

impl<H> Drop for PendingFuture<H> {
    fn drop(&mut self) {
        self.transfers.take().into_iter().for_each(self.abandon);
    }
}

impl<H> std::fmt::Debug for PendingFuture<H> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("PendingFuture")
    }
}

impl<T: Pod> Buffer<T> {
    /// Starts reading into `host` from element `offset` of the buffer, and returns without waiting.
    /// Calls [`clEnqueueReadBuffer`].
    ///
    /// [`clEnqueueReadBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReadBuffer
    pub fn read_owned<H: HostMemory<T>>(
        &self,
        queue: impl Enqueue,
        offset: usize,
        host: H,
    ) -> Result<Pending<H>, Failed<H>> {
        Pending::start(host, |scope, data| {
            self.read(scope.on(queue.queue()).in_place_of(&queue), offset, data)
        })
    }

    /// Starts writing `host` to the buffer at element `offset`, and returns without waiting. Calls
    /// [`clEnqueueWriteBuffer`].
    ///
    /// [`clEnqueueWriteBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWriteBuffer
    pub fn write_owned<H: HostMemory<T>>(
        &self,
        queue: impl Enqueue,
        offset: usize,
        host: H,
    ) -> Result<Pending<H>, Failed<H>> {
        Pending::start(host, |scope, data| {
            self.write(scope.on(queue.queue()).in_place_of(&queue), offset, data)
        })
    }
}
