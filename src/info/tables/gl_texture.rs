//! Queries of an image that is an OpenGL texture. They are answered by [`clGetGLTextureInfo`].
//!
//! [`clGetGLTextureInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetGLTextureInfo

use crate::info::param::table;
use crate::info::subject;

table! {
    GlTextureInfo for subject::GlTexture {
        CL_GL_TEXTURE_TARGET = 0x2004 => TextureTarget: u32, "cl_khr_gl_sharing";
        CL_GL_MIPMAP_LEVEL = 0x2005 => MipmapLevel: i32, "cl_khr_gl_sharing";
        CL_GL_NUM_SAMPLES = 0x2012 => NumSamples: i32, "cl_khr_gl_msaa_sharing";
    }
}
