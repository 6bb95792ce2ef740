//! Events that the host completes.

use crate::error::{Result, ensure};
use crate::handle::{Context, Event};
use crate::loader::{Function, Raw, api, call, create};
use crate::values::Status;
use crate::workarounds::Fault;
use crate::workarounds::user_events::Unset;

/// An event that holds commands back until the host sets its status. It is created by
/// [`clCreateUserEvent`].
///
/// Dropping a user event whose status is not set makes it fail, so that no command waits for ever.
///
/// ```
/// use clhpp::{CommandQueue, Context, UserEvent};
///
/// // SAFETY: nothing is released before the gate opens.
/// let gate = unsafe { UserEvent::new(Context::get_default()?) }?;
/// let held = CommandQueue::get_default()?.after(&gate).marker()?;
/// gate.complete()?;
/// held.wait()?;
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clCreateUserEvent`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateUserEvent
#[doc(alias = "clCreateUserEvent")]
#[derive(Debug)]
#[must_use = "dropping it fails the commands that wait for it"]
pub struct UserEvent {
    /// Declared first, so that it leaves the list before the event is released and its address can be reused.
    _listed: Option<Unset>,
    event: Event,
    /// Taken when the status is set, which may happen only once.
    set: Option<Function<unsafe extern "system" fn(Raw, i32) -> i32>>,
}

impl UserEvent {
    /// Creates a user event whose status is not set. Calls [`clCreateUserEvent`].
    ///
    /// # Safety
    /// While a command waits for this event, do not drop the last handle to any OpenCL object other
    /// than an event, on any thread. The specification leaves such a release undefined. It also
    /// leaves it to the driver what happens to commands that wait for an event which fails, so you
    /// must know that your driver handles that.
    ///
    /// [`clCreateUserEvent`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateUserEvent
    #[inline]
    pub unsafe fn new(context: &Context) -> Result<Self> {
        let (new, set) =
            (api::clCreateUserEvent().on(context)?, api::clSetUserEventStatus().on(context)?);
        // SAFETY: the context is alive, and the event comes with one reference.
        let event = unsafe { Event::adopt(create!(new, context.as_raw())?) };
        let _listed =
            Fault::OverlappingRanges.affects(context)?.then(|| Unset::new(event.as_raw()));
        Ok(Self { _listed, event, set: Some(set) })
    }

    /// Marks the event as complete, which lets the waiting commands run. Calls
    /// [`clSetUserEventStatus`].
    ///
    /// [`clSetUserEventStatus`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetUserEventStatus
    #[doc(alias = "clSetUserEventStatus")]
    #[inline]
    pub fn complete(mut self) -> Result<()> {
        self.set(opencl_sys::CL_COMPLETE)
    }

    /// Marks the event as failed with `status`, which must be negative. This terminates the waiting
    /// commands. Calls [`clSetUserEventStatus`].
    ///
    /// [`clSetUserEventStatus`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetUserEventStatus
    #[inline]
    pub fn fail(mut self, status: Status) -> Result<()> {
        ensure!(status.as_raw() < 0, InvalidInput, "{status} is no failure");
        self.set(status.as_raw())
    }

    #[inline]
    fn set(&mut self, status: i32) -> Result<()> {
        let Some(set) = self.set else { return Ok(()) };
        // SAFETY: this is a live user event whose status has not been set.
        unsafe { call!(set, self.event.as_raw(), status) }.inspect(|()| self.set = None)
    }
}

impl Drop for UserEvent {
    #[inline]
    fn drop(&mut self) {
        let _ = self.set(opencl_sys::CL_INVALID_OPERATION);
    }
}

impl std::ops::Deref for UserEvent {
    type Target = Event;

    #[inline]
    fn deref(&self) -> &Event {
        &self.event
    }
}

impl AsRef<[Event]> for UserEvent {
    #[inline]
    fn as_ref(&self) -> &[Event] {
        self.event.as_ref()
    }
}
