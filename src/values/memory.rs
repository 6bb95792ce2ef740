//! Value sets of memory objects and samplers.

use super::declare::open_enum;
use super::flags::flags;

flags! {
    /// Who may access a memory object, and where it lives.
    MemFlags: u64 = cl_mem_flags {
        READ_WRITE = CL_MEM_READ_WRITE,
        WRITE_ONLY = CL_MEM_WRITE_ONLY,
        READ_ONLY = CL_MEM_READ_ONLY,
        USE_HOST_PTR = CL_MEM_USE_HOST_PTR,
        ALLOC_HOST_PTR = CL_MEM_ALLOC_HOST_PTR,
        COPY_HOST_PTR = CL_MEM_COPY_HOST_PTR,
        HOST_WRITE_ONLY = CL_MEM_HOST_WRITE_ONLY,
        HOST_READ_ONLY = CL_MEM_HOST_READ_ONLY,
        HOST_NO_ACCESS = CL_MEM_HOST_NO_ACCESS,
        SVM_FINE_GRAIN_BUFFER = CL_MEM_SVM_FINE_GRAIN_BUFFER,
        SVM_ATOMICS = CL_MEM_SVM_ATOMICS,
        KERNEL_READ_AND_WRITE = CL_MEM_KERNEL_READ_AND_WRITE,
    }
}

flags! {
    /// Whether the host reads or writes mapped memory.
    MapFlags: u64 = cl_map_flags {
        READ = CL_MAP_READ,
        WRITE = CL_MAP_WRITE,
        WRITE_INVALIDATE_REGION = CL_MAP_WRITE_INVALIDATE_REGION,
    }
}

flags! {
    /// Where memory migrates to, and whether its contents are preserved.
    MigrationFlags: u64 = cl_mem_migration_flags {
        HOST = CL_MIGRATE_MEM_OBJECT_HOST,
        CONTENT_UNDEFINED = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
    }
}

open_enum! {
    /// The kind of a memory object.
    MemObjectType: u32 = cl_mem_object_type {
        BUFFER = CL_MEM_OBJECT_BUFFER,
        IMAGE2D = CL_MEM_OBJECT_IMAGE2D,
        IMAGE3D = CL_MEM_OBJECT_IMAGE3D,
        IMAGE2D_ARRAY = CL_MEM_OBJECT_IMAGE2D_ARRAY,
        IMAGE1D = CL_MEM_OBJECT_IMAGE1D,
        IMAGE1D_ARRAY = CL_MEM_OBJECT_IMAGE1D_ARRAY,
        IMAGE1D_BUFFER = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        PIPE = CL_MEM_OBJECT_PIPE,
    }
}

open_enum! {
    /// The channels of a pixel, in memory order.
    ChannelOrder: u32 = cl_channel_order {
        R = CL_R,
        A = CL_A,
        RG = CL_RG,
        RA = CL_RA,
        RGB = CL_RGB,
        RGBA = CL_RGBA,
        BGRA = CL_BGRA,
        ARGB = CL_ARGB,
        INTENSITY = CL_INTENSITY,
        LUMINANCE = CL_LUMINANCE,
        RX = CL_Rx,
        RGX = CL_RGx,
        RGBX = CL_RGBx,
        DEPTH = CL_DEPTH,
        DEPTH_STENCIL = CL_DEPTH_STENCIL as 0x10BE,
        SRGB = CL_sRGB,
        SRGBX = CL_sRGBx,
        SRGBA = CL_sRGBA,
        SBGRA = CL_sBGRA,
        ABGR = CL_ABGR,
    }
}

open_enum! {
    /// The data type of a pixel's channels.
    ChannelType: u32 = cl_channel_type {
        SNORM_INT8 = CL_SNORM_INT8,
        SNORM_INT16 = CL_SNORM_INT16,
        UNORM_INT8 = CL_UNORM_INT8,
        UNORM_INT16 = CL_UNORM_INT16,
        UNORM_SHORT_565 = CL_UNORM_SHORT_565,
        UNORM_SHORT_555 = CL_UNORM_SHORT_555,
        UNORM_INT_101010 = CL_UNORM_INT_101010,
        SIGNED_INT8 = CL_SIGNED_INT8,
        SIGNED_INT16 = CL_SIGNED_INT16,
        SIGNED_INT32 = CL_SIGNED_INT32,
        UNSIGNED_INT8 = CL_UNSIGNED_INT8,
        UNSIGNED_INT16 = CL_UNSIGNED_INT16,
        UNSIGNED_INT32 = CL_UNSIGNED_INT32,
        HALF_FLOAT = CL_HALF_FLOAT,
        FLOAT = CL_FLOAT,
        UNORM_INT24 = CL_UNORM_INT24 as 0x10DF,
        UNORM_INT_101010_2 = CL_UNORM_INT_101010_2,
    }
}

open_enum! {
    /// How a sampler treats coordinates outside the image.
    AddressingMode: u32 = cl_addressing_mode {
        NONE = CL_ADDRESS_NONE,
        CLAMP_TO_EDGE = CL_ADDRESS_CLAMP_TO_EDGE,
        CLAMP = CL_ADDRESS_CLAMP,
        REPEAT = CL_ADDRESS_REPEAT,
        MIRRORED_REPEAT = CL_ADDRESS_MIRRORED_REPEAT,
    }
}

open_enum! {
    /// How a sampler interpolates between pixels.
    FilterMode: u32 = cl_filter_mode {
        NEAREST = CL_FILTER_NEAREST,
        LINEAR = CL_FILTER_LINEAR,
    }
}
