//! Ordering OpenCL's use of shared objects with OpenGL's.

use super::context::{EXTENSION, shares_gl};
use crate::command::Enqueue;
use crate::error::Result;
use crate::ext::acquire::{self, Acquired};
use crate::handle::{Context, Event, Memory};
use crate::loader::{Raw, api, create};
use crate::object::ListsExtensions;
use std::ffi::c_void;

/// Takes objects over from OpenGL. C: `clEnqueueAcquireGLObjects`, `clEnqueueReleaseGLObjects`.
///
/// # Safety
/// Each must be a shared OpenGL object that is not acquired. OpenGL must have finished with them
/// (by `glFinish`, by a [sync](event_from_sync) in the wait list, or by the implicit ordering of
/// `cl_khr_gl_event`), and must leave them alone until the release has ended.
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

/// An event that ends when an OpenGL fence does. C: `clCreateEventFromGLsyncKHR`.
///
/// # Safety
/// `sync` must be a live `GLsync` of the OpenGL context that `context` shares with. The only command
/// that may wait for the event is [`acquire`].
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
