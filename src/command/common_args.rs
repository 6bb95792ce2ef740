//! The arguments that every `clEnqueue*` call has: the queue, the wait list and the event.

use crate::error::Result;
use crate::handle::{CommandQueue, Event, Memory};
use crate::info::{device, mem, queue};
use crate::loader::{Raw, api, call, count, if_supported, or_null, returned_null};
use crate::object::InContext;
use crate::object::explain;
use crate::values::MemObjectType;
use crate::workarounds::Fault;
use std::ptr::{self, NonNull};

/// What an enqueued command returns: `()`, or an [`Event`] if you asked for one.
pub trait Completion: Sized + private::Completion {}

impl Completion for () {}
impl Completion for Event {}

pub(crate) mod private {
    use super::*;

    pub trait Completion: Sized {
        const WANTED: bool;

        fn from_event(event: Option<Event>) -> Result<Self>;

        fn into_event(self) -> Option<Event>;
    }

    impl Completion for () {
        const WANTED: bool = false;

        #[inline(always)]
        fn from_event(_: Option<Event>) -> Result<()> {
            Ok(())
        }

        fn into_event(self) -> Option<Event> {
            None
        }
    }

    impl Completion for Event {
        const WANTED: bool = true;

        #[inline(always)]
        fn from_event(event: Option<Event>) -> Result<Self> {
            event.ok_or_else(|| returned_null("a command that was asked for an event"))
        }

        fn into_event(self) -> Option<Event> {
            Some(self)
        }
    }
}

/// Valid only inside the closure that [`with_common_args`] gives it to.
#[derive(Clone, Copy)]
pub(crate) struct CommonArgs<'a> {
    pub queue: &'a CommandQueue,
    pub count: u32,
    pub wait: *const Raw,
    pub event: *mut Raw,
}

/// `issue!(slots, function, arguments...)` calls a `clEnqueue*` function.
macro_rules! issue {
    ($common:expr, $function:expr $(, $argument:expr)* $(,)?) => {{
        let common: $crate::command::common_args::CommonArgs<'_> = $common;
        $crate::loader::call::call!(
            $function, common.queue.as_raw(), $($argument,)* common.count, common.wait, common.event
        )
    }};
}

pub(crate) use issue;

/// Runs one command, and returns its event if `wanted`.
///
/// # Safety
/// The events must have passed `ensure_same_driver`. If `command` succeeds, what
/// it leaves in the event slot must be null or a reference to own.
#[inline(always)]
pub(crate) unsafe fn with_common_args(
    queue: &CommandQueue,
    wait: &[Event],
    wanted: bool,
    command: impl FnOnce(CommonArgs<'_>) -> Result<()>,
) -> Result<Option<Event>> {
    let mut raw = ptr::null_mut();
    let event = if wanted { &raw mut raw } else { ptr::null_mut() };
    command(CommonArgs { queue, count: count(wait)?, wait: or_null(wait).cast(), event }).map_err(
        #[inline(always)]
        |error| if wait.is_empty() { error } else { explain::wait_list(error, wait) },
    )?;
    // SAFETY: the caller guarantees the slot.
    Ok(NonNull::new(raw).map(|raw| unsafe { Event::adopt(raw) }))
}

impl CommonArgs<'_> {
    /// Checks that `object` is not another driver's than the queue.
    #[inline(always)]
    pub fn ensure_same_driver(self, object: &impl InContext) -> Result<()> {
        self.queue.ensure_same_driver(std::slice::from_ref(object))
    }

    /// Runs `call`, a command on `memory`, unless that is another driver's, and explains a refusal.
    #[inline(always)]
    pub fn on_memory<T>(self, memory: &Memory, call: impl FnOnce() -> Result<T>) -> Result<T> {
        self.ensure_same_driver(memory)?;
        call().map_err(|error| explain::command(error, self.queue, memory))
    }

    /// Stands in for a command that has nothing to do. Drivers refuse those, but it must still
    /// honour its wait list and yield its event.
    #[cold]
    pub fn nothing(self) -> Result<()> {
        if self.count == 0 && self.event.is_null() { Ok(()) } else { self.marker() }
    }

    pub fn marker(self) -> Result<()> {
        match if_supported(api::clEnqueueMarkerWithWaitList().on(self.queue))? {
            // SAFETY: the common arguments are valid.
            Some(marker) => unsafe { issue!(self, marker) },
            None => self.old_wait().and_then(|()| self.old_marker()),
        }
    }

    #[inline]
    pub fn barrier(self) -> Result<()> {
        // SAFETY: the common arguments are valid.
        unsafe {
            match if_supported(api::clEnqueueBarrierWithWaitList().on(self.queue))? {
                Some(barrier) => return issue!(self, barrier),
                None if self.count > 0 => self.old_wait()?,
                None => call!(api::clEnqueueBarrier().on(self.queue)?, self.queue.as_raw())?,
            }
        }
        self.old_marker()
    }

    fn old_wait(self) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let wait = api::clEnqueueWaitForEvents().on(self.queue)?;
        // SAFETY: the common arguments are valid, and the list is not empty.
        unsafe { call!(wait, self.queue.as_raw(), self.count, self.wait) }
    }

    fn old_marker(self) -> Result<()> {
        if self.event.is_null() {
            return Ok(());
        }
        // SAFETY: the common arguments are valid, and there is room for the event.
        unsafe { call!(api::clEnqueueMarker().on(self.queue)?, self.queue.as_raw(), self.event) }
    }
}

/// Checks that `queue` can transfer, map or copy `image`. One over a buffer goes by that buffer.
#[inline]
pub(crate) fn ensure_takes_image(queue: &CommandQueue, image: &Memory) -> Result<()> {
    let faulty = Fault::ImagesOnSubDevice.affects(queue)?;
    if faulty && image.get_info::<mem::Type>()? != MemObjectType::IMAGE1D_BUFFER {
        return ensure_takes_images(queue);
    }
    Ok(())
}

/// Checks that `queue` can run a command on any image.
#[inline]
pub(crate) fn ensure_takes_images(queue: &CommandQueue) -> Result<()> {
    if Fault::ImagesOnSubDevice.affects(queue)?
        && queue.get_info::<queue::Device>()?.capability::<device::ParentDevice>()?.is_some()
    {
        return Fault::ImagesOnSubDevice.refuse_on(queue);
    }
    Ok(())
}
