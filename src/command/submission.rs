//! A queue with a wait list, a wish for an event, or a way not to block.

use super::device_command::DeviceCommand;
use super::slots::Completion;
use super::target::{Enqueue, Target, Transfer, Waiting, enqueue, run};
use super::tracker::Tracker;
use crate::error::Result;
use crate::handle::objects::{CommandQueue, Event};
use std::marker::PhantomData;

/// A queue together with how the next command is to be enqueued. Every command takes one in place
/// of `&queue`.
///
/// `E` is what the command yields. An event costs the driver time, so none is made unless
/// [`with_event`](Self::with_event) asks. `M` says who waits for a transfer of host memory.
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
pub struct Submission<'a, E = (), M = Blocking> {
    queue: &'a CommandQueue,
    wait: &'a [Event],
    mode: M,
    yields: PhantomData<fn() -> E>,
}

/// The mode of a [`Submission`] whose transfers end before the call returns.
///
/// ```
/// let _: clhpp::Submission<'_, (), clhpp::Blocking> = clhpp::CommandQueue::get_default()?.after(&[]);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Blocking(());

/// The mode of a [`Submission`] whose transfers the caller waits for.
///
/// ```
/// // SAFETY: no command uses it.
/// let _: clhpp::Submission<'_, (), clhpp::NonBlocking> =
///     unsafe { clhpp::CommandQueue::get_default()?.non_blocking() };
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NonBlocking(());

/// The mode of a [`Submission`] whose transfers a [`Scope`](crate::Scope) waits for.
///
/// ```
/// let queue = clhpp::CommandQueue::get_default()?;
/// clhpp::scope(|scope| {
///     let _: clhpp::Submission<'_, (), clhpp::Scoped<'_>> = scope.on(queue);
///     Ok(())
/// })?;
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Scoped<'scope> {
    pub(super) tracker: &'scope Tracker,
    /// Invariant, so that a shorter borrow cannot pass for one that lasts the scope.
    pub(super) scope: PhantomData<fn(&'scope ()) -> &'scope ()>,
}

impl CommandQueue {
    /// This queue, for a command that waits for `events`: one event, or an array, slice or `Vec`.
    #[inline(always)]
    pub fn after<'a>(&'a self, events: &'a (impl AsRef<[Event]> + ?Sized)) -> Submission<'a> {
        Submission::new(self, events.as_ref(), Blocking(()))
    }

    /// This queue, for a command that yields its event.
    #[inline(always)]
    pub fn with_event(&self) -> Submission<'_, Event> {
        Submission::new(self, &[], Blocking(()))
    }

    /// This queue, for transfers that return before they end. [`scope`](crate::scope) and
    /// [`Pending`](crate::Pending) do the same in safe code.
    ///
    /// # Safety
    /// The slices and SVM that each command is given must stay borrowed as they were, in effect,
    /// until it ends, even if the thread panics.
    #[inline(always)]
    pub unsafe fn non_blocking(&self) -> Submission<'_, (), NonBlocking> {
        Submission::new(self, &[], NonBlocking(()))
    }

    /// An event that ends when all earlier commands have. See [`Submission::marker`].
    pub fn marker(&self) -> Result<Event> {
        self.after(&[]).marker()
    }

    /// Holds later commands back until all earlier ones have ended. See [`Submission::barrier`].
    pub fn barrier(&self) -> Result<()> {
        self.after(&[]).barrier()
    }
}

impl<'a, E: Completion, M> Submission<'a, E, M> {
    #[inline(always)]
    pub(super) fn new(queue: &'a CommandQueue, wait: &'a [Event], mode: M) -> Self {
        Self { queue, wait, mode, yields: PhantomData }
    }

    /// Sets the wait list, in place of the one before.
    #[inline(always)]
    pub fn after(self, events: &'a (impl AsRef<[Event]> + ?Sized)) -> Self {
        Self { wait: events.as_ref(), ..self }
    }

    /// Makes the command yield its event.
    #[inline(always)]
    pub fn with_event(self) -> Submission<'a, Event, M> {
        Submission::new(self.queue, self.wait, self.mode)
    }

    /// An event that ends when the wait list has, or with an empty list, all earlier commands.
    /// C: `clEnqueueMarkerWithWaitList`, or `clEnqueueMarker` before 1.2.
    #[doc(alias("clEnqueueMarkerWithWaitList", "clEnqueueMarker"))]
    pub fn marker(self) -> Result<Event> {
        // SAFETY: the slots go to the marker.
        unsafe { enqueue(&self.with_event(), |slots| slots.marker()) }
    }

    /// Holds later commands back until the wait list has ended, or with an empty list, all earlier
    /// commands. C: `clEnqueueBarrierWithWaitList`, or `clEnqueueBarrier` and
    /// `clEnqueueWaitForEvents` before 1.2.
    #[doc(alias("clEnqueueBarrierWithWaitList", "clEnqueueBarrier", "clEnqueueWaitForEvents"))]
    pub fn barrier(self) -> Result<E> {
        // SAFETY: this is no launch.
        unsafe { self.submit(DeviceCommand::Barrier) }
    }
}

impl<E, M: Copy> Copy for Submission<'_, E, M> {}

impl<E, M: Copy> Clone for Submission<'_, E, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: Completion, M> Target for Submission<'_, E, M> {
    type Output = E;

    #[inline(always)]
    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<E> {
        // SAFETY: the caller's promise is passed on.
        unsafe { run(&self, command) }
    }
}

impl<E: Completion, M> Enqueue for Submission<'_, E, M> {
    #[inline(always)]
    fn queue(&self) -> &CommandQueue {
        self.queue
    }

    #[inline(always)]
    fn wait_list(&self) -> &[Event] {
        self.wait
    }
}

impl<E: Completion> Transfer<'_> for Submission<'_, E, Blocking> {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Call
    }
}

impl<E: Completion> Transfer<'_> for Submission<'_, E, NonBlocking> {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Caller
    }
}

impl<'scope, E: Completion> Transfer<'scope> for Submission<'_, E, Scoped<'scope>> {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Scope(self.mode.tracker)
    }
}
