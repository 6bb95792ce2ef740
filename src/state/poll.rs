//! Looking now and then for what a driver does not report. One thread does it, and ends when there
//! is nothing left to look for.

use crate::error::Result;
use crate::loader::callback::{contain_panic, lock, spawn};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The shortest and the longest pause. In between, the thread pauses 50 times as long as it last worked,
/// so that very many tasks do not slow the program's own calls into the driver.
const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];

type Task = Box<dyn FnMut() -> bool + Send>;

/// The tasks that the thread has not taken yet. It is `None` while the thread is not running.
static NEW: Mutex<Option<Vec<Task>>> = Mutex::new(None);

/// Held while the tasks run. It says whether they still may.
static MAY_RUN: Mutex<bool> = Mutex::new(true);

/// Runs no task from now on. A task may release the last object of a driver, which must not happen
/// while the process destroys that driver's global variables.
pub(crate) fn stop() {
    *lock(&MAY_RUN) = false;
}

/// Runs `work`, which may release objects, unless [`stop`] has been called.
pub(crate) fn unless_stopped(work: impl FnOnce()) {
    if let may_run = lock(&MAY_RUN)
        && *may_run
    {
        work();
    }
}

/// Calls `is_done` every 100 ms, or less often among thousands of tasks, until it returns true.
pub(crate) fn until_done(is_done: impl FnMut() -> bool + Send + 'static) -> Result<()> {
    add(Box::new(is_done))
}

fn add(task: Task) -> Result<()> {
    let mut new = lock(&NEW);
    if new.is_none() {
        spawn("clhpp-poll", run)?;
    }
    new.get_or_insert_default().push(task);
    Ok(())
}

fn run() {
    let (mut tasks, mut worked) = (Vec::new(), Duration::ZERO);
    loop {
        std::thread::sleep((worked * 50).clamp(PAUSES[0], PAUSES[1]));
        let start = Instant::now();
        tasks.extend(lock(&NEW).replace(Vec::new()).into_iter().flatten());
        unless_stopped(|| contain_panic(|| tasks.retain_mut(|is_done| !is_done())));
        worked = start.elapsed();
        if tasks.is_empty() && lock(&NEW).take_if(|new| new.is_empty()).is_some() {
            return;
        }
    }
}
