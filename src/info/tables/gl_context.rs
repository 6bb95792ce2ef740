//! Queries of an OpenGL context. They are answered by [`clGetGLContextInfoKHR`].
//!
//! [`clGetGLContextInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetGLContextInfoKHR

use crate::info::param::table;
use crate::info::subject;

table! {
    GlContextInfo for subject::GlContext {
        CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR = 0x2006 => CurrentDeviceForGlContextKhr: Option<clhpp::Device>, "cl_khr_gl_sharing";
        CL_DEVICES_FOR_GL_CONTEXT_KHR = 0x2007 => DevicesForGlContextKhr: Vec<clhpp::Device>, "cl_khr_gl_sharing";
    }
}
