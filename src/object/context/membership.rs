//! Which platform and context an object belongs to.
//!
//! A driver checks that objects share a context, but it cannot tell another driver's handle from its
//! own, and reads through it. So once a process uses two drivers, this crate checks first.

use crate::error::{Result, ensure};
use crate::handle::objects::*;
use crate::handle::owned::if_owned;
use crate::info::{device, event, kernel, mem, program, queue};
use crate::loader::api;
use crate::loader::gate::{OnPlatform, RawPlatform, several_platforms};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static SEVERAL_DRIVERS: AtomicBool = AtomicBool::new(false);
static SEVERAL_CONTEXTS: AtomicBool = AtomicBool::new(false);

/// Called before a context is made on `platform`.
pub(crate) fn note_context_on(platform: RawPlatform) {
    static FIRST: OnceLock<usize> = OnceLock::new();
    let address = platform.as_non_null().addr().get();
    if FIRST.set(address).is_err() {
        SEVERAL_CONTEXTS.store(true, Relaxed);
        SEVERAL_DRIVERS.fetch_or(FIRST.get() != Some(&address), Relaxed);
    }
}

/// Whether contexts have been made on more than one platform.
#[inline(always)]
pub(crate) fn several_drivers() -> bool {
    SEVERAL_DRIVERS.load(Relaxed)
}

/// An object that lives in a context.
pub(crate) trait InContext: std::fmt::Debug {
    fn context(&self) -> Result<Context>;

    /// The address of the context, which takes no reference.
    fn context_address(&self) -> Result<usize>;

    /// Whether a command must check the context of such an object before the driver sees it.
    #[inline(always)]
    fn needs_check() -> bool {
        several_drivers()
    }

    fn ensure_in(&self, context: &Context) -> Result<()> {
        self.ensure_at(context.as_raw().addr())
    }

    fn ensure_at(&self, context: usize) -> Result<()> {
        let own = self.context_address()?;
        ensure!(
            own == context,
            InvalidInput,
            "{self:?} belongs to Context({own:#x}), not to Context({context:#x})"
        );
        Ok(())
    }
}

/// `address!(object, getter, query)` asks for a handle, and does not retain it.
macro_rules! address {
    ($object:expr, $getter:ident, $query:ty) => {{
        // SAFETY: the borrow keeps the object alive.
        let ask = unsafe { $crate::loader::reply::getter!(api::$getter(), $object.as_raw()) };
        $crate::loader::reply::address(<$query as $crate::info::Param<_>>::QUERY, ask)
    }};
}

pub(crate) use address;

macro_rules! in_context {
    ($($object:ty => $getter:ident, $query:ty;)*) => {$(
        impl InContext for $object {
            fn context(&self) -> Result<Context> {
                self.get_info::<$query>()
            }

            fn context_address(&self) -> Result<usize> {
                address!(self, $getter, $query)
            }
        }

        impl OnPlatform for $object {
            fn raw_platform(&self) -> Result<RawPlatform> {
                self.context()?.raw_platform()
            }
        }
    )*};
}

in_context! {
    CommandQueue => clGetCommandQueueInfo, queue::Context;
    DeviceCommandQueue => clGetCommandQueueInfo, queue::Context;
    Memory => clGetMemObjectInfo, mem::Context;
    Program => clGetProgramInfo, program::Context;
    Kernel => clGetKernelInfo, kernel::Context;
}

impl InContext for Event {
    /// PoCL 7.1 frees a command twice if its wait list has an event of another context.
    #[inline(always)]
    fn needs_check() -> bool {
        SEVERAL_CONTEXTS.load(Relaxed)
    }

    fn context_address(&self) -> Result<usize> {
        address!(self, clGetEventInfo, event::Context)
            .or_else(|_| Ok(self.context()?.as_raw().addr()))
    }

    fn context(&self) -> Result<Context> {
        self.get_info::<event::Context>().or_else(|error| {
            // In OpenCL 1.0 only the event's queue knows.
            let Some(id) = self.get_info::<event::CommandQueue>()? else { return Err(error) };
            // SAFETY: `if_owned` keeps the queue alive.
            if_owned(id.as_raw(), || unsafe { CommandQueue::share(id.0) }?.context())?.ok_or(error)
        })
    }
}

impl OnPlatform for Event {
    fn raw_platform(&self) -> Result<RawPlatform> {
        self.context()?.raw_platform()
    }
}

impl OnPlatform for Platform {
    fn raw_platform(&self) -> Result<RawPlatform> {
        // SAFETY: this is a platform of the loaded library.
        Ok(unsafe { RawPlatform::new(self.id().0) })
    }
}

impl OnPlatform for Device {
    fn raw_platform(&self) -> Result<RawPlatform> {
        self.get_info::<device::Platform>()?.raw_platform()
    }
}

impl OnPlatform for Context {
    fn raw_platform(&self) -> Result<RawPlatform> {
        self.devices()?[0].raw_platform()
    }
}

/// Checks that the driver of `object` knows `device`.
#[inline]
pub(crate) fn ensure_same_platform(object: &impl OnPlatform, device: &Device) -> Result<()> {
    ensure!(
        !several_platforms() || object.raw_platform()? == device.raw_platform()?,
        InvalidInput,
        "the device {} belongs to another platform",
        device.label()
    );
    Ok(())
}
