//! Running many seeds, and shrinking those that fail.

use crate::child::{self, Ended};
use crate::plan::Plan;
use std::time::{Duration, Instant};

/// A race does not show in every run, so a shorter program gets this many tries to fail.
const TRIES: usize = 3;
const TIME_TO_SHRINK: Duration = Duration::from_secs(30);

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
    let (start, mut width) = (Instant::now(), steps.len());
    while width > 0 {
        let (before, mut end) = (steps.len(), steps.len());
        while end > 0 && start.elapsed() < TIME_TO_SHRINK {
            let begin = end.saturating_sub(width);
            let fewer = [&steps[..begin], &steps[end..]].concat();
            let mut attempts = (0..TRIES).map(|_| attempt(seed, &fewer));
            if let Some(failed) = attempts.find(|ended| ended.failure.is_some()) {
                (steps, ended) = (fewer, failed);
            }
            end = begin;
        }
        width = if width == 1 && steps.len() < before { 1 } else { width / 2 };
    }
    (steps, ended)
}
