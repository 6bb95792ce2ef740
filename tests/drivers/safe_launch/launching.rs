//! Launches that pass give the right results, and those that do not enqueue nothing.

#![forbid(unsafe_code)]

use clhpp::{Buffer, EnqueueArgs, KernelValue, Local, MemFlags, Result};

use super::faults::faulted;
use crate::rig::*;

clhpp::kernels! {
    safe mod blas<T: [f32, i32]> = inline "
        kernel void axpy(T a, global const T *x, global T *y) {
            size_t i = get_global_id(0);
            y[i] += a * x[i];
        }";

    safe mod work = inline "
        typedef struct { long start; int step; } span;
        kernel void mark(global uint *x, span s, uint value) { x[s.start + s.step * get_global_id(0)] = value; }

        kernel void sum(global const uint *x, uint n, global uint *sums, local uint *scratch) {
            uint id = get_local_id(0);
            scratch[id] = get_global_id(0) < n ? x[get_global_id(0)] : 0;
            for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (id < step) scratch[id] += scratch[id + step];
            }
            if (id == 0) sums[get_group_id(0)] = scratch[0];
        }

        kernel __attribute__((reqd_work_group_size(4, 4, 1)))
        void product(global const uint *a, global const uint *b, global uint *c, int n) {
            local uint left[4][4], right[4][4];
            int i = get_local_id(0), j = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
            uint sum = 0;
            for (int t = 0; t < n; t += 4) {
                left[j][i] = row < n && t + i < n ? a[row * n + t + i] : 0;
                right[j][i] = t + j < n && column < n ? b[(t + j) * n + column] : 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int e = 0; e < 4; e++) sum += left[j][e] * right[e][i];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            // This adds nothing, but gives the check the length of a real one.
            for (int d = -n; d <= n; d++)
                for (int e = max(row - d, 0); e < min(row + d, n); e++) sum += 0 * a[clamp(e * n + column + d, 0, n * n - 1)];
            if (row < n && column < n) c[row * n + column] = sum;
        }";
}

fn axpy<T: KernelValue>(
    rig: &Rig,
    kernels: &blas::Kernels<T>,
    a: T,
    x: &[T],
    items: usize,
) -> Result<Vec<T>> {
    let (x, y) = (Buffer::from_slice(&rig.context, x)?, Buffer::zeroed(&rig.context, 110)?);
    kernels.axpy(EnqueueArgs::new(&rig.queue, items), a, &x, &y)?;
    Ok(y.read_to_vec(&rig.queue)?[..items].to_vec())
}

#[test]
fn each_instance_of_a_generic_module_is_checked() -> Result<()> {
    let rig = Rig::new()?;
    let (floats, integers) =
        (blas::Kernels::build(&rig.context)?, blas::Kernels::build(&rig.context)?);
    assert_eq!(axpy(&rig, &floats, 1.5, &[2.0_f32, 4.0], 2)?, [3.0, 6.0]);
    assert_eq!(axpy(&rig, &integers, 3, &[2, 4], 2)?, [6, 12]);
    refused(axpy(&rig, &floats, 1.5, &[2.0; 100], 110), "kernel `axpy` could read `x[109]` at ");
    refused(axpy(&rig, &integers, 3, &[2], 2), "launching.rs:14, but `x` has 1 element");
    assert!(axpy(&rig, &floats, 1.5, &[2.0], 0)?.is_empty());
    Ok(())
}

#[test]
fn a_refused_launch_writes_nothing() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, x) =
        (work::Kernels::build(&rig.context)?, Buffer::<u32>::zeroed(&rig.context, 6)?);
    let mark = |start, step, value| {
        kernels.mark(
            EnqueueArgs::new(&rig.queue, 3),
            &x,
            work::Span { start, step, ..Default::default() },
            value,
        )
    };
    if cfg!(target_arch = "x86") {
        harness::skip("PoCL garbles such a struct on this system, so it is refused");
        return Ok(());
    }
    refused(mark(2, 2, 7), "`x[6]`");
    refused(mark(i64::MAX, 1, 7), "has 6 elements");
    match mark(1, 2, 9) {
        Err(error) if error.status() == Some(clhpp::Status::INVALID_ARG_SIZE) => {
            harness::skip("the driver takes no struct with padding at its end");
        }
        marked => assert_eq!(marked.and_then(|()| x.read_to_vec(&rig.queue))?, [0, 9, 0, 9, 0, 9]),
    }
    Ok(())
}

#[test]
fn a_reduction_takes_local_memory_a_wait_list_and_gives_an_event() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, x, sums) =
        (work::Kernels::build(&rig.context)?, rig.counting(14)?, Buffer::zeroed(&rig.context, 2)?);
    let gate = rig.queue.marker()?;
    let range = || EnqueueArgs::new(rig.queue.after(&gate).with_event(), 16).local(8);
    refused(kernels.sum(range(), &x, 14, &sums, Local::new(7)), "`scratch[7]`");
    let done = kernels.sum(range(), &x, 14, &sums, Local::new(8))?;
    done.wait()?;
    assert_eq!(sums.read_to_vec(&rig.queue)?, [28, 63]);
    Ok(())
}

#[test]
fn a_long_check_is_made_again_when_its_inputs_change() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, a, c) =
        (work::Kernels::build(&rig.context)?, rig.counting(25)?, Buffer::zeroed(&rig.context, 25)?);
    let product =
        |b: &Buffer<u32>, n| kernels.product(EnqueueArgs::new(&rig.queue, [8, 8]), &a, b, &c, n);
    for _ in 0..2 {
        product(&a, 5)?;
        product(&a, 5)?;
        for _ in 0..2 {
            faulted(product(&a, 6).and_then(|()| rig.queue.finish()), "has 25 elements");
        }
        product(&a, 5)?;
        let short = rig.counting(24)?;
        faulted(product(&short, 5).and_then(|()| rig.queue.finish()), "`b` has 24 elements");
        product(&a, 5)?;
    }
    let expected =
        (0..25).map(|at| (0..5).map(|e| (at / 5 * 5 + e) * (e * 5 + at % 5)).sum::<u32>());
    assert_eq!(c.read_to_vec(&rig.queue)?, Vec::from_iter(expected));
    Ok(())
}

#[test]
fn a_sub_buffer_has_its_own_length() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, whole) =
        (blas::Kernels::<i32>::build(&rig.context)?, Buffer::from_slice(&rig.context, &[1; 2048])?);
    let (x, y) = (
        whole.sub_buffer(..4, MemFlags::empty())?,
        whole.sub_buffer(1024..1027, MemFlags::empty())?,
    );
    refused(kernels.axpy(EnqueueArgs::new(&rig.queue, 4), 5, &x, &y), "`y[3]`");
    kernels.axpy(EnqueueArgs::new(&rig.queue, 3), 5, &x, &y)?;
    assert_eq!(y.read_to_vec(&rig.queue)?, [6; 3]);
    Ok(())
}

#[cfg(feature = "engine")]
#[test]
fn a_pooled_buffer_has_the_length_that_was_asked_for() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, pool) = (
        blas::Kernels::<i32>::build(&rig.context)?,
        clhpp::engine::BufferPool::new(&rig.context, 1 << 20)?,
    );
    let (x, y) = (Buffer::from_slice(&rig.context, &[1; 200])?, pool.take(&rig.queue, 100)?);
    y.fill(&rig.queue, .., 1)?;
    refused(kernels.axpy(EnqueueArgs::new(&rig.queue, 101), 5, &x, &y), "`y[100]`");
    kernels.axpy(EnqueueArgs::new(&rig.queue, 100), 5, &x, &y)?;
    assert_eq!(y.read_to_vec(&rig.queue)?, [6; 100]);
    Ok(())
}

#[test]
fn threads_that_share_kernels_keep_their_own_arguments() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = blas::Kernels::<i32>::build(&rig.context)?;
    std::thread::scope(|scope| {
        let (rig, kernels) = (&rig, &kernels);
        let threads = [1_usize, 7, 64, 300].map(|len| {
            scope.spawn(move || {
                let (queue, x) =
                    (rig.another_queue(), Buffer::from_slice(&rig.context, &vec![1; len])?);
                let y = Buffer::zeroed(&rig.context, len)?;
                (0..100).try_for_each(|_| {
                    kernels.axpy(EnqueueArgs::new(&queue, len), len as i32, &x, &y)
                })?;
                assert_eq!(y.read_to_vec(&queue)?, vec![100 * len as i32; len]);
                Ok(())
            })
        });
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

/// A type that gives a longer buffer the first time that it is asked.
struct Fickle([Buffer<i32>; 2], std::cell::Cell<usize>);

impl clhpp::AsArg for &Fickle {
    type Target = Buffer<i32>;

    fn as_arg(&self) -> &Buffer<i32> {
        &self.0[self.1.replace(1)]
    }
}

#[test]
fn a_users_type_is_asked_once_for_its_buffer() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, x) =
        (blas::Kernels::<i32>::build(&rig.context)?, Buffer::from_slice(&rig.context, &[1; 9])?);
    let y = Fickle([Buffer::zeroed(&rig.context, 9)?, Buffer::zeroed(&rig.context, 1)?], 0.into());
    kernels.axpy(EnqueueArgs::new(&rig.queue, 9), 2, &x, &y)?;
    assert_eq!(y.0[0].read_to_vec(&rig.queue)?, [2; 9]);
    refused(kernels.axpy(EnqueueArgs::new(&rig.queue, 9), 2, &x, &y), "`y[8]`");
    Ok(())
}
