#![forbid(unsafe_code)]
use clhpp::*;

kernels! {
    safe mod one = inline "kernel void k(global int *x) { *x = 7; }";
}

fn main() -> Result<()> {
    let devices = Device::all(DeviceType::ALL)?;
    let context = Context::new(&devices[..1])?;
    let queue = CommandQueue::new(&context, &devices[0])?;
    let kernels = one::Kernels::build(&context)?;
    let x = Buffer::zeroed(&context, 1)?;
    kernels.k(EnqueueArgs::new(&queue, 1), &x)?;
    println!("{:?}", x.read_to_vec(&queue)?);
    Ok(())
}
