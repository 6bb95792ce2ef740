//! Adds two vectors on the default device, and checks the result.

#![forbid(unsafe_code)]

use clhpp::info::device;
use clhpp::{Buffer, CommandQueue, Context, Device, EnqueueArgs};

clhpp::kernels! {
    safe mod vectors = inline "
        kernel void add(global const float *a, global const float *b, global float *sum) {
            size_t i = get_global_id(0);
            sum[i] = a[i] + b[i];
        }";
}

const LENGTH: usize = 1 << 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::get_default()?;
    let context = Context::new(std::slice::from_ref(device))?;
    let queue = CommandQueue::new(&context, device)?;
    let kernels = vectors::Kernels::build(&context)?;

    // Whole numbers below 2^24, so that the sums are exact.
    let a: Vec<f32> = (0..LENGTH).map(|i| i as f32).collect();
    let b: Vec<f32> = (0..LENGTH).map(|i| (2 * i) as f32).collect();
    let inputs = [Buffer::from_slice(&context, &a)?, Buffer::from_slice(&context, &b)?];
    let sum = Buffer::zeroed(&context, LENGTH)?;

    kernels.add(EnqueueArgs::new(&queue, LENGTH), &inputs[0], &inputs[1], &sum)?;

    let sums = sum.read_to_vec(&queue)?;
    if let Some(i) = (0..LENGTH).find(|&i| sums[i] != a[i] + b[i]) {
        return Err(format!("element {i} is {}, not {}", sums[i], a[i] + b[i]).into());
    }
    println!("{LENGTH} sums are right on {}", device.get_info::<device::Name>()?);
    Ok(())
}
