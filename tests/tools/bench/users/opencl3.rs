use opencl3::{command_queue::*, context::*, device::*, kernel::*, memory::*, program::*};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]))?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let source = "kernel void k(global int *x) { *x = 7; }";
    let kernel = Kernel::create(&Program::create_and_build_from_source(&context, source, "")?, "k")?;
    let mut host = [0];
    // SAFETY: the kernel writes one element, and the read blocks.
    unsafe {
        let x = Buffer::<i32>::create(&context, CL_MEM_READ_WRITE, 1, std::ptr::null_mut())?;
        ExecuteKernel::new(&kernel).set_arg(&x).set_global_work_size(1).enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&x, opencl3::types::CL_BLOCKING, 0, &mut host, &[])?;
    }
    println!("{host:?}");
    Ok(())
}
