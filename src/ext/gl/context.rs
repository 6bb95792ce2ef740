//! The OpenGL context that an OpenCL context shares with.

use crate::error::Result;
use crate::handle::{Context, Device, Platform};
use crate::info::{GlContextInfo, Param, Value, get, subject};
use crate::loader::{Raw, getter};
use crate::object::{ContextBuilder, ListsExtensions};
use std::ffi::c_void;

pub(super) const EXTENSION: &str = "cl_khr_gl_sharing";
/// macOS has the same functions for objects under this name, and its own context property.
const APPLE_EXTENSION: &str = "cl_APPLE_gl_sharing";

const CL_GL_CONTEXT_KHR: isize = 0x2008;
const CL_EGL_DISPLAY_KHR: isize = 0x2009;
const CL_GLX_DISPLAY_KHR: isize = 0x200A;
const CL_WGL_HDC_KHR: isize = 0x200B;
const CL_CGL_SHAREGROUP_KHR: isize = 0x200C;
const CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE: isize = 0x1000_0000;

pub(super) fn shares_gl(device: &Device) -> Result<bool> {
    Ok(device.has_extension(EXTENSION)? || device.has_extension(APPLE_EXTENSION)?)
}

/// The window system's handles for an OpenGL context.
///
/// ```
/// use clhpp::info::gl_context::CurrentDeviceForGlContextKhr;
/// use clhpp::{Context, Platform, ext::gl::GlContext};
///
/// fn sharing_with(gl: &GlContext, platform: &Platform) -> clhpp::Result<Option<Context>> {
///     let device = gl.get_info::<CurrentDeviceForGlContextKhr>(platform)?;
///     device.map(|device| Context::builder().share_gl(gl).build(&[device])).transpose()
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GlContext {
    extension: &'static str,
    properties: Vec<(isize, isize)>,
}

impl GlContext {
    /// Describes a `GLXContext` on an X11 `Display`. It sets the properties `CL_GLX_DISPLAY_KHR`
    /// and `CL_GL_CONTEXT_KHR`.
    ///
    /// # Safety
    /// The handles must be valid. They must stay valid for as long as this value, any builder that
    /// was given it, or any OpenCL context that shares with it is alive.
    #[doc(alias("CL_GLX_DISPLAY_KHR", "CL_GL_CONTEXT_KHR"))]
    pub unsafe fn glx(display: *mut c_void, context: *mut c_void) -> Self {
        Self::of(EXTENSION, &[(CL_GL_CONTEXT_KHR, context), (CL_GLX_DISPLAY_KHR, display)])
    }

    /// Describes an `EGLContext` on an `EGLDisplay`. It sets the property `CL_EGL_DISPLAY_KHR`.
    ///
    /// # Safety
    /// Meet the requirements of [`glx`](Self::glx).
    #[doc(alias = "CL_EGL_DISPLAY_KHR")]
    pub unsafe fn egl(display: *mut c_void, context: *mut c_void) -> Self {
        Self::of(EXTENSION, &[(CL_GL_CONTEXT_KHR, context), (CL_EGL_DISPLAY_KHR, display)])
    }

    /// Describes an `HGLRC` on an `HDC`. It sets the property `CL_WGL_HDC_KHR`.
    ///
    /// # Safety
    /// Meet the requirements of [`glx`](Self::glx).
    #[doc(alias = "CL_WGL_HDC_KHR")]
    pub unsafe fn wgl(hdc: *mut c_void, context: *mut c_void) -> Self {
        Self::of(EXTENSION, &[(CL_GL_CONTEXT_KHR, context), (CL_WGL_HDC_KHR, hdc)])
    }

    /// Describes a `CGLShareGroupObj`, in the way that Khronos' extension defines. It sets the
    /// property `CL_CGL_SHAREGROUP_KHR`.
    ///
    /// # Safety
    /// Meet the requirements of [`glx`](Self::glx).
    #[doc(alias = "CL_CGL_SHAREGROUP_KHR")]
    pub unsafe fn cgl(share_group: *mut c_void) -> Self {
        Self::of(EXTENSION, &[(CL_CGL_SHAREGROUP_KHR, share_group)])
    }

    /// Describes a `CGLShareGroupObj`, in the way that macOS's `cl_APPLE_gl_sharing` defines. That
    /// extension supports none of this type's queries. It sets the property
    /// `CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE`.
    ///
    /// # Safety
    /// Meet the requirements of [`glx`](Self::glx).
    #[doc(alias = "CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE")]
    pub unsafe fn cgl_apple(share_group: *mut c_void) -> Self {
        Self::of(APPLE_EXTENSION, &[(CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE, share_group)])
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::gl_context`](crate::info::gl_context). Calls [`clGetGLContextInfoKHR`].
    ///
    /// [`clGetGLContextInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetGLContextInfoKHR
    #[doc(alias = "clGetGLContextInfoKHR")]
    #[inline]
    pub fn get_info<P: Param<subject::GlContext>>(&self, platform: &Platform) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(&self.ask(platform)?) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, platform: &Platform, info: GlContextInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&self.ask(platform)?) }
    }

    fn ask(&self, platform: &Platform) -> Result<impl Fn(u32, usize, Raw, *mut usize) -> i32> {
        type Get = unsafe extern "system" fn(*const isize, u32, usize, Raw, *mut usize) -> i32;
        // SAFETY: that is the function's signature.
        let get = unsafe { platform.look_up::<Get>(EXTENSION, "clGetGLContextInfoKHR") }?;
        let list = Context::builder().share_gl(self).property_list(platform)?;
        // SAFETY: the list is terminated, whoever made `self` guarantees its handles, and only the
        // readers of replies get the closure.
        Ok(unsafe { getter!(get, list.as_ptr()) })
    }

    fn of(extension: &'static str, handles: &[(isize, Raw)]) -> Self {
        let properties = handles.iter().map(|&(key, raw)| (key, raw.expose_provenance() as isize));
        Self { extension, properties: properties.collect() }
    }
}

impl ContextBuilder {
    /// Makes the context share objects with an OpenGL context. It needs the feature `gl`.
    pub fn share_gl(mut self, gl: &GlContext) -> Self {
        self.extensions.push(gl.extension);
        // SAFETY: whoever made `gl` guarantees that the handles outlive the contexts.
        gl.properties
            .iter()
            .fold(self, |builder, &(key, value)| unsafe { builder.property(key, value) })
    }
}
