//! Value sets that extension calls take or give, and no query does.

use crate::values::{flags, open_enum};

flags! {
    /// The options that a command buffer is created with.
    CommandBufferFlags: u64 = cl_command_buffer_flags_khr {
        SIMULTANEOUS_USE = CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR as 1 << 0,
        MUTABLE = CL_COMMAND_BUFFER_MUTABLE_KHR as 1 << 1,
        DEVICE_SIDE_SYNC = CL_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR as 1 << 2,
    }
}

open_enum! {
    /// The kind of OpenGL object behind a memory object.
    GlObjectType: u32 = cl_gl_object_type {
        BUFFER = CL_GL_OBJECT_BUFFER as 0x2000,
        TEXTURE2D = CL_GL_OBJECT_TEXTURE2D as 0x2001,
        TEXTURE3D = CL_GL_OBJECT_TEXTURE3D as 0x2002,
        RENDERBUFFER = CL_GL_OBJECT_RENDERBUFFER as 0x2003,
        TEXTURE2D_ARRAY = CL_GL_OBJECT_TEXTURE2D_ARRAY as 0x200E,
        TEXTURE1D = CL_GL_OBJECT_TEXTURE1D as 0x200F,
        TEXTURE1D_ARRAY = CL_GL_OBJECT_TEXTURE1D_ARRAY as 0x2010,
        TEXTURE_BUFFER = CL_GL_OBJECT_TEXTURE_BUFFER as 0x2011,
    }
}
