//! Ordering OpenCL's use of shared objects with OpenGL's.

use super::context::{EXTENSION, shares_gl};
use crate::command::Enqueue;
use crate::error::Result;
use crate::ext::acquire::{self, Acquired};
use crate::handle::{Context, Event, Memory};
use crate::loader::{Raw, api, create};
use crate::object::ListsExtensions;
use std::ffi::c_void;

/// Acquires shared objects from OpenGL, so that commands can use them. Calls
/// [`clEnqueueAcquireGLObjects`]. Releasing the result calls [`clEnqueueReleaseGLObjects`].
///
/// # Safety
/// - Each object must be a shared OpenGL object that is not acquired already.
/// - OpenGL must have finished with the objects. Ensure this with `glFinish`, with a [sync
///   event](event_from_sync) in the wait list, or through the implicit ordering of
///   `cl_khr_gl_event`.
/// - OpenGL must not use them again until the release command completes.
///
/// [`clEnqueueAcquireGLObjects`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueAcquireGLObjects
/// [`clEnqueueReleaseGLObjects`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReleaseGLObjects
#[doc(alias("clEnqueueAcquireGLObjects", "clEnqueueReleaseGLObjects"))]
#[doc(alias("enqueueAcquireGLObjects", "enqueueReleaseGLObjects"))]
pub unsafe fn acquire<Q: Enqueue>(queue: Q, objects: &[&Memory]) -> Result<Acquired<Q::Output>> {
    // SAFETY: the caller's promise is passed on.
    unsafe {
        acquire::acquire(queue, objects, |device| {
            device.ensure_has(shares_gl(device)?, EXTENSION)?;
            Ok([
                api::clEnqueueAcquireGLObjects().on(device)?,
                api::clEnqueueReleaseGLObjects().on(device)?,
            ])
        })
    }
}

/// Creates an event that completes when an OpenGL fence is signalled. Calls
/// [`clCreateEventFromGLsyncKHR`].
///
/// # Safety
/// `sync` must be a live `GLsync` of the OpenGL context that `context` shares with. Only an
/// [`acquire`] command may wait for the event.
///
/// [`clCreateEventFromGLsyncKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateEventFromGLsyncKHR
#[doc(alias = "clCreateEventFromGLsyncKHR")]
pub unsafe fn event_from_sync(context: &Context, sync: *mut c_void) -> Result<Event> {
    type New = unsafe extern "system" fn(Raw, Raw, *mut i32) -> Raw;
    // SAFETY: that is the signature, the caller guarantees the fence, and the event comes with one
    // reference.
    unsafe {
        let new = context.look_up::<New>("cl_khr_gl_event", "clCreateEventFromGLsyncKHR")?;
        create!(new, context.as_raw(), sync).map(|raw| Event::adopt(raw))
    }
}
