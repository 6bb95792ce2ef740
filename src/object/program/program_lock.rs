//! Keeps other uses of a program out of its build.
//!
//! A build replaces the binaries and the log, so a reader that sized its buffer before would be
//! overrun. A handle has no room for a lock, so programs share a few by their address.

use crate::handle::objects::Program;
use crate::loader::callback::lock;
use std::sync::{Mutex, MutexGuard};

type Guard = MutexGuard<'static, ()>;

/// A prime, so that aligned addresses spread.
const COUNT: usize = 251;
static LOCKS: [Mutex<()>; COUNT] = [const { Mutex::new(()) }; COUNT];

fn index(program: &Program) -> usize {
    program.as_raw().addr() % COUNT
}

pub(crate) fn one(program: &Program) -> Guard {
    lock(&LOCKS[index(program)])
}

/// Locks in one order, so that two callers cannot wait for each other.
pub(crate) fn each<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Vec<Guard> {
    let mut wanted = [false; COUNT];
    programs.into_iter().for_each(|program| wanted[index(program)] = true);
    LOCKS.iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(mutex, _)| lock(mutex)).collect()
}

pub(crate) fn all() -> Vec<Guard> {
    LOCKS.iter().map(lock).collect()
}
