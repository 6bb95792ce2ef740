use clhpp::{Buffer, EnqueueArgs, Program, Result};

use crate::rig::Rig;

clhpp::kernels! {
    mod narrow = "tests/support/kernels/spellings.cl";

    /// The same file, with other signatures.
    pub(crate) mod wide = "tests/support/kernels/spellings.cl" {
        define WIDE;
        define OFFSET = -100;
    }

    mod searched = inline "#include <common.h>\nkernel void k(number n) {}" {
        include "tests/support/kernels/include";
    }

    mod declared = "tests/support/kernels/undecided.cl" {
        declare "typedef int word;";
        declare "kernel void fill_float(global float *out, float value)";
        skip widen;
    }

    mod misdeclared = "tests/support/kernels/undecided.cl" {
        declare "kernel void fill_float(global float *out, int value)";
        skip store;
        skip widen;
    }

    mod retyped = inline "#ifdef RETYPE\n#define float int\n#endif\nkernel void real(float x) {}";

    #[cfg(any())]
    mod configured_out = "missing.cl";
}

const BROKEN_LINE: u32 = line!() + 4;
clhpp::kernels! {
    mod broken = inline r#"
        kernel void k(global int *out) {
            *out = missing_inline;
        }
    "#;
}

/// Asserts that the build failed with a log that holds each of `parts`.
#[track_caller]
pub fn fails_with<T: std::fmt::Debug>(built: Result<T>, parts: &[&str]) {
    let error = built.unwrap_err();
    assert_eq!(error.kind(), clhpp::ErrorKind::Driver, "{error}");
    let log = error.to_string();
    for part in parts {
        assert!(log.contains(part), "{part:?} is not in: {log}");
    }
}

#[test]
fn defines_reach_the_scanner_and_the_driver() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let program = Program::from_source(&context, wide::SOURCE)?;
    program.build("-Werror")?;
    let (x, table) = (
        Buffer::from_slice(&context, &[1_i64 << 40])?,
        Buffer::from_slice(&context, &[0, 0, 0, 3])?,
    );
    // SAFETY: the kernel uses one element of `x` and four of the table.
    unsafe {
        wide::Kernels::from_program(&program)?.shift(EnqueueArgs::new(&queue, 1), &x, &x, &table)
    }?;
    assert_eq!(x.read_to_vec(&queue)?, [(1 << 40) + 3 - 100]);
    searched::Kernels::build(&context).map(drop)
}

#[test]
fn an_option_may_change_a_body_but_not_a_signature() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let kernels = narrow::Kernels::build_with_options(&context, "-D OFFSET=20")?;
    let (x, table) = (Buffer::from_slice(&context, &[1_i32])?, Buffer::zeroed(&context, 4)?);
    // SAFETY: the kernel uses one element of `x` and four of the table.
    unsafe { kernels.shift(EnqueueArgs::new(&queue, 1), &x, &x, &table) }?;
    assert_eq!(x.read_to_vec(&queue)?, [21]);
    retyped::Kernels::build(&context)?;
    fails_with(retyped::Kernels::build_with_options(&context, "-D RETYPE"), &["expect", "real"]);
    fails_with(
        narrow::Kernels::build_with_options(&context, "-D WIDE"),
        &["what the launchers of kernels! expect", "shift"],
    );
    Ok(())
}

#[test]
fn the_driver_confirms_declarations_by_hand() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let kernels = declared::Kernels::build(&context)?;
    let (word, reals) = (Buffer::zeroed(&context, 1)?, Buffer::zeroed(&context, 2)?);
    // SAFETY: one element for each work-item.
    unsafe {
        kernels.store(EnqueueArgs::new(&queue, 1), &word, 1 << 20)?;
        kernels.fill_float(EnqueueArgs::new(&queue, 2), &reals, 0.5)?;
    }
    assert_eq!(
        (word.read_to_vec(&queue)?, reals.read_to_vec(&queue)?),
        (vec![1 << 20], vec![0.5; 2])
    );
    fails_with(
        misdeclared::Kernels::build(&context),
        &["what the launchers of kernels! expect", "fill_float"],
    );
    Ok(())
}

#[test]
fn the_log_names_the_file_and_line() {
    let Rig { context, .. } = Rig::new().unwrap();
    let build = |options| narrow::Kernels::build_with_options(&context, options);
    fails_with(
        build("-D BROKEN"),
        &["tests/support/kernels/include/broken.h:3:", "missing_in_header"],
    );
    let line = include_str!("../../support/kernels/spellings.cl")
        .lines()
        .position(|line| line.contains("missing_in_body"))
        .unwrap()
        + 1;
    fails_with(build("-D BROKEN_BODY"), &[&format!("tests/support/kernels/spellings.cl:{line}:")]);
    fails_with(broken::Kernels::build(&context), &[&format!("building.rs:{BROKEN_LINE}:")]);
}

#[test]
fn the_source_is_whole_and_cargo_watches_its_files() {
    assert!(narrow::SOURCE.contains("typedef int number;"));
    assert!(
        !narrow::SOURCE.contains("#include")
            && !narrow::SOURCE.contains(env!("CARGO_MANIFEST_DIR"))
    );
    let Ok(watched) = std::fs::read_to_string(std::env::current_exe().unwrap().with_extension("d"))
    else {
        return harness::skip("the executable is not where Cargo built it");
    };
    for file in ["blas.cl", "common.h", "broken.h"] {
        assert!(watched.contains(file), "{file} is not in: {watched}");
    }
}
