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
