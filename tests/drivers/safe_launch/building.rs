//! A safe module runs only the text that was proved.

use clhpp::{Buffer, EnqueueArgs, ErrorKind, Kernel, Result, info};

use crate::rig::*;

clhpp::kernels! {
    safe mod mixed = inline "
        #ifndef AT
        #define AT 0
        #endif
        kernel void first(global uint *x) { x[AT] = 5; }
        kernel void shift(global uint *restrict to, global const uint *restrict from) { to[0] = from[1]; }
        kernel void scatter(global const uint *at, global uint *x) { x[at[get_global_id(0)]] = 1; }
        #ifdef cl_no_such_extension
        kernel void absent(global uint *x) { x[0] = 1; }
        #endif
    " { unchecked scatter; }

    safe mod infinite = inline "
        kernel void far(global float *x) { x[0] = x[0] == INFINITY ? 1 : 2; }";

    // A precision of zero prints nothing for the value zero.
    safe mod talkative = inline r#"
        kernel void talk(global int *x) {
            size_t i = get_global_id(0);
            x[i] = printf("%.0d", x[i]);
        }"#;

    safe mod gated = inline "
        #ifdef cl_no_such_extension
        kernel void absent(global uint *x) { x[get_global_id(0)] = 1; }
        #endif";
}

fn first(rig: &Rig, kernels: &mixed::Kernels) -> Result<Vec<u32>> {
    let x = rig.counting(2)?;
    kernels.first(EnqueueArgs::new(&rig.queue, 1), &x)?;
    x.read_to_vec(&rig.queue)
}

#[test]
fn options_that_could_change_the_text_are_refused() -> Result<()> {
    let rig = Rig::new()?;
    for options in ["-include x.h", "-cl-std=CLC++", "-cl-nv-opt-level=1\"-DAT=9\"", "@file"] {
        refused(
            mixed::Kernels::build_with_options(&rig.context, options),
            "could change the kernels that were proved",
        );
    }
    refused(mixed::Kernels::build_with_options(&rig.context, "-w -I ."), "takes no `-I`");
    #[cfg(not(feature = "jit"))]
    for options in ["-D AT=9", "-DAT=9", "-U AT"] {
        refused(mixed::Kernels::build_with_options(&rig.context, options), "the feature `jit`");
    }
    let kernels =
        mixed::Kernels::build_with_options(&rig.context, " -cl-mad-enable\t-cl-std=CL1.2 ")?;
    refused(kernels.program()?.build("-D AT=9"), "cannot be built again");
    assert_eq!(first(&rig, &kernels.try_clone()?)?, [5, 1]);
    Ok(())
}

#[test]
fn infinity_keeps_its_meaning_under_fast_math() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = infinite::Kernels::build_with_options(&rig.context, "-cl-fast-relaxed-math")?;
    let x = Buffer::from_slice(&rig.context, &[f32::INFINITY])?;
    kernels.far(EnqueueArgs::new(&rig.queue, 1), &x)?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [1.0]);
    Ok(())
}

#[test]
fn more_output_than_the_driver_can_hold_does_not_stop_the_next_launch() {
    alone(|| {
        let Rig { context, queue, .. } = &Rig::new()?;
        let kernels = talkative::Kernels::build(context)?;
        let talk = |items: usize| {
            let results = Buffer::<i32>::zeroed(context, items)?;
            kernels.talk(EnqueueArgs::new(queue, items), &results)?;
            results.read_to_vec(queue)
        };
        talk(1 << 18)?;
        assert!(talk(4)?.iter().all(|&result| result >= 0));
        Ok(())
    });
}

#[test]
fn the_program_knows_its_kernels_by_the_names_of_the_source() -> Result<()> {
    let rig = Rig::new()?;
    let program = mixed::Kernels::build(&rig.context)?.program()?;
    for name in ["first", "scatter"] {
        assert_eq!(Kernel::new(&program, name)?.get_info::<info::kernel::FunctionName>()?, name);
    }
    assert!(program.get_info::<info::program::KernelNames>()?.contains("first"));
    assert!(
        mixed::SOURCE.contains("x[AT] = 5;") && mixed::SAFE_SOURCE.contains("clhpp_kernel_first(")
    );
    Ok(())
}

#[test]
fn an_unchecked_kernel_has_an_unsafe_launcher_and_an_absent_one_an_error() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, at, x) =
        (mixed::Kernels::build(&rig.context)?, rig.counting(2)?, Buffer::zeroed(&rig.context, 3)?);
    // SAFETY: both indices are inside `x`.
    unsafe { kernels.scatter(EnqueueArgs::new(&rig.queue, 2), &at, &x) }?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [1, 1, 0]);
    assert!(!kernels.has_absent());
    assert_eq!(
        kernels.absent(EnqueueArgs::new(&rig.queue, 1), &x).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
    Ok(())
}

#[test]
fn a_program_without_kernels_gains_none_by_being_built_again() -> Result<()> {
    let kernels = gated::Kernels::build(&Rig::new()?.context)?;
    kernels.program()?.build("-Dcl_no_such_extension")?;
    assert!(!kernels.try_clone()?.has_absent());
    Ok(())
}

#[cfg(feature = "cache")]
#[test]
fn the_cache_has_a_safe_route() -> Result<()> {
    use clhpp::engine::{CacheOutcome, ProgramCache};

    let (rig, folder) = (Rig::new()?, tempfile::tempdir().unwrap());
    let cache = ProgramCache::in_folder(folder.path().join("cache"));
    refused(mixed::Kernels::build_cached(&rig.context, &cache, "-include x.h"), "`-include`");
    for is_loaded in [false, true] {
        let (kernels, outcome) = mixed::Kernels::build_cached(&rig.context, &cache, "")?;
        assert_eq!(matches!(outcome, CacheOutcome::Loaded), is_loaded, "{outcome:?}");
        assert_eq!(first(&rig, &kernels)?, [5, 1]);
    }
    // The checked form is built by the first launch that needs it.
    let entries = || std::fs::read_dir(cache.folder().unwrap()).unwrap().count();
    let ((kernels, _), before) =
        (mixed::Kernels::build_cached(&rig.context, &cache, "")?, entries());
    let x = rig.counting(2)?;
    kernels.shift(EnqueueArgs::new(&rig.queue, 1), &x, &x)?;
    assert_eq!((x.read_to_vec(&rig.queue)?, entries()), (vec![1, 1], before + 1));
    Ok(())
}
