//! A command buffer that takes commands.

use super::change::MutableCommand;
use super::handle::{Handle, Retained, SyncPoint};
use super::record::Place;
use super::replay::CommandBuffer;
use crate::command::safe::SafeLaunch;
use crate::command::{DeviceCommand, Target};
use crate::error::{Result, ensure, error};
use crate::ext::values::CommandBufferFlags;
use crate::handle::{CommandQueue, Memory, Wrapper};
use crate::info::{CommandBufferInfo, Param, Value, device, get, queue, subject};
use crate::loader::{Raw, call, getter, returned_null};
use crate::object::InContext;
use crate::object::kernel::safe_arg::Kind;
use crate::values::MutableDispatchFields;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

const CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR: u64 = 0x12B1;

/// A command buffer that is being recorded. It is a `cl_command_buffer_khr` from
/// [`clCreateCommandBufferKHR`].
///
/// `&recorder` is a [`Target`], so copies, fills and launches accept it in place of a queue. The
/// recorder keeps the buffers, images and kernels of those commands alive, and the arguments of
/// safe launches. It does **not keep the arguments of an `unsafe` launch**. Those must outlive the
/// command buffer, which [`keep_alive`](Self::keep_alive) ensures.
///
/// [`clCreateCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandBufferKHR
#[doc(alias("clCreateCommandBufferKHR", "clCommandNDRangeKernelKHR"))]
#[doc(alias("clCommandCopyBufferKHR", "clCommandCopyBufferRectKHR", "clCommandFillBufferKHR"))]
#[doc(alias("clCommandCopyImageKHR", "clCommandFillImageKHR"))]
#[doc(alias("clCommandCopyBufferToImageKHR", "clCommandCopyImageToBufferKHR"))]
pub struct Recorder {
    handle: Handle,
    retained: RefCell<Retained>,
    /// Whether it holds a launch that no safe launcher made.
    has_unsafe_launch: Cell<bool>,
}

static_assertions::assert_impl_all!(Recorder: Send);
static_assertions::assert_not_impl_any!(Recorder: Sync);

impl Recorder {
    /// Starts recording for the device of `queue`. The recorded commands run in order if `queue` is
    /// in-order. Calls [`clCreateCommandBufferKHR`].
    ///
    /// [`clCreateCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandBufferKHR
    pub fn new(queue: &CommandQueue) -> Result<Self> {
        Self::with_flags(&[queue], CommandBufferFlags::empty())
    }

    /// Starts recording with `flags`. Passing more than one queue needs
    /// `cl_khr_command_buffer_multi_device`. Calls [`clCreateCommandBufferKHR`].
    ///
    /// [`clCreateCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandBufferKHR
    pub fn with_flags(queues: &[&CommandQueue], flags: CommandBufferFlags) -> Result<Self> {
        let (retained, has_unsafe_launch) = Default::default();
        Ok(Self { handle: Handle::create(queues, flags)?, retained, has_unsafe_launch })
    }

    /// Returns a stand-in for this recorder that makes a command wait for `points`.
    pub fn after<'a>(&'a self, points: &'a [SyncPoint]) -> Recording<'a, (), true> {
        self.recording().after(points)
    }

    /// Returns a stand-in for this recorder that records a command for `queue`, which must be one
    /// of its queues. By default, commands go to the first queue.
    pub fn on<'a>(&'a self, queue: &'a CommandQueue) -> Recording<'a> {
        Recording { recorder: self, queue, wait: &[], fields: None, yields: PhantomData }
    }

    fn recording(&self) -> Recording<'_> {
        self.on(&self.handle.queues[0])
    }

    /// Returns a stand-in for this recorder that makes a command return its [`SyncPoint`].
    pub fn with_sync_point(&self) -> Recording<'_, SyncPoint> {
        self.recording().with_sync_point()
    }

    /// Returns a stand-in for this recorder that records a launch which can be changed later. See
    /// [`Recording::mutable`].
    pub fn mutable(&self, fields: MutableDispatchFields) -> Recording<'_, MutableCommand> {
        self.recording().mutable(fields)
    }

    /// Records a barrier, which holds later commands back until all earlier ones have completed.
    /// Calls [`clCommandBarrierWithWaitListKHR`].
    ///
    /// [`clCommandBarrierWithWaitListKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCommandBarrierWithWaitListKHR
    pub fn barrier(&self) -> Result<()> {
        self.recording().barrier()
    }

    /// Keeps `memory` alive for as long as the command buffer lives. Use it for the arguments of
    /// recorded launches.
    pub fn keep_alive(&self, memory: &Memory) -> Result<()> {
        if !self.retained.borrow().memory.contains(memory) {
            self.retained.borrow_mut().memory.insert(memory.try_clone()?);
        }
        Ok(())
    }

    /// Ends the recording, and returns the command buffer to enqueue. Calls
    /// [`clFinalizeCommandBufferKHR`].
    ///
    /// [`clFinalizeCommandBufferKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clFinalizeCommandBufferKHR
    #[doc(alias = "clFinalizeCommandBufferKHR")]
    pub fn finalize(self) -> Result<CommandBuffer> {
        // SAFETY: the object is alive, and this is its only handle.
        unsafe { call!(self.handle.functions().clFinalizeCommandBufferKHR, self.as_raw()) }?;
        Ok(CommandBuffer::new(
            self.handle,
            self.retained.into_inner(),
            !self.has_unsafe_launch.get(),
        ))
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
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Recorder({:p})", self.as_raw())
    }
}

/// A recorder together with options for the next command, as a [`Submission`](crate::Submission) is
/// for a queue. `Y` is what the command returns, and `WAITS` is true once the sync points to wait
/// for are set.
///
/// ```
/// use clhpp::ext::command_buffer::Recorder;
///
/// let buffer = clhpp::Buffer::<u8>::zeroed(clhpp::Context::get_default()?, 4)?;
/// let Ok(recorder) = Recorder::new(clhpp::CommandQueue::get_default()?) else { return Ok(()) };
/// let all = buffer.fill(recorder.with_sync_point(), .., 1)?;
/// let tail = buffer.fill(recorder.after(&[all]).with_sync_point(), 2.., 9)?;
/// assert_ne!(all, tail);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "nothing is recorded until a command takes it"]
pub struct Recording<'a, Y = (), const WAITS: bool = false> {
    recorder: &'a Recorder,
    queue: &'a CommandQueue,
    wait: &'a [SyncPoint],
    fields: Option<MutableDispatchFields>,
    yields: PhantomData<fn() -> Y>,
}

impl<'a, const WAITS: bool> Recording<'a, (), WAITS> {
    /// Makes the command return its [`SyncPoint`].
    pub fn with_sync_point(self) -> Recording<'a, SyncPoint, WAITS> {
        self.yielding(None)
    }

    /// Makes a launch return a [`MutableCommand`], through which you can change its `fields` later.
    /// The recorder must have [`CommandBufferFlags::MUTABLE`]. It sets the property
    /// `CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR`.
    #[doc(alias = "CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR")]
    pub fn mutable(self, fields: MutableDispatchFields) -> Recording<'a, MutableCommand, WAITS> {
        self.yielding(Some(fields))
    }

    fn yielding<Y>(self, fields: Option<MutableDispatchFields>) -> Recording<'a, Y, WAITS> {
        let Self { recorder, queue, wait, .. } = self;
        Recording { recorder, queue, wait, fields, yields: PhantomData }
    }
}

impl<'a, Y> Recording<'a, Y> {
    /// Makes the command wait for `points`.
    pub fn after(self, points: &'a [SyncPoint]) -> Recording<'a, Y, true> {
        let Self { recorder, queue, fields, yields, .. } = self;
        Recording { recorder, queue, wait: points, fields, yields }
    }
}

impl<Y, const WAITS: bool> Recording<'_, Y, WAITS> {
    /// Records a barrier, which holds later commands back until the sync points have been reached.
    /// Without sync points, it waits for all earlier commands. Calls
    /// [`clCommandBarrierWithWaitListKHR`].
    ///
    /// [`clCommandBarrierWithWaitListKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCommandBarrierWithWaitListKHR
    #[doc(alias = "clCommandBarrierWithWaitListKHR")]
    pub fn barrier(self) -> Result<<Self as Target>::Output>
    where
        Self: Target,
    {
        // SAFETY: this is no launch.
        unsafe { self.submit(DeviceCommand::Barrier) }
    }

    /// # Safety
    /// As for `Target::submit_safely`.
    unsafe fn record_safely(self, launch: SafeLaunch<'_>) -> Result<<Self as Target>::Output>
    where
        Self: Target,
    {
        let (recorder, mut samplers) = (self.recorder, Vec::from_iter(launch.samplers));
        launch.spare.map(|memory| recorder.keep_alive(memory)).transpose()?;
        for argument in launch.arguments {
            argument.memory().map(|memory| recorder.keep_alive(memory)).transpose()?;
            if let Kind::Sampler(sampler) = argument.0 {
                samplers.push(sampler);
            }
        }
        for sampler in samplers {
            recorder.retained.borrow_mut().samplers.insert(sampler.try_clone()?);
        }
        let had_unsafe_launch: bool = recorder.has_unsafe_launch.get();
        // SAFETY: the launch is safe, and its arguments and its record live as long as the command buffer.
        let output = unsafe { self.submit(launch.command) };
        recorder.has_unsafe_launch.set(had_unsafe_launch);
        recorder.retained.borrow_mut().records.extend(launch.record.filter(|_| output.is_ok()));
        output
    }

    /// # Safety
    /// A launch must meet the contract of `Kernel::launch`.
    unsafe fn record(self, command: DeviceCommand<'_>, out: Option<&mut Raw>) -> Result<SyncPoint> {
        let Self { recorder, queue, .. } = self;
        let handle = &recorder.handle;
        ensure!(handle.queues.contains(queue), InvalidInput, "{queue:?} is not of {recorder:?}");
        self.wait.iter().try_for_each(|&point| handle.ensure_owns(point, "sync point"))?;
        for memory in command.memory().into_iter().flatten() {
            memory.ensure_in(&handle.context)?;
            recorder.keep_alive(memory)?;
        }
        command.ensure_runs_on(queue)?;
        if let DeviceCommand::Launch { kernel, .. } = command {
            kernel.ensure_in(&handle.context)?;
            recorder.has_unsafe_launch.set(true);
            // SAFETY: the borrow keeps the kernel alive.
            recorder.retained.borrow_mut().kernels.insert(unsafe { Wrapper::retain(kernel.id()) }?);
        }
        let list = self.fields.map(|it| [CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, it.bits(), 0]);
        let place = Place {
            handle,
            // Without `cl_khr_command_buffer_multi_device`, the queue must not be named.
            queue: if handle.queues.len() > 1 { queue.as_raw() } else { ptr::null_mut() },
            properties: list.as_ref().map_or(&[], |list| list),
            wait: &Vec::from_iter(self.wait.iter().map(|point| point.number)),
            mutable: out,
        };
        // SAFETY: the contexts were compared, a recorder is not `Sync`, and the caller guarantees
        // a launch.
        let number =
            unsafe { place.record(command).map_err(|error| command.explain(error, queue)) }?;
        Ok(SyncPoint { owner: handle.serial, number })
    }
}

impl Target for &Recorder {
    type Output = ();

    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.recording().submit(command) }
    }

    fn target_queue(&self) -> &CommandQueue {
        &self.handle.queues[0]
    }

    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.recording().record_safely(launch) }
    }
}

impl<const WAITS: bool> Target for Recording<'_, (), WAITS> {
    type Output = ();

    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<()> {
        if matches!(command, DeviceCommand::Nothing) && self.wait.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { self.record(command, None) }.map(drop)
    }

    fn target_queue(&self) -> &CommandQueue {
        self.queue
    }

    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.record_safely(launch) }
    }
}

impl<const WAITS: bool> Target for Recording<'_, SyncPoint, WAITS> {
    type Output = SyncPoint;

    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<SyncPoint> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.record(command, None) }
    }

    fn target_queue(&self) -> &CommandQueue {
        self.queue
    }

    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.record_safely(launch) }
    }
}

impl<const WAITS: bool> Target for Recording<'_, MutableCommand, WAITS> {
    type Output = MutableCommand;

    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<MutableCommand> {
        let DeviceCommand::Launch { grid, .. } = command else {
            return Err(error!(InvalidInput, "only a launch with work-items can be mutable"));
        };
        self.recorder.handle.mutable_functions()?;
        let (device, fields) =
            (self.queue.get_info::<queue::Device>()?, self.fields.unwrap_or_default());
        let missing = fields - device.get_info::<device::MutableDispatchCapabilitiesKhr>()?;
        let what = format!("{missing} in CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR");
        device.ensure_has(missing.is_empty(), &what)?;
        let mut raw = ptr::null_mut();
        // SAFETY: the caller's promise is passed on.
        let point = unsafe { self.record(command, Some(&mut raw)) }?;
        let raw = NonNull::new(raw).ok_or_else(|| returned_null("clCommandNDRangeKernelKHR"))?;
        Ok(MutableCommand { raw, point, fields, dimensions: grid.global.len() })
    }

    fn target_queue(&self) -> &CommandQueue {
        self.queue
    }

    unsafe fn submit_safely(self, _: SafeLaunch<'_>) -> Result<Self::Output> {
        Err(error!(
            InvalidInput,
            "a safe launch cannot be mutable, since a change would not be checked"
        ))
    }
}
