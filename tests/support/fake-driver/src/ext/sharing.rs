//! Sharing with GL, EGL, Direct3D and external memory.
//!
//! No graphics library is behind it. Any name or pointer but 0 stands for a buffer of 1024 bytes, or for an RGBA8 image
//! of 16 by 16 pixels with 4 slices or layers.

use crate::answer::hand_out;
use crate::api::buffer::{self, BUFFER};
use crate::api::image::{self, IMAGE1D, IMAGE1D_ARRAY, IMAGE2D, IMAGE2D_ARRAY, IMAGE3D};
use crate::api::{device, format};
use crate::entry::prelude::*;
use crate::schedule::COMPLETE;
use crate::value::Facts;

fn share(
    d: &mut State,
    context: usize,
    flags: u64,
    mem_type: u32,
    source: Outcome,
    facts: Facts,
) -> Outcome<usize> {
    source?;
    let desc = ImageDesc { image_type: mem_type, counts: [16, 16, 4, 4], ..ImageDesc::default() };
    let mem = match mem_type {
        BUFFER => buffer::create_buffer(d, context, flags, 1024, 0)?,
        _ => image::create(d, context, flags, &format::RGBA_UNORM_INT8, desc, 0)?,
    };
    d[mem].learn(facts);
    Ok(mem)
}

fn from_gl(
    d: &mut State,
    context: usize,
    flags: u64,
    [mem_type, gl_type]: [u32; 2],
    name: u32,
) -> Outcome<usize> {
    share(
        d,
        context,
        flags,
        mem_type,
        require(name != 0, INVALID_GL_OBJECT),
        facts![gl_object: [gl_type, name]],
    )
}

fn from_texture(
    d: &mut State,
    context: usize,
    flags: u64,
    target: u32,
    level: i32,
    name: u32,
) -> Outcome<usize> {
    let types = match target {
        0x0DE1 | 0x84F5 | 0x8515..=0x851A | 0x9100 => [IMAGE2D, 0x2001],
        0x806F => [IMAGE3D, 0x2002],
        0x8C1A | 0x9102 => [IMAGE2D_ARRAY, 0x200E],
        0x0DE0 => [IMAGE1D, 0x200F],
        0x8C18 => [IMAGE1D_ARRAY, 0x2010],
        0x8C2A => [IMAGE1D, 0x2011],
        _ => return Err(INVALID_VALUE),
    };
    let texture = from_gl(d, context, flags, types, name)?;
    d[texture].learn(facts![CL_GL_TEXTURE_TARGET: target, CL_GL_MIPMAP_LEVEL: level]);
    Ok(texture)
}

creators! { d;
    fn clCreateFromGLBuffer(context: Context, flags: u64, bufobj: u32) {
        from_gl(d, context, flags, [BUFFER, 0x2000], bufobj)
    }

    fn clCreateFromGLRenderbuffer(context: Context, flags: u64, renderbuffer: u32) {
        from_gl(d, context, flags, [IMAGE2D, 0x2003], renderbuffer)
    }

    fn clCreateFromGLTexture(context: Context, flags: u64, target: u32, miplevel: i32, texture: u32) {
        require(d.platform().version >= (1, 2), INVALID_OPERATION)
            .map_err(|status| d.violate(status, "the platform does not offer Core(1, 2)"))?;
        from_texture(d, context, flags, target, miplevel, texture)
    }

    fn clCreateFromGLTexture2D(context: Context, flags: u64, target: u32, miplevel: i32, texture: u32) {
        from_texture(d, context, flags, target, miplevel, texture)
    }

    fn clCreateFromGLTexture3D(context: Context, flags: u64, target: u32, miplevel: i32, texture: u32) {
        from_texture(d, context, flags, target, miplevel, texture)
    }

    fn clCreateEventFromGLsyncKHR(context: Context, sync: Address) {
        require(sync != 0, INVALID_GL_OBJECT).map(|()| d.new_event(context, 0, 0x200D, COMPLETE))
    }

    fn clCreateFromEGLImageKHR(context: Context, egldisplay: Address, eglimage: Address, flags: u64, properties: Props) {
        share(d, context, flags, IMAGE2D, require(eglimage != 0, INVALID_EGL_OBJECT_KHR), Vec::new())
    }

    fn clCreateEventFromEGLSyncKHR(context: Context, sync: Address, display: Address) {
        require(sync != 0, INVALID_EGL_OBJECT_KHR).map(|()| d.new_event(context, 0, 0x202F, COMPLETE))
    }
}

getters! { d;
    fn clGetGLContextInfoKHR(properties: Props, param_name: u32) {
        require(properties.entries.iter().any(|entry| entry.0 != 0x1084), INVALID_GL_SHAREGROUP_REFERENCE_KHR)?;
        let (platform, devices) = d.roots[d.current.platform.unwrap_or(0)].clone();
        d.answer(platform, param_name, |_, name| {
            let count = if name.starts_with("CL_CURRENT") { devices.len().min(1) } else { devices.len() };
            Ok(Some(devices[..count].into()))
        })
    }

    fn clGetGLTextureInfo(memobj: Mem, param_name: u32) {
        d[memobj].fact("CL_GL_TEXTURE_TARGET").ok_or(INVALID_GL_OBJECT)?;
        d.recall(memobj, param_name)
    }
}

calls! { d;
    fn clGetGLObjectInfo(memobj: Mem, gl_object_type: Out<u32>, gl_object_name: Out<u32>) {
        let [object_type, name] = d[memobj].numbers("gl_object")[..] else { return Err(INVALID_GL_OBJECT) };
        gl_object_type.set(object_type as u32);
        gl_object_name.set(name as u32);
        Ok(())
    }
}

/// Acquire and release commands, which differ only in their names and command types.
macro_rules! handovers {
    ($count:ident; $($name:ident $command_type:literal),*) => {
        commands! { d; $(
            fn $name($count: u32, mem_objects: In<Mem>[$count]) as $command_type {
                require(($count == 0) == mem_objects.0.is_none(), INVALID_VALUE)?;
                Work::Nothing
            }
        )*}
    };
}

handovers! { num_objects;
    clEnqueueAcquireGLObjects 0x11FF, clEnqueueReleaseGLObjects 0x1200,
    clEnqueueAcquireEGLObjectsKHR 0x202D, clEnqueueReleaseEGLObjectsKHR 0x202E,
    clEnqueueAcquireD3D10ObjectsKHR 0x4017, clEnqueueReleaseD3D10ObjectsKHR 0x4018,
    clEnqueueAcquireD3D11ObjectsKHR 0x4020, clEnqueueReleaseD3D11ObjectsKHR 0x4021
}

handovers! { num_mem_objects;
    clEnqueueAcquireExternalMemObjectsKHR 0x2047, clEnqueueReleaseExternalMemObjectsKHR 0x2048
}

macro_rules! direct3d {
    ($devices:ident $buffer:ident [$($texture:ident $image_type:ident)*] $resource:ident $subresource:ident $invalid:ident) => {
        calls! { d;
            fn $devices(
                platform: Platform, d3d_device_source: u32, d3d_object: Address, d3d_device_set: u32, num_entries: u32,
                devices: Out<usize>, num_devices: Out<u32>
            ) {
                hand_out(&device::devices_of_type(d, u64::MAX)?, num_entries, devices, num_devices)
            }
        }

        creators! { d;
            fn $buffer(context: Context, flags: u64, resource: Address) {
                share(d, context, flags, BUFFER, require(resource != 0, $invalid), facts![$resource: resource])
            }

            $(fn $texture(context: Context, flags: u64, resource: Address, subresource: u32) {
                let facts = facts![$resource: resource, $subresource: subresource];
                share(d, context, flags, $image_type, require(resource != 0, $invalid), facts)
            })*
        }
    };
}

direct3d! {
    clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR
    [clCreateFromD3D10Texture2DKHR IMAGE2D clCreateFromD3D10Texture3DKHR IMAGE3D]
    CL_MEM_D3D10_RESOURCE_KHR CL_IMAGE_D3D10_SUBRESOURCE_KHR INVALID_D3D10_RESOURCE_KHR
}

direct3d! {
    clGetDeviceIDsFromD3D11KHR clCreateFromD3D11BufferKHR
    [clCreateFromD3D11Texture2DKHR IMAGE2D clCreateFromD3D11Texture3DKHR IMAGE3D]
    CL_MEM_D3D11_RESOURCE_KHR CL_IMAGE_D3D11_SUBRESOURCE_KHR INVALID_D3D11_RESOURCE_KHR
}
