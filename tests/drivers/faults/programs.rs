//! Builds, binaries and launches that killed a driver or gave wrong results.

use super::platform_name;
use crate::rig::*;
use clhpp::info::{device, program};
use clhpp::*;

const COUNTER: &str = "global uint n = 40; kernel void k(global uint *x) { x[0] = ++n; }";

fn with_program_variables() -> Result<Option<Rig>> {
    let rig = Rig::new()?;
    let features = rig.ask::<device::OpenclCFeatures>();
    let present =
        features.iter().any(|it| it.name() == "__opencl_c_program_scope_global_variables");
    if !present {
        harness::skip("the device has no program-scope variables");
    }
    Ok(present.then_some(rig))
}

#[track_caller]
fn assert_counts(rig: &Rig, program: &Program) -> Result<()> {
    let kernel = Kernel::new(program, "k")?;
    // SAFETY: the kernel writes one element.
    let outputs = unsafe { [rig.output_of(&kernel, 1)?, rig.output_of(&kernel, 1)?] };
    assert_eq!(outputs, [[41], [42]]);
    Ok(())
}

#[test]
fn variables_keep_their_values_when_the_binaries_are_read() -> Result<()> {
    let Some(rig) = with_program_variables()? else { return Ok(()) };
    let program = rig.build(COUNTER, "-cl-std=CL3.0")?;
    let sizes = program.get_info::<program::BinarySizes>()?;
    assert!(sizes[0] > 0 && !program.get_info::<program::Binaries>()?[0].is_empty());
    assert_counts(&rig, &program)
}

#[test]
fn variables_keep_their_values_in_a_linked_program_and_in_one_from_its_binaries() -> Result<()> {
    let Some(rig) = with_program_variables()? else { return Ok(()) };
    let object = Program::from_source(&rig.context, COUNTER)?;
    object.compile(&[], "-cl-std=CL3.0", &[])?;
    let linked = Program::link(&rig.context, &[], "", &[&object])?;
    drop(object);
    let binaries = linked.get_info::<program::Binaries>()?;
    assert_counts(&rig, &linked)?;
    // SAFETY: the binary is whole, and of this device.
    let loaded = unsafe { Program::from_binaries(&rig.context, &[(&rig.device, &binaries[0])]) }?;
    loaded.build("")?;
    assert!(!loaded.get_info::<program::Binaries>()?[0].is_empty());
    assert_counts(&rig, &loaded)
}

#[cfg(feature = "cache")]
#[test]
fn variables_keep_their_values_in_the_cache() -> Result<()> {
    use clhpp::engine::{CacheOutcome, ProgramCache};
    let Some(rig) = with_program_variables()? else { return Ok(()) };
    let folder = tempfile::tempdir().unwrap();
    for expected in [CacheOutcome::Stored, CacheOutcome::Loaded] {
        let cache = ProgramCache::in_folder(folder.path());
        let (program, outcome) =
            cache.build_with_outcome(&rig.context, COUNTER, "-cl-std=CL3.0")?;
        assert_eq!(outcome, expected);
        assert_counts(&rig, &program)?;
    }
    Ok(())
}

#[test]
fn a_long_expression_builds_on_a_small_stack() {
    alone(|| {
        let source =
            format!("kernel void k(global int *x, int v) {{ x[0] = v{}; }}", " + v".repeat(8999));
        let program = Program::from_source(&Rig::new()?.context, &source)?;
        let thread = std::thread::Builder::new().stack_size(256 << 10);
        thread.spawn(move || program.build("")).unwrap().join().unwrap()
    });
}

#[test]
fn quoted_values_of_macros_reach_the_kernel() {
    alone(|| {
        let (rig, source) =
            (Rig::new()?, "kernel void k(global uint *x) { uint abc = 3; *x = S * V; }");
        let program = rig.build(source, "-DS=\"abc\"\r\n\t-D V=\"(3 + 4)\"\n")?;
        // SAFETY: the kernel writes one element.
        assert_eq!(unsafe { rig.output_of(&Kernel::new(&program, "k")?, 1) }?, [21]);
        Ok(())
    });
}

#[cfg(feature = "macros")]
#[test]
fn a_struct_with_a_long_arrives_whole_or_is_refused() -> Result<()> {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, KernelValue)]
    #[repr(C)]
    struct Wide {
        numbers: [u64; 2],
    }
    let rig = Rig::new()?;
    let kernel = rig.kernel(
        "typedef struct { ulong numbers[2]; } Wide;
        kernel void k(global uint *x, Wide wide) { x[0] = wide.numbers[1]; }",
    )?;
    // SAFETY: the struct is the kernel's, which writes one element.
    let output = unsafe {
        kernel.set_arg(1, Wide { numbers: [5, 7] }).and_then(|()| rig.output_of(&kernel, 1))
    };
    unless_faulty(output.map(|output| assert_eq!(output, [7])))
}

#[test]
fn too_much_local_memory_does_not_end_the_process() {
    alone(|| {
        let rig = Rig::new()?;
        let kernel = rig.kernel(
            "kernel void k(volatile local uchar *a, volatile local uchar *b, global uchar *x) {
            a[get_local_id(0)] = b[get_local_id(0)] = 7;
            barrier(CLK_LOCAL_MEM_FENCE);
            x[0] = a[0] + b[0];
        }",
        )?;
        let sum = Buffer::<u8>::zeroed(&rig.context, 1)?;
        let present = rig.ask::<device::LocalMemSize>() as usize;
        for sizes in [[2 * present, 1], [present, present]] {
            // SAFETY: the kernel uses the first byte of each argument.
            let launched = unsafe {
                let arguments = (Local::<u8>::new(sizes[0]), Local::<u8>::new(sizes[1]), &sum);
                kernel.set_arg(0, arguments).and_then(|()| kernel.launch_task(&rig.queue))
            };
            if ["Portable Computing Language", "rusticl"].contains(&&*platform_name(&rig)?) {
                let needed = sizes[0] + sizes[1];
                refused(
                    launched,
                    &format!("{needed} bytes of local memory, but the device has {present}"),
                );
            }
            let _ = rig.queue.finish();
        }
        Ok(())
    });
}

#[test]
fn a_kernel_with_the_name_of_a_built_in_function_is_found_or_explained() -> Result<()> {
    let program =
        Program::from_source(&Rig::new()?.context, "kernel void normalize(global int *x) {}")?;
    // Some compilers refuse the name.
    if program.build("").is_ok()
        && let Err(error) = Kernel::new(&program, "normalize")
    {
        assert!(error.to_string().contains("the driver renames a kernel"), "{error}");
    }
    Ok(())
}

#[test]
fn one_kernel_runs_over_growing_ranges_on_several_queues_and_contexts() {
    const SOURCE: &str = "kernel void k(global uint *x) {
        for (volatile int i = 0; i < 200; i++) {}
        x[get_global_id(0)] += 1;
    }";
    alone(|| {
        let rigs = [Rig::new()?, Rig::new()?];
        // SAFETY: no command waits for it. So it must not keep the launches from waiting for each other.
        let _unused = unsafe { UserEvent::new(&rigs[0].context) }?;
        let work = |thread: usize| -> Result<()> {
            let rig = &rigs[thread / 3];
            let (kernel, queue) = (rig.kernel(SOURCE)?, rig.another_queue());
            for round in 1..=40 {
                // An odd thread leaves the first group out.
                let (items, offset) = (8 * (200 * round + thread), 8 * (thread % 2));
                let x = Buffer::<u32>::zeroed(&rig.context, offset + items)?;
                // SAFETY: there is one element for each work-item.
                unsafe {
                    kernel.set_arg(0, &x)?;
                    kernel.launch(EnqueueArgs::new(&queue, items).local(8).offset(offset))?;
                }
                assert_eq!(x.read_to_vec(&queue)?.iter().sum::<u32>() as usize, items);
            }
            Ok(())
        };
        std::thread::scope(|threads| {
            let all = [0, 1, 2, 3].map(|thread| threads.spawn(move || work(thread)));
            all.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    });
}
