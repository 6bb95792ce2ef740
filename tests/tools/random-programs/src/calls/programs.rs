//! Programs, the cache and launches.

use super::buffers;
use crate::world::{Outcome, World, require, say, submit};
use clhpp::engine::ProgramCache;
use clhpp::info::device;
use clhpp::{Buffer, Context, EnqueueArgs, KernelFunctor, Program};
use std::cell::Cell;

const ADD: &str = "kernel void k(global uint *x, uint len, uint by) {
    for (uint i = get_global_id(0); i < len; i += get_global_size(0)) x[i] += by;
}";
const COUNT: &str = "global uint n = 40;
kernel void k(global uint *x, uint len, uint by) { if (get_global_id(0) == 0) x[0] = ++n + by; }";

pub struct Kernels {
    functor: KernelFunctor<(Buffer<u32>, u32, u32)>,
    /// For `COUNT`, the value of its variable.
    count: Option<Cell<u32>>,
}

pub fn build(world: &mut World) -> Outcome {
    // Builds are slow.
    require(world.all::<Kernels>().len() < 2)?;
    let context = world.pick::<Context>()?;
    let features = world.root.get_info::<device::OpenclCFeatures>().unwrap_or_default();
    let globals =
        features.iter().any(|it| it.name() == "__opencl_c_program_scope_global_variables");
    let counts = world.random.one_in(2) && globals;
    let (source, options) = if counts { (COUNT, "-cl-std=CL3.0") } else { (ADD, "") };
    let way = *world.random.pick(&["build", "cache", "cache", "background", "abandoned"]);
    say!(world, "kernel{} = {way} in {context}, with a global variable: {counts}", world.step);
    let program = match way {
        "cache" => ProgramCache::new().build(&context, source, options)?,
        _ => Program::from_source(&context, source)?,
    };
    match way {
        "build" => program.build(options)?,
        "abandoned" => return Ok(program.build_in_background(options, |_, _| ())?),
        "background" => {
            let (sender, receiver) = std::sync::mpsc::channel();
            program.build_in_background(options, move |_, outcome| drop(sender.send(outcome)))?;
            receiver.recv().expect("the callback runs")?;
        }
        _ => {}
    }
    let (functor, count) = (KernelFunctor::new(&program, "k")?, counts.then(|| Cell::new(40)));
    world.add("kernel", context.id, Kernels { functor, count });
    Ok(())
}

pub fn launch(world: &mut World) -> Outcome {
    let (buffer, queue) = buffers::pick(world)?;
    let kernel = world.pick_if::<Kernels>(|kernel| kernel.context == queue.context)?;
    let len = if kernel.count.is_some() { 1 } else { buffer.handle.len().min(20_000) };
    let by = world.random.u64() as u32;
    let items = 8 * world.random.range(1..world.step + 1);
    say!(world, "launch {items} of {kernel} on {queue} over {len} words of {buffer}");
    // SAFETY: one work-item uses each word, all objects share a context, and nothing is mapped.
    submit!(world, queue, [&buffer.part], |on| unsafe {
        kernel.functor.call(EnqueueArgs::new(on, items).local(8), (&buffer.handle, len as u32, by))
    });
    let mut words = buffer.part.get(0..len);
    if let Some(count) = &kernel.count {
        count.set(count.get() + 1);
        words[0] = count.get();
        // The next launch may use other memory, and must not race for the variable.
        queue.handle.finish()?;
    }
    words.iter_mut().for_each(|word| *word = word.wrapping_add(by));
    buffer.part.set(0, &words);
    Ok(())
}
