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
            /// Takes ownership of a reference to a C handle, without retaining it. It fails if
            /// `raw` is null.
            ///
            /// # Safety
            /// `raw` must be this kind of object, and you must own a reference to it, which you
            /// give up. Never pass the object to a call together with objects of another platform.
            #[doc = $safety]
            #[inline]
            pub unsafe fn from_raw(raw: *mut c_void) -> Result<Self> {
                // SAFETY: the caller gives up its reference.
                unsafe { $id::from_raw(raw).inspect(|id| id.note_import()).map(|id| Self::adopt(id.0)) }
            }

            /// Retains a C handle and wraps the new reference. The caller keeps its own. It fails
            /// if `raw` is null.
            ///
            /// # Safety
            /// Meet the requirements of [`from_raw`](Self::from_raw), except that you need not own
            /// a reference. The object only has to be alive.
            #[inline]
            pub unsafe fn retain(raw: *mut c_void) -> Result<Self> {
                // SAFETY: the caller keeps the object alive.
                unsafe { Self::share($id::from_raw(raw).inspect(|id| id.note_import())?.0) }
            }

            /// Returns the C handle. The reference stays with `self`, so do not release it.
            #[inline]
            pub fn as_raw(&self) -> *mut c_void {
                self.0.as_raw()
            }

            /// The C handle in place, for a call that takes its address.
            #[allow(dead_code, reason = "only some objects are kernel arguments")]
            #[inline(always)]
            pub(crate) fn raw_ref(&self) -> &*mut c_void {
                // SAFETY: the object, its wrapper and its id are each transparent over the pointer.
                unsafe { &*std::ptr::from_ref(self).cast() }
            }

            /// Returns the C handle together with its reference, which the caller must release.
            #[must_use = "the reference leaks unless it is released"]
            pub fn into_raw(self) -> *mut c_void {
                self.0.into_raw().as_raw()
            }

            /// Returns the object's id, which does not keep it alive.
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
            /// Works like `clone`, but returns an error instead of panicking if the driver refuses
            /// to retain the object.
            #[inline]
            pub fn try_clone(&self) -> Result<Self> {
                self.0.try_clone().map(Self)
            }
        }
    };
}

shared_object! {
    /// An OpenCL platform, which is one vendor's driver. It wraps a `cl_platform_id` from
    /// [`clGetPlatformIDs`].
    ///
    /// [`clGetPlatformIDs`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetPlatformIDs
    #[doc(alias = "cl_platform_id")]
    Platform(PlatformId), safety ""
}

shared_object! {
    /// A GPU, a CPU, an accelerator, or a part of one. It wraps a `cl_device_id`. From OpenCL 1.2
    /// on, cloning it calls [`clRetainDevice`], and dropping it calls [`clReleaseDevice`].
    ///
    /// [`clRetainDevice`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainDevice
    /// [`clReleaseDevice`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseDevice
    #[doc(alias("cl_device_id", "clRetainDevice", "clReleaseDevice"))]
    Device(DeviceId), safety ""
}

shared_object! {
    /// A set of devices of one platform that share memory objects and programs. It owns one
    /// reference to a `cl_context`, which is counted by [`clRetainContext`] and
    /// [`clReleaseContext`].
    ///
    /// [`clRetainContext`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainContext
    /// [`clReleaseContext`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseContext
    #[doc(alias("cl_context", "clRetainContext", "clReleaseContext"))]
    Context(ContextId), safety ""
}

shared_object! {
    /// A queue that sends the host's commands to one device. It owns one reference to a
    /// `cl_command_queue`, which is counted by [`clRetainCommandQueue`] and
    /// [`clReleaseCommandQueue`].
    ///
    /// Each command is a method of the object that it works on, and takes the queue as its first
    /// argument. To add a wait list or get an event, pass a [`Submission`](crate::Submission) in
    /// place of the queue.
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
    ///
    /// [`clRetainCommandQueue`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainCommandQueue
    /// [`clReleaseCommandQueue`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseCommandQueue
    #[doc(alias("cl_command_queue", "clRetainCommandQueue", "clReleaseCommandQueue"))]
    CommandQueue(QueueId), safety "`raw` must be a host queue."
}

shared_object! {
    /// A queue on the device, to which kernels enqueue other kernels. It owns a `cl_command_queue`
    /// that has `CL_QUEUE_ON_DEVICE`.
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
    DeviceCommandQueue(QueueId), safety "`raw` must be an on-device queue."
}

shared_object! {
    /// A memory object of any kind. Buffers, images and pipes dereference to it. It owns one
    /// reference to a `cl_mem`, which is counted by [`clRetainMemObject`] and
    /// [`clReleaseMemObject`].
    ///
    /// ```
    /// use clhpp::{Buffer, Context, Memory, info::mem};
    ///
    /// let memory = Memory::from(Buffer::<f32>::zeroed(Context::get_default()?, 4)?);
    /// assert_eq!(memory.get_info::<mem::Size>()?, 16);
    /// assert_eq!(Buffer::<u8>::try_from(memory)?.len(), 16);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clRetainMemObject`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainMemObject
    /// [`clReleaseMemObject`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseMemObject
    #[doc(alias("cl_mem", "clRetainMemObject", "clReleaseMemObject"))]
    Memory(MemoryId),
    safety "Its contents must be initialised before they are read. Host memory that it uses must \
        outlive it, and no Rust reference may point into that memory. Do not transfer, map, copy \
        or fill an image that has planes or mipmaps."
}

shared_object! {
    /// A sampler, which defines how a kernel reads an image. It owns one reference to a
    /// `cl_sampler`, which is counted by [`clRetainSampler`] and [`clReleaseSampler`].
    ///
    /// ```
    /// use clhpp::{AddressingMode, Context, FilterMode, Sampler, info::sampler};
    ///
    /// let context = Context::get_default()?;
    /// let smooth = Sampler::new(context, true, AddressingMode::REPEAT, FilterMode::LINEAR)?;
    /// assert_eq!(smooth.get_info::<sampler::FilterMode>()?, FilterMode::LINEAR);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clRetainSampler`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainSampler
    /// [`clReleaseSampler`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseSampler
    #[doc(alias("cl_sampler", "clRetainSampler", "clReleaseSampler"))]
    Sampler(SamplerId), safety ""
}

shared_object! {
    /// A program, which holds the source or the binaries of kernels. It owns one reference to a
    /// `cl_program`, which is counted by [`clRetainProgram`] and [`clReleaseProgram`].
    ///
    /// ```
    /// use clhpp::{Context, Program, info::program};
    ///
    /// let program = Program::from_source(Context::get_default()?, "kernel void idle() {}")?;
    /// program.build("")?;
    /// assert!(program.get_info::<program::KernelNames>()?.contains("idle"));
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clRetainProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainProgram
    /// [`clReleaseProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseProgram
    #[doc(alias("cl_program", "clRetainProgram", "clReleaseProgram"))]
    Program(ProgramId), safety "No other code may build the program while this crate uses it."
}

object! {
    /// A kernel function of a program, together with the arguments that are set on it. It owns one
    /// reference to a `cl_kernel`, which is counted by [`clRetainKernel`] and [`clReleaseKernel`].
    ///
    /// Setting arguments is not thread-safe, so a kernel is `Send` but neither `Sync` nor `Clone`.
    /// Create one for each thread. To have the arguments checked, use a
    /// [`KernelFunctor`](crate::KernelFunctor) or `kernels!`.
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
    ///
    /// [`clRetainKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainKernel
    /// [`clReleaseKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseKernel
    #[doc(alias("cl_kernel", "clRetainKernel", "clReleaseKernel"))]
    Kernel(KernelId, Cell<()>), safety "No other thread may use the kernel while you do."
}

assert_impl_all!(Kernel: Send);
assert_not_impl_any!(Kernel: Sync, Clone);

shared_object! {
    /// An event, which tracks the progress of one command. It owns one reference to a `cl_event`,
    /// which is counted by [`clRetainEvent`] and [`clReleaseEvent`].
    ///
    /// You can wait for it, `.await` it under any executor, or put it in a wait list.
    ///
    /// ```
    /// let event = clhpp::CommandQueue::get_default()?.marker()?;
    /// event.wait()?;
    /// assert!(event.is_complete()?);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clRetainEvent`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainEvent
    /// [`clReleaseEvent`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseEvent
    #[doc(alias("cl_event", "clRetainEvent", "clReleaseEvent"))]
    Event(EventId), safety "If it is a user event, meet the requirements of `UserEvent::new`."
}
