//! Transfers of a `Vec` with a plain queue, and through `Staging`.

use crate::race::{Contender, HEADER, Outcome, race};
use clhpp::engine::Staging;
use clhpp::{Buffer, CommandQueue, Context, Transfer};

const SIZES_KIB: [usize; 6] = [4, 256, 8 << 10, 16 << 10, 64 << 10, 256 << 10];

/// Each of `shapes`, such as `4x2048`, adds a contender with that many threads, and chunks of that many KiB.
pub fn measure(context: &Context, queue: &CommandQueue, shapes: &[String]) -> Outcome {
    let mut stagings = vec![("`Staging::new`", Staging::new(queue)?)];
    for shape in shapes {
        let (count, kib) = shape.split_once('x').ok_or("a shape is THREADSxKIB")?;
        let chunk_bytes = kib.parse::<usize>()?.saturating_mul(1 << 10);
        stagings.push((shape, Staging::with_chunks(queue, count.parse()?, chunk_bytes)?));
    }
    println!("{HEADER}");
    for kib in SIZES_KIB {
        let data = Vec::from_iter(0..kib as u32 * 256);
        let buffer = &Buffer::zeroed(context, data.len())?;
        for (name, staging) in &stagings {
            buffer.fill(queue, .., 0)?;
            buffer.write(staging, 0, &data)?;
            assert!(buffer.read_to_vec(queue)? == data, "{name} wrote other data");
            assert!(buffer.read_to_vec(staging)? == data, "{name} read other data");
        }
        for task in ["write", "read", "read_to_vec"] {
            let mut plain = contender(task, buffer, queue, data.clone());
            let mut staged = Vec::from_iter(
                stagings
                    .iter()
                    .map(|(name, it)| (*name, contender(task, buffer, it, data.clone()))),
            );
            let mut contenders: Vec<Contender> = vec![("The queue", &mut plain)];
            contenders.extend(staged.iter_mut().map(|(name, run)| -> Contender { (name, run) }));
            let unit: (&str, fn(f64) -> f64) = ("µs", |seconds| seconds * 1e6);
            race(
                &format!("`{task}`, {kib} KiB"),
                (1024 / kib).clamp(1, 20),
                unit,
                &mut contenders,
            )?;
        }
    }
    Ok(())
}

fn contender(
    task: &str,
    buffer: &Buffer<u32>,
    queue: impl for<'host> Transfer<'host, Output = ()> + Copy,
    mut host: Vec<u32>,
) -> impl FnMut() -> Outcome {
    move || match task {
        // A blocking write may return once the driver has a copy.
        "write" => Ok(buffer.write(queue, 0, &host).and_then(|()| queue.queue().finish())?),
        "read" => Ok(buffer.read(queue, 0, &mut host)?),
        _ => Ok(buffer.read_to_vec(queue).map(drop)?),
    }
}
