//! A command buffer that is ready to run.

use super::change::{Change, MutableCommand};
use super::handle::{Handle, Retained};
use crate::command::{Enqueue, enqueue};
use crate::error::{Result, ensure};
use crate::info::{CommandBufferInfo, MutableCommandInfo, Param, Value, get, queue, subject};
use crate::loader::{call, count, getter, or_null};
use crate::object::InContext;
use crate::workarounds::sub_buffers;
use std::ffi::c_void;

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
    pub(super) _retained: Retained,
}

static_assertions::assert_impl_all!(CommandBuffer: Send, Sync);

impl CommandBuffer {
    /// Enqueues the recorded commands. `queue` replaces the first queue that they were recorded
    /// for, and must have the same context and device. Calls [`clEnqueueCommandBufferKHR`].
    ///
    /// # Safety
    /// - Each recorded launch must meet the requirements of
    ///   [`Kernel::launch`](crate::Kernel::launch) again for this run.
    /// - Unless the command buffer has `SIMULTANEOUS_USE`, order this run after every earlier run
    ///   that has not completed, with an in-order queue or an event. Without that flag, a driver
    ///   whose extension is older than 0.9.8 refuses the call while any run is pending.
    /// - Until the run completes, keep its memory objects alive, through the command buffer or
    ///   through other handles.
    ///
    /// [`clEnqueueCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCommandBufferKHR
    #[doc(alias = "clEnqueueCommandBufferKHR")]
    pub unsafe fn enqueue<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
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
            enqueue(&queue, |it| {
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
