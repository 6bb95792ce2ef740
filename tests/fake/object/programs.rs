//! Builds and links that fail.

use crate::rig::*;
use clhpp::info::build;
use clhpp::*;
use harness::{Kind, Reply};

fn logs(error: &Error) -> Vec<(&str, &str)> {
    assert_eq!(error.kind(), clhpp::ErrorKind::Driver, "{error}");
    error.reports().iter().map(|report| (&*report.device_name, &*report.log)).collect()
}

#[test]
fn programs_that_build_on_one_of_two_devices_report_both_logs() {
    with_rig_on(two_devices(), |Rig { driver, device, context, .. }| {
        driver.fail_builds_on(driver.device(0, 1));
        let program = Program::from_source(context, SAXPY)?;
        let error = program.build("").unwrap_err();
        assert_eq!(
            logs(&error),
            [("Fake device 0.0", ""), ("Fake device 0.1", "error: this device refuses\n")]
        );
        assert!(error.to_string().ends_with("--- Fake device 0.1 ---\nerror: this device refuses"));
        assert_eq!(program.get_build_info::<build::Status>(device)?, BuildStatus::SUCCESS);
        Ok(())
    });
}

#[test]
fn programs_keep_their_line_numbers_and_get_no_option_unasked() {
    with_rig(|Rig { driver, context, .. }| {
        let program = Program::from_source(context, "\u{feff}// é\r\n\r\n#error third\r\n")?;
        assert_eq!(
            driver.last_call("clCreateProgramWithSource")["strings"].list()[0].text(),
            "// é\r\n\r\n#error third\r\n"
        );
        assert_fails(
            program.build("-D N=\"a b\""),
            ErrorKind::Driver,
            "<source>:3:2: error: third",
        );
        assert_eq!(driver.last_call("clBuildProgram")["options"].text(), "-D N=\"a b\"");
        Ok(())
    });
}

#[test]
fn programs_whose_link_fails_leak_nothing_with_or_without_a_result() {
    with_rig(|Rig { driver, context, .. }| {
        let object = Program::from_source(context, SAXPY)?;
        object.compile(&[], "", &[])?;
        driver.fail_links_with_program();
        let error = Program::link(context, &[], "", &[&object]).unwrap_err();
        assert_eq!(logs(&error), [("Fake device 0.0", "error: undefined symbol\n")]);

        driver.fail("clLinkProgram", Status::LINK_PROGRAM_FAILURE.as_raw());
        let error = Program::link(context, &[], "", &[&object]).unwrap_err();
        assert_eq!((error.status(), logs(&error)), (Some(Status::LINK_PROGRAM_FAILURE), vec![]));
        assert_eq!(driver.live(Kind::Program), 1);
        Ok(())
    });
}

#[test]
fn programs_whose_log_query_fails_keep_the_first_error() {
    with_rig(|rig| {
        rig.driver.reply("CL_PROGRAM_BUILD_LOG", Reply::status(OUT_OF_RESOURCES));
        let error = rig.program("#error").unwrap_err();
        assert_eq!(error.status(), Some(Status::BUILD_PROGRAM_FAILURE));
        assert!(logs(&error)[0].1.starts_with("(no log: clGetProgramBuildInfo failed"), "{error}");
        Ok(())
    });
}

#[test]
fn a_log_that_ignores_line_directives_is_made_to_follow_them() {
    with_rig(|rig| {
        let log = "<kernel>:2:1: error: a\n<kernel>:5:7: note: b\n<kernel>:x: c\n";
        rig.driver.reply("CL_PROGRAM_BUILD_LOG", harness::Reply::text(log));
        let source = "#line 1 \"a.cl\"\n#error\n#line 40 \"b: é.h\"\n\n\n";
        let logged = |source| rig.program(source).unwrap_err().reports()[0].log.clone();
        assert_eq!(logged(source), "a.cl:1:1: error: a\nb: é.h:41:7: note: b\n<kernel>:x: c\n");
        assert_eq!(logged("#error"), log);
        Ok(())
    });
}

#[test]
fn opencl_3_1_suggests_a_local_size_without_the_extension() {
    let fake = harness::Fake::new().env("LD_PRELOAD", &crate::loader::stand_in::loader_for_3_1());
    with_rig_on(fake.platform(harness::Platform::version("OpenCL 3.1")), |rig| {
        let (kernel, range) = (rig.kernel(EMPTY_KERNEL)?, EnqueueArgs::new(&rig.queue, [64, 4]));
        // SAFETY: the kernel takes no argument.
        let local = unsafe { kernel.suggested_local_size(range) }?;
        assert!(local.len() == 2 && 64 % local[0] == 0 && 4 % local[1] == 0, "{local:?}");
        let call = rig.driver.last_call("clGetKernelSuggestedLocalWorkSize");
        assert_eq!(call["global_work_size"].ints(), [64, 4]);
        Ok(())
    });
}

#[test]
fn a_build_holds_up_no_other_program() {
    with_rig(|rig| {
        let others =
            (0..rounds(2000)).map(|_| rig.program(EMPTY_KERNEL)).collect::<Result<Vec<_>>>()?;
        let slow = Program::from_source(&rig.context, EMPTY_KERNEL)?;
        // SAFETY: no command waits for it.
        let gate = unsafe { UserEvent::new(&rig.context) }?;
        rig.driver.hold_next("clBuildProgram", gate.as_raw());
        rig.driver.clear_calls();
        std::thread::scope(|scope| {
            let build = scope.spawn(|| slow.build(""));
            while rig.driver.calls("clBuildProgram") == 0 {
                std::thread::yield_now();
            }
            // With a shared lock, one of these would never return.
            others.iter().try_for_each(|other| Kernel::new(other, "empty").map(drop))?;
            rig.platform.unload_compiler()?;
            others[0].build("")?;
            assert!(!build.is_finished());
            gate.complete()?;
            build.join().unwrap()
        })
    });
}
