//! The program behind a module's kernels.

use clhpp::info::program;
use clhpp::{Program, Result};

use super::building::fails_with;
use super::cases::launch;
use crate::rig::{Rig, refused};

clhpp::kernels! {
    mod integers = inline "kernel void set(global int *x, int value) { *x = value; }";
    mod twin = inline "kernel void set(global int *y, int value) { *y = -value; }";
    mod reals = inline "kernel void set(global float *x, float value) { *x = value; }";
    mod first = inline "typedef struct { int x; } s; kernel void set(global s *x) {}";
    mod second = inline "typedef struct { float x; } s; kernel void set(global s *x) {}";
    mod nothing = inline "
        #ifdef cl_no_such_extension
        typedef struct { int x; } s;
        kernel void absent(s x) {}
        #endif
        #ifdef LATER
        no_such_type x;
        #endif
    ";
}

#[test]
fn the_program_of_another_module_is_refused_as_source_and_as_binary() -> Result<()> {
    let rig = Rig::new()?;
    let from_source = rig.build(integers::SOURCE, "")?;
    let binaries = from_source.get_info::<program::Binaries>()?;
    // SAFETY: this device made the binary.
    let from_binary =
        unsafe { Program::from_binaries(&rig.context, &[(&rig.device, &binaries[0][..])]) }?;
    from_binary.build("")?;
    let keeps_hash = String::from_utf8_lossy(&binaries[0]).contains("clhpp_signatures_");
    for (program, has_hash) in [(from_source, true), (from_binary, keeps_hash)] {
        if has_hash {
            refused(reals::Kernels::from_program(&program), "another module than `reals`");
        } else {
            harness::skip("the driver's binaries drop unused functions");
        }
        twin::Kernels::from_program(&program)?;
        let kernels = integers::Kernels::from_program(&program)?;
        assert_eq!(launch!(rig, [0], |x| kernels.set(x, 4))?, [4]);
    }
    refused(second::Kernels::from_program(&rig.build(first::SOURCE, "")?), "another module");
    Ok(())
}

#[test]
fn a_program_of_no_module_is_accepted_if_its_signatures_agree() -> Result<()> {
    let rig = Rig::new()?;
    let program = rig.build("kernel void set(global int *x, int value) { *x = 2 * value; }", "")?;
    refused(reals::Kernels::from_program(&program), "do not have the signatures of `mod reals`");
    let kernels = integers::Kernels::from_program(&program)?;
    assert_eq!(launch!(rig, [0], |x| kernels.set(x, 4))?, [8]);
    Ok(())
}

#[test]
fn a_second_set_of_kernels_shares_the_program_and_nothing_else() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = integers::Kernels::build(&rig.context)?;
    let second = kernels.try_clone()?;
    assert_eq!(second.program()?, kernels.program()?);
    assert_ne!(second.set.kernel(), kernels.set.kernel());
    drop(kernels);
    let result = std::thread::scope(|scope| {
        scope
            .spawn(|| {
                let kernels = second;
                launch!(rig, [0], |x| kernels.set(x, 9))
            })
            .join()
    });
    assert_eq!(result.unwrap()?, [9]);
    Ok(())
}

#[test]
fn a_module_builds_where_it_has_no_kernel_and_keeps_its_line_numbers() -> Result<()> {
    let rig = Rig::new()?;
    assert!(!nothing::Kernels::build(&rig.context)?.try_clone()?.has_absent());
    let unbuilt = Program::from_source(&rig.context, nothing::SOURCE)?;
    fails_with(nothing::Kernels::from_program(&unbuilt), &["clCreateKernel", "`absent`"]);
    let line =
        include_str!("programs.rs").lines().position(|line| line.contains("no_such_type")).unwrap()
            + 1;
    fails_with(
        nothing::Kernels::build_with_options(&rig.context, "-DLATER"),
        &[&format!("programs.rs:{line}:")],
    );
    Ok(())
}

#[cfg(feature = "cache")]
#[test]
fn a_cached_program_is_known_by_its_source() -> Result<()> {
    use clhpp::engine::{CacheOutcome, ProgramCache};
    let (rig, folder) = (Rig::new()?, tempfile::tempdir().unwrap());
    let cache = ProgramCache::in_folder(folder.path());
    // No binary of this has a module's hash, as on a driver that drops unused functions.
    let source = "kernel void set(global int *x, int value) { *x = 2 * value; }";
    cache.build(&rig.context, source, "")?;
    let (program, outcome) = cache.build_with_outcome(&rig.context, source, "")?;
    if outcome != CacheOutcome::Loaded {
        harness::skip(format_args!("the program was not cached: {outcome:?}"));
    }
    refused(reals::Kernels::from_program(&program), "do not have the signatures of `mod reals`");
    let kernels = integers::Kernels::from_program(&program)?;
    assert_eq!(launch!(rig, [0], |x| kernels.set(x, 4))?, [8]);
    Ok(())
}
