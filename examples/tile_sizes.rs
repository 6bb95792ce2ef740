//! Tries a few tile sizes for a matrix product on the device, keeps the fastest, and checks its result.
//!
//! Each size is a `-D` of one safe module, which the feature `jit` checks again at run time.

#![forbid(unsafe_code)]

use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, Result, engine::DeviceSelector};
use std::time::{Duration, Instant};

clhpp::kernels! {
    safe mod gemm = inline "
        kernel void product(global const float *a, global const float *b, global float *c, int n) {
            local float left[TILE][TILE], right[TILE][TILE];
            int i = get_local_id(0), j = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
            float sum = 0;
            for (int t = 0; t < n; t += TILE) {
                left[j][i] = row < n && t + i < n ? a[row * n + t + i] : 0;
                right[j][i] = t + j < n && column < n ? b[(t + j) * n + column] : 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int e = 0; e < TILE; e++) sum += left[j][e] * right[e][i];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (row < n && column < n) c[row * n + column] = sum;
        }" { define TILE = 8; }
}

const N: usize = 100;

struct Candidate {
    tile: usize,
    kernels: gemm::Kernels,
}

impl Candidate {
    fn run(&self, queue: &CommandQueue, [a, b, c]: [&Buffer<f32>; 3]) -> Result<Duration> {
        let (range, start) =
            (EnqueueArgs::rounded_up(queue, [N, N], [self.tile; 2]), Instant::now());
        self.kernels.product(range, a, b, c, N as i32)?;
        queue.finish().map(|()| start.elapsed())
    }
}

fn main() -> Result<()> {
    let device = DeviceSelector::new().best()?;
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::new(&context, &device)?;
    // Small whole numbers, so that the sums are exact in any order.
    let matrix = |period: usize| Vec::from_iter((0..N * N).map(|at| (at % period) as f32));
    let (left, right) = (matrix(7), matrix(11));
    let (a, b) = (Buffer::from_slice(&context, &left)?, Buffer::from_slice(&context, &right)?);
    let c = Buffer::zeroed(&context, N * N)?;

    let most: usize = device.get_info::<clhpp::info::device::MaxWorkGroupSize>()?;
    let mut timed: Vec<(Duration, Candidate)> = Vec::new();
    for tile in [4, 8, 16].into_iter().filter(|tile| tile * tile <= most) {
        let kernels = gemm::Kernels::build_with_options(&context, &format!("-D TILE={tile}"))?;
        let candidate = Candidate { tile, kernels };
        // Some drivers finish compiling in the first launch.
        candidate.run(&queue, [&a, &b, &c])?;
        let time: Duration = candidate.run(&queue, [&a, &b, &c])?;
        println!("tiles of {tile:2}: {time:?}");
        timed.push((time, candidate));
    }
    let (_, best) = timed.into_iter().min_by_key(|it| it.0).expect("a group of 16 work-items fits");

    c.fill(&queue, .., 0.0)?;
    best.run(&queue, [&a, &b, &c])?;
    let expected =
        (0..N * N).map(|at| (0..N).map(|e| left[at / N * N + e] * right[e * N + at % N]).sum());
    assert_eq!(c.read_to_vec(&queue)?, Vec::<f32>::from_iter(expected));
    println!("The product with tiles of {} is right.", best.tile);
    Ok(())
}
