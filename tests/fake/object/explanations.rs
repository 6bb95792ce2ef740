//! Explanations of mistakes that no driver here refuses, and explanations that fail.

use crate::rig::*;
use clhpp::*;
use harness::{Reply, spec};

#[test]
fn an_explanation_that_fails_leaves_the_plain_error() {
    with_rig(|rig| {
        let program = rig.program(SAXPY)?;
        let plain = "clCreateKernel failed with CL_INVALID_KERNEL_NAME (-46): kernel `axpy`";
        let explained = Kernel::new(&program, "axpy").unwrap_err();
        assert_eq!(explained.to_string(), format!("{plain}: the program has only `saxpy`"));
        rig.driver.fail("clGetProgramInfo", OUT_OF_RESOURCES);
        let error = Kernel::new(&program, "axpy").unwrap_err();
        assert_eq!(error.to_string(), plain);
        let facts = |error: &Error| (error.kind(), error.status(), error.call());
        assert_eq!(facts(&error), facts(&explained));
        Ok(())
    });
}

#[test]
fn a_refusal_without_a_visible_cause_gets_none() {
    with_rig(|rig| {
        let kernel = rig.kernel(EMPTY_KERNEL)?;
        rig.driver.reply("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", Reply::bytes([0; 24]));
        rig.driver.reply("CL_KERNEL_LOCAL_MEM_SIZE", Reply::bytes([0; 8]));
        rig.driver.fail("clEnqueueNDRangeKernel", OUT_OF_RESOURCES);
        // SAFETY: the kernel does nothing.
        let error = unsafe { kernel.launch(EnqueueArgs::new(&rig.queue, 9).local(2)) }.unwrap_err();
        assert!(error.to_string().ends_with("(-5): kernel `empty`"), "{error}");
        Ok(())
    });
}

#[test]
fn old_driver_explanations_use_what_it_has() {
    with_rig_on(versions(&["1.1"]), |rig| {
        let (program, kernel) = (rig.program(SAXPY)?, rig.kernel(SAXPY)?);
        assert_fails(Kernel::new(&program, "axpy"), ErrorKind::Driver, "has only `saxpy`");
        // SAFETY: the driver refuses the launch.
        let unset = unsafe { kernel.launch(EnqueueArgs::new(&rig.queue, 1)) };
        assert_fails(unset, ErrorKind::Driver, "arguments 0, 1, 2, 3 w");
        Ok(())
    });
}

#[test]
fn limits_of_a_launch() {
    with_rig(|rig| {
        let kernel = rig.kernel(EMPTY_KERNEL)?;
        let words = |sizes: &[usize]| Reply::bytes(bytemuck::cast_slice(sizes));
        rig.driver.reply("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", words(&[0; 3]));
        rig.driver.reply("CL_KERNEL_WORK_GROUP_SIZE", words(&[64]));
        rig.driver.reply("CL_KERNEL_LOCAL_MEM_SIZE", Reply::bytes([0; 8]));
        rig.driver.reply("CL_DEVICE_MAX_WORK_ITEM_SIZES", words(&[64, 64, 4]));
        rig.driver.reply("CL_DEVICE_ADDRESS_BITS", Reply::bytes(32_u32.to_ne_bytes()));
        let new = |global: NDRange| EnqueueArgs::new(&rig.queue, global);
        for (status, range, cause) in [
            ("CL_OUT_OF_RESOURCES", new(128.into()).local(128), "this kernel's limit is 64"),
            ("CL_INVALID_WORK_ITEM_SIZE", new([8; 3].into()).local([1, 1, 8]), "[64, 64, 4]"),
            ("CL_INVALID_GLOBAL_OFFSET", new(2.into()).offset(u32::MAX as usize), "32-bit"),
            ("CL_MEM_OBJECT_ALLOCATION_FAILURE", new(1.into()), "CL_DEVICE_GLOBAL_MEM_SIZE"),
        ] {
            rig.driver.clear_calls();
            rig.driver.fail_nth("clEnqueueNDRangeKernel", 1, spec::status(status));
            // SAFETY: the kernel does nothing.
            assert_fails(unsafe { kernel.launch(range) }, ErrorKind::Driver, cause);
        }
        Ok(())
    });
}

#[test]
fn a_device_that_is_left_out() {
    with_rig_on(two_devices(), |rig| {
        let (first, second) = (Context::from_device(&rig.device)?, &rig.devices[1]);
        let words = "Fake device 0.1 is not in the context, which has Fake device 0.0";
        assert_fails(CommandQueue::new(&first, second), ErrorKind::Driver, words);
        let program = Program::from_source(&rig.context, EMPTY_KERNEL)?;
        assert_fails(Kernel::all(&program), ErrorKind::Driver, "call `build` first");
        program.build_for(&rig.devices[1..], "")?;
        // SAFETY: the kernel does nothing.
        let launched = unsafe { Kernel::new(&program, "empty")?.launch_task(&rig.queue) };
        assert_fails(launched, ErrorKind::Driver, "Fake device 0.0, the program is not built");
        Ok(())
    });
}

#[test]
fn options_and_an_image_transfer() {
    with_rig(|rig| {
        let program = Program::from_source(&rig.context, EMPTY_KERNEL)?;
        rig.driver.fail("clBuildProgram", spec::status("CL_INVALID_BUILD_OPTIONS"));
        assert_fails(program.build("-cl-fast"), ErrorKind::Driver, "options were \"-cl-fast\"");
        let builder = Image2D::builder(&rig.context).flags(MemFlags::HOST_NO_ACCESS);
        let image = builder.zeroed(RGBA8, [1, 1])?;
        rig.driver.fail("clEnqueueWriteImage", spec::status("CL_INVALID_OPERATION"));
        let written = image.write(&rig.queue, Region::new([0, 0], [1, 1]), &[0_u32]);
        assert_fails(written, ErrorKind::Driver, "HOST_NO_ACCESS`, so the host cannot write it");
        Ok(())
    });
}

#[test]
fn an_event_without_times() {
    with_rig(|rig| {
        let queue =
            CommandQueue::with_properties(&rig.context, &rig.device, QueueProperties::PROFILING)?;
        rig.driver.progress(harness::Progress::Held);
        assert_fails(queue.marker()?.duration(), ErrorKind::Driver, "`wait` for it first");
        rig.driver.complete_all();
        Ok(())
    });
}
