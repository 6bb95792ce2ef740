//! What an operation costs while 1,000 or 10,000 objects of its kind are alive, on the fake driver.

use crate::contender::{Objects, Outcome, SOURCE};
use crate::{fake_driver, run};
use clhpp::engine::{BufferPool, ProgramCache, Trace};
use clhpp::ext::command_buffer::Recorder;
use clhpp::{
    Buffer, CommandQueue, Context, Kernel, MemFlags, Program, QueueProperties, Svm, UserEvent,
};
use std::process::Command;
use std::time::{Duration, Instant};

/// Makes so many objects, and gives the operation that is timed among them.
type Case = fn(&'static Objects, usize) -> Outcome<Box<dyn FnMut() -> Outcome>>;

const CASES: &[(&str, Case)] = &[
    ("Build a program, among programs and kernels", |o, n| {
        let built = || {
            let program = Program::from_source(&o.context, SOURCE)?;
            program.build("").map(|()| program)
        };
        among(many(n, || Kernel::new(&built()?, "axpy"))?, built)
    }),
    ("Make a kernel", |o, n| alike(n, || Kernel::new(&o.program, "axpy"))),
    ("Make a context", |o, n| alike(n, || Context::new(std::slice::from_ref(&o.device)))),
    ("Make a queue", |o, n| alike(n, || CommandQueue::new(&o.context, &o.device))),
    ("Clone a queue", |o, n| {
        among(many(n, || CommandQueue::new(&o.context, &o.device))?, || o.queue.try_clone())
    }),
    ("Make a sub-buffer", |o, n| alike(n, || o.x.sub_buffer(..1, MemFlags::empty()))),
    ("Make and write SVM", |o, n| alike(n, || Svm::<u8>::from_slice_on(&o.queue, &[1; 100]))),
    ("Take from a pool, and keep", |o, n| {
        let pool = BufferPool::new(&o.context, usize::MAX)?;
        let mut held = many(n, || pool.take::<u8>(&o.queue, 64))?;
        among((), move || pool.take(&o.queue, 64).map(|buffer| held.push(buffer)))
    }),
    ("Take from a pool of idle buffers", |o, n| {
        let pool = BufferPool::new(&o.context, usize::MAX)?;
        many(n, || pool.take::<u8>(&o.queue, 64))?;
        among((), move || pool.take::<u8>(&o.queue, 64))
    }),
    ("Give back any buffer of a full pool, and take", |o, n| {
        let (pool, mut turn) = (BufferPool::new(&o.context, 64 * n)?, 0);
        let mut held = many(n, || pool.take::<u8>(&o.queue, 64))?;
        among((), move || {
            turn = (turn + 7919) % n;
            held.swap_remove(turn);
            pool.take(&o.queue, 64).map(|buffer| held.push(buffer))
        })
    }),
    ("Add a callback, among pending ones", |o, n| {
        // SAFETY: no command waits for these events.
        let pending = || unsafe { UserEvent::new(&o.context) };
        alike(n, move || pending().and_then(|event| event.on_complete(drop).map(|()| event)))
    }),
    ("Add a command to a trace", |o, n| {
        let queue =
            CommandQueue::with_properties(&o.context, &o.device, QueueProperties::PROFILING)?;
        let trace = Trace::new();
        trace.add_queue("queue", &queue)?;
        alike(n, move || trace.record("marker", &queue.marker()?))
    }),
    ("Record a fill of a new buffer", |o, n| {
        let recorder = Recorder::new(&o.queue)?;
        alike(n, move || Buffer::<u8>::zeroed(&o.context, 1)?.fill(&recorder, .., 1))
    }),
    ("Store a program in the cache", |o, n| {
        let folder = crate::root().join("tests/tools/bench/target/growth-cache");
        let _ = std::fs::remove_dir_all(&folder);
        let (cache, mut count) = (ProgramCache::in_folder(folder), 0);
        alike(n, move || {
            count += 1;
            cache.build(&o.context, SOURCE, &format!("-DN={count}")).map(drop)
        })
    }),
];

fn many<T>(n: usize, mut make: impl FnMut() -> clhpp::Result<T>) -> clhpp::Result<Vec<T>> {
    (0..n).map(|_| make()).collect()
}

fn among<T>(
    alive: impl Sized + 'static,
    mut operation: impl FnMut() -> clhpp::Result<T> + 'static,
) -> Outcome<Box<dyn FnMut() -> Outcome>> {
    Ok(Box::new(move || {
        let _alive = &alive;
        Ok(operation().map(drop)?)
    }))
}

fn alike<T: 'static>(
    n: usize,
    mut make: impl FnMut() -> clhpp::Result<T> + 'static,
) -> Outcome<Box<dyn FnMut() -> Outcome>> {
    among(many(n, &mut make)?, make)
}

pub fn measure() -> Outcome {
    let mut command = Command::new(std::env::current_exe()?);
    print!("{}", run(command.arg("growth-run").env("OCL_ICD_VENDORS", fake_driver()?))?);
    Ok(())
}

/// Each figure is the best of five batches of 200, since other processes only ever add time.
pub fn run_on_this_driver() -> Outcome {
    let objects = Box::leak(Box::new(Objects::new()?));
    println!("| Operation | Among 1,000, µs | Among 10,000, µs | Ratio |\n|---|---|---|---|");
    for (title, case) in CASES {
        let time = |n| -> Outcome<f64> {
            let (mut operation, mut best) = (case(objects, n)?, Duration::MAX);
            for _ in 0..5 {
                let start = Instant::now();
                (0..200).try_for_each(|_| operation())?;
                best = best.min(start.elapsed());
            }
            Ok(best.as_secs_f64() * 1e6 / 200.0)
        };
        let (few, many) = (time(1_000)?, time(10_000)?);
        println!("| {title} | {few:.2} | {many:.2} | {:.1} |", many / few);
    }
    Ok(())
}
