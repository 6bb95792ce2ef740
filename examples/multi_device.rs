//! Splits one job over every device of every platform, and checks it against the CPU.
//!
//! The job is to find the longest Collatz chain. With PoCL-Remote, the devices can be on other
//! machines; `docs/engines.md` has the set-up. An argument sets the length of each of the 32 pieces.

use clhpp::engine::DeviceSelector;
use clhpp::info::device;
use clhpp::{Buffer, CommandQueue, Context, Device, EnqueueArgs, Result};
use std::sync::Mutex;

clhpp::kernels! { mod collatz = "examples/kernels/collatz.cl"; }

const PIECES: usize = 32;

/// The first number of a piece, and where its results go.
type Piece<'a> = (u32, &'a mut [u32]);

/// Does the pieces on `device`, and says how many they were. Contexts cannot span platforms, so each
/// device has its own.
fn work<'a>(device: &Device, len: usize, pieces: impl Iterator<Item = Piece<'a>>) -> Result<usize> {
    let context = Context::new(std::slice::from_ref(device))?;
    let queue = CommandQueue::new(&context, device)?;
    let kernels = collatz::Kernels::build(&context)?;
    let (steps, mut done) = (Buffer::zeroed(&context, len)?, 0);
    for (first, results) in pieces {
        // SAFETY: there is one element for each work-item.
        unsafe { kernels.count_steps(EnqueueArgs::new(&queue, len), first, &steps) }?;
        steps.read(&queue, 0, results)?;
        done += 1;
    }
    Ok(done)
}

fn steps_on_cpu(start: u64) -> usize {
    let next = |&n: &u64| (n > 1).then(|| if n % 2 == 1 { 3 * n + 1 } else { n / 2 });
    std::iter::successors(Some(start), next).count() - 1
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let len = match std::env::args_os().nth(1).map(|text| text.to_string_lossy().parse()) {
        None => 1 << 13,
        Some(Ok(len @ 1..=0x10_0000)) => len,
        Some(_) => return Err("a piece has from 1 to 1048576 numbers".into()),
    };
    let devices = DeviceSelector::new().ranked()?;
    let mut steps = vec![0; PIECES * len];

    // Each device gets one piece, and takes another whenever it is free, so faster ones do more.
    let mut pieces = (0..).step_by(len).zip(steps.chunks_mut(len));
    let firsts: Vec<_> = devices.iter().map(|_| pieces.next()).collect();
    let pieces = Mutex::new(pieces);
    let take = || pieces.lock().expect("no thread panics with the lock").next();
    let shares: Result<Vec<usize>> = std::thread::scope(|threads| {
        let start = |(device, first): (_, Option<_>)| {
            threads
                .spawn(move || work(device, len, first.into_iter().chain(std::iter::from_fn(take))))
        };
        let workers: Vec<_> = devices.iter().zip(firsts).map(start).collect();
        workers.into_iter().map(|worker| worker.join().expect("no worker panics")).collect()
    });
    for (device, share) in devices.iter().zip(shares?) {
        println!("{share} pieces on {}", device.get_info::<device::Name>()?);
    }

    if let Some(n) = (0..steps.len()).find(|&n| steps[n] as usize != steps_on_cpu(n as u64)) {
        return Err(format!("{n} takes {} steps, not {}", steps_on_cpu(n as u64), steps[n]).into());
    }
    let (most, start) = steps.iter().zip(0..).max().ok_or("the job is empty")?;
    println!("result: below {}, {start} takes the most steps, {most}", steps.len());
    Ok(())
}
