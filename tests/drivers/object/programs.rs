//! Programs from source and from binaries; compiling and linking.

use crate::rig::{Rig, alone, received};
use clhpp::info::{build, device, program};
use clhpp::*;

const ANSWER: &str = "kernel void k(global uint *x) { *x = ANSWER; }";

/// What the kernel of [`ANSWER`] writes.
fn answer(rig: &Rig, program: &Program) -> Result<u32> {
    // SAFETY: it writes one element.
    Ok(unsafe { rig.output_of(&Kernel::new(program, "k")?, 1) }?[0])
}

#[test]
fn sources_are_joined_as_editors_save_them() -> Result<()> {
    let rig = Rig::new()?;
    let sources = ["\u{feff}// café\r\n#define ANS", "", "WER \\\r\n 42\r\n", ANSWER];
    let program = Program::from_sources(&rig.context, &sources)?;
    program.build_for(std::slice::from_ref(&rig.device), "\u{feff}-D A\r\n\t-DB\r\n")?;
    assert_eq!(answer(&rig, &program)?, 42);
    Ok(())
}

#[test]
fn a_failed_build_carries_the_log() -> Result<()> {
    let rig = Rig::new()?;
    let program = Program::from_source(&rig.context, &format!("\n\n{ANSWER}"))?;
    let error = program.build("").unwrap_err();
    assert_eq!(error.status(), Some(Status::BUILD_PROGRAM_FAILURE));
    let [report] = error.reports() else { panic!("one device has one report: {error}") };
    assert_eq!(report.device_name, rig.device.get_info::<device::Name>()?);
    assert!(report.log.contains("ANSWER") && report.log.contains(":3:"), "{error}");
    assert_eq!(program.get_build_info::<build::Status>(&rig.device)?, BuildStatus::ERROR);
    Ok(())
}

#[test]
fn a_second_build_replaces_the_first() -> Result<()> {
    let rig = Rig::new()?;
    let program = Program::from_source(&rig.context, ANSWER)?;
    for value in [1, 2] {
        // A driver's thread may hold the first kernel for a moment after it has run.
        let busy = |built: &Result<()>| {
            built.as_ref().is_err_and(|it| it.status() == Some(Status::INVALID_OPERATION))
        };
        let attempts = (0..1000).map(|_| program.build(&format!("-DANSWER={value}")));
        let pause = |_: &_| std::thread::sleep(std::time::Duration::from_millis(10));
        attempts.inspect(pause).find(|built| !busy(built)).expect("the kernel is let go")?;
        assert_eq!(answer(&rig, &program)?, value);
    }
    Ok(())
}

#[test]
fn a_binary_loads_in_another_context() -> Result<()> {
    let (first, second) = (Rig::new()?, Rig::new()?);
    let built = first.build(ANSWER, "-DANSWER=5")?;
    let binaries = built.get_info::<program::Binaries>()?;
    assert_eq!(built.get_info::<program::BinarySizes>()?, [binaries[0].len()]);
    // SAFETY: this is the whole binary, for the same device.
    let loaded =
        unsafe { Program::from_binaries(&second.context, &[(&second.device, &binaries[0])]) }?;
    loaded.build("")?;
    assert_eq!(answer(&second, &loaded)?, 5);
    Ok(())
}

#[test]
fn objects_and_libraries_link() -> Result<()> {
    let rig @ Rig { context, device, .. } = &Rig::new()?;
    let header = Program::from_source(context, "uint twice(uint);\n#define ANSWER twice(21)\n")?;
    let main = Program::from_sources(context, &["#include \"twice.h\"\n", ANSWER])?;
    let twice = Program::from_source(context, "uint twice(uint n) { return 2 * n; }")?;
    main.compile(&[], "", &[("twice.h", &header)])?;
    twice.compile(std::slice::from_ref(device), "", &[])?;
    let library = Program::link(context, &[], "-create-library", &[&twice])?;
    let linked = Program::link(context, &[], "", &[&main, &library])?;
    let kinds = [&main, &library, &linked].map(|p| p.get_build_info::<build::BinaryType>(device));
    let expected = [BinaryType::COMPILED_OBJECT, BinaryType::LIBRARY, BinaryType::EXECUTABLE];
    assert_eq!(kinds.map(Result::unwrap), expected);
    assert_eq!(answer(rig, &linked)?, 42);
    Ok(())
}

#[test]
fn a_failed_compile_carries_the_log() -> Result<()> {
    let error =
        Program::from_source(&Rig::new()?.context, ANSWER)?.compile(&[], "", &[]).unwrap_err();
    assert_eq!((error.kind(), error.call()), (ErrorKind::Driver, Some("clCompileProgram")));
    assert!(error.reports()[0].log.contains("ANSWER"), "{error}");
    Ok(())
}

#[test]
fn a_background_build_reports_either_way() -> Result<()> {
    let rig = Rig::new()?;
    let (sender, receiver) = std::sync::mpsc::channel();
    for (options, expected) in [("-DANSWER=8", Some(8)), ("", None)] {
        let sender = sender.clone();
        let done = move |program, outcome: Result<()>| drop(sender.send(outcome.map(|()| program)));
        Program::from_source(&rig.context, ANSWER)?.build_in_background(options, done)?;
        assert_eq!(received(&receiver).and_then(|built| answer(&rig, &built)).ok(), expected);
    }
    Ok(())
}

#[test]
fn the_compiler_comes_back_after_it_is_unloaded() {
    alone(|| {
        let rig = Rig::new()?;
        let before = rig.build(ANSWER, "-DANSWER=3")?;
        Platform::get_default()?.unload_compiler()?;
        let after = rig.build(ANSWER, "-DANSWER=4")?;
        assert_eq!((answer(&rig, &before)?, answer(&rig, &after)?), (3, 4));
        Ok(())
    });
}

#[test]
fn a_built_in_kernel_that_the_device_lacks_is_named() -> Result<()> {
    let Rig { context, device, .. } = Rig::new()?;
    let error = Program::from_built_in_kernels(&context, &[device], &["no.such"]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("no.such"), "{error}");
    Ok(())
}
