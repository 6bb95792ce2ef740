//! Shares EGL images and sync objects, through `cl_khr_egl_image` and `cl_khr_egl_event`. This
//! module needs the feature `gl`.
//!
//! They work in any context. To share OpenGL objects under EGL, see [`gl`](super::gl).
//!
//! ```
//! use clhpp::{CommandQueue, Context, Image2D, MemFlags, ext::egl};
//! use std::ffi::c_void;
//!
//! /// # Safety
//! /// `frame` must be an RGBA8 `EGLImage` of `display` that nothing else is using.
//! unsafe fn pixels(display: *mut c_void, frame: *mut c_void) -> clhpp::Result<Vec<[u8; 4]>> {
//!     let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
//!     let image: Image2D = unsafe { egl::image(context, MemFlags::READ_ONLY, display, frame) }?;
//!     let _held = unsafe { egl::acquire(queue, &[&image]) }?;
//!     let mut pixels = vec![[0; 4]; image.size().iter().product()];
//!     image.read(queue, image.whole(), &mut pixels).map(|()| pixels)
//! }
//! ```

use super::acquire::{self, Acquired};
use super::sharing::{access, typed};
use crate::command::Enqueue;
use crate::error::Result;
use crate::handle::{Context, Event, Memory};
use crate::loader::{Raw, create};
use crate::object::{Image, ImageKind, ListsExtensions};
use crate::values::MemFlags;
use std::ffi::c_void;

const EXTENSION: &str = "cl_khr_egl_image";

/// Creates an OpenCL image from an `EGLImage`. Calls [`clCreateFromEGLImageKHR`].
///
/// # Safety
/// `image` must be a live `EGLImage` of the `EGLDisplay` `display`. Commands may use the result and
/// its clones only while it is [acquired](acquire). Do not transfer or map a planar image.
///
/// [`clCreateFromEGLImageKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateFromEGLImageKHR
#[doc(alias = "clCreateFromEGLImageKHR")]
pub unsafe fn image<K: ImageKind>(
    context: &Context,
    flags: MemFlags,
    display: *mut c_void,
    image: *mut c_void,
) -> Result<Image<K>> {
    type New = unsafe extern "system" fn(Raw, Raw, Raw, u64, *const isize, *mut i32) -> Raw;
    // SAFETY: that is the signature, the caller guarantees the handles, and the result comes with
    // one reference.
    unsafe {
        let new = context.look_up::<New>(EXTENSION, "clCreateFromEGLImageKHR")?;
        typed(create!(new, context.as_raw(), display, image, access(flags)?, std::ptr::null())?)
    }
}

/// Acquires images from EGL, so that commands can use them. Calls
/// [`clEnqueueAcquireEGLObjectsKHR`]. Releasing the result calls [`clEnqueueReleaseEGLObjectsKHR`].
///
/// # Safety
/// Each object must come from [`image`] and must not be acquired already. Other APIs must have
/// finished with the objects, or the wait list must hold an event for their sync object. They must
/// not use the objects again until the release command completes.
///
/// [`clEnqueueAcquireEGLObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueAcquireEGLObjectsKHR
/// [`clEnqueueReleaseEGLObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReleaseEGLObjectsKHR
#[doc(alias("clEnqueueAcquireEGLObjectsKHR", "clEnqueueReleaseEGLObjectsKHR"))]
pub unsafe fn acquire<Q: Enqueue>(queue: Q, objects: &[&Memory]) -> Result<Acquired<Q::Output>> {
    // SAFETY: both functions have the signature of `AcquireOrRelease`, and the caller guarantees the rest.
    unsafe {
        acquire::acquire(queue, objects, |device| {
            let find = |name| device.look_up(EXTENSION, name);
            Ok([find("clEnqueueAcquireEGLObjectsKHR")?, find("clEnqueueReleaseEGLObjectsKHR")?])
        })
    }
}

/// Creates an event that completes when an EGL fence is signalled. Calls
/// [`clCreateEventFromEGLSyncKHR`].
///
/// # Safety
/// `sync` must be a live fence `EGLSync` of the `EGLDisplay` `display`. Only acquire and release
/// commands may wait for the event.
///
/// [`clCreateEventFromEGLSyncKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateEventFromEGLSyncKHR
#[doc(alias = "clCreateEventFromEGLSyncKHR")]
pub unsafe fn event_from_sync(
    context: &Context,
    display: *mut c_void,
    sync: *mut c_void,
) -> Result<Event> {
    type New = unsafe extern "system" fn(Raw, Raw, Raw, *mut i32) -> Raw;
    // SAFETY: that is the signature, the caller guarantees the handles, and the event comes with
    // one reference.
    unsafe {
        let new = context.look_up::<New>("cl_khr_egl_event", "clCreateEventFromEGLSyncKHR")?;
        Ok(Event::adopt(create!(new, context.as_raw(), sync, display)?))
    }
}
