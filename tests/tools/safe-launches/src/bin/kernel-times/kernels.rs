//! The time that one kernel takes on the device.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clhpp::{Buffer, CommandQueue, Event, Kernel, SafeKernel, SafeProgram};
use safe_launches::Result;
use safe_launches::arguments::Arguments;
use safe_launches::launch::Launch;
use safe_launches::source::Source;

const LEAST_ROUNDS: usize = 7;
const MOST_ROUNDS: usize = 101;
/// Rounds beyond the least are run for this long.
const BUDGET: Duration = Duration::from_millis(400);

pub struct Times {
    /// The least microseconds of the plain kernel and of the safe one, which take turns.
    pub least: [f64; 2],
    /// Which of its accesses the safe one checked.
    pub checks: &'static str,
}

pub fn time(queue: &CommandQueue, source: &Source, name: &str, launch: &str) -> Result<Times> {
    let context = queue.context()?;
    let launch = Launch::parse(&source.scan()?, name, launch)?;
    let plain = Kernel::new(&source.build_plain(context)?, name)?;
    let programs: Arc<AtomicUsize> = Arc::default();
    let counter: Arc<AtomicUsize> = Arc::clone(&programs);
    let count = move |text: &str| {
        counter.fetch_add(1, Relaxed);
        text.to_owned()
    };
    // SAFETY: the text is not changed.
    let safe = unsafe {
        SafeProgram::build_edited(context, &source.text, &source.options.join(" "), count)
    }?;
    let safe: SafeKernel = safe.kernel(name)?;
    let run = |is_safe: bool, arguments: &Arguments| -> Result<Duration> {
        let (range, list) = (launch.range(queue.with_event()), arguments.list()?);
        let event: Event = match is_safe {
            true => safe.launch(range, &list)?,
            // SAFETY: the safe kernel has run first on the same data, and reported no fault.
            false => unsafe { plain.set_args(&list).and_then(|_| plain.launch(range)) }?,
        };
        event.wait()?;
        Ok(event.duration()?)
    };

    let (other, arguments) =
        (Arguments::new(context, &launch, false)?, Arguments::new(context, &launch, false)?);
    let before = arguments.contents(queue)?;
    run(true, &other)?;
    run(false, &arguments)?;
    let after = arguments.contents(queue)?;
    if after != other.contents(queue)? {
        return Err("the results differ".into());
    }
    if after == before {
        return Err("the launch changes nothing".into());
    }

    // Every run starts from the same data, at the same addresses.
    let mut changed: Vec<(Buffer<u8>, &Buffer<u8>)> = Vec::new();
    for (buffer, (before, after)) in arguments.buffers().zip(before.iter().zip(&after)) {
        if before != after {
            changed.push((Buffer::from_slice(context, before)?, buffer));
        }
    }
    let (mut least, start) = ([Duration::MAX; 2], Instant::now());
    let rounds =
        (0..MOST_ROUNDS).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < BUDGET);
    for round in rounds {
        for which in [round % 2, 1 - round % 2] {
            changed
                .iter()
                .try_for_each(|(original, buffer)| original.copy_to(queue, .., buffer, 0))?;
            queue.finish()?;
            least[which] = least[which].min(run(which == 1, &arguments)?);
        }
    }
    // A launch that is not proved builds a second program.
    let checks = match (programs.load(Relaxed), safe.checked_accesses().len()) {
        (2.., _) => "second form",
        (_, 1..) => "some",
        _ => "none",
    };
    Ok(Times { least: least.map(|time| time.as_secs_f64() * 1e6), checks })
}
