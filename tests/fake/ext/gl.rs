//! OpenGL and EGL. The fake driver takes any name or handle but zero, which each `unsafe` relies on.

use super::*;
use crate::rig::*;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::ext::gl::{self, BufferGL, BufferRenderGL, GlContext, Image2DGL, Image3DGL, ImageGL};
use clhpp::ext::{GlObjectType, egl};
use clhpp::info::{gl_context, gl_texture};
use clhpp::*;
use harness::spec;

const TEXTURE_2D: u32 = 0x0DE1;
const TEXTURE_3D: u32 = 0x806F;
const TEXTURE_2D_ARRAY: u32 = 0x8C1A;

#[test]
fn each_window_system_has_its_properties() {
    with_rig_on(
        only(harness::Platform::default().extensions(["cl_APPLE_gl_sharing"])),
        |rig @ Rig { driver, .. }| {
            let (display, handle) = (foreign(0xD0), foreign(0xC0));
            // SAFETY: see the module.
            let cases: [(_, &[u64]); 5] = unsafe {
                [
                    (GlContext::glx(display, handle), &[0x2008, 0xC0, 0x200A, 0xD0]),
                    (GlContext::egl(display, handle), &[0x2008, 0xC0, 0x2009, 0xD0]),
                    (GlContext::wgl(display, handle), &[0x2008, 0xC0, 0x200B, 0xD0]),
                    (GlContext::cgl(handle), &[0x200C, 0xC0]),
                    (GlContext::cgl_apple(handle), &[0x1000_0000, 0xC0]),
                ]
            };
            for (gl, properties) in cases {
                let expected = [&[0x1084, word(rig.platform.as_raw())], properties, &[0]].concat();
                assert_eq!(
                    gl.get_info::<gl_context::DevicesForGlContextKhr>(&rig.platform)?,
                    rig.devices
                );
                assert_eq!(
                    driver.last_call("clGetGLContextInfoKHR")["properties"].ints(),
                    expected
                );
                Context::builder().share_gl(&gl).build(&rig.devices)?;
                assert_eq!(driver.last_call("clCreateContext")["properties"].ints(), expected);
            }
            Ok(())
        },
    );
}

#[test]
fn objects_are_shared_and_described() {
    // SAFETY: see the module.
    with_rig(|rig @ Rig { driver, context, .. }| unsafe {
        let c = word(context.as_raw());
        let buffer = BufferGL::<u32>::new(context, MemFlags::READ_WRITE, 7)?;
        assert_called(driver, "clCreateFromGLBuffer", &[c, 1, 7]);
        assert_eq!((buffer.len(), buffer.object_info()?), (256, (GlObjectType::BUFFER, 7)));
        rig.kernel(KERNEL)?.set_arg(0, &buffer)?;
        assert_eq!(
            driver.last_call("clSetKernelArg")["arg_value"].bytes(),
            buffer.as_raw().addr().to_ne_bytes()
        );

        let target = BufferRenderGL::new(context, MemFlags::WRITE_ONLY, 8)?;
        assert_called(driver, "clCreateFromGLRenderbuffer", &[c, 2, 8]);
        assert_eq!(
            (target.size(), target.object_info()?),
            ([16, 16], (GlObjectType::RENDERBUFFER, 8))
        );

        let layers = ImageGL::<image_kind::D2Array>::new(
            context,
            MemFlags::READ_ONLY,
            TEXTURE_2D_ARRAY,
            3,
            9,
        )?;
        assert_called(driver, "clCreateFromGLTexture", &[c, 4, TEXTURE_2D_ARRAY.into(), 3, 9]);
        assert_eq!(layers.size(), [16, 16, 4]);
        assert_eq!(layers.get_texture_info::<gl_texture::TextureTarget>()?, TEXTURE_2D_ARRAY);
        assert_eq!(layers.get_texture_info::<gl_texture::MipmapLevel>()?, 3);

        assert_fails(
            Image2DGL::new(context, MemFlags::READ_ONLY, TEXTURE_3D, 0, 1),
            InvalidInput,
            "IMAGE3D",
        );
        assert_fails(
            BufferGL::<[u8; 3]>::new(context, MemFlags::READ_ONLY, 1),
            InvalidInput,
            "whole number",
        );
        assert_fails(
            BufferGL::<u8>::new(context, MemFlags::USE_HOST_PTR, 1),
            InvalidInput,
            "USE_HOST_PTR",
        );
        Ok(())
    });
}

#[test]
fn opencl_1_1_has_its_own_texture_calls() {
    let platform = harness::Platform::version("OpenCL 1.1").extensions(["cl_khr_gl_sharing"]);
    // SAFETY: see the module.
    with_rig_on(only(platform), |Rig { driver, context, .. }| unsafe {
        let (c, flags) = (word(context.as_raw()), MemFlags::READ_ONLY);
        Image2DGL::new(context, flags, TEXTURE_2D, 1, 5)?;
        assert_called(driver, "clCreateFromGLTexture2D", &[c, 4, TEXTURE_2D.into(), 1, 5]);
        Image3DGL::new(context, flags, TEXTURE_3D, 2, 6)?;
        assert_called(driver, "clCreateFromGLTexture3D", &[c, 4, TEXTURE_3D.into(), 2, 6]);
        let layers = ImageGL::<image_kind::D2Array>::new(context, flags, TEXTURE_2D_ARRAY, 0, 1);
        assert_fails(layers, Unsupported, "OpenCL 1.2");
        Ok(())
    });
}

#[test]
fn every_acquire_has_one_release() {
    const RELEASE: &str = "clEnqueueReleaseGLObjects";
    // SAFETY: see the module.
    with_rig(|Rig { driver, context, queue, .. }| unsafe {
        let buffer = BufferGL::<u32>::new(context, MemFlags::READ_WRITE, 7)?;
        let fence = gl::event_from_sync(context, foreign(0x50))?;
        assert_called(driver, "clCreateEventFromGLsyncKHR", &[word(context.as_raw()), 0x50]);
        let objects = [word(queue.as_raw()), 1, word(buffer.as_raw())];

        let held = gl::acquire(queue.after(&fence).with_event(), &[&buffer])?;
        assert_called(
            driver,
            "clEnqueueAcquireGLObjects",
            &[&objects[..], &[1, word(fence.as_raw())]].concat(),
        );
        let acquired = held.event().try_clone()?;
        driver.fail_nth(RELEASE, 1, spec::status("CL_OUT_OF_RESOURCES"));
        let held = held.release(queue).unwrap_err().into_data().unwrap();
        held.release(queue.after(&acquired))?;
        assert_called(driver, RELEASE, &[&objects[..], &[1, word(acquired.as_raw())]].concat());
        assert_eq!((driver.calls(RELEASE), driver.calls("clFinish")), (2, 0));

        let held = gl::acquire(queue, &[&buffer])?;
        driver.clear_calls();
        drop(held);
        assert_eq!(driver.call_names()[..3], ["clEnqueueBarrierWithWaitList", RELEASE, "clFinish"]);
        gl::acquire(queue, &[])?.release(queue)?;
        assert_eq!((driver.calls("clEnqueueAcquireGLObjects"), driver.calls(RELEASE)), (0, 1));
        Ok(())
    });
}

#[test]
fn egl_images_and_syncs_are_shared() {
    // SAFETY: see the module.
    with_rig(|Rig { driver, context, queue, .. }| unsafe {
        let c = word(context.as_raw());
        let image: Image2D =
            egl::image(context, MemFlags::READ_ONLY, foreign(0xD0), foreign(0x10))?;
        assert_called(driver, "clCreateFromEGLImageKHR", &[c, 0xD0, 0x10, 4, 0]);
        let fence = egl::event_from_sync(context, foreign(0xD0), foreign(0x50))?;
        assert_called(driver, "clCreateEventFromEGLSyncKHR", &[c, 0x50, 0xD0]);
        drop(egl::acquire(queue.after(&fence), &[&image])?);
        let objects = [word(queue.as_raw()), 1, word(image.as_raw())];
        assert_called(
            driver,
            "clEnqueueAcquireEGLObjectsKHR",
            &[&objects[..], &[1, word(fence.as_raw())]].concat(),
        );
        assert_called(driver, "clEnqueueReleaseEGLObjectsKHR", &objects);
        Ok(())
    });
}
