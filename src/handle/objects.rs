//! The declaration of each core object. Their methods live on the layer above the query table,
//! which needs to name them.

use super::ids::*;
use super::wrapper::{ClObject, Wrapper};
use crate::error::Result;
use crate::values::{ToValue, Value};
use static_assertions::{assert_eq_size, assert_impl_all, assert_not_impl_any};
use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// Declares an object with the methods for raw handles. `safety` is what adopting a handle promises
/// besides that it is alive.
macro_rules! object {
    ($(#[$meta:meta])* $name:ident($id:ident $(, $marker:ty)?), safety $safety:literal) => {
        $(#[$meta])*
        #[derive(PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(Wrapper<$id> $(, PhantomData<$marker>)?);

        assert_eq_size!(Option<$name>, usize);

        impl $name {
            /// Takes over a reference that C owns, without retaining. Null is an error.
            ///
            /// # Safety
            /// The caller must own a reference to this kind of object, and gives it up. It must not
            /// meet objects of another platform in one call.
            #[doc = $safety]
            pub unsafe fn from_raw(raw: *mut c_void) -> Result<Self> {
                // SAFETY: the caller gives up its reference.
                unsafe { $id::from_raw(raw).inspect(|id| id.note_import()).map(|id| Self::adopt(id.0)) }
            }

            /// Makes a reference of its own to an object that C owns. Null is an error.
            ///
            /// # Safety
            /// As for [`from_raw`](Self::from_raw), but the object need only be alive.
            pub unsafe fn retain(raw: *mut c_void) -> Result<Self> {
                // SAFETY: the caller keeps the object alive.
                unsafe { Self::share($id::from_raw(raw).inspect(|id| id.note_import())?.0) }
            }

            /// Lends the handle to C.
            #[inline]
            pub fn as_raw(&self) -> *mut c_void {
                self.0.as_raw()
            }

            /// Gives the reference to the caller, who must release it.
            #[must_use = "the reference leaks unless it is released"]
            pub fn into_raw(self) -> *mut c_void {
                self.0.into_raw().as_raw()
            }

            /// The id, which owns nothing.
            #[inline]
            pub fn id(&self) -> $id {
                self.0.id()
            }

            /// # Safety
            /// `raw` must come from the loaded library, with a reference for the caller.
            #[inline]
            pub(crate) unsafe fn adopt(raw: NonNull<c_void>) -> Self {
                // SAFETY: the caller gives up its reference.
                Self(unsafe { Wrapper::from_raw($id(raw)) } $(, PhantomData::<$marker>)?)
            }

            /// # Safety
            /// `raw` must come from the loaded library, and be alive.
            #[inline]
            pub(crate) unsafe fn share(raw: NonNull<c_void>) -> Result<Self> {
                // SAFETY: the caller keeps the object alive.
                Ok(Self(unsafe { Wrapper::retain($id(raw)) }? $(, PhantomData::<$marker>)?))
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl ToValue for $name {
            #[inline]
            fn to_value(&self) -> Value {
                self.id().0.to_value()
            }
        }
    };
}

/// An [`object!`] that threads can share.
macro_rules! shared_object {
    ($(#[$meta:meta])* $name:ident($id:ident), safety $safety:literal) => {
        object! { $(#[$meta])* #[derive(Clone)] $name($id), safety $safety }

        assert_impl_all!($name: Send, Sync);

        impl $name {
            /// Like `clone`, but a retain that the driver refuses is an error instead of a panic.
            #[inline]
            pub fn try_clone(&self) -> Result<Self> {
                self.0.try_clone().map(Self)
            }
        }
    };
}

shared_object! {
    /// One vendor's driver. C: `cl_platform_id`.
    #[doc(alias = "cl_platform_id")]
    Platform(PlatformId), safety ""
}

shared_object! {
    /// A GPU, a CPU, an accelerator, or a part of one. C: `cl_device_id`, counted by
    /// `clRetainDevice` and `clReleaseDevice` from OpenCL 1.2 on.
    #[doc(alias("cl_device_id", "clRetainDevice", "clReleaseDevice"))]
    Device(DeviceId), safety ""
}

shared_object! {
    /// Devices of one platform that share memory objects and programs. C: `cl_context`, counted by
    /// `clRetainContext` and `clReleaseContext`.
    #[doc(alias("cl_context", "clRetainContext", "clReleaseContext"))]
    Context(ContextId), safety ""
}

shared_object! {
    /// Takes the host's commands to one device. C: `cl_command_queue`, counted by
    /// `clRetainCommandQueue` and `clReleaseCommandQueue`.
    ///
    /// A command is a method of what it works on, and takes the queue first. In place of the queue
    /// it takes a [`Submission`](crate::Submission), which adds a wait list or asks for an event.
    ///
    /// ```
    /// use clhpp::{Buffer, CommandQueue, Context, Device};
    ///
    /// let context = Context::get_default()?;
    /// let queue = CommandQueue::new(context, Device::get_default()?)?;
    /// let buffer = Buffer::<u32>::zeroed(context, 4)?;
    /// let filled = buffer.fill(queue.with_event(), .., 7)?;
    /// assert_eq!(buffer.read_to_vec(queue.after(&filled))?, [7; 4]);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("cl_command_queue", "clRetainCommandQueue", "clReleaseCommandQueue"))]
    CommandQueue(QueueId), safety "It must be a host queue."
}

shared_object! {
    /// A queue that kernels put work on. C: a `cl_command_queue` with `CL_QUEUE_ON_DEVICE`.
    ///
    /// ```
    /// use clhpp::{Context, Device, DeviceCommandQueue, QueueProperties};
    ///
    /// let (context, device) = (Context::get_default()?, Device::get_default()?);
    /// match DeviceCommandQueue::new(context, device, QueueProperties::ON_DEVICE_DEFAULT, None) {
    ///     Ok(queue) => println!("kernels can enqueue on {queue:?}"),
    ///     Err(error) => assert_eq!(error.kind(), clhpp::ErrorKind::Unsupported),
    /// }
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    DeviceCommandQueue(QueueId), safety "It must be an on-device queue."
}

shared_object! {
    /// Any memory object: what buffers, images and pipes dereference to. C: `cl_mem`, counted by
    /// `clRetainMemObject` and `clReleaseMemObject`.
    ///
    /// ```
    /// use clhpp::{Buffer, Context, Memory, info::mem};
    ///
    /// let memory = Memory::from(Buffer::<f32>::zeroed(Context::get_default()?, 4)?);
    /// assert_eq!(memory.get_info::<mem::Size>()?, 16);
    /// assert_eq!(Buffer::<u8>::try_from(memory)?.len(), 16);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("cl_mem", "clRetainMemObject", "clReleaseMemObject"))]
    Memory(MemoryId),
    safety "Its content must be initialised before it is read, and host memory that it uses must \
        outlive it, with no Rust reference into it. An image with planes or mipmaps must not be \
        transferred, mapped, copied or filled."
}

shared_object! {
    /// How a kernel reads an image. C: `cl_sampler`, counted by `clRetainSampler` and
    /// `clReleaseSampler`.
    ///
    /// ```
    /// use clhpp::{AddressingMode, Context, FilterMode, Sampler, info::sampler};
    ///
    /// let context = Context::get_default()?;
    /// let smooth = Sampler::new(context, true, AddressingMode::REPEAT, FilterMode::LINEAR)?;
    /// assert_eq!(smooth.get_info::<sampler::FilterMode>()?, FilterMode::LINEAR);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("cl_sampler", "clRetainSampler", "clReleaseSampler"))]
    Sampler(SamplerId), safety ""
}

shared_object! {
    /// Device code. C: `cl_program`, counted by `clRetainProgram` and `clReleaseProgram`.
    ///
    /// ```
    /// use clhpp::{Context, Program, info::program};
    ///
    /// let program = Program::from_source(Context::get_default()?, "kernel void idle() {}")?;
    /// program.build("")?;
    /// assert!(program.get_info::<program::KernelNames>()?.contains("idle"));
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("cl_program", "clRetainProgram", "clReleaseProgram"))]
    Program(ProgramId), safety "Foreign code must not build it while this crate uses it."
}

object! {
    /// A function of a program, with the arguments set on it. C: `cl_kernel`, counted by
    /// `clRetainKernel` and `clReleaseKernel`.
    ///
    /// Setting arguments is not thread-safe, so a kernel is `Send` but neither `Sync` nor `Clone`.
    /// Each thread makes its own. [`KernelFunctor`](crate::KernelFunctor) checks the arguments.
    ///
    /// ```
    /// use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, Kernel, Program};
    ///
    /// let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
    /// let source = "kernel void iota(global uint *x) { x[get_global_id(0)] = get_global_id(0); }";
    /// let program = Program::from_source(context, source)?;
    /// program.build("")?;
    /// let (kernel, x) = (Kernel::new(&program, "iota")?, Buffer::<u32>::zeroed(context, 3)?);
    /// // SAFETY: the argument has the parameter's type, and one element for each work-item.
    /// unsafe {
    ///     kernel.set_arg(0, &x)?;
    ///     kernel.launch(EnqueueArgs::new(queue, 3))?;
    /// }
    /// assert_eq!(x.read_to_vec(queue)?, [0, 1, 2]);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("cl_kernel", "clRetainKernel", "clReleaseKernel"))]
    Kernel(KernelId, Cell<()>), safety "No other thread may use it meanwhile."
}

assert_impl_all!(Kernel: Send);
assert_not_impl_any!(Kernel: Sync, Clone);

shared_object! {
    /// The progress of one command. C: `cl_event`, counted by `clRetainEvent` and `clReleaseEvent`.
    ///
    /// It can be waited for, awaited under any executor, or put in a wait list.
    ///
    /// ```
    /// let event = clhpp::CommandQueue::get_default()?.marker()?;
    /// event.wait()?;
    /// assert!(event.is_complete()?);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[doc(alias("cl_event", "clRetainEvent", "clReleaseEvent"))]
    Event(EventId), safety "If it is a user event, `UserEvent::new` says what the caller must do."
}
