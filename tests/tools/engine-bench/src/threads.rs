//! Threads that each work on their own queue, program, kernel and buffer, in one context.

use crate::plain::*;
use crate::race::Outcome;
use crate::{ITEMS, SOURCE};
use clhpp::{Buffer, CommandQueue, Context, Device, EnqueueArgs, Kernel, Program, Result};
use std::sync::Barrier;
use std::time::{Duration, Instant};

const COUNTS: [usize; 5] = [1, 2, 4, 8, 16];
const TURN: Duration = Duration::from_millis(60);
const ROUNDS: usize = 5;

struct Own {
    queue: CommandQueue,
    program: Program,
    kernel: Kernel,
    buffer: Buffer<u32>,
}

type Work = fn(&Own) -> Result<()>;

/// Each in C and in this crate.
#[expect(clippy::unit_arg)]
// SAFETY: the objects are alive, and the buffer has an element for each work-item.
const TASKS: [(&str, [Work; 2]); 3] = unsafe {
    [
        (
            "Clone and drop a queue",
            [|o| Ok(c_clone_queue(o.queue.as_raw())), |o| o.queue.try_clone().map(drop)],
        ),
        (
            "Make and drop a kernel",
            [
                |o| Ok(c_make_kernel(o.program.as_raw())),
                |o| Kernel::new(&o.program, "touch").map(drop),
            ],
        ),
        (
            "Launch and finish",
            [
                |o| Ok(c_launch(o.queue.as_raw(), o.kernel.as_raw(), o.buffer.as_raw(), ITEMS)),
                |o| {
                    o.kernel.set_arg(0, &o.buffer)?;
                    o.kernel.launch(EnqueueArgs::new(&o.queue, ITEMS))?;
                    o.queue.finish()
                },
            ],
        ),
    ]
};

pub fn measure(context: &Context, device: &Device) -> Outcome {
    let make = |_| {
        let program = Program::from_source(context, SOURCE)?;
        program.build("")?;
        let (queue, kernel) =
            (CommandQueue::new(context, device)?, Kernel::new(&program, "touch")?);
        Ok(Own { queue, program, kernel, buffer: Buffer::zeroed(context, ITEMS)? })
    };
    let mut all = (0..COUNTS[COUNTS.len() - 1]).map(make).collect::<Result<Vec<_>>>()?;
    println!("| Task | Threads | C, ns | clhpp, ns | Ratio |\n|---|---:|---:|---:|---:|");
    for (task, ways) in TASKS {
        for count in COUNTS {
            let mut samples = [Vec::new(), Vec::new()];
            for turn in 0..2 * ROUNDS {
                samples[turn % 2].push(nanoseconds(&mut all[..count], ways[turn % 2])?);
            }
            let [c, ours] = samples.map(|mut times| {
                times.sort_by(f64::total_cmp);
                times[ROUNDS / 2]
            });
            println!("| {task} | {count} | {c:.0} | {ours:.0} | {:.2} |", ours / c);
        }
    }
    Ok(())
}

/// How long one thread takes for `work`, on average, while all do it.
fn nanoseconds(threads: &mut [Own], work: Work) -> Result<f64> {
    let (count, together) = (threads.len(), &Barrier::new(threads.len()));
    let rate = |own: &mut Own| {
        together.wait();
        let (start, mut done) = (Instant::now(), 0_u32);
        while start.elapsed() < TURN {
            (0..50).try_for_each(|_| work(own))?;
            done += 50;
        }
        Ok(f64::from(done) / start.elapsed().as_secs_f64())
    };
    let total = std::thread::scope(|scope| {
        let running = Vec::from_iter(threads.iter_mut().map(|own| scope.spawn(move || rate(own))));
        running.into_iter().map(|thread| thread.join().expect("no panic")).sum::<Result<f64>>()
    })?;
    Ok(1e9 * count as f64 / total)
}
