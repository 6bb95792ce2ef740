//! No test here has a graphics API, so these check only that calls which would kill a driver
//! without the extension never reach it.

use crate::rig::Rig;
use clhpp::ext::d3d::Direct3D;
use clhpp::ext::fission::Fission;
use clhpp::ext::gl::{self, GlContext, Image2DGL};
use clhpp::ext::image_requirements::ImageRequirements;
use clhpp::ext::{egl, external_memory};
use clhpp::info::{device, gl_context};
use clhpp::*;
use std::ptr::null_mut;

#[test]
fn unlisted_extensions_are_refused_by_name() {
    type Attempt = fn(&Rig) -> Result<()>;
    // SAFETY: each is tried only where its extension is missing, so no handle reaches the driver.
    let attempts: [(&str, Attempt); 9] = unsafe {
        [
            ("cl_khr_gl_sharing", |rig| {
                let (gl, platform) = (
                    GlContext::glx(null_mut(), null_mut()),
                    rig.device.get_info::<device::Platform>()?,
                );
                gl.get_info::<gl_context::DevicesForGlContextKhr>(&platform).map(drop)
            }),
            ("cl_khr_gl_sharing", |rig| {
                Image2DGL::new(&rig.context, MemFlags::READ_ONLY, 0x0DE1, 0, 1).map(drop)
            }),
            ("cl_khr_gl_event", |rig| gl::event_from_sync(&rig.context, null_mut()).map(drop)),
            ("cl_khr_egl_image", |rig| egl::acquire(&rig.queue, &[]).map(drop)),
            ("cl_khr_d3d10_sharing", |rig| Direct3D::V10.acquire(&rig.queue, &[]).map(drop)),
            ("cl_khr_d3d11_sharing", |rig| Direct3D::V11.acquire(&rig.queue, &[]).map(drop)),
            ("cl_khr_external_memory", |rig| external_memory::acquire(&rig.queue, &[]).map(drop)),
            ("cl_ext_device_fission", |rig| rig.device.fission(&Fission::Equally(1)).map(drop)),
            ("cl_ext_image_requirements_info", |rig| {
                ImageRequirements::new(&rig.context).map(drop)
            }),
        ]
    };
    let rig = Rig::new().unwrap();
    for (extension, attempt) in attempts {
        match rig.lists(extension) {
            true => harness::skip(format_args!("the device has {extension}")),
            false => crate::rig::assert_unsupported(attempt(&rig), extension),
        }
    }
}
