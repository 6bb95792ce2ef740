//! Where a command goes, and how every command gets there.

use super::common_args::private::Completion as _;
use super::hooks::{Hooks, Staged, Stager, Work};
use super::safe::SafeLaunch;
use super::tracker::{self, Tracker};
use super::{CommonArgs, Completion, DeviceCommand, with_common_args};
use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use crate::loader::returned_null;
use crate::object::{InContext, explain, unreported};
use crate::state::OnPlatform;
use crate::state::platform::{faults_in_use, waits_need_care};
use crate::workarounds::{BLOCKING_FAULTS, LAUNCH_FAULTS, launch::guarded_launch};

/// Something that accepts the commands that use no host memory: a `&CommandQueue`, a
/// [`Submission`](crate::Submission), or the recorder of a command buffer.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, Target};
///
/// fn clear<Q: Target>(queue: Q, buffer: &Buffer<f32>) -> clhpp::Result<Q::Output> {
///     buffer.fill(queue, .., 0.0)
/// }
/// let (queue, buffer) = (CommandQueue::get_default()?, Buffer::zeroed(Context::get_default()?, 8)?);
/// clear(queue, &buffer)?;
/// clear(queue.with_event(), &buffer)?.wait()?;
/// # Ok::<(), clhpp::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not take commands",
    note = "pass `&queue`, `queue.after(&events)` or `queue.with_event()`"
)]
pub trait Target: Sized {
    /// What a command returns, such as `()` or an event.
    type Output;

    /// # Safety
    /// A launch must meet the contract of `Kernel::launch`.
    #[doc(hidden)]
    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<Self::Output>;

    /// The queue that runs the command, or that it is recorded for.
    #[doc(hidden)]
    fn target_queue(&self) -> &CommandQueue;

    /// # Safety
    /// The launch must come from a printed kernel that has checked it for `target_queue`.
    #[doc(hidden)]
    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output>;
}

/// A [`Target`] that is a real queue, and so also accepts the commands that cannot be recorded.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a queue",
    note = "pass `&queue`, `queue.after(&events)` or `queue.with_event()`"
)]
pub trait Enqueue: Target<Output: Completion> {
    /// Returns the queue.
    fn queue(&self) -> &CommandQueue;

    /// Returns the events that the command waits for.
    fn wait_list(&self) -> &[Event];

    #[doc(hidden)]
    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        Hooks::NONE
    }
}

/// An [`Enqueue`] that accepts transfers of host memory which is borrowed for `'host`.
///
/// A plain queue blocks until the transfer completes, so any borrow is long enough. A queue from a
/// [`Scope`](crate::Scope) does not block, so the borrow must last for the whole scope.
///
/// ```
/// use clhpp::{Buffer, Transfer};
///
/// fn upload<'a, Q: Transfer<'a>>(queue: Q, to: &Buffer<u8>, data: &'a [u8]) -> clhpp::Result<Q::Output> {
///     to.write(queue, 0, data)
/// }
/// let buffer = Buffer::zeroed(clhpp::Context::get_default()?, 2)?;
/// upload(clhpp::CommandQueue::get_default()?, &buffer, &[1, 2])?;
/// # Ok::<(), clhpp::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot transfer host memory",
    note = "pass `&queue`, `queue.after(&events)`, `queue.with_event()` or `scope.on(&queue)`"
)]
pub trait Transfer<'host>: Enqueue {
    #[doc(hidden)]
    fn waiting(&self) -> Waiting<'_>;
}

/// Who waits for a transfer.
#[derive(Clone, Copy)]
pub enum Waiting<'a> {
    Call,
    Scope(&'a Tracker),
    Caller,
}

impl Target for &CommandQueue {
    type Output = ();

    #[inline(always)]
    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { run(&self, command) }
    }

    #[inline(always)]
    fn target_queue(&self) -> &CommandQueue {
        self
    }

    #[inline(always)]
    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { run_safely(&self, launch) }
    }
}

impl Enqueue for &CommandQueue {
    #[inline(always)]
    fn queue(&self) -> &CommandQueue {
        self
    }

    #[inline(always)]
    fn wait_list(&self) -> &[Event] {
        &[]
    }
}

impl Transfer<'_> for &CommandQueue {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Call
    }
}

/// Whether the caller or an observer needs the command's event.
#[inline(always)]
fn wants_event<Q: Enqueue>(queue: &Q) -> bool {
    Q::Output::WANTED || queue.hooks().observer.is_some()
}

/// Tells the observer of a command that was enqueued.
#[inline(always)]
fn report<'a>(queue: &impl Enqueue, event: Option<&Event>, work: impl Into<Work<'a>>) {
    if let (Some(observer), Some(event)) = (queue.hooks().observer, event) {
        observer.enqueued(queue.queue(), event, work.into());
    }
}

/// # Safety
/// As for [`Target::submit`].
#[inline(always)]
pub(super) unsafe fn run<Q: Enqueue>(queue: &Q, command: DeviceCommand<'_>) -> Result<Q::Output> {
    // SAFETY: the caller's promise is passed on.
    Q::Output::from_event(unsafe { run_for_event(queue, command, wants_event(queue)) }?)
}

/// # Safety
/// As for [`Target::submit_safely`].
#[inline(always)]
pub(crate) unsafe fn run_safely<Q: Enqueue>(
    queue: &Q,
    launch: SafeLaunch<'_>,
) -> Result<Q::Output> {
    let wanted: bool = wants_event(queue) || launch.record.is_some();
    // SAFETY: such a launch meets the contract of `Kernel::launch`.
    let mut event: Option<Event> = unsafe { run_for_event(queue, launch.command, wanted) }?;
    if let Some(record) = launch.record {
        let end = Event::from_event(event)?;
        let copy: Option<Result<Event>> = Q::Output::WANTED.then(|| end.try_clone());
        record.watch(queue.queue(), end);
        event = copy.transpose()?;
    }
    Q::Output::from_event(event)
}

/// Runs a command, and returns its event at least if that is `wanted`.
///
/// # Safety
/// As for [`Target::submit`].
#[inline(always)]
unsafe fn run_for_event<Q: Enqueue>(
    queue: &Q,
    command: DeviceCommand<'_>,
    wanted: bool,
) -> Result<Option<Event>> {
    let (given, wait) = (queue.queue(), queue.wait_list());
    command.check(given, wait)?;
    if let DeviceCommand::Launch { kernel, grid } = command
        && faults_in_use() & LAUNCH_FAULTS != 0
        // SAFETY: the caller's promise is passed on. The copy keeps the grid's address from escaping.
        && let Some(event) = unsafe { guarded_launch(given, wait, kernel, &{ *grid }) }?
    {
        report(queue, Some(&event), command);
        return Ok(Some(event));
    }
    // SAFETY: the command has been checked, and the caller's promise is passed on.
    let event = unsafe {
        with_common_args(
            given,
            wait,
            wanted,
            #[inline(always)]
            |common| command.issue(common),
        )
    }?;
    report(queue, event.as_ref(), command);
    Ok(event)
}

/// Runs a command that keeps no borrow after the call.
///
/// # Safety
/// `command` must hand the common arguments to one `clEnqueue*` function, or leave the event slot alone.
#[inline(always)]
pub(crate) unsafe fn enqueue<Q: Enqueue>(
    queue: &Q,
    command: impl FnOnce(CommonArgs<'_>) -> Result<()>,
) -> Result<Q::Output> {
    // SAFETY: the caller's promise is passed on.
    unsafe { enqueue_work(queue, Work::Other, command) }
}

/// [`enqueue`] for a command whose size or kernel a trace shows.
///
/// # Safety
/// As for [`enqueue`].
#[inline(always)]
pub(super) unsafe fn enqueue_work<Q: Enqueue>(
    queue: &Q,
    work: Work<'_>,
    command: impl FnOnce(CommonArgs<'_>) -> Result<()>,
) -> Result<Q::Output> {
    let (given, wait) = (queue.queue(), queue.wait_list());
    given.ensure_same_driver(wait)?;
    // SAFETY: the caller's promise is passed on.
    let event = unsafe { with_common_args(given, wait, wants_event(queue), command) }?;
    report(queue, event.as_ref(), work);
    Q::Output::from_event(event)
}

/// Runs a command that uses memory borrowed for `'host`. It gets the blocking flag to pass on.
///
/// # Safety
/// As for [`enqueue`], and the command must use no host memory that is borrowed for less.
#[inline(always)]
pub(crate) unsafe fn transfer<'host, Q: Transfer<'host>>(
    queue: &Q,
    work: Work<'_>,
    mut command: impl FnMut(CommonArgs<'_>, u32) -> Result<()>,
) -> Result<Q::Output> {
    // SAFETY: the memory is borrowed until the command ends, as each way of waiting ensures.
    unsafe {
        match queue.waiting() {
            Waiting::Call => blocking(queue, work, command),
            Waiting::Caller => {
                enqueue_work(queue, work, |common| command(common, opencl_sys::CL_NON_BLOCKING))
            }
            Waiting::Scope(tracker) => {
                let event =
                    in_flight(queue, work, |common| command(common, opencl_sys::CL_NON_BLOCKING))?;
                let copy = Q::Output::WANTED.then(|| event.try_clone());
                tracker.push(queue.queue(), event);
                Q::Output::from_event(copy.transpose()?)
            }
        }
    }
}

/// Runs a command to its end. It gets the blocking flag to pass on. Where a driver's blocking calls
/// are faulty, that flag is off and the command's event is waited for.
///
/// # Safety
/// As for [`enqueue`].
#[inline(always)]
pub(super) unsafe fn blocking<Q: Enqueue>(
    queue: &Q,
    work: Work<'_>,
    mut command: impl FnMut(CommonArgs<'_>, u32) -> Result<()>,
) -> Result<Q::Output> {
    // SAFETY: the caller's promise is passed on, and the command ends before this returns.
    unsafe {
        if waits_need_care() {
            // Passing copies keeps the usual path's values in registers.
            let (given, wait) = (queue.queue(), queue.wait_list());
            let event = blocking_carefully(given, wait, wants_event(queue), &mut { command })?;
            report(queue, event.as_ref(), work);
            return Q::Output::from_event(event);
        }
        enqueue_work(queue, work, |common| command(common, opencl_sys::CL_BLOCKING))
    }
}

/// Also reports the faults of the kernels that have ended.
///
/// # Safety
/// As for [`enqueue`].
#[cold]
#[inline(never)]
unsafe fn blocking_carefully(
    queue: &CommandQueue,
    wait: &[Event],
    wanted: bool,
    command: &mut dyn FnMut(CommonArgs<'_>, u32) -> Result<()>,
) -> Result<Option<Event>> {
    // SAFETY: the caller's promise is passed on.
    unreported::around(queue, false, || unsafe {
        blocking_despite_faults(queue, wait, wanted, command)
    })
}

/// # Safety
/// As for [`enqueue`].
unsafe fn blocking_despite_faults(
    queue: &CommandQueue,
    wait: &[Event],
    wanted: bool,
    command: &mut dyn FnMut(CommonArgs<'_>, u32) -> Result<()>,
) -> Result<Option<Event>> {
    queue.ensure_same_driver(wait)?;
    let blocks = !queue.platform_state()?.has_any(BLOCKING_FAULTS);
    // SAFETY: the events have been checked, and the caller's promise is passed on.
    let event = unsafe {
        with_common_args(queue, wait, wanted || !blocks, |common| command(common, blocks.into()))
    }?;
    if blocks {
        return Ok(event);
    }
    let event = event_or_finish(queue, event)?;
    tracker::wait_or_abort(event.as_ref()).map_err(|error| explain::wait_list(error, wait))?;
    Ok(Some(event))
}

/// [`transfer`] for a command that has no blocking flag.
///
/// # Safety
/// As for [`transfer`].
pub(crate) unsafe fn transfer_and_wait<'host, Q: Transfer<'host>>(
    queue: &Q,
    work: Work<'_>,
    mut command: impl FnMut(CommonArgs<'_>) -> Result<()>,
) -> Result<Q::Output> {
    if !matches!(queue.waiting(), Waiting::Call) {
        // SAFETY: the caller's promise is passed on, and the flag would be "do not block".
        return unsafe { transfer(queue, work, |common, _| command(common)) };
    }
    // SAFETY: the caller's promise is passed on, and the command ends before the borrow does.
    let event = unsafe { in_flight(queue, work, command) }?;
    tracker::wait_or_abort(event.as_ref())?;
    Q::Output::from_event(Some(event))
}

/// Offers a transfer of `size` bytes to the stager of `queue`. `None` if the plain call must make it.
#[inline(always)]
pub(super) fn stage<'host, Q: Transfer<'host>>(
    queue: &Q,
    size: usize,
    run: impl FnOnce(&dyn Stager) -> Result<Staged>,
) -> Result<Option<Q::Output>> {
    if let (Some(stager), Waiting::Call) = (queue.hooks().stager, queue.waiting())
        && stager.takes(size)
        && let Some(pieces) = run(stager)?
    {
        let mut last = None;
        for (event, size) in pieces? {
            report(queue, Some(&event), Work::Bytes(size));
            // One event stands for all, and a blocking write may return before its command ends.
            if Q::Output::WANTED {
                event.wait()?;
            }
            last = Some(event);
        }
        return Q::Output::from_event(last).map(Some);
    }
    Ok(None)
}

/// A transfer of size zero. It still waits for its wait list.
#[cold]
pub(crate) fn transfer_nothing<'host, Q: Transfer<'host>>(queue: &Q) -> Result<Q::Output> {
    if queue.wait_list().is_empty() && !Q::Output::WANTED {
        return Q::Output::from_event(None);
    }
    // SAFETY: a marker uses no memory.
    unsafe { transfer_and_wait(queue, Work::Other, |common| common.marker()) }
}

/// Runs a command for its event. If the driver gives none, the command is over on return.
///
/// # Safety
/// As for [`enqueue`].
unsafe fn in_flight<Q: Enqueue>(
    queue: &Q,
    work: Work<'_>,
    command: impl FnOnce(CommonArgs<'_>) -> Result<()>,
) -> Result<Event> {
    queue.queue().ensure_same_driver(queue.wait_list())?;
    // SAFETY: the caller's promise is passed on.
    let event = unsafe { with_common_args(queue.queue(), queue.wait_list(), true, command) }?;
    report(queue, event.as_ref(), work);
    event_or_finish(queue.queue(), event)
}

#[inline]
fn event_or_finish(queue: &CommandQueue, event: Option<Event>) -> Result<Event> {
    event.ok_or_else(|| {
        queue.finish_quietly().unwrap_or_else(|error| tracker::abort(error));
        returned_null("a transfer that was asked for an event")
    })
}
