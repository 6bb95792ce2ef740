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

/// A binary semaphore of one device. C: `cl_semaphore_khr`, counted by `clRetainSemaphoreKHR` and
/// `clReleaseSemaphoreKHR`.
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
    /// A semaphore that is not signalled. C: `clCreateSemaphoreWithPropertiesKHR`.
    #[doc(alias = "clCreateSemaphoreWithPropertiesKHR")]
    pub fn new(context: &Context, device: &Device) -> Result<Self> {
        // SAFETY: there are no more properties.
        unsafe { Plan::new(context, device)?.create(&[]) }
    }

    /// Takes over a reference that C owns, without retaining. After an error it is still the caller's.
    ///
    /// # Safety
    /// The caller must own a reference to a binary semaphore of this context and device.
    pub unsafe fn from_raw(context: &Context, device: &Device, raw: *mut c_void) -> Result<Self> {
        let raw = NonNull::new(raw).ok_or_else(|| error!(InvalidInput, "the semaphore is null"))?;
        // SAFETY: the caller's promise is passed on.
        Ok(unsafe { Plan::new(context, device)?.adopt(raw) })
    }

    /// Makes a reference of its own to a semaphore that C owns.
    ///
    /// # Safety
    /// It must be a binary semaphore of this context and device, and alive during the call.
    pub unsafe fn retain(context: &Context, device: &Device, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's reference is only borrowed, since it is given back below.
        let borrowed = unsafe { Self::from_raw(context, device, raw) }?;
        let own = borrowed.try_clone();
        let _ = borrowed.into_raw();
        own
    }

    /// Lends the handle to C.
    pub fn as_raw(&self) -> *mut c_void {
        self.object.as_raw()
    }

    /// Gives the reference to the caller, who must release it.
    #[must_use = "the reference leaks unless it is released"]
    pub fn into_raw(self) -> *mut c_void {
        self.object.into_raw().raw.as_ptr()
    }

    /// Like `clone`, but a retain that the driver refuses is an error instead of a panic.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { object: self.object.try_clone()?, owner: Arc::clone(&self.owner) })
    }

    /// The device whose queues can use it.
    pub fn device(&self) -> &Device {
        &self.owner.device
    }

    /// Asks a query of [`info::semaphore`](crate::info::semaphore). C: `clGetSemaphoreInfoKHR`.
    #[doc(alias = "clGetSemaphoreInfoKHR")]
    #[inline]
    pub fn get_info<P: Param<subject::Semaphore>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(self.object.id().functions.clGetSemaphoreInfoKHR, self.as_raw()))
        }
    }

    /// Like [`get_info`](Self::get_info), for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: SemaphoreInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe {
            info.row()
                .get(&getter!(self.object.id().functions.clGetSemaphoreInfoKHR, self.as_raw()))
        }
    }

    /// Signals it when the queue gets there.
    ///
    /// # Safety
    /// Signals and waits must alternate, counting those of other APIs: two of a kind in a row are
    /// undefined.
    pub unsafe fn signal<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::signal_all(queue, &[self]) }
    }

    /// Holds the queue until it is signalled, and resets it. The call itself may block until the
    /// signal has been enqueued and flushed.
    ///
    /// # Safety
    /// As for [`signal`](Self::signal).
    pub unsafe fn wait<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::wait_all(queue, &[self]) }
    }

    /// Signals several in one command. C: `clEnqueueSignalSemaphoresKHR`.
    ///
    /// # Safety
    /// As for [`signal`](Self::signal), for each.
    #[doc(alias("clEnqueueSignalSemaphoresKHR", "enqueueSignalSemaphores"))]
    pub unsafe fn signal_all<Q: Enqueue>(queue: Q, semaphores: &[&Self]) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::command(queue, semaphores, &[], |table| table.clEnqueueSignalSemaphoresKHR) }
    }

    /// Waits for several in one command. C: `clEnqueueWaitSemaphoresKHR`.
    ///
    /// # Safety
    /// As for [`signal`](Self::signal), for each.
    #[doc(alias("clEnqueueWaitSemaphoresKHR", "enqueueWaitSemaphores"))]
    pub unsafe fn wait_all<Q: Enqueue>(queue: Q, semaphores: &[&Self]) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::command(queue, semaphores, &[], |table| table.clEnqueueWaitSemaphoresKHR) }
    }

    /// Signals each semaphore with its payload, which is the value that a Direct3D 12 fence gets.
    /// Other kinds ignore it. C: `clEnqueueSignalSemaphoresKHR`.
    ///
    /// # Safety
    /// A fence's value must be one that Direct3D allows next. For other kinds, as for
    /// [`signal`](Self::signal).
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

    /// Waits for each semaphore with its payload, which is the value that a Direct3D 12 fence must
    /// reach. Other kinds ignore it. C: `clEnqueueWaitSemaphoresKHR`.
    ///
    /// # Safety
    /// As for [`signal_with_payloads`](Self::signal_with_payloads).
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
