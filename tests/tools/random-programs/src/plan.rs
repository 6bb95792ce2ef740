//! The program that a seed stands for.

use crate::calls::{CALLS, Call};
use harness::Random;

/// One call. It chooses its own arguments among the objects that exist, so any step can be left out.
#[derive(Clone, Copy)]
pub struct Step {
    /// Also names the object that the step makes.
    pub id: usize,
    pub thread: usize,
    pub call: Call,
    pub seed: u64,
}

/// What a thread does after its last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// Compares all memory with the model, and then drops everything in a random order.
    Check,
    /// Drops everything in a random order, with work in flight.
    Drop,
    /// Leaks everything, so that `main` returns with work in flight.
    Forget,
    Unwind,
}

/// What else the process does while the threads run, and how it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Process {
    /// `main` is one of the threads, and returns after all of them.
    Plain,
    /// `main` never uses the driver, and returns while the threads are busy.
    ReturnEarly,
    /// A thread that never uses the driver calls `exit` while the others are busy.
    ExitEarly,
    /// A plugin with its own copy of the crate is loaded, used and unloaded.
    Plugin,
    Fork,
}

pub struct Plan {
    pub seed: u64,
    pub threads: usize,
    pub steps: Vec<Step>,
    pub ending: Ending,
    pub process: Process,
}

impl Plan {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        // Each program leaves some calls out and favours others, so that rare sequences come up.
        let mut calls = Vec::new();
        for &(call, weight) in CALLS {
            calls.extend(std::iter::repeat_n(call, weight * random.pick(&[0, 1, 1, 4])));
        }
        let threads = *random.pick(&[1, 1, 1, 2, 3]);
        let ending = *random.pick(&[
            Ending::Check,
            Ending::Check,
            Ending::Check,
            Ending::Drop,
            Ending::Forget,
            Ending::Unwind,
        ]);
        let steps = (1..random.range(100..600)).map(|id| Step {
            id,
            thread: random.range(0..threads),
            call: *random.pick(&calls),
            seed: random.u64(),
        });
        let steps = steps.collect();
        let others = [Process::ReturnEarly, Process::ExitEarly, Process::Plugin, Process::Fork];
        let process = if random.one_in(2) { Process::Plain } else { *random.pick(&others) };
        Self { seed, threads, steps, ending, process }
    }
}
