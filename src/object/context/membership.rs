//! Which platform and context an object belongs to.
//!
//! A driver checks that objects share a context, but it cannot tell another driver's handle from its
//! own, and reads through it. So once a process uses two drivers, this crate checks first.

use crate::error::{Result, ensure};
use crate::handle::objects::*;
use crate::info::{Param, device, event, kernel, mem, program, queue};
use crate::loader::reply::{self, getter};
use crate::loader::{Raw, RawPlatform, api, call, several_platforms};
use crate::state::OnPlatform;
use crate::state::platform::{self, CHECK_BY_QUERY, CHECK_DRIVER, CHECK_EVENTS, PlatformState};
use crate::state::table;
use crate::workarounds::{Fault, user_events};

/// An object that lives in a context.
pub(crate) trait InContext: std::fmt::Debug + Sized {
    /// The `CHECK_*` bits under which such an object is checked before the driver sees it.
    const CHECKED_UNDER: u32 = CHECK_DRIVER | CHECK_BY_QUERY;

    fn handle(&self) -> Raw;

    fn context(&self) -> Result<Context>;

    /// The address of the context, which takes no reference.
    fn context_address(&self) -> Result<usize>;

    /// Checks what this object's driver could not, before it gets `others` in the same call.
    #[inline(always)]
    fn ensure_same_driver<T: InContext>(&self, others: &[T]) -> Result<()> {
        // Tested first, because the compiler would keep the atomic load below even where its value is not used.
        if others.is_empty() {
            return Ok(());
        }
        let checks = platform::checks() & T::CHECKED_UNDER;
        // SAFETY: `CHECK_BY_QUERY` is not among the checks.
        let alike = || checks == CHECK_DRIVER && unsafe { self.shares_dispatch_table(others) };
        if checks == 0 || alike() { Ok(()) } else { compare_drivers(self, others) }
    }

    /// Objects with one dispatch table are of one platform, which compares their contexts itself.
    ///
    /// # Safety
    /// The process must need `CHECK_DRIVER` and not `CHECK_BY_QUERY`.
    #[inline(always)]
    unsafe fn shares_dispatch_table<T: InContext>(&self, others: &[T]) -> bool {
        // SAFETY: all platforms in use then list `cl_khr_icd`, so a live handle points to that address.
        let table = |handle: Raw| unsafe { handle.cast::<usize>().read() };
        let own = table(self.handle());
        for other in others {
            if table(other.handle()) != own {
                return false;
            }
        }
        true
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

/// Asks for the contexts, unless the driver can be trusted to compare them.
#[cold]
#[inline(never)]
fn compare_drivers<T: InContext>(first: &impl InContext, others: &[T]) -> Result<()> {
    user_events::note_wait_list(others.iter().map(T::handle));
    let checks = platform::checks();
    let faulty = |known: &PlatformState| known.has(Fault::ForeignEventInWaitList);
    let by_query = checks & CHECK_BY_QUERY != 0
        || checks & T::CHECKED_UNDER & CHECK_EVENTS != 0
            && platform::of(first.handle()).is_none_or(faulty);
    // SAFETY: `CHECK_DRIVER` is among the checks, and `CHECK_BY_QUERY` is not.
    if !by_query && (checks & CHECK_DRIVER == 0 || unsafe { first.shares_dispatch_table(others) }) {
        return Ok(());
    }
    let context = first.context_address()?;
    others.iter().try_for_each(|other| other.ensure_at(context))
}

/// Runs `work` while `queue` is alive, if this crate holds a reference to it. An event names its queue
/// without keeping it alive. Any other queue was flushed by its release, or belongs to foreign code.
pub(crate) fn if_owned<T>(queue: Raw, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    // SAFETY: the last wrapper leaves the table before it releases, so the queue is alive.
    let retained = table::if_owned(queue, |_| unsafe { call!(api::clRetainCommandQueue(), queue) });
    if retained.transpose()?.is_none() {
        return Ok(None);
    }
    let result = work();
    // SAFETY: this is the reference taken above.
    unsafe { (api::clReleaseCommandQueue().pointer)(queue) };
    result.map(Some)
}

macro_rules! in_context {
    ($($object:ty => $getter:ident, $query:ty;)*) => {$(
        impl InContext for $object {
            #[inline(always)]
            fn handle(&self) -> Raw {
                self.as_raw()
            }

            fn context(&self) -> Result<Context> {
                self.get_info::<$query>()
            }

            fn context_address(&self) -> Result<usize> {
                // SAFETY: the borrow keeps the object alive.
                reply::address(<$query>::QUERY, unsafe { getter!(api::$getter(), self.as_raw()) })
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
    const CHECKED_UNDER: u32 = CHECK_DRIVER | CHECK_BY_QUERY | CHECK_EVENTS;

    #[inline(always)]
    fn handle(&self) -> Raw {
        self.as_raw()
    }

    fn context_address(&self) -> Result<usize> {
        // SAFETY: the borrow keeps the event alive.
        reply::address(event::Context::QUERY, unsafe {
            getter!(api::clGetEventInfo(), self.as_raw())
        })
        .or_else(|_| Ok(self.context()?.as_raw().addr()))
    }

    fn context(&self) -> Result<Context> {
        self.get_info::<event::Context>().or_else(|error| {
            // In OpenCL 1.0 only the event's queue knows.
            let Some(id) = self.get_info::<event::CommandQueue>()? else { return Err(error) };
            // SAFETY: `if_owned` keeps the queue alive.
            if_owned(id.as_raw(), || unsafe { CommandQueue::share(id.0) }?.context()?.try_clone())?
                .ok_or(error)
        })
    }
}

impl<T: InContext> OnPlatform for T {
    const IN_CONTEXT: bool = true;

    fn platform_state(&self) -> Result<&'static PlatformState> {
        let known = platform::only_one_in_use().or_else(|| platform::of(self.handle()));
        known.map_or_else(|| self.context()?.platform_state(), Ok)
    }
}

impl OnPlatform for Context {
    const IN_CONTEXT: bool = true;

    fn platform_state(&self) -> Result<&'static PlatformState> {
        platform::of(self.as_raw()).map_or_else(|| self.devices()?[0].platform_state(), Ok)
    }
}

impl OnPlatform for Platform {
    const IN_CONTEXT: bool = false;

    #[cfg(feature = "testing")]
    fn platform_or_device(&self) -> Raw {
        self.as_raw()
    }

    fn platform_state(&self) -> Result<&'static PlatformState> {
        // SAFETY: this is a platform of the loaded library.
        PlatformState::of(unsafe { RawPlatform::new(self.id().0) })
    }
}

impl OnPlatform for Device {
    const IN_CONTEXT: bool = false;

    #[cfg(feature = "testing")]
    fn platform_or_device(&self) -> Raw {
        self.as_raw()
    }

    fn platform_state(&self) -> Result<&'static PlatformState> {
        self.get_info::<device::Platform>()?.platform_state()
    }
}

/// Checks that the driver of `object` knows `device`.
#[inline]
pub(crate) fn ensure_same_platform(object: &impl OnPlatform, device: &Device) -> Result<()> {
    let valid =
        !several_platforms() || object.platform_state()?.raw == device.platform_state()?.raw;
    ensure!(valid, InvalidInput, "the device {} belongs to another platform", device.label());
    Ok(())
}
