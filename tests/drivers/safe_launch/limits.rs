//! Launches that meet a limit of some driver. Each gives its right result or an error.

#![forbid(unsafe_code)]

use clhpp::info::device;
use clhpp::vector::Double16;
use clhpp::{Buffer, EnqueueArgs, ErrorKind, MemFlags, Result};

use crate::rig::*;

clhpp::kernels! {
    safe mod loops = inline "
        kernel void sum(global const uint *x, global uint *total, uint n) {
            uint s = 0;
            for (uint i = 0; i < n; i++) s += x[i];
            total[0] = s;
        }

        kernel void shrink(global int *x, global float *y, int rounds) {
            float s = 0;
            for (int t = 0; t < rounds; t++) s = s * 0.5f + y[0];
            int j = 1000;
            for (int t = 0; t < 60; t++) { j = j * 19 / 20; s *= y[0]; y[0] = s; }
            x[j] = 1;
        }";

    safe mod registers = inline "
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        #define FIVE(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4)
        #define ALL(F) FIVE(F, 1) FIVE(F, 2) FIVE(F, 3) FIVE(F, 4)
        #define LOAD(n) double16 a##n = x[i] * n;
        #define STEP(n) a##n = a##n * a##n + 1;
        #define SUM(n) + a##n
        kernel void square(global double16 *x, int rounds) {
            size_t i = get_global_id(0);
            ALL(LOAD)
            for (int t = 0; t < rounds; t++) { ALL(STEP) }
            x[i] = ALL(SUM);
        }";

    safe mod teams = inline "
        #ifdef cl_khr_subgroups
        #pragma OPENCL EXTENSION cl_khr_subgroups : enable
        kernel void total(global int *x) { x[get_global_id(0)] = sub_group_reduce_add(7); }
        #endif
        kernel void other(void) {}";

    safe mod arrays = inline "
        kernel void look_up(global uint *x) {
            size_t i = get_global_id(0);
            uint table[2048] = {0};
            for (int t = 0; t < 2048; t++) table[t] = 3 * t;
            barrier(CLK_GLOBAL_MEM_FENCE);
            x[i] = table[x[i] & 2047];
        }";
}

/// Waits for a launch, and says whether it made all its rounds. Only llvmpipe ends loops early.
fn made_all_rounds(rig: &Rig) -> bool {
    let Err(error) = rig.queue.finish() else { return true };
    assert!(rig.ask::<device::Name>().contains("llvmpipe"), "{error}");
    assert_eq!(error.kind(), ErrorKind::KernelFault, "{error}");
    assert!(error.to_string().contains("more rounds of loops"), "{error}");
    false
}

/// Whether a launch was enqueued. If not, it must be for the size of a thread's stack.
fn fits_the_stack(launched: Result<()>) -> bool {
    let fits: bool = launched.is_ok();
    if !fits {
        refused(launched, "a local size of at most");
    }
    fits
}

#[test]
fn a_long_loop_gives_its_whole_sum_or_a_fault() -> Result<()> {
    let rig = Rig::new()?;
    let x = Buffer::from_slice(&rig.context, &vec![1_u32; 100_000])?;
    let (kernels, total) = (loops::Kernels::build(&rig.context)?, Buffer::zeroed(&rig.context, 1)?);
    kernels.sum(EnqueueArgs::new(&rig.queue, 1), &x, &total, 100_000)?;
    if made_all_rounds(&rig) {
        assert_eq!(total.read_to_vec(&rig.queue)?, [100_000]);
    }
    Ok(())
}

#[test]
fn an_index_from_a_loop_that_was_cut_short_stays_in_its_buffer() -> Result<()> {
    let rig = Rig::new()?;
    let parent = Buffer::<i32>::zeroed(&rig.context, 2048)?;
    let (x, y) = (parent.sub_buffer(0..100, MemFlags::empty())?, Buffer::zeroed(&rig.context, 1)?);
    loops::Kernels::build(&rig.context)?.shrink(EnqueueArgs::new(&rig.queue, 1), &x, &y, 70_000)?;
    let index: Option<usize> =
        made_all_rounds(&rig).then(|| (0..60).fold(1000, |j, _| j * 19 / 20));
    let all: Vec<i32> = parent.read_to_vec(&rig.queue)?;
    assert_eq!(all[100..], [0; 1948]);
    assert!(index.is_none_or(|index| all[index] == 1));
    Ok(())
}

/// PoCL keeps these vectors on its stack for each work-item, across the loop.
#[test]
fn many_vectors_do_not_overflow_a_stack_when_the_driver_chooses_the_local_size() -> Result<()> {
    let rig = Rig::new()?;
    if !rig.lists("cl_khr_fp64") {
        harness::skip("the device lacks cl_khr_fp64");
        return Ok(());
    }
    let (kernels, x) = (
        registers::Kernels::build(&rig.context)?,
        Buffer::<Double16>::zeroed(&rig.context, 65536)?,
    );
    if fits_the_stack(kernels.square(EnqueueArgs::new(&rig.queue, 65536), &x, 3)) {
        let lanes: Vec<f64> = x.cast::<f64>()?.read_to_vec(&rig.queue)?;
        assert!(lanes.iter().all(|&lane| lane == 20.0 * 5.0));
    }
    Ok(())
}

#[test]
fn private_arrays_of_two_megabytes_in_a_group_do_not_overflow_a_stack() -> Result<()> {
    let rig = Rig::new()?;
    if rig.ask::<device::Name>().contains("llvmpipe") {
        harness::skip("llvmpipe takes a minute to compile such an array");
        return Ok(());
    }
    let (kernels, x) = (arrays::Kernels::build(&rig.context)?, rig.counting(256)?);
    let local: usize = rig.ask::<device::MaxWorkGroupSize>().min(256);
    if fits_the_stack(kernels.look_up(EnqueueArgs::new(&rig.queue, 256).local(local), &x)) {
        assert_eq!(x.read_to_vec(&rig.queue)?, Vec::from_iter((0..256).map(|i| 3 * i)));
    }
    Ok(())
}

/// With no limit, glibc gives each thread just two megabytes.
#[test]
#[cfg(target_os = "linux")]
fn private_arrays_do_not_overflow_an_unlimited_stack() {
    let test = harness::command(std::env::current_exe().unwrap());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -s unlimited || exit 77; exec \"$@\"", "sh"]);
    shell.arg(test.get_program()).args(test.get_args()).arg("private_arrays_of_two_megabytes");
    let Ok(output) = shell.output() else { return harness::skip("the system has no shell") };
    if output.status.code() == Some(77) {
        return harness::skip("the stack has a hard limit");
    }
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
}

/// PoCL 5 and 6 would abort.
#[test]
fn a_reduction_in_a_group_of_one_gives_its_value_or_an_error() -> Result<()> {
    let rig = Rig::new()?;
    if !rig.lists("cl_khr_subgroups") {
        harness::skip("the device lacks cl_khr_subgroups");
        return Ok(());
    }
    let kernels = teams::Kernels::build_with_options(&rig.context, "-cl-std=CL3.0")?;
    let x = Buffer::<i32>::zeroed(&rig.context, 2)?;
    for range in [EnqueueArgs::new(&rig.queue, 1), EnqueueArgs::new(&rig.queue, 2).local(1)] {
        match kernels.total(range, &x) {
            Ok(()) => assert_eq!(x.read_to_vec(&rig.queue)?[0], 7),
            Err(error) => assert!(error.to_string().contains("of one work-item"), "{error}"),
        }
    }
    Ok(())
}
