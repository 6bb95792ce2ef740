//! Running many seeds, and shrinking those that fail.

use crate::child::{self, Ended};
use crate::plan::Plan;
use std::ops::Range;
use std::time::{Duration, Instant};

/// A race does not show in every run, so a shorter program gets this many tries to fail, unless the
/// whole one fails each time.
const TRIES: usize = 3;
const TIME_TO_SHRINK: Duration = Duration::from_secs(120);

/// Says whether all seeds passed.
pub fn run(seeds: impl Iterator<Item = u64>) -> bool {
    let (mut ran, mut calls, mut refused, mut failed) = (0, 0, 0, 0);
    for seed in seeds {
        let steps: Vec<_> = Plan::new(seed).steps.iter().map(|step| step.id).collect();
        let ended = attempt(seed, &steps);
        ran += 1;
        calls += ended.output.lines().filter(|line| line.starts_with("step ")).count();
        refused += ended.output.lines().filter(|line| line.starts_with("refused: ")).count();
        let Some(failure) = &ended.failure else { continue };
        let own = |start| ended.output.lines().rfind(|line| line.starts_with(start));
        let last = own("failed: ").or(own("leaving main")).or(own("step "));
        println!("seed {seed} failed with {failure}, after: {}", last.unwrap_or_default());
        failed += 1;
        // Later failures often have the same cause. A run of such a seed alone shrinks it.
        if failed == 1 {
            let (steps, ended) = shrink(seed, steps, ended);
            println!("--- random-programs run {seed} {}\n{}---", list(&steps), ended.output);
        }
    }
    println!("{ran} seeds, {calls} calls, {refused} refused, {failed} failed");
    failed == 0
}

fn list(steps: &[usize]) -> String {
    steps.iter().map(|step| format!("{step},")).collect()
}

fn attempt(seed: u64, steps: &[usize]) -> Ended {
    let folder = tempfile::tempdir().expect("a temporary folder");
    child::run(&["run", &seed.to_string(), &list(steps)], folder.path())
}

/// Leaves out ever smaller runs of steps, as long as the program still fails.
fn shrink(seed: u64, mut steps: Vec<usize>, mut ended: Ended) -> (Vec<usize>, Ended) {
    let is_certain = (0..TRIES).all(|_| attempt(seed, &steps).failure.is_some());
    let failure = |steps: Vec<usize>| {
        let mut attempts = (0..if is_certain { 1 } else { TRIES }).map(|_| attempt(seed, &steps));
        let failed = attempts.find(|ended| ended.failure.is_some());
        failed.map(|failed| (steps, failed))
    };
    // A step that printed nothing was skipped, or came after the failure.
    let mut printed = steps.clone();
    printed.retain(|step| ended.output.contains(&format!("step {step} on")));
    (steps, ended) = failure(printed).unwrap_or((steps, ended));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (start, mut width) = (Instant::now(), steps.len() / 2);
    while width > 0 {
        let (before, mut end) = (steps.len(), steps.len());
        while end > 0 && start.elapsed() < TIME_TO_SHRINK {
            let cuts = (1..=end).rev().step_by(width).map(|end| end.saturating_sub(width)..end);
            let cuts: Vec<_> = cuts.take(cores).collect();
            let without = |cut: &Range<usize>| [&steps[..cut.start], &steps[cut.end..]].concat();
            let found = std::thread::scope(|threads| {
                let tries = cuts.iter().map(|cut| threads.spawn(|| failure(without(cut))));
                let tries = Vec::from_iter(tries).into_iter().zip(&cuts);
                tries.filter_map(|(it, cut)| Some((cut, it.join().expect("a try")?))).next()
            });
            end = found.as_ref().map_or(&cuts[cuts.len() - 1], |(cut, _)| cut).start;
            if let Some((_, fewer)) = found {
                (steps, ended) = fewer;
            }
        }
        width = if width == 1 && steps.len() < before { 1 } else { width / 2 };
    }
    (steps, ended)
}
