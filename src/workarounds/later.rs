//! The one place where something waits to be released.
//!
//! A task is a closure that says whether it is done. One thread runs a task as soon as the driver reports
//! the end of its marker. It also goes round all tasks now and then, for what no driver reports. Tasks
//! never block, so none holds up another.

use super::marker::Marker;
use super::process;
use crate::loader::callback::{Map, contain_panic, lock, map, spawn};
use crate::loader::{Raw, api};
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The pause between two rounds, for each [`TASKS_PER_PAUSE`] tasks that were not done in the first.
/// So rounds take a fixed share of the time, however many tasks wait.
const PAUSE: Duration = Duration::from_millis(50);
const TASKS_PER_PAUSE: u32 = 2000;

/// If more tasks than this are due, whoever adds one runs them, so that no loop outruns the thread.
const BACKLOG: usize = 4;

type Task = Box<dyn FnMut() -> bool + Send>;

struct Tasks {
    /// By key. A task is taken out while it runs.
    waiting: Map<Task>,
    due: VecDeque<usize>,
    last_key: usize,
    has_thread: bool,
}

static TASKS: Mutex<Tasks> =
    Mutex::new(Tasks { waiting: map(), due: VecDeque::new(), last_key: 0, has_thread: false });
static CHANGED: Condvar = Condvar::new();

/// Drops `value` once `marker` has ended. The caller must hold no lock that such a drop takes.
pub(super) fn keep_until(marker: Arc<Marker>, value: impl Send + 'static) {
    extern "system" fn ended(_event: Raw, _status: i32, key: Raw) {
        make_due(key.addr());
    }
    let Ok(_inside) = process::enter() else { return std::mem::forget(value) };
    // A marker can be the last owner of its queue, which must go before the queue's parents.
    let kept = (Arc::clone(&marker), value);
    let key = add(Box::new(move || {
        let (marker, _value) = &kept;
        marker.has_ended()
    }));
    if let Some(register) = api::clSetEventCallback().pointer {
        let key = std::ptr::without_provenance_mut(key);
        // SAFETY: the marker is alive and has OpenCL 1.2, and the callback only looks its key up.
        unsafe { register(marker.as_raw(), opencl_sys::CL_COMPLETE, ended, key) };
    }
    drop(marker);
    while let Some(key) = take_due(BACKLOG) {
        run(key);
    }
}

/// Calls `is_done` in each round until it returns true.
pub(crate) fn poll(is_done: impl FnMut() -> bool + Send + 'static) {
    add(Box::new(is_done));
}

/// Runs `work` outside the driver's callback that calls this.
pub(super) fn soon(work: impl Fn() + Send + 'static) {
    make_due(add(Box::new(move || {
        work();
        true
    })));
}

fn add(task: Task) -> usize {
    let mut tasks = lock(&TASKS);
    // If the thread cannot start, the tasks wait for the next try.
    tasks.has_thread = tasks.has_thread || spawn("clhpp-later", serve).is_ok();
    tasks.last_key = tasks.last_key.wrapping_add(1);
    let key = tasks.last_key;
    tasks.waiting.insert(key, task);
    if tasks.waiting.len() == 1 {
        CHANGED.notify_one();
    }
    key
}

fn make_due(key: usize) {
    lock(&TASKS).due.push_back(key);
    CHANGED.notify_one();
}

/// The task that has been due longest, if more than `spared` are.
fn take_due(spared: usize) -> Option<usize> {
    let due = &mut lock(&TASKS).due;
    if due.len() > spared { due.pop_front() } else { None }
}

/// Says whether the task goes on waiting.
fn run(key: usize) -> bool {
    let Ok(_inside) = process::enter() else { return false };
    let Some(mut task) = lock(&TASKS).waiting.remove(&key) else { return false };
    let mut is_done = true;
    contain_panic(|| is_done = task());
    if !is_done {
        lock(&TASKS).waiting.insert(key, task);
        CHANGED.notify_one();
    }
    !is_done
}

fn serve() {
    let mut next_round = Instant::now() + PAUSE;
    loop {
        let is_idle = |tasks: &mut Tasks| tasks.waiting.is_empty() && tasks.due.is_empty();
        let tasks = CHANGED.wait_while(lock(&TASKS), is_idle);
        let tasks = tasks.unwrap_or_else(PoisonError::into_inner);
        let pause = next_round.saturating_duration_since(Instant::now());
        drop(CHANGED.wait_timeout_while(tasks, pause, |tasks| tasks.due.is_empty()));
        let run_one_due = || take_due(0).map(run);
        run_one_due();
        if Instant::now() >= next_round {
            let (keys, mut left) = (Vec::from_iter(lock(&TASKS).waiting.keys().copied()), 0);
            for key in keys {
                left += u32::from(run(key));
                run_one_due();
            }
            next_round = Instant::now() + PAUSE * (1 + left / TASKS_PER_PAUSE);
        }
    }
}
