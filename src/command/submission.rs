//! A queue with options for one command: a wait list, a request for an event, or not blocking.

use super::hooks::Hooks;
use super::safe::SafeLaunch;
use super::tracker::Tracker;
use super::wait_list::{HeldEvents, Seal, WaitList};
use super::{
    Completion, DeviceCommand, Enqueue, Target, Transfer, Waiting, enqueue, run, run_safely,
};
use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use std::marker::PhantomData;

/// A queue together with options for the next command: a wait list, an event to return, and whether
/// to block. Every command accepts one in place of `&queue`.
///
/// `E` is what the command returns. An event costs the driver time, so none is created unless you
/// call [`with_event`](Self::with_event). `M` says who waits for a transfer of host memory, and
/// whether commands are traced or staged. `W` holds the wait list.
/// [`after`](Self::after) exists only while `W` is `()`, so a second list cannot
/// silently replace the first.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context};
///
/// let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
/// let (a, b) = (Buffer::<u8>::zeroed(context, 4)?, Buffer::<u8>::zeroed(context, 4)?);
/// let filled = a.fill(queue.with_event(), .., 9)?;
/// let copied = a.copy_to(queue.after(&filled).with_event(), .., &b, 0)?;
/// assert_eq!(b.read_to_vec(queue.after(&[filled, copied]))?, [9; 4]);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a submission does nothing until a command takes it"]
pub struct Submission<'a, E = (), M = Blocking, W = ()> {
    queue: &'a CommandQueue,
    wait: W,
    mode: M,
    yields: PhantomData<fn() -> E>,
}

/// The mode of a [`Submission`] whose transfers complete before the call returns.
#[derive(Clone, Copy, Debug)]
pub struct Blocking(());

/// The mode of a [`Submission`] whose transfers do not block, so the caller must wait for them.
#[derive(Clone, Copy, Debug)]
pub struct NonBlocking(());

/// The mode of a [`Submission`] whose transfers do not block, and are waited for by a
/// [`Scope`](crate::Scope).
#[derive(Clone, Copy, Debug)]
pub struct Scoped<'scope> {
    pub(super) tracker: &'scope Tracker,
    /// Invariant, so that a shorter borrow cannot pass for one that lasts the scope.
    pub(super) scope: PhantomData<fn(&'scope ()) -> &'scope ()>,
}

/// The mode `M`, with the hooks of the stand-in that a caller gave.
pub(crate) struct Inherited<'a, M, Q>(M, &'a Q);

impl<M: Copy, Q> Copy for Inherited<'_, M, Q> {}

impl<M: Copy, Q> Clone for Inherited<'_, M, Q> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The parameter `M` of a [`Submission`].
pub trait Mode: Copy {
    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        Hooks::NONE
    }
}

/// A mode that can transfer memory which is borrowed for `'host`.
pub trait Waits<'host>: Mode {
    fn waiting(&self) -> Waiting<'_>;
}

impl Mode for Blocking {}
impl Mode for NonBlocking {}
impl Mode for Scoped<'_> {}

impl<M: Mode, Q: Enqueue> Mode for Inherited<'_, M, Q> {
    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        self.1.hooks()
    }
}

impl Waits<'_> for Blocking {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Call
    }
}

impl Waits<'_> for NonBlocking {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Caller
    }
}

impl<'scope> Waits<'scope> for Scoped<'scope> {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Scope(self.tracker)
    }
}

impl<'host, M: Waits<'host>, Q: Enqueue> Waits<'host> for Inherited<'_, M, Q> {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        self.0.waiting()
    }
}

impl<'a> From<&'a CommandQueue> for Submission<'a> {
    #[inline(always)]
    fn from(queue: &'a CommandQueue) -> Self {
        Self::new(queue, (), Blocking(()))
    }
}

impl CommandQueue {
    /// Returns a stand-in for this queue that makes a command wait for `events`. Pass one event, an
    /// array, slice or `Vec` of events, or references such as `&[&a, &b]`.
    ///
    /// If an event comes from another queue, [flush](Self::flush) that queue, or the command may
    /// wait for ever.
    #[inline(always)]
    pub fn after<'a, L: WaitList + ?Sized>(
        &'a self,
        events: &'a L,
    ) -> Submission<'a, (), Blocking, L::Held<'a>> {
        Submission::new(self, events.hold(Seal), Blocking(()))
    }

    /// Returns a stand-in for this queue that makes a command return its [`Event`].
    #[inline(always)]
    pub fn with_event(&self) -> Submission<'_, Event> {
        Submission::new(self, (), Blocking(()))
    }

    /// Returns a stand-in for this queue whose transfers return before they complete.
    /// [`scope`](crate::scope) and [`Pending`](crate::Pending) do the same in safe code.
    ///
    /// # Safety
    /// This applies to every slice and all SVM that you pass to a command. Until the command
    /// completes, do not free, move or write that memory, and do not read memory that the command
    /// writes. This must hold even if the thread panics.
    #[inline(always)]
    pub unsafe fn non_blocking(&self) -> Submission<'_, (), NonBlocking> {
        Submission::new(self, (), NonBlocking(()))
    }

    /// Enqueues a marker and returns its event, which completes when all earlier commands have
    /// completed. See [`Submission::marker`]. Calls [`clEnqueueMarkerWithWaitList`].
    ///
    /// [`clEnqueueMarkerWithWaitList`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMarkerWithWaitList
    #[inline]
    pub fn marker(&self) -> Result<Event> {
        self.with_event().marker()
    }

    /// Enqueues a barrier, which holds later commands back until all earlier ones have completed.
    /// See [`Submission::barrier`]. Calls [`clEnqueueBarrierWithWaitList`].
    ///
    /// [`clEnqueueBarrierWithWaitList`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueBarrierWithWaitList
    #[inline]
    pub fn barrier(&self) -> Result<()> {
        Submission::from(self).barrier()
    }
}

impl<'a, E: Completion, M: Mode> Submission<'a, E, M> {
    /// Makes the command wait for `events`, as [`CommandQueue::after`] does.
    #[inline(always)]
    pub fn after<L: WaitList + ?Sized>(self, events: &'a L) -> Submission<'a, E, M, L::Held<'a>> {
        Submission::new(self.queue, events.hold(Seal), self.mode)
    }

    /// Takes over the wait list and the hooks of `given`, for a command that has its own result
    /// or its own way of waiting.
    #[inline(always)]
    pub(crate) fn in_place_of<Q: Enqueue>(
        self,
        given: &'a Q,
    ) -> Submission<'a, E, Inherited<'a, M, Q>, &'a [Event]> {
        self.after(given.wait_list()).with_hooks_of(given)
    }
}

impl<'a, E: Completion, M: Mode, W: HeldEvents> Submission<'a, E, M, W> {
    #[inline(always)]
    pub(super) fn new(queue: &'a CommandQueue, wait: W, mode: M) -> Self {
        Self { queue, wait, mode, yields: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn map_mode<N: Mode>(self, map: impl FnOnce(M) -> N) -> Submission<'a, E, N, W> {
        Submission::new(self.queue, self.wait, map(self.mode))
    }

    #[inline(always)]
    pub(crate) fn with_hooks_of<Q: Enqueue>(
        self,
        given: &'a Q,
    ) -> Submission<'a, E, Inherited<'a, M, Q>, W> {
        self.map_mode(|mode| Inherited(mode, given))
    }

    /// Makes the command return its [`Event`].
    #[inline(always)]
    pub fn with_event(self) -> Submission<'a, Event, M, W> {
        Submission::new(self.queue, self.wait, self.mode)
    }

    /// Enqueues a marker and returns its event, which completes when the events in the wait list
    /// have completed. With an empty list, it waits for all earlier commands. Calls
    /// [`clEnqueueMarkerWithWaitList`], or [`clEnqueueMarker`] before OpenCL 1.2.
    ///
    /// [`clEnqueueMarkerWithWaitList`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMarkerWithWaitList
    /// [`clEnqueueMarker`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMarker
    #[doc(alias("clEnqueueMarkerWithWaitList", "clEnqueueMarker"))]
    pub fn marker(self) -> Result<Event> {
        // SAFETY: the common arguments go to the marker.
        unsafe { enqueue(&self.with_event(), |common| common.marker()) }
    }

    /// Enqueues a barrier, which holds later commands back until the events in the wait list have
    /// completed. With an empty list, it waits for all earlier commands. Calls
    /// [`clEnqueueBarrierWithWaitList`], or [`clEnqueueBarrier`] and [`clEnqueueWaitForEvents`]
    /// before OpenCL 1.2.
    ///
    /// [`clEnqueueBarrierWithWaitList`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueBarrierWithWaitList
    /// [`clEnqueueBarrier`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueBarrier
    /// [`clEnqueueWaitForEvents`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWaitForEvents
    #[doc(alias("clEnqueueBarrierWithWaitList", "clEnqueueBarrier", "clEnqueueWaitForEvents"))]
    pub fn barrier(self) -> Result<E> {
        // SAFETY: this is no launch.
        unsafe { self.submit(DeviceCommand::Barrier) }
    }
}

impl<E, M: Copy, W: HeldEvents> Copy for Submission<'_, E, M, W> {}

impl<E, M: Copy, W: HeldEvents> Clone for Submission<'_, E, M, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: Completion, M: Mode, W: HeldEvents> Target for Submission<'_, E, M, W> {
    type Output = E;

    #[inline(always)]
    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<E> {
        // SAFETY: the caller's promise is passed on.
        unsafe { run(&self, command) }
    }

    #[inline(always)]
    fn target_queue(&self) -> &CommandQueue {
        self.queue
    }

    #[inline(always)]
    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { run_safely(&self, launch) }
    }
}

impl<E: Completion, M: Mode, W: HeldEvents> Enqueue for Submission<'_, E, M, W> {
    #[inline(always)]
    fn queue(&self) -> &CommandQueue {
        self.queue
    }

    #[inline(always)]
    fn wait_list(&self) -> &[Event] {
        self.wait.events()
    }

    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        self.mode.hooks()
    }
}

impl<'host, E: Completion, M: Waits<'host>, W: HeldEvents> Transfer<'host>
    for Submission<'_, E, M, W>
{
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        self.mode.waiting()
    }
}
