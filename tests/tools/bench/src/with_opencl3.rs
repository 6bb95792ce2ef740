//! `opencl3`. Its buffers cannot be cloned, and each of its commands makes an event.

use crate::contender::{Entry, LENGTH, Objects, Outcome, READ_LENGTH, SOURCE, entries};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::event::Event;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use std::cell::UnsafeCell;

struct State {
    device: Device,
    context: Context,
    queue: CommandQueue,
    kernel: Kernel,
    buffers: [Buffer<f32>; 3],
    data: UnsafeCell<[f32; READ_LENGTH]>,
}

impl State {
    #[inline(always)]
    fn launch(&self) -> opencl3::Result<Event> {
        let ([x, y, out], none) = (&self.buffers, std::ptr::null());
        // SAFETY: the arguments are those of axpy.cl, with an element for each work-item.
        unsafe {
            self.kernel.set_arg(0, &2.0_f32)?;
            self.kernel.set_arg(1, &x.get())?;
            self.kernel.set_arg(2, &y.get())?;
            self.kernel.set_arg(3, &out.get())?;
            self.queue.enqueue_nd_range_kernel(self.kernel.get(), 1, none, &LENGTH, none, &[])
        }
    }

    #[inline(always)]
    fn execute(&self) -> opencl3::Result<Event> {
        let [x, y, out] = &self.buffers;
        // SAFETY: the arguments are those of axpy.cl, with an element for each work-item.
        unsafe {
            ExecuteKernel::new(&self.kernel)
                .set_arg(&2.0_f32)
                .set_arg(x)
                .set_arg(y)
                .set_arg(out)
                .set_global_work_size(LENGTH)
                .enqueue_nd_range(&self.queue)
        }
    }
}

pub fn entries(objects: &Objects) -> Outcome<Vec<Entry>> {
    let Objects { device, context, queue, x, y, out, .. } = objects.clone();
    let context = Context::new(context.into_raw(), &[device.as_raw()]);
    let program = Program::create_and_build_from_source(&context, SOURCE, "")?;
    let state = State {
        device: Device::new(device.as_raw()),
        context,
        queue: CommandQueue::new(queue.into_raw(), 3),
        kernel: Kernel::create(&program, "axpy")?,
        buffers: [x, y, out].map(|buffer| Buffer::new(buffer.into_raw())),
        data: UnsafeCell::default(),
    };
    Ok(entries! {
        "opencl3", state;
        Scalar: |s| s.device.max_compute_units()?;
        Name: |s| s.device.name()?;
        Launch: |s| s.launch()?;
        LaunchEvent: |s| s.launch()?;
        LaunchEvent "ExecuteKernel": |s| s.execute()?;
        // SAFETY: the read blocks, and nothing else refers to the array.
        Read: |s| unsafe { s.queue.enqueue_read_buffer(&s.buffers[0], CL_BLOCKING, 0, &mut *s.data.get(), &[]) }?;
        // SAFETY: there is no host pointer.
        Create: |s| unsafe { Buffer::<f32>::create(&s.context, CL_MEM_READ_WRITE, LENGTH, std::ptr::null_mut()) }?;
    })
}
