//! Programs in every state in every call, and odd options, sources and header names.

use super::case::{cases, fails_as, invalid, rejected, returns};
use crate::rig::Rig;
use clhpp::ErrorKind::{InvalidInput, Unsupported};
use clhpp::info::{BuildInfo, ProgramInfo};
use clhpp::*;

const SOURCE: &str = "kernel void k(global int *x) { *x = 1; }\n#ifdef BREAK\n#error no\n#endif\n";

fn fresh(rig: &Rig) -> Result<Program> {
    Program::from_source(&rig.context, SOURCE)
}

/// A program that has been through `steps`, whether they work or not.
fn after(rig: &Rig, steps: &str) -> Result<Program> {
    let mut program = fresh(rig)?;
    for step in steps.split_whitespace() {
        let link = |options| Program::link(&rig.context, &[], options, &[&program]);
        match step {
            "build" => program.build("")?,
            "compile" => program.compile(&[], "", &[])?,
            "failed-build" => rejected(program.build("-DBREAK")),
            "failed-compile" => rejected(program.compile(&[], "-DBREAK", &[])),
            "refused-build" => returns(program.build("-no-such-option")),
            "library" => program = link("-create-library")?,
            "link" => program = link("")?,
            _ => panic!("{step} is no step"),
        }
    }
    Ok(program)
}

fn ask_everything(rig: &Rig, program: &Program) {
    for &info in ProgramInfo::ALL {
        eprintln!("{info:?}");
        returns(program.query(info));
    }
    for &info in BuildInfo::ALL {
        eprintln!("{info:?}");
        returns(program.query_build(&rig.device, info));
    }
    returns(Kernel::new(program, "k"));
    returns(Kernel::all(program));
}

fn use_everywhere(rig: &Rig, program: &Program) -> Result<()> {
    ask_everything(rig, program);
    fails_as(&[InvalidInput, Unsupported], program.set_specialization_constant(0, 1_u32));
    #[allow(deprecated)]
    returns(program.on_release(|| ()));
    returns(Program::link(&rig.context, &[], "", &[program]));
    returns(fresh(rig)?.compile(&[], "", &[("header.h", program)]));
    returns(program.build(""));
    ask_everything(rig, program);
    returns(program.compile(&[], "", &[]));
    ask_everything(rig, program);
    Ok(())
}

/// Each in turn, on a program of its own.
fn try_options(rig: &Rig, options: &[&str]) -> Result<()> {
    let object = after(rig, "compile")?;
    for options in options {
        eprintln!("options: {options:.40}");
        let program = fresh(rig)?;
        returns(program.build(options));
        returns(program.get_build_info::<info::build::Options>(&rig.device));
        returns(Kernel::new(&program, "k"));
        returns(fresh(rig)?.compile(&[], options, &[]));
        returns(Program::link(&rig.context, &[], options, &[&object]));
    }
    Ok(())
}

fn try_headers(rig: &Rig, names: &[&str]) -> Result<()> {
    let header = Program::from_source(&rig.context, "#define ONE 1\n")?;
    for name in names {
        eprintln!("header: {name:.40}");
        returns(fresh(rig)?.compile(&[], "", &[(name, &header)]));
    }
    Ok(())
}

cases! { |rig|
    unbuilt => use_everywhere(rig, &after(rig, "")?)?;
    failed => use_everywhere(rig, &after(rig, "failed-build")?)?;
    refused => use_everywhere(rig, &after(rig, "refused-build")?)?;
    built_twice => use_everywhere(rig, &after(rig, "build build")?)?;
    built_then_failed => use_everywhere(rig, &after(rig, "build failed-build")?)?;
    built_then_refused => use_everywhere(rig, &after(rig, "build refused-build")?)?;
    compiled => use_everywhere(rig, &after(rig, "compile")?)?;
    compiled_then_failed => use_everywhere(rig, &after(rig, "compile failed-compile")?)?;
    a_library => use_everywhere(rig, &after(rig, "compile library")?)?;
    linked => use_everywhere(rig, &after(rig, "compile link")?)?;
    rebuilt_under_a_kernel => {
        let program = after(rig, "build")?;
        let kernel = Kernel::new(&program, "k")?;
        invalid(program.build("-DBREAK"));
        invalid(program.compile(&[], "", &[]));
        assert_eq!(kernel.get_info::<info::kernel::NumArgs>()?, 1);
        ask_everything(rig, &program)
    };
    built_in => for name in rig.ask::<info::device::BuiltInKernels>().iter() {
        let devices = std::slice::from_ref(&rig.device);
        eprintln!("{name}");
        if let Ok(program) = Program::from_built_in_kernels(&rig.context, devices, &[name]) {
            use_everywhere(rig, &program)?;
            returns(Kernel::new(&program, name));
        }
    };
    linked_with_itself => {
        let object = after(rig, "compile")?;
        invalid(Program::link(&rig.context, &[], "", &[&object, &object]));
        invalid(Program::link(&rig.context, &[], "", &[&object, &fresh(rig)?]));
        invalid(Program::link(&rig.context, &[], "", &[]))
    };
    linked_with_a_symbol_missing => {
        let object = Program::from_source(&rig.context, "void gone(void); kernel void k() { gone(); }")?;
        object.compile(&[], "", &[])?;
        returns(Program::link(&rig.context, &[], "", &[&object]).map(|p| ask_everything(rig, &p)))
    };
    its_own_header => {
        let program = fresh(rig)?;
        returns(program.compile(&[], "", &[("a.h", &program), ("a.h", &program)]))
    };
    sources_without_kernels => for source in ["", " ", "\u{feff}", "int f(void) { return 1; }", "\u{1}é%n"] {
        eprintln!("{source:?}");
        if let Ok(program) = Program::from_source(&rig.context, source) {
            returns(program.build(""));
            ask_everything(rig, &program);
        }
    };
    odd_kernel_names => {
        let program = after(rig, "build")?;
        for name in ["", "k\0", "%s%n", "ké", &"k".repeat(1 << 16)] {
            rejected(Kernel::new(&program, name));
        }
    };
    options_of_blanks => try_options(rig, &[" ", "\t\r\n"])?;
    options_with_open_quotes => try_options(rig, &["\"", "-DA=\"b c", "-DA=\"b c\"", "-D\"\"", "'", "\\", "-DA=\"b c d\"", "-x c"])?;
    options_without_their_value => try_options(rig, &["-D", "-I", "-DA -I ", "-", "-x", "-cl-std="])?;
    options_of_unknown_versions => try_options(rig, &["-cl-std=CL9.9", "-cl-std=CL", "-cl-std=x"])?;
    options_of_other_steps => try_options(rig, &["-create-library", "-enable-link-options", "-x spir"])?;
    options_of_the_compiler_itself => try_options(rig, &["-help", "--version", "-E"])?;
    options_with_odd_characters => try_options(rig, &["-DÉ=é", "-é", "--", "%s%s%n", "-%s%s%n", "-D=", "-DA=\u{1}"])?;
    options_that_are_long => {
        let long = "a".repeat(5000);
        try_options(rig, &[&format!("-{long}"), &format!("-DA={long}"), &"-DA ".repeat(2000)])?
    };
    headers_without_a_name => try_headers(rig, &["", ".", "/", "a/", "../a.h"])?;
    headers_with_odd_names => try_headers(rig, &["a b.h", "é.h", "%s%n", "a/b/c.h", "\"", "a\nb"])?;
    headers_with_long_names => try_headers(rig, &[&"a".repeat(255), &"a".repeat(300), &"a/".repeat(600), &"a".repeat(5000)])?;
}
