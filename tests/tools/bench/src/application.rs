//! The rest of a realistic program. A compiler inlines what has one caller, so a benchmark of nothing but
//! its loops flatters the crate. These stages use every measured operation from several more places.

use crate::contender::{LENGTH, Objects};
use clhpp::info::{context, device, mem, queue};
use clhpp::{
    Buffer, CommandQueue, Context, Device, EnqueueArgs, Event, Kernel, KernelFunctor, Result,
};
use std::hint::black_box;

type Axpy = KernelFunctor<(f32, Buffer<f32>, Buffer<f32>, Buffer<f32>)>;

/// Each `N` is a copy of the stages with other sizes, as the layers of an engine are.
pub fn run(objects: &Objects) -> Result<()> {
    black_box([
        layer::<4>(objects)?,
        layer::<8>(objects)?,
        layer::<16>(objects)?,
        layer::<32>(objects)?,
    ]);
    Ok(())
}

#[inline(never)]
fn layer<const N: usize>(objects: &Objects) -> Result<f32> {
    let groups = survey::<N>(&objects.context, &objects.device)?;
    let (queue, scratch, ready) = prepare::<N>(objects)?;
    let done =
        [by_kernel::<N>(objects, &scratch, &ready)?, by_functor::<N>(objects, &scratch, groups)?];
    collect::<N>(&queue, &scratch, &objects.out, &done)
}

#[inline(never)]
fn survey<const N: usize>(context: &Context, chosen: &Device) -> Result<usize> {
    let mut units = chosen.get_info::<device::MaxComputeUnits>()? as usize;
    for device in context.get_info::<context::Devices>()? {
        black_box((device.get_info::<device::Name>()?, device.get_info::<device::Vendor>()?));
        units += device.get_info::<device::MaxComputeUnits>()? as usize * N;
        units += device.get_info::<device::MaxClockFrequency>()? as usize;
    }
    black_box((chosen.get_info::<device::Name>()?, context.get_info::<context::Devices>()?));
    Ok(units.clamp(1, N))
}

#[inline(never)]
fn prepare<const N: usize>(objects: &Objects) -> Result<(CommandQueue, Buffer<f32>, Vec<Event>)> {
    let queue = objects.queue.clone();
    // SAFETY: the first fill writes every element.
    let scratch =
        unsafe { Buffer::<f32>::uninit(&queue.get_info::<queue::Context>()?, LENGTH + N) }?;
    scratch.fill(&queue, .., 0.0)?;
    let mut ready = vec![scratch.fill(queue.with_event(), ..N, 1.0)?];
    scratch.fill(queue.after(&ready), N.., 2.0)?;
    objects.x.clone().copy_to(&queue, .., &scratch, N)?;
    ready.push(objects.y.copy_to(queue.after(&ready).with_event(), ..N, &scratch, 0)?);
    black_box(scratch.get_info::<mem::Size>()?);
    Ok((queue, scratch, ready))
}

#[inline(never)]
fn by_kernel<const N: usize>(
    objects: &Objects,
    scratch: &Buffer<f32>,
    ready: &[Event],
) -> Result<Event> {
    let (kernel, queue) = (Kernel::new(&objects.program, "axpy")?, &objects.queue);
    // SAFETY: the arguments are those of axpy.cl, with an element for each work-item.
    unsafe {
        kernel.set_arg(0, (N as f32, &objects.x, &objects.y, scratch))?;
        kernel.launch(EnqueueArgs::new(queue, LENGTH))?;
        kernel.set_arg(1, &objects.y)?;
        kernel.launch(EnqueueArgs::new(queue.after(ready), N).local(N))?;
        kernel.launch(EnqueueArgs::new(queue.after(ready).with_event(), N).offset(N))
    }
}

#[inline(never)]
fn by_functor<const N: usize>(
    objects: &Objects,
    scratch: &Buffer<f32>,
    items: usize,
) -> Result<Event> {
    let (axpy, Objects { queue, x, y, events, .. }) =
        (Axpy::new(&objects.program, "axpy")?, objects);
    // SAFETY: there is an element for each work-item.
    unsafe {
        axpy.call(EnqueueArgs::new(queue, items), (0.5, x, y, scratch))?;
        axpy.call(EnqueueArgs::new(queue.after(events), N), (1.5, y, x, scratch))?;
        axpy.call(EnqueueArgs::new(queue.with_event(), N), (2.5, x, x, scratch))
    }
}

#[inline(never)]
fn collect<const N: usize>(
    queue: &CommandQueue,
    scratch: &Buffer<f32>,
    out: &Buffer<f32>,
    done: &[Event],
) -> Result<f32> {
    Event::wait_all(done)?;
    scratch.copy_to(queue, ..N, out, 0)?;
    let (mut head, mut tail) = ([0.0; N], [0.0; N]);
    out.read(queue, 0, &mut head)?;
    scratch.read(queue.after(done), N, &mut tail)?;
    Event::wait_all(&done[..1])?;
    Ok(head.iter().chain(&tail).chain(&out.read_to_vec(queue)?).sum())
}
