//! What reaches the driver.

use super::*;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::info::{build, program, work_group};
use clhpp::*;

#[test]
fn an_image_over_a_buffer_gets_its_pitch() {
    posing_as(ROCM, Fake::new(), |Rig { driver, context, .. }| {
        driver.reply("CL_DEVICE_IMAGE_PITCH_ALIGNMENT", Reply::u32(256));
        let (buffer, builder) = (Buffer::<u32>::zeroed(context, 1024)?, Image2D::builder(context));
        builder.over_buffer(RGBA8, [512, 2], &buffer)?;
        assert_eq!(driver.last_call("clCreateImage")["image_desc"].ints()[5], 2048);
        let tight = builder.over_buffer(RGBA8, [100, 2], &buffer);
        assert_fails(tight, InvalidInput, "400 bytes apart, which is no multiple of 256 pixels");
        builder.pitch(Pitch::new(256, 0)).over_buffer(RGBA8, [100, 2], &buffer).map(drop)
    });
}

#[test]
fn the_names_of_an_unbuilt_program_are_not_asked_for() {
    posing_as(ROCM, Fake::new(), |Rig { driver, context, .. }| {
        let unbuilt = Program::from_source(context, EMPTY_KERNEL)?;
        driver.clear_calls();
        assert_fails(unbuilt.get_info::<program::KernelNames>(), ErrorKind::Driver, "NUM_KERNELS");
        assert_eq!(driver.calls("clGetProgramInfo"), 1);
        Ok(())
    });
}

#[test]
fn queries_for_a_device_that_is_not_the_programs_are_refused() {
    posing_as("Intel(R) OpenCL Graphics", two_devices(), |Rig { driver, devices, .. }| {
        let program = Program::from_source(&Context::new(&devices[..1])?, EMPTY_KERNEL)?;
        program.build("")?;
        let (kernel, why) = (Kernel::new(&program, "empty")?, "is not for the device");
        assert_fails(
            kernel.get_work_group_info::<work_group::LocalMemSize>(&devices[1]),
            InvalidInput,
            why,
        );
        assert_fails(program.get_build_info::<build::Log>(&devices[1]), InvalidInput, why);
        assert_eq!(driver.calls("clGetKernelWorkGroupInfo"), 0);
        kernel.get_work_group_info::<work_group::LocalMemSize>(&devices[0]).map(drop)
    });
}

/// The options that the driver got.
fn passed(rig: &Rig, options: &str) -> Result<String> {
    let program = Program::from_source(&rig.context, EMPTY_KERNEL)?;
    program.build(options)?;
    program.get_build_info::<build::Options>(&rig.device)
}

#[test]
fn options_reach_the_driver_as_they_are_written() {
    with_rig(|rig| {
        let vendors = ["-cl-nv-arch sm_75", "-cl-intel-reqd-eu-thread-count 4"];
        for options in vendors.into_iter().chain(["-D V='3  + 4'", r#"-DQ='"' -I a\ b"#]) {
            assert_eq!(passed(rig, options)?, options);
        }
        assert_eq!(passed(rig, "\u{feff} -DA\t-DB=\"\t\"\r\n")?, "-DA -DB=\"\t\"");
        assert_fails(passed(rig, "-w -I\n"), InvalidInput, "the option -I lacks its value");
        Ok(())
    });
}

#[test]
fn rusticl_gets_each_option_as_one_word() {
    posing_as("rusticl", Fake::new(), |rig| {
        assert_eq!(passed(rig, r#"-D V -DS="abc" -I "a b""#)?, r#"-DV -DS=abc "-Ia b""#);
        assert_fails(passed(rig, r#"-DS=\"abc\""#), Unsupported, "quotation mark");
        assert_fails(passed(rig, "-DV=3 + 4"), InvalidInput, "\"+\" is no option");
        assert_fails(passed(rig, "-DV=\"3"), InvalidInput, "not closed");
        Ok(())
    });
}

#[test]
fn the_version_of_pocl_is_its_own_and_not_that_of_a_remote_device() {
    for (version, is_refused) in
        [("OpenCL 3.0 PoCL 6.0+debian  Linux", true), ("OpenCL 3.0 PoCL 7.1", false)]
    {
        with_driver(Fake::new(), |driver| {
            driver.reply("CL_PLATFORM_NAME", Reply::text("Portable Computing Language"));
            driver.reply("CL_PLATFORM_VERSION", Reply::text(version));
            driver.reply("CL_DRIVER_VERSION", Reply::text("580.178.04"));
            let Rig { context, queue, .. } = &Rig::new(driver, 0)?;
            let image = Image1DBuffer::zeroed(context, RGBA8, [4])?;
            let filled = image.fill(queue, image.whole(), [1_u32; 4]);
            assert_eq!(filled.is_err_and(|error| error.kind() == Unsupported), is_refused);
            Ok(())
        });
    }
}

#[test]
fn a_fault_can_begin_with_a_minor_version() {
    for (version, is_refused) in [("25.0.7-2", false), ("25.1.0-devel", true), ("26.0", true)] {
        with_driver(Fake::new(), |driver| {
            driver.reply("CL_PLATFORM_NAME", Reply::text("rusticl"));
            driver.reply("CL_DRIVER_VERSION", Reply::text(version));
            let Rig { context, queue, .. } = &Rig::new(driver, 0)?;
            let [under, from] = [Buffer::<u32>::zeroed(context, 4)?, Buffer::zeroed(context, 4)?];
            let image = Image1DBuffer::builder(context).over_buffer(RGBA8, [4], &under)?;
            let copied = image.copy_from_buffer(queue, image.whole(), &from, 0);
            assert_eq!(copied.err().map(|error| error.kind()), is_refused.then_some(Unsupported));
            Ok(())
        });
    }
}

#[test]
fn intels_drivers_are_told_apart_by_name_and_by_type() {
    const OLD_CPU: &str = "Intel(R) CPU Runtime for OpenCL(TM) Applications";
    for (name, kind) in
        [(INTEL_CPU, DeviceType::CPU), (OLD_CPU, DeviceType::CPU), (INTEL_CPU, DeviceType::GPU)]
    {
        with_driver(two_devices(), |driver| {
            driver.reply("CL_PLATFORM_NAME", Reply::text(name));
            driver.reply("CL_DEVICE_TYPE", Reply::u64(kind.bits()));
            let Rig { context, devices, queue, .. } = &Rig::new(driver, 0)?;
            Buffer::<u8>::zeroed(context, 1)?.write(queue, 0, &[1])?;
            assert_eq!(driver.calls("clWaitForEvents") == 1, kind == DeviceType::CPU);
            let program = Program::from_source(&Context::new(&devices[..1])?, EMPTY_KERNEL)?;
            let log = program.get_build_info::<build::Log>(&devices[1]);
            assert_eq!(
                log.is_err_and(|error| error.kind() == InvalidInput),
                kind == DeviceType::GPU
            );
            Ok(())
        });
    }
}

#[test]
fn the_explanation_of_an_unset_argument_only_asks() {
    with_rig(|rig| {
        let (kernel, mut launched) = (rig.kernel(SAXPY)?, Ok(()));
        // SAFETY: the arguments fit, and the kernel does nothing.
        let effects = unsafe {
            kernel.set_arg(2, 1.0_f32)?;
            let copy = kernel.duplicate()?;
            rig.effects(|| {
                launched = copy.launch(EnqueueArgs::new(&rig.queue, 1));
                Ok(())
            })?
        };
        assert_eq!(effects, ["clEnqueueNDRangeKernel"]);
        let words = if cfg!(debug_assertions) { "(`x`), 3 (`n`) were never set" } else { "one of" };
        assert_fails(launched, ErrorKind::Driver, words);
        Ok(())
    });
}

#[test]
fn old_rusticl_reads_several_layers_of_rows_only_on_a_cpu() {
    for kind in [DeviceType::CPU, DeviceType::GPU] {
        posing_as("rusticl", Fake::new(), |Rig { driver, context, queue, .. }| {
            driver.reply("CL_DEVICE_TYPE", Reply::u64(kind.bits()));
            let image = Image1DArray::zeroed(context, RGBA8, [3, 2])?;
            image.write(queue, image.whole(), &[1_u32; 6])?;
            image.read(queue, Region::new([0, 1], [3, 1]), &mut [0_u32; 3])?;
            let both = image.read(queue, image.whole(), &mut [0_u32; 6]);
            if kind == DeviceType::CPU {
                return both;
            }
            assert_fails(both, Unsupported, "read one at a time");
            Ok(())
        });
    }
}

#[test]
fn new_rusticl_maps_no_strip_whose_height_is_the_pitch() {
    with_driver(Fake::new(), |driver| {
        driver.reply("CL_PLATFORM_NAME", Reply::text("rusticl"));
        driver.reply("CL_DRIVER_VERSION", Reply::text("25.0"));
        let Rig { context, queue, .. } = &Rig::new(driver, 0)?;
        let image = Image2D::zeroed(context, RGBA8, [8, 8])?;
        // SAFETY: nothing else uses the image.
        let map = |size| unsafe {
            image.map::<_, u32>(queue, Region::new([0, 0], size), MapFlags::READ).map(drop)
        };
        assert_fails(map([4, 8]), Unsupported, "ignores the gaps between rows");
        map([8, 8]).and(map([4, 7]))
    });
}
