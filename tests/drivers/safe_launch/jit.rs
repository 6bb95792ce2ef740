//! Defines and source that are known only at run time.

#![forbid(unsafe_code)]

use clhpp::{AnyArg, Buffer, EnqueueArgs, KernelValue, Local, Result, SafeProgram, Void};

use super::faults::faulted;
use crate::rig::*;

clhpp::kernels! {
    safe mod tuned = inline "
        #ifndef REAL
        #define REAL uint
        #endif
        #ifndef WIDTH
        #define WIDTH 1
        #endif
        typedef struct { uint of[WIDTH]; } row;
        #ifndef NO_MARK
        kernel void mark(global REAL *x) { x[AT] = 9; }
        #endif
        kernel void clear(global row *rows) { rows->of[0] = 0; }
    " { define AT = 0; }
}

#[test]
fn a_safe_module_is_checked_again_under_its_defines() -> Result<()> {
    let rig = Rig::new()?;
    let mark = |options: &str| {
        let (kernels, x) =
            (tuned::Kernels::build_with_options(&rig.context, options)?, rig.counting(3)?);
        kernels.try_clone()?.mark(EnqueueArgs::new(&rig.queue, 1), &x)?;
        x.read_to_vec(&rig.queue)
    };
    assert_eq!(mark("")?, [9, 1, 2]);
    assert_eq!(mark("-DAT=7 -D \"AT=1 + 1\" -D REAL=int -U REAL")?, [0, 1, 9]);
    refused(mark("-D AT=3"), "could write `x[3]` at tests");
    refused(mark("-U AT"), "jit.rs:20: in kernel `mark`");
    refused(mark("-D REAL=float"), "the type of `global uint *x` in kernel `mark`");
    refused(mark("-D WIDTH=2"), "the layout of `global row *rows` in kernel `clear`");
    refused(mark("-D NO_MARK"), "remove the kernel `mark`");
    refused(mark("-D"), "`-D` needs a name");
    Ok(())
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, KernelValue)]
#[repr(C)]
struct Span {
    start: i32,
    step: i32,
}

const SOURCE: &str = "
    typedef struct { int start, step; } span;
    kernel void pick(global const uint *at, global uint *x, span s, local uint *own) {
        own[0] = at[s.start + s.step * get_global_id(0)];
        x[own[0]] = VALUE;
    }
    kernel void typo(global uint *x) { x[0] = nmae; }
    kernel void sized(size_t n) {}";

#[test]
fn generated_source_gets_the_checks_of_a_safe_module() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = SafeProgram::build(&rig.context, SOURCE, "-D VALUE=8")?.kernel("pick")?;
    let (at, x) = (rig.counting(4)?, rig.counting(3)?);
    let pick = |start: i32| {
        let arguments = [
            (&at).into(),
            (&x).into(),
            Span { start, step: 1 }.into(),
            Local::<u32>::new(1).into(),
        ];
        kernel.launch(EnqueueArgs::new(&rig.queue, 1), &arguments)?;
        x.read_to_vec(&rig.queue)
    };
    assert_eq!(pick(1)?, [0, 8, 2]);
    faulted(pick(3), "`x[own[0]]` at <source>:5 with the index 3");
    refused(pick(4), "could read `at[4]` at <source>:4");
    assert_eq!(kernel.checked_accesses(), ["`x[own[0]]` at <source>:5"]);
    assert_eq!(kernel.for_queries()?.get_info::<clhpp::info::kernel::FunctionName>()?, "pick");
    Ok(())
}

#[test]
fn arguments_are_compared_with_the_source() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = SafeProgram::build(&rig.context, SOURCE, "-D VALUE=8")?.kernel("pick")?;
    let (x, one) = (rig.counting(3)?, EnqueueArgs::new(&rig.queue, 1));
    let floats = x.cast::<f32>()?;
    let with = |index: usize, argument: AnyArg| {
        let span = Span { start: 0, step: 0 };
        let mut all = [(&x).into(), (&x).into(), span.into(), Local::<u32>::new(1).into()];
        all[index] = argument;
        kernel.launch(one, &all)
    };
    refused(kernel.launch(one, &[(&x).into()]), "takes 4 arguments, not 1");
    refused(with(1, (&floats).into()), "argument 1 of kernel `pick` is `global uint *x`");
    refused(with(1, 0_u64.into()), "this `ulong` does not fit");
    refused(with(2, 0_u64.into()), "argument 2");
    refused(with(3, (&x).into()), "argument 3");
    refused(with(0, AnyArg::new::<(u32, u32)>((1, 2))), "which a safe launch does not take");
    with(1, AnyArg::new::<Buffer<Void>>(&floats))?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [8, 1, 2]);
    Ok(())
}

#[test]
fn a_wrong_kernel_does_not_take_the_others_with_it() -> Result<()> {
    let program = SafeProgram::build(&Rig::new()?.context, SOURCE, "-D VALUE=8")?;
    assert_eq!(Vec::from_iter(program.kernel_names()), ["pick"]);
    refused(program.kernel("typo"), "<source>:7: in kernel `typo`: `nmae`");
    refused(program.kernel("sized"), "`size_t` depends on the device");
    refused(program.kernel("pack"), "no kernel `pack`, but it has `pick`");
    Ok(())
}

#[test]
fn wrong_source_is_an_error_even_on_a_small_stack() -> Result<()> {
    let rig = Rig::new()?;
    let deep = format!(
        "\nkernel void k(global int *x) {{ *x = {}1{}; }}",
        "(".repeat(9999),
        ")".repeat(9999)
    );
    let attempts = || {
        let build = |source: &str, options: &str| SafeProgram::build(&rig.context, source, options);
        refused(build(&deep, ""), "<source>:2: ");
        refused(build("", ""), "defines no kernel");
        refused(build("#include \"absent.h\"", ""), "name its folder with `-I`");
        refused(build(SOURCE, "-D \"VALUE=1\n#include <x>\""), "must be one line");
        refused(build(SOURCE, "-include x.h"), "`-include`");
    };
    let small = std::thread::Builder::new().stack_size(64 << 10);
    std::thread::scope(|scope| small.spawn_scoped(scope, attempts).unwrap().join().unwrap());
    Ok(())
}

#[cfg(feature = "cache")]
#[test]
fn the_cache_follows_defines_and_included_files() -> Result<()> {
    use clhpp::engine::{CacheOutcome, ProgramCache};

    let (rig, folder) = (Rig::new()?, tempfile::tempdir().unwrap());
    let cache = ProgramCache::in_folder(folder.path().join("cache"));
    let (x, one) = (rig.counting(2)?, EnqueueArgs::new(&rig.queue, 1));
    let source = "#include \"value.h\"\nkernel void set(global uint *x) { *x = VALUE; }";
    let options = format!("-I \"{}\"", folder.path().display());
    for (value, expected) in
        [(4, CacheOutcome::Stored), (4, CacheOutcome::Loaded), (5, CacheOutcome::Stored)]
    {
        std::fs::write(folder.path().join("value.h"), format!("#define VALUE {value}")).unwrap();
        let (program, outcome) = SafeProgram::build_cached(&rig.context, &cache, source, &options)?;
        program.kernel("set")?.launch(one, &[(&x).into()])?;
        assert_eq!((x.read_to_vec(&rig.queue)?[0], outcome), (value, expected));
    }
    for expected in [CacheOutcome::Stored, CacheOutcome::Loaded] {
        let (kernels, outcome) = tuned::Kernels::build_cached(&rig.context, &cache, "-D AT=1")?;
        kernels.mark(one, &x)?;
        assert_eq!((x.read_to_vec(&rig.queue)?, outcome), (vec![5, 9], expected));
    }
    Ok(())
}
