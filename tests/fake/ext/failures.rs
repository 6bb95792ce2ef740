//! Each driver call of each extension fails in turn. The fake driver takes any foreign handle but
//! null, and runs no kernel, which each `unsafe` relies on.

use super::*;
use crate::rig::*;
use clhpp::ext::command_buffer::Recorder;
use clhpp::ext::d3d::{DeviceSet, Direct3D, Source};
use clhpp::ext::external_memory::{self, Import};
use clhpp::ext::fission::Fission;
use clhpp::ext::gl::{self, BufferGL, BufferRenderGL, GlContext, Image2DGL};
use clhpp::ext::image_requirements::ImageRequirements;
use clhpp::ext::semaphore::Semaphore;
use clhpp::ext::usm::{OnDevice, OnHost, Shared, Usm};
use clhpp::ext::*;
use clhpp::*;

const FLAGS: MemFlags = MemFlags::READ_WRITE;

/// No run may crash or leak, and the last, in which nothing fails, must succeed.
#[track_caller]
fn sweep_on(platform: harness::Platform, program: impl Fn(&Rig) -> Result<()>) {
    with_rig_on(only(platform), |rig @ Rig { driver, .. }| {
        let (status, mut outcome) = (harness::spec::status("CL_OUT_OF_RESOURCES"), Ok(()));
        let points = driver.fail_each_call(status, || outcome = program(rig));
        println!("failure points: {points}");
        assert!(points > 0);
        outcome
    });
}

#[track_caller]
fn sweep(program: impl Fn(&Rig) -> Result<()>) {
    sweep_on(harness::Platform::default(), program);
}

#[test]
fn opengl() {
    // SAFETY: see the module.
    sweep(|Rig { platform, devices, context, queue, .. }| unsafe {
        let shared = GlContext::glx(foreign(1), foreign(2));
        shared.get_info::<info::gl_context::DevicesForGlContextKhr>(platform)?;
        Context::builder().share_gl(&shared).build(devices)?;
        let buffer = BufferGL::<u32>::new(context, FLAGS, 7)?;
        let target = BufferRenderGL::new(context, FLAGS, 8)?;
        let texture = Image2DGL::new(context, FLAGS, 0x0DE1, 2, 9)?;
        assert_eq!(buffer.object_info()?.1, 7);
        assert_eq!(texture.get_texture_info::<info::gl_texture::MipmapLevel>()?, 2);
        let fence = gl::event_from_sync(context, foreign(3))?;
        Ok(gl::acquire(queue.after(&fence), &[&buffer, &target, &texture])?.release(queue)?)
    });
}

#[test]
fn egl() {
    // SAFETY: see the module.
    sweep(|Rig { context, queue, .. }| unsafe {
        let image: Image2D = egl::image(context, FLAGS, foreign(1), foreign(2))?;
        let fence = egl::event_from_sync(context, foreign(1), foreign(3))?;
        egl::acquire(queue.after(&fence), &[&image]).map(drop)
    });
}

#[test]
fn direct3d() {
    for version in [Direct3D::V10, Direct3D::V11] {
        // SAFETY: see the module.
        sweep(|Rig { platform, context, queue, .. }| unsafe {
            let devices = version.devices(platform, Source::Device(foreign(1)), DeviceSet::All)?;
            Context::builder().share_direct3d(version, foreign(1)).build(&devices)?;
            let buffer = version.buffer::<f32>(context, FLAGS, foreign(2))?;
            let flat = version.texture_2d(context, FLAGS, foreign(3), 0)?;
            let deep = version.texture_3d(context, FLAGS, foreign(4), 0)?;
            Ok(version.acquire(queue, &[&buffer, &flat, &deep])?.release(queue)?)
        });
    }
}

#[test]
fn semaphores() {
    // SAFETY: see the module. Each semaphore is new, and gets one signal and one wait.
    sweep(|Rig { devices, context, queue, .. }| unsafe {
        let kind = SemaphoreHandleType::OPAQUE_WIN32;
        let ready = Semaphore::exportable(context, &devices[0], kind)?;
        Semaphore::import(context, &devices[0], kind, &ready.export(kind)?)?;
        Semaphore::retain(context, &devices[0], ready.as_raw())?.signal(queue)?;
        ready.wait(queue.with_event())?.wait()
    });
}

#[test]
fn external_memory() {
    // SAFETY: see the module.
    sweep(|Rig { context, queue, .. }| unsafe {
        let handle = ExternalHandle::Pointer(foreign(1));
        let import = Import::new(context, MemoryHandleType::OPAQUE_WIN32, &handle);
        let (buffer, image): (_, Image2D) = (import.buffer::<u8>(4)?, import.image(RGBA8, [1, 1])?);
        Ok(external_memory::acquire(queue, &[&buffer, &image])?.release(queue)?)
    });
}

#[test]
fn command_buffers() {
    // SAFETY: see the module. `x` outlives the command buffer.
    sweep(|rig| unsafe {
        let (x, kernel) = (Buffer::<u32>::zeroed(&rig.context, 8)?, rig.kernel(KERNEL)?);
        let image = Image2D::zeroed(&rig.context, RGBA8, [2, 1])?;
        let recorder = Recorder::with_flags(&[&rig.queue], CommandBufferFlags::MUTABLE)?;
        x.fill(&recorder, ..2, 1)?;
        image.copy_from_buffer(&recorder, image.whole(), &x, 0)?;
        image.copy_to_buffer(&recorder, image.whole(), &x, 2)?;
        kernel.set_arg(0, (&x, 1_u32, Local::<u32>::new(1)))?;
        let place = recorder.mutable(MutableDispatchFields::ARGUMENTS);
        let launch = kernel.launch(EnqueueArgs::new(place, 8))?;
        x.copy_to(recorder.after(&[launch.sync_point()]), 3..4, &x, 7)?;
        let mut commands = recorder.finalize()?;
        commands.update(&[launch.change().arg(1, 2_u32)?])?;
        commands.enqueue(rig.queue.with_event())?.wait()?;
        assert_eq!(x.read_to_vec(&rig.queue)?, [1, 1, 1, 1, 0, 0, 0, 1]);
        Ok(())
    });
}

#[test]
fn unified_shared_memory() {
    sweep(|rig @ Rig { queue, .. }| {
        let (mut x, mut y) = (Usm::<u32, Shared>::zeroed_on(queue, 3)?, [0]);
        let host = Usm::<u32, OnHost>::from_slice_on(queue, &[1])?;
        let device = Usm::<u32, OnDevice>::from_slice_on(queue, &host)?;
        device.copy_to(queue, .., &mut x, 1)?;
        device.read(queue, 0, &mut y)?;
        x.fill_range(queue, 2.., 5)?;
        x.migrate(queue, 1.., MigrationFlags::HOST)?;
        assert_eq!((&*x, y), (&[0, 1, 5][..], [1]));
        // SAFETY: see the module.
        unsafe { rig.kernel(KERNEL)?.set_arg(0, &x) }?;
        Ok(x.free_blocking()?)
    });
}

#[test]
fn device_addresses_and_image_requirements() {
    sweep(|rig| {
        let buffer = Buffer::<u32>::addressable(&rig.context)?.zeroed(4)?;
        // SAFETY: see the module.
        unsafe { rig.kernel(KERNEL)?.set_arg(0, buffer.device_address(&rig.devices[0], 1)?) }?;
        let image = ImageRequirements::new(&rig.context)?.format(RGBA8);
        let size = image.size::<image_kind::D2>([5, 3])?;
        assert_eq!(size.get_info::<info::image_requirements::SizeExt>()?, 60);
        Ok(())
    });
}

#[test]
fn fission() {
    let platform = harness::Platform::version("OpenCL 1.2").extensions(["cl_ext_device_fission"]);
    sweep_on(platform, |rig| {
        Context::new(&rig.devices[0].fission(&Fission::Equally(4))?).map(drop)
    });
}
