//! A command buffer that is ready to run.

use super::change::{Change, MutableCommand};
use super::handle::{Handle, Retained};
use crate::command::common_args::private::Completion as _;
use crate::command::{Enqueue, enqueue};
use crate::error::{Result, ensure};
use crate::handle::Event;
use crate::info::{CommandBufferInfo, MutableCommandInfo, Param, Value, get, queue, subject};
use crate::loader::{call, count, getter, lock, or_null};
use crate::object::InContext;
use crate::values::Status;
use crate::workarounds::{later, sub_buffers};
use std::ffi::c_void;
use std::sync::Mutex;

const CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR: u32 = 0;

/// Recorded commands that can be enqueued any number of times. It is a finalized
/// `cl_command_buffer_khr`, and dropping it calls [`clReleaseCommandBufferKHR`].
///
/// [`clReleaseCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseCommandBufferKHR
#[doc(alias("cl_command_buffer_khr", "CommandBufferKhr"))]
#[doc(alias("clRetainCommandBufferKHR", "clReleaseCommandBufferKHR"))]
pub struct CommandBuffer {
    pub(super) handle: Handle,
    /// After `handle`, so that it is dropped later.
    runs: Runs,
    /// Whether every launch in it came from a safe launcher.
    is_safe: bool,
}

/// What the runs of a command buffer use.
struct Runs {
    retained: Retained,
    /// The end of the last run that the next one must follow.
    last: Mutex<Vec<Event>>,
}

impl Drop for Runs {
    fn drop(&mut self) {
        let has_ended =
            |events: &[Event]| !events.iter().any(|it| matches!(it.is_complete(), Ok(false)));
        let last: Vec<Event> = std::mem::take(&mut lock(&self.last));
        if !has_ended(&last) {
            last.iter().for_each(|event| drop(event.submit()));
            let kept: (Vec<Event>, Retained) = (last, std::mem::take(&mut self.retained));
            later::poll(move || {
                let (last, _retained) = &kept;
                has_ended(last)
            });
        }
    }
}

static_assertions::assert_impl_all!(CommandBuffer: Send, Sync);

impl CommandBuffer {
    pub(super) fn new(handle: Handle, retained: Retained, is_safe: bool) -> Self {
        Self { handle, runs: Runs { retained, last: Mutex::default() }, is_safe }
    }

    /// Enqueues the recorded commands, if every launch among them came from a safe launcher. `queue`
    /// is as for [`enqueue`](Self::enqueue). Calls [`clEnqueueCommandBufferKHR`].
    ///
    /// Each run starts when the one before it has ended. If the driver refuses a run while another is
    /// pending, this call waits for that one. Faults are reported as for any safe launch.
    ///
    /// # Errors
    /// It returns `InvalidInput` if the command buffer holds an `unsafe` launch.
    ///
    /// [`clEnqueueCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCommandBufferKHR
    pub fn replay<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        ensure!(
            self.is_safe,
            InvalidInput,
            "{self:?} holds an `unsafe` launch, so only the `unsafe` method `enqueue` runs it"
        );
        // SAFETY: each launch was checked as it was recorded, and the recorder has kept its arguments.
        unsafe { self.run_in_turn(&queue) }
    }

    /// Runs the commands after their last such run, keeps what they use until it ends, and has its
    /// faults reported.
    ///
    /// # Safety
    /// Each recorded launch must meet the requirements of `Kernel::launch`.
    unsafe fn run_in_turn<Q: Enqueue>(&self, queue: &Q) -> Result<Q::Output> {
        let (given, last): (_, &mut Vec<Event>) = (queue.queue(), &mut lock(&self.runs.last));
        last.retain(|event| matches!(event.is_complete(), Ok(false)));
        last.iter().try_for_each(|event| event.submit().map(drop))?;
        let wait = queue.wait_list().iter().chain(&*last).map(Event::try_clone);
        let wait: Vec<Event> = wait.collect::<Result<_>>()?;
        let hooked = given.with_event().after(&wait).with_hooks_of(queue);
        // SAFETY: the caller guarantees the launches, and the wait list orders the runs.
        let end: Event = unsafe {
            match self.run(&hooked) {
                Err(error)
                    if error.status() == Some(Status::INVALID_OPERATION) && !last.is_empty() =>
                {
                    last.iter().for_each(|event| drop(event.wait_quietly()));
                    self.run(&hooked)
                }
                end => end,
            }
        }?;
        *last = vec![end.try_clone()?];
        for record in &self.runs.retained.records {
            last.push(record.watch_run(given, end.try_clone()?)?);
        }
        Q::Output::from_event(Some(end))
    }

    /// Enqueues the recorded commands. `queue` replaces the first queue that they were recorded
    /// for, and must have the same context and device. Calls [`clEnqueueCommandBufferKHR`].
    ///
    /// # Safety
    /// - Each recorded launch must meet the requirements of
    ///   [`Kernel::launch`](crate::Kernel::launch) again for this run.
    /// - Unless the command buffer has `SIMULTANEOUS_USE`, order this run after every earlier run
    ///   that has not completed, with an in-order queue or an event. Without that flag, a driver
    ///   whose extension is older than 0.9.8 refuses the call while any run is pending. Order a later
    ///   [`replay`](Self::replay) after this run too.
    /// - Until the run completes, keep its memory objects alive, through the command buffer or
    ///   through other handles.
    ///
    /// [`clEnqueueCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCommandBufferKHR
    #[doc(alias = "clEnqueueCommandBufferKHR")]
    pub unsafe fn enqueue<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            if self.runs.retained.records.is_empty() {
                self.run(&queue)
            } else {
                self.run_in_turn(&queue)
            }
        }
    }

    /// # Safety
    /// As for [`enqueue`](Self::enqueue).
    unsafe fn run<Q: Enqueue>(&self, queue: &Q) -> Result<Q::Output> {
        let (given, recorded) = (queue.queue(), &self.handle.queues);
        let mut queues = Vec::new();
        if *given != recorded[0] {
            given.ensure_in(&self.handle.context)?;
            let same =
                given.get_info::<queue::Device>()? == recorded[0].get_info::<queue::Device>()?;
            ensure!(
                same,
                InvalidInput,
                "{self:?} was recorded for another device than {given:?}'s"
            );
            queues.extend([given].into_iter().chain(&recorded[1..]).map(|queue| queue.as_raw()));
        }
        let (run, length) = (self.handle.functions().clEnqueueCommandBufferKHR, count(&queues)?);
        // SAFETY: the common arguments go to this call, the queues are alive, and the caller guarantees the run.
        let output = unsafe {
            let (queues, raw) = (or_null(&queues), self.as_raw());
            enqueue(queue, |it| {
                let run = || call!(run, length, queues, raw, it.count, it.wait, it.event);
                sub_buffers::in_turn(given.as_raw(), run)
            })
        }?;
        // The event names at most one of the queues, so a future could not flush the others.
        if recorded.len() > 1 {
            [given].into_iter().chain(&recorded[1..]).for_each(|queue| drop(queue.flush()));
        }
        Ok(output)
    }

    /// Changes recorded launches for all later runs. Calls [`clUpdateMutableCommandsKHR`].
    ///
    /// # Safety
    /// - Each new argument must meet the requirements of
    ///   [`Kernel::set_arg`](crate::Kernel::set_arg), and stay alive until it is replaced or the
    ///   command buffer is dropped.
    /// - Execution info must meet the requirements of
    ///   [`Kernel::set_exec_info`](crate::Kernel::set_exec_info).
    /// - No run may be pending, unless the command buffer has `SIMULTANEOUS_USE`.
    ///
    /// [`clUpdateMutableCommandsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clUpdateMutableCommandsKHR
    #[doc(alias = "clUpdateMutableCommandsKHR")]
    pub unsafe fn update(&mut self, changes: &[Change<'_>]) -> Result<()> {
        let update = self.handle.mutable_functions()?.clUpdateMutableCommandsKHR;
        changes.iter().try_for_each(|change| self.ensure_owns(&change.launch))?;
        if changes.is_empty() {
            return Ok(());
        }
        let settings = Vec::from_iter(changes.iter().map(Change::settings));
        let configs = changes.iter().zip(&settings).map(|(change, lists)| change.config(lists));
        let configs = configs.collect::<Result<Vec<_>>>()?;
        let pointers = Vec::from_iter(configs.iter().map(|config| (&raw const *config).cast()));
        let types = vec![CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR; changes.len()];
        // SAFETY: the launches are this command buffer's, which is borrowed exclusively; all that the
        // configs point to outlives the call; and the caller guarantees the values.
        unsafe { call!(update, self.as_raw(), count(changes)?, types.as_ptr(), pointers.as_ptr()) }
    }

    /// Returns the C handle. The reference stays with `self`, so do not release it.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle.object.as_raw()
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::command_buffer`](crate::info::command_buffer). Calls [`clGetCommandBufferInfoKHR`].
    ///
    /// [`clGetCommandBufferInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetCommandBufferInfoKHR
    #[doc(alias = "clGetCommandBufferInfoKHR")]
    #[inline]
    pub fn get_info<P: Param<subject::CommandBuffer>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(self.handle.functions().clGetCommandBufferInfoKHR, self.as_raw()))
        }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: CommandBufferInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe {
            info.row()
                .get(&getter!(self.handle.functions().clGetCommandBufferInfoKHR, self.as_raw()))
        }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::mutable_command`](crate::info::mutable_command). Calls
    /// [`clGetMutableCommandInfoKHR`].
    ///
    /// [`clGetMutableCommandInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetMutableCommandInfoKHR
    #[doc(alias = "clGetMutableCommandInfoKHR")]
    #[inline]
    pub fn get_command_info<P: Param<subject::MutableCommand>>(
        &self,
        launch: &MutableCommand,
    ) -> Result<P::Value> {
        self.ensure_owns(launch)?;
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(
                self.handle.mutable_functions()?.clGetMutableCommandInfoKHR,
                launch.as_raw()
            ))
        }
    }

    /// Works like [`get_command_info`](Self::get_command_info), but for a query that is chosen at
    /// run time.
    #[inline]
    pub fn query_command(
        &self,
        launch: &MutableCommand,
        info: MutableCommandInfo,
    ) -> Result<Value> {
        self.ensure_owns(launch)?;
        // SAFETY: as above.
        unsafe {
            info.row().get(&getter!(
                self.handle.mutable_functions()?.clGetMutableCommandInfoKHR,
                launch.as_raw()
            ))
        }
    }

    /// A launch's handle lives as long as its command buffer.
    fn ensure_owns(&self, launch: &MutableCommand) -> Result<()> {
        self.handle.ensure_owns(launch.point, "launch")
    }
}

impl std::fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.handle.object.fmt(f)
    }
}
