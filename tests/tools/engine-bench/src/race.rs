//! Times contenders in turns, and prints their rows.

use std::time::{Duration, Instant};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
pub type Contender<'a> = (&'a str, &'a mut dyn FnMut() -> Outcome);

const BUDGET: Duration = Duration::from_secs(3);
const MIN_ROUNDS: usize = 5;

pub const HEADER: &str =
    "| Task | Contender | Median | Quartiles | Samples | Speed against the first |
|---|---|---:|---:|---:|---:|";

/// Each turn is `batch` runs after one that is not timed, so that nobody pays for what the one
/// before left behind. `show` turns seconds into a figure in `unit`.
pub fn race(
    task: &str,
    batch: usize,
    (unit, show): (&str, fn(f64) -> f64),
    contenders: &mut [Contender],
) -> Outcome {
    let (count, began) = (contenders.len(), Instant::now());
    let mut samples = vec![Vec::new(); count];
    for round in (0..).take_while(|&round| round < MIN_ROUNDS || began.elapsed() < BUDGET) {
        for index in (0..count).map(|turn| (round + turn) % count) {
            let run = &mut contenders[index].1;
            run()?;
            let start = Instant::now();
            (0..batch).try_for_each(|_| run())?;
            samples[index].push(start.elapsed().as_secs_f64() / batch as f64);
        }
    }
    samples.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let quartiles = |times: &[f64]| [1, 2, 3].map(|quarter| times[times.len() * quarter / 4]);
    for ((name, _), times) in contenders.iter().zip(&samples) {
        let [fast, median, slow] = quartiles(times).map(show);
        let (speed, rounds) = (quartiles(&samples[0])[1] / quartiles(times)[1], times.len());
        let range = format!("{:.2} to {:.2}", fast.min(slow), fast.max(slow));
        println!("| {task} | {name} | {median:.2} {unit} | {range} | {rounds} | {speed:.3} |");
    }
    Ok(())
}

/// A contender in C, which ends the process if it fails.
pub fn sure(run: impl Fn()) -> impl FnMut() -> Outcome {
    move || {
        run();
        Ok(())
    }
}
