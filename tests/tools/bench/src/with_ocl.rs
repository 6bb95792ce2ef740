//! `ocl`. It cannot adopt a queue or a buffer, so it makes its own in the shared context.

use crate::contender::{Entry, LENGTH, Objects, Outcome, READ_LENGTH, SOURCE, entries};
use ocl::enums::{ContextInfo, DeviceInfo};
use ocl::{Buffer, Context, Device, Event, Kernel, Program, Queue};
use std::cell::UnsafeCell;

struct State {
    device: Device,
    context: Context,
    kernel: Kernel,
    buffers: [Buffer<f32>; 3],
    data: UnsafeCell<[f32; READ_LENGTH]>,
}

impl State {
    #[inline(always)]
    fn set_arguments(&self) -> ocl::Result<&Kernel> {
        self.kernel.set_arg(0, 2.0_f32)?;
        self.kernel.set_arg(1, &self.buffers[0])?;
        self.kernel.set_arg(2, &self.buffers[1])?;
        self.kernel.set_arg(3, &self.buffers[2])?;
        Ok(&self.kernel)
    }
}

/// Also returns the queue, which must be drained between timings.
pub fn entries(objects: &Objects) -> Outcome<(Vec<Entry>, Queue)> {
    // SAFETY: the context is alive, and is retained here.
    let context =
        Context::from(unsafe { ocl::core::Context::from_raw_copied_ptr(objects.context.as_raw()) });
    let device = context.devices()[0];
    let queue = Queue::new(&context, device, None)?;
    let program = Program::builder().src(SOURCE).devices(device).build(&context)?;
    let buffer = || {
        Buffer::builder()
            .queue(queue.clone())
            .len(LENGTH)
            .copy_host_slice(&[1.0_f32; LENGTH])
            .build()
    };
    let buffers = [buffer()?, buffer()?, buffer()?];
    let kernel = Kernel::builder()
        .program(&program)
        .name("axpy")
        .queue(queue.clone())
        .global_work_size(LENGTH)
        .arg(2.0_f32)
        .arg(&buffers[0])
        .arg(&buffers[1])
        .arg(&buffers[2])
        .build()?;
    let entries = entries! {
        "ocl", State { device, context, kernel, buffers, data: UnsafeCell::default() };
        Scalar: |s| s.device.info(DeviceInfo::MaxComputeUnits)?;
        Name: |s| s.device.name()?;
        Devices: |s| s.context.info(ContextInfo::Devices)?;
        Clone: |s| s.buffers[0].clone();
        // SAFETY: the arguments are those of axpy.cl, with an element for each work-item.
        Launch: |s| unsafe { s.set_arguments()?.enq() }?;
        LaunchEvent: |s| {
            let mut event = Event::empty();
            // SAFETY: as above.
            unsafe { s.set_arguments()?.cmd().enew(&mut event).enq() }?;
            event
        };
        // SAFETY: nothing else refers to the array.
        Read: |s| s.buffers[0].read(&mut unsafe { &mut *s.data.get() }[..]).enq()?;
        Create: |s| Buffer::<f32>::builder().context(&s.context).len(LENGTH).build()?;
    };
    Ok((entries, queue))
}
