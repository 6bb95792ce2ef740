//! Which function is called, and when none is.

use super::*;
use crate::rig::*;
use clhpp::ErrorKind::Unsupported;
use clhpp::ext::command_buffer::Recorder;
use clhpp::ext::d3d::{DeviceSet, Direct3D, Source};
use clhpp::ext::gl::{self, BufferGL, GlContext};
use clhpp::ext::semaphore::Semaphore;
use clhpp::ext::usm::{OnHost, Usm};
use clhpp::ext::{ExternalHandle, MemoryHandleType, egl, external_memory::Import};
use clhpp::*;
use harness::Fake;

#[test]
fn each_platform_gets_its_own_pointers() {
    Fake::new().platform(Default::default()).platform(Default::default()).run(|driver| {
        let rigs = [0, 1].map(|index| Rig::new(driver, index).unwrap());
        for index in [0, 1, 0] {
            let Rig { context, devices, queue, platform, .. } = &rigs[index];
            driver.clear_calls();
            Recorder::new(queue).unwrap().finalize().unwrap();
            drop(Semaphore::new(context, &devices[0]).unwrap().clone());
            Usm::<u8, OnHost>::zeroed_on(queue, 1).unwrap();
            type Free = unsafe extern "system" fn(*mut std::ffi::c_void, usize) -> i32;
            // SAFETY: that is the signature, and freeing null does nothing.
            unsafe {
                let free = platform.extension_function::<Free>(
                    "cl_intel_unified_shared_memory",
                    "clMemBlockingFreeINTEL",
                );
                assert_eq!(free.unwrap()(context.as_raw(), 0), 0);
            }
            let mut calls = driver.log();
            calls.retain(|call| call.function.ends_with("KHR") || call.function.ends_with("INTEL"));
            assert_eq!(calls.len(), 11, "{calls:#?}");
            assert!(calls.iter().all(|call| call.via_platform == Some(index)), "{calls:#?}");
        }
        assert_eq!(driver.calls("clGetExtensionFunctionAddressForPlatform"), 1, "tables are kept");
    });
}

#[test]
fn a_missing_extension_is_named_and_nothing_is_looked_up() {
    // SAFETY: no call reaches the driver.
    with_rig_on(
        only(harness::Platform::version("OpenCL 3.0")),
        |rig @ Rig { driver, context, devices, queue, platform, .. }| unsafe {
            let (some, flags) = (foreign(1), MemFlags::READ_ONLY);
            let (gl, handle) = (GlContext::cgl(some), ExternalHandle::Pointer(some));
            let attempts = [
                ("cl_khr_command_buffer", Recorder::new(queue).map(drop)),
                ("cl_khr_semaphore", Semaphore::new(context, &devices[0]).map(drop)),
                (
                    "cl_intel_unified_shared_memory",
                    Usm::<u8, OnHost>::zeroed_on(queue, 1).map(drop),
                ),
                (
                    "cl_intel_unified_shared_memory",
                    rig.kernel(KERNEL)?.set_indirect_usm::<OnHost>(true),
                ),
                ("cl_ext_buffer_device_address", Buffer::<u8>::addressable(context).map(drop)),
                ("cl_khr_gl_sharing", Context::builder().share_gl(&gl).build(devices).map(drop)),
                (
                    "cl_khr_gl_sharing",
                    gl.query(platform, info::GlContextInfo::DevicesForGlContextKhr).map(drop),
                ),
                ("cl_khr_gl_sharing", BufferGL::<u8>::new(context, flags, 1).map(drop)),
                ("cl_khr_gl_sharing", gl::acquire(queue, &[]).map(drop)),
                ("cl_khr_gl_event", gl::event_from_sync(context, some).map(drop)),
                (
                    "cl_khr_egl_image",
                    egl::image::<image_kind::D2>(context, flags, some, some).map(drop),
                ),
                ("cl_khr_egl_event", egl::event_from_sync(context, some, some).map(drop)),
                (
                    "cl_khr_d3d10_sharing",
                    Direct3D::V10.devices(platform, Source::Device(some), DeviceSet::All).map(drop),
                ),
                (
                    "cl_khr_d3d11_sharing",
                    Direct3D::V11.buffer::<u8>(context, flags, some).map(drop),
                ),
                (
                    "cl_khr_d3d11_sharing",
                    Context::builder().share_direct3d(Direct3D::V11, some).build(devices).map(drop),
                ),
                (
                    "cl_khr_external_memory",
                    Import::new(context, MemoryHandleType::OPAQUE_WIN32, &handle)
                        .buffer::<u8>(1)
                        .map(drop),
                ),
                (
                    "cl_ext_device_fission",
                    devices[0].fission(&ext::fission::Fission::Equally(1)).map(drop),
                ),
                (
                    "cl_ext_image_requirements_info",
                    ext::image_requirements::ImageRequirements::new(context).map(drop),
                ),
                (
                    "cl_img_cancel_command",
                    platform
                        .extension_function::<fn()>("cl_img_cancel_command", "clCancelCommandsIMG")
                        .map(drop),
                ),
            ];
            attempts
                .into_iter()
                .for_each(|(extension, result)| assert_fails(result, Unsupported, extension));
            assert_eq!(driver.calls("clGetExtensionFunctionAddressForPlatform"), 0);
            Ok(())
        },
    );
}

#[test]
fn a_listed_extension_without_a_function_is_an_error() {
    with_rig(|rig @ Rig { driver, .. }| {
        driver.hide_function("clReleaseSemaphoreKHR");
        assert_fails(
            Semaphore::new(&rig.context, &rig.devices[0]),
            Unsupported,
            "clReleaseSemaphoreKHR",
        );
        Ok(())
    });
}
