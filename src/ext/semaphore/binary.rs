//! Making, signalling and awaiting semaphores.

use crate::command::{Enqueue, enqueue, issue};
use crate::error::{Result, ensure, error};
use crate::ext::counted::{Count, Counts, Id};
use crate::ext::functions::functions;
use crate::handle::{Context, Device, Wrapper};
use crate::info::{Param, SemaphoreInfo, Value, get, queue, subject};
use crate::loader::{Function, Raw, count, create, getter, or_null};
use crate::values::{SemaphoreType, Version};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

const EXTENSION: &str = "cl_khr_semaphore";
const CL_SEMAPHORE_TYPE_KHR: u64 = 0x203D;
const CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: u64 = 0x2053;
/// What version 0.9.0 has in its place.
const CL_DEVICE_HANDLE_LIST_KHR: u64 = 0x2051;

type Command =
    unsafe extern "system" fn(Raw, u32, *const Raw, *const u64, u32, *const Raw, *mut Raw) -> i32;

functions! {
    Functions for EXTENSION, oldest None;
    clCreateSemaphoreWithPropertiesKHR(Raw, *const u64, *mut i32) -> Raw;
    clRetainSemaphoreKHR(Raw) -> i32;
    clReleaseSemaphoreKHR(Raw) -> i32;
    clGetSemaphoreInfoKHR(Raw, u32, usize, Raw, *mut usize) -> i32;
    clEnqueueSignalSemaphoresKHR(Raw, u32, *const Raw, *const u64, u32, *const Raw, *mut Raw) -> i32;
    clEnqueueWaitSemaphoresKHR(Raw, u32, *const Raw, *const u64, u32, *const Raw, *mut Raw) -> i32;
}

impl Counts for Functions {
    const NAME: &'static str = "Semaphore";

    fn retain_and_release(&self) -> [Count; 2] {
        [self.clRetainSemaphoreKHR, self.clReleaseSemaphoreKHR]
    }
}

/// A binary semaphore on one device. It owns a `cl_semaphore_khr`. Cloning it calls
/// [`clRetainSemaphoreKHR`], and dropping it calls [`clReleaseSemaphoreKHR`].
///
/// ```
/// use clhpp::{CommandQueue, Context, Device, ext::semaphore::Semaphore};
///
/// let (context, device) = (Context::get_default()?, Device::get_default()?);
/// let Ok(ready) = Semaphore::new(context, device) else { return Ok(()) };
/// let (first, second) = (CommandQueue::new(context, device)?, CommandQueue::new(context, device)?);
/// // SAFETY: there is one signal, and one wait after it.
/// unsafe {
///     ready.signal(&first)?;
///     first.flush()?;
///     ready.wait(&second)?;
/// }
/// second.finish()?;
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clRetainSemaphoreKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainSemaphoreKHR
/// [`clReleaseSemaphoreKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReleaseSemaphoreKHR
#[doc(alias("cl_semaphore_khr", "clRetainSemaphoreKHR", "clReleaseSemaphoreKHR"))]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Semaphore {
    object: Wrapper<Id<Functions>>,
    owner: Arc<Owner>,
}

static_assertions::assert_impl_all!(Semaphore: Send, Sync);

/// Where a semaphore is, or is about to be made.
#[derive(PartialEq, Eq, Hash)]
struct Owner {
    context: Context,
    device: Device,
}

/// All that making a semaphore needs to ask the driver first.
pub(super) struct Plan {
    functions: &'static Functions,
    owner: Arc<Owner>,
    /// The property that names the device, where the context has several.
    device_list: Vec<u64>,
}

impl Plan {
    pub fn new(context: &Context, device: &Device) -> Result<Self> {
        let devices = context.devices()?;
        ensure!(devices.contains(device), InvalidInput, "{} is not in {context:?}", device.label());
        let (functions, mut device_list) = (Functions::of(device)?, Vec::new());
        if devices.len() > 1 {
            let key = match device.extension_version(EXTENSION)? == Some(Version::new(0, 9, 0)) {
                true => CL_DEVICE_HANDLE_LIST_KHR,
                false => CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
            };
            device_list = vec![key, device.as_raw().expose_provenance() as u64, 0];
        }
        let owner = Arc::new(Owner { context: context.try_clone()?, device: device.try_clone()? });
        Ok(Self { functions, owner, device_list })
    }

    /// # Safety
    /// `more` must be whole properties that the device supports, with valid values.
    pub unsafe fn create(self, more: &[u64]) -> Result<Semaphore> {
        let kind = [CL_SEMAPHORE_TYPE_KHR, SemaphoreType::BINARY.as_raw().into()];
        let list = [&kind, more, &self.device_list, &[0]].concat();
        let new = self.functions.clCreateSemaphoreWithPropertiesKHR;
        // SAFETY: the context is alive, the list is terminated, and the semaphore comes with one
        // reference.
        unsafe {
            create!(new, self.owner.context.as_raw(), list.as_ptr()).map(|raw| self.adopt(raw))
        }
    }

    /// # Safety
    /// The caller must own a reference to a semaphore of this owner, and gives it up.
    unsafe fn adopt(self, raw: NonNull<c_void>) -> Semaphore {
        // SAFETY: the caller's promise is passed on.
        let object = unsafe { Wrapper::from_raw(Id { raw, functions: self.functions }) };
        Semaphore { object, owner: self.owner }
    }
}

impl Semaphore {
    /// Creates a semaphore that is not signalled. Calls [`clCreateSemaphoreWithPropertiesKHR`].
    ///
    /// [`clCreateSemaphoreWithPropertiesKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSemaphoreWithPropertiesKHR
    #[doc(alias = "clCreateSemaphoreWithPropertiesKHR")]
    pub fn new(context: &Context, device: &Device) -> Result<Self> {
        // SAFETY: there are no more properties.
        unsafe { Plan::new(context, device)?.create(&[]) }
    }

    /// Takes ownership of a reference to a C handle, without retaining it. If this fails, the
    /// caller still owns the reference.
    ///
    /// # Safety
    /// You must own a reference to `raw`, which must be a binary semaphore of this context and
    /// device.
    pub unsafe fn from_raw(context: &Context, device: &Device, raw: *mut c_void) -> Result<Self> {
        let raw = NonNull::new(raw).ok_or_else(|| error!(InvalidInput, "the semaphore is null"))?;
        // SAFETY: the caller's promise is passed on.
        Ok(unsafe { Plan::new(context, device)?.adopt(raw) })
    }

    /// Retains a C handle and wraps the new reference. The caller keeps its own. Calls
    /// [`clRetainSemaphoreKHR`].
    ///
    /// # Safety
    /// `raw` must be a binary semaphore of this context and device, and must stay alive during the
    /// call.
    ///
    /// [`clRetainSemaphoreKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainSemaphoreKHR
    pub unsafe fn retain(context: &Context, device: &Device, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's reference is only borrowed, since it is given back below.
        let borrowed = unsafe { Self::from_raw(context, device, raw) }?;
        let own = borrowed.try_clone();
        let _ = borrowed.into_raw();
        own
    }

    /// Returns the C handle. The reference stays with `self`, so do not release it.
    pub fn as_raw(&self) -> *mut c_void {
        self.object.as_raw()
    }

    /// Returns the C handle together with its reference, which the caller must release.
    #[must_use = "the reference leaks unless it is released"]
    pub fn into_raw(self) -> *mut c_void {
        self.object.into_raw().raw.as_ptr()
    }

    /// Works like `clone`, but returns an error instead of panicking if the driver refuses to
    /// retain the object.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { object: self.object.try_clone()?, owner: Arc::clone(&self.owner) })
    }

    /// Returns the device whose queues can use the semaphore.
    pub fn device(&self) -> &Device {
        &self.owner.device
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::semaphore`](crate::info::semaphore). Calls [`clGetSemaphoreInfoKHR`].
    ///
    /// [`clGetSemaphoreInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetSemaphoreInfoKHR
    #[doc(alias = "clGetSemaphoreInfoKHR")]
    #[inline]
    pub fn get_info<P: Param<subject::Semaphore>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(self.object.id().functions.clGetSemaphoreInfoKHR, self.as_raw()))
        }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: SemaphoreInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe {
            info.row()
                .get(&getter!(self.object.id().functions.clGetSemaphoreInfoKHR, self.as_raw()))
        }
    }

    /// Enqueues a command that signals the semaphore. Calls [`clEnqueueSignalSemaphoresKHR`].
    ///
    /// # Safety
    /// Signals and waits must alternate, including those of other APIs. Two signals or two waits in
    /// a row are undefined behaviour.
    ///
    /// [`clEnqueueSignalSemaphoresKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSignalSemaphoresKHR
    pub unsafe fn signal<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::signal_all(queue, &[self]) }
    }

    /// Enqueues a command that waits until the semaphore is signalled, and then resets it. This
    /// call itself may block until the signal has been enqueued and flushed. Calls
    /// [`clEnqueueWaitSemaphoresKHR`].
    ///
    /// # Safety
    /// Meet the requirements of [`signal`](Self::signal).
    ///
    /// [`clEnqueueWaitSemaphoresKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWaitSemaphoresKHR
    pub unsafe fn wait<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::wait_all(queue, &[self]) }
    }

    /// Enqueues one command that signals several semaphores. Calls
    /// [`clEnqueueSignalSemaphoresKHR`].
    ///
    /// # Safety
    /// Meet the requirements of [`signal`](Self::signal) for each semaphore.
    ///
    /// [`clEnqueueSignalSemaphoresKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSignalSemaphoresKHR
    #[doc(alias("clEnqueueSignalSemaphoresKHR", "enqueueSignalSemaphores"))]
    pub unsafe fn signal_all<Q: Enqueue>(queue: Q, semaphores: &[&Self]) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::command(queue, semaphores, &[], |table| table.clEnqueueSignalSemaphoresKHR) }
    }

    /// Enqueues one command that waits for several semaphores. Calls
    /// [`clEnqueueWaitSemaphoresKHR`].
    ///
    /// # Safety
    /// Meet the requirements of [`signal`](Self::signal) for each semaphore.
    ///
    /// [`clEnqueueWaitSemaphoresKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWaitSemaphoresKHR
    #[doc(alias("clEnqueueWaitSemaphoresKHR", "enqueueWaitSemaphores"))]
    pub unsafe fn wait_all<Q: Enqueue>(queue: Q, semaphores: &[&Self]) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::command(queue, semaphores, &[], |table| table.clEnqueueWaitSemaphoresKHR) }
    }

    /// Signals each semaphore with its payload. A Direct3D 12 fence is set to that value, and other
    /// kinds of semaphore ignore it. Calls [`clEnqueueSignalSemaphoresKHR`].
    ///
    /// # Safety
    /// The payload of a Direct3D 12 fence must be a value that Direct3D allows the fence to take
    /// next. For other kinds, meet the requirements of [`signal`](Self::signal).
    ///
    /// [`clEnqueueSignalSemaphoresKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSignalSemaphoresKHR
    pub unsafe fn signal_with_payloads<Q: Enqueue>(
        queue: Q,
        semaphores: &[(&Self, u64)],
    ) -> Result<Q::Output> {
        let (semaphores, payloads): (Vec<_>, Vec<_>) = semaphores.iter().copied().unzip();
        // SAFETY: the caller's promise is passed on, and the lists have one length.
        unsafe {
            Self::command(queue, &semaphores, &payloads, |it| it.clEnqueueSignalSemaphoresKHR)
        }
    }

    /// Waits for each semaphore with its payload. A Direct3D 12 fence must reach that value, and
    /// other kinds of semaphore ignore it. Calls [`clEnqueueWaitSemaphoresKHR`].
    ///
    /// # Safety
    /// Meet the requirements of [`signal_with_payloads`](Self::signal_with_payloads).
    ///
    /// [`clEnqueueWaitSemaphoresKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWaitSemaphoresKHR
    pub unsafe fn wait_with_payloads<Q: Enqueue>(
        queue: Q,
        semaphores: &[(&Self, u64)],
    ) -> Result<Q::Output> {
        let (semaphores, payloads): (Vec<_>, Vec<_>) = semaphores.iter().copied().unzip();
        // SAFETY: the caller's promise is passed on, and the lists have one length.
        unsafe { Self::command(queue, &semaphores, &payloads, |it| it.clEnqueueWaitSemaphoresKHR) }
    }

    /// # Safety
    /// As for [`signal`](Self::signal). There must be no payloads, or one for each semaphore.
    unsafe fn command<Q: Enqueue>(
        queue: Q,
        semaphores: &[&Self],
        payloads: &[u64],
        pick: fn(&Functions) -> Function<Command>,
    ) -> Result<Q::Output> {
        let given = queue.queue();
        let place = Owner {
            context: given.context()?.try_clone()?,
            device: given.get_info::<queue::Device>()?,
        };
        for semaphore in semaphores {
            let fits = *semaphore.owner == place;
            ensure!(
                fits,
                InvalidInput,
                "{semaphore:?} is of another context or device than {given:?}"
            );
        }
        let handles = Vec::from_iter(semaphores.iter().map(|semaphore| semaphore.as_raw()));
        // SAFETY: the semaphores are alive and of the queue's device. The caller guarantees their
        // state and the payloads.
        unsafe {
            enqueue(&queue, |common| match semaphores.first() {
                None => common.nothing(),
                Some(first) => {
                    let function = pick(first.object.id().functions);
                    issue!(common, function, count(&handles)?, handles.as_ptr(), or_null(payloads))
                }
            })
        }
    }
}

impl std::fmt::Debug for Semaphore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.object.fmt(f)
    }
}
