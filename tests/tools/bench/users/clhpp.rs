use clhpp::*;

fn main() -> Result<()> {
    let devices = Device::all(DeviceType::ALL)?;
    let context = Context::new(&devices[..1])?;
    let queue = CommandQueue::new(&context, &devices[0])?;
    let program = Program::from_source(&context, "kernel void k(global int *x) { *x = 7; }")?;
    program.build("")?;
    let kernel = KernelFunctor::<(Buffer<i32>,)>::new(&program, "k")?;
    let x = Buffer::zeroed(&context, 1)?;
    // SAFETY: the kernel writes one element.
    unsafe { kernel.call(EnqueueArgs::new(&queue, 1), (&x,)) }?;
    println!("{:?}", x.read_to_vec(&queue)?);
    Ok(())
}
