//! Runs random programs on the driver that `OCL_ICD_VENDORS` selects.
//!
//! | Arguments | Action |
//! |---|---|
//! | `calls FIRST COUNT [SECONDS]` | Runs a program for each seed against a model of memory, and shrinks those that fail |
//! | `options FIRST COUNT [SECONDS]` | Builds with random options for each seed, through the crate and through plain C |
//! | `run SEED [STEP,STEP,...]` | Runs one program, or only these steps of it, in this process |
//! | `soak ROUNDS [LOOP]` | Runs each loop of `soak.rs`, or one in this process, and watches memory and threads |
//! | `build c\|clhpp OPTIONS...` | Builds with each of the options in this process |
//!
//! `CLHPP_TEST_IGNORE_FAULT` lists rows of `src/workarounds/table.rs`, with commas, whose workarounds are turned off.
//! `CLHPP_TEST_HANG_SECONDS` says how long one call may take; the default is 120.

mod allocator;
mod calls;
mod child;
mod endings;
mod model;
mod options;
mod plain_c;
mod plan;
mod search;
#[cfg(target_os = "linux")]
mod soak;
mod world;

use std::process::ExitCode;
use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: allocator::Perturbing = allocator::Perturbing;

fn main() -> ExitCode {
    for name in std::env::var("CLHPP_TEST_IGNORE_FAULT").unwrap_or_default().split_terminator(',') {
        // SAFETY: the crash that may follow is what the parent process is there to see.
        assert!(unsafe { clhpp::__ignore_fault(name) }, "there is no fault {name}");
    }
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let number = |text: &str| text.parse::<u64>().unwrap_or_else(|_| panic!("{text} is no number"));
    let passed = match arguments[..] {
        [mode @ ("calls" | "options"), first, count, ref limit @ ..] if limit.len() <= 1 => {
            let limit = limit.first().map_or(Duration::MAX, |it| Duration::from_secs(number(it)));
            let start = Instant::now();
            let seeds = (number(first)..).take(number(count) as usize);
            let seeds = seeds.take_while(|_| start.elapsed() < limit);
            if mode == "calls" { search::run(seeds) } else { options::compare(seeds) }
        }
        ["run", seed, ref steps @ ..] if steps.len() <= 1 => {
            let mut plan = plan::Plan::new(number(seed));
            if let [steps] = steps {
                let kept: Vec<_> = steps.split_terminator(',').map(number).collect();
                plan.steps.retain(|step| kept.contains(&(step.id as u64)));
            }
            endings::run(plan);
            true
        }
        #[cfg(target_os = "linux")]
        ["soak", rounds] => soak::run_all(rounds),
        #[cfg(target_os = "linux")]
        ["soak", rounds, name] => soak::run(number(rounds), name),
        ["build", way @ ("c" | "clhpp"), ref all @ ..] => {
            options::build_each(way, all);
            true
        }
        _ => {
            eprintln!(
                "usage: calls|options FIRST COUNT [SECONDS], run SEED [STEPS], soak ROUNDS [LOOP], build WAY OPTIONS"
            );
            false
        }
    };
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
