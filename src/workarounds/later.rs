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
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The pause between two rounds, for each [`TASKS_PER_PAUSE`] tasks that were not done in the first.
/// So rounds take a fixed share of the time, however many tasks wait.
const PAUSE: Duration = Duration::from_millis(50);
const TASKS_PER_PAUSE: u32 = 2000;

/// If more tasks than this are due, whoever adds one runs them, so that no loop outruns the thread.
const MOST_DUE: usize = 4;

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
    // The marker may hold the last reference to its queue, so it must drop before `value`, which may hold
    // the queue's parents.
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
    while let Some(key) = take_due(MOST_DUE) {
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

/// Slows a loop that drops objects of one kind faster than the driver lets go of them.
pub(super) struct Brake {
    least_limit: usize,
    /// The number of unreleased objects at which dropping another starts to wait.
    limit: AtomicUsize,
}

/// If no object is released for this long, long commands are assumed to hold the rest, and the wait ends.
const PATIENCE: Duration = Duration::from_millis(100);

impl Brake {
    pub const fn new(least_limit: usize) -> Self {
        Self { least_limit, limit: AtomicUsize::new(least_limit) }
    }

    /// If `count` has reached the limit, waits while it keeps falling. If objects remain, the limit becomes
    /// twice their number.
    pub fn apply(&self, count: &dyn Fn() -> usize) {
        let (mut lowest, mut since) = (count(), Instant::now());
        let limit_for = |count: usize| self.least_limit.max(2 * count);
        if lowest < self.limit.fetch_min(limit_for(lowest), Relaxed) {
            return;
        }
        while lowest > self.least_limit / 2 {
            std::thread::sleep(Duration::from_micros(100));
            let now = count();
            if now < lowest {
                (lowest, since) = (now, Instant::now());
            } else if since.elapsed() > PATIENCE {
                break;
            }
        }
        self.limit.store(limit_for(lowest), Relaxed);
    }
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

#[test]
fn a_brake_waits_while_objects_go_and_only_once_for_those_that_stay() {
    let brake = Brake::new(16);
    // Says how often the brake has looked at a count that falls by `step` each time.
    let looks = |start: usize, step: usize| {
        let looks = std::cell::Cell::new(0);
        brake.apply(&|| start - step * looks.replace(looks.get() + 1));
        looks.get()
    };
    assert_eq!((looks(15, 1), looks(16, 1)), (1, 9));
    assert!(looks(20, 0) > 1);
    assert_eq!((looks(39, 0), looks(0, 0), looks(16, 1)), (1, 1, 9));
}
