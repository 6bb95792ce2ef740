//! Carrying a driver's callbacks to closures, on threads of this crate.
//!
//! The specification forbids blocking calls on a driver's thread, and safe code could make them,
//! so no user's closure runs there. The driver gets a number instead of a pointer, which makes a
//! callback that fires twice, or after a failed registration, harmless.

use super::call::Raw;
use crate::error::{Result, error};
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose data no panic can leave half-changed.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A map by address or number that can be in a `static`. A `BTreeMap` could too, but is much more
/// code to compile.
pub(crate) type Map<V> = HashMap<usize, V, BuildHasherDefault<DefaultHasher>>;
pub(crate) type Table<V> = Mutex<Map<V>>;

pub(crate) const fn map<V>() -> Map<V> {
    HashMap::with_hasher(BuildHasherDefault::new())
}

pub(crate) const fn table<V>() -> Table<V> {
    Mutex::new(map())
}

/// Runs `work`, and ends a panic here. The panic hook has already reported it.
pub(crate) fn contain_panic(work: impl FnOnce()) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
        // Dropping the payload could panic again.
        std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// A thread that runs jobs in order.
pub(crate) struct Worker {
    name: &'static str,
    started: Mutex<bool>,
    jobs: Mutex<VecDeque<Job>>,
    ready: Condvar,
}

/// Runs users' closures.
pub(crate) static CLOSURES: Worker = Worker::new("clhpp-callbacks");
/// Wakes futures, so that a closure which blocks on a future does not wait for itself.
pub(crate) static WAKERS: Worker = Worker::new("clhpp-wakers");
/// Drops host memory that a driver is done with, so that a closure which blocks does not hold it up.
pub(crate) static RELEASES: Worker = Worker::new("clhpp-releases");

impl Worker {
    const fn new(name: &'static str) -> Self {
        let jobs = Mutex::new(VecDeque::new());
        Self { name, started: Mutex::new(false), jobs, ready: Condvar::new() }
    }

    /// Starts the thread, at a time when a failure can still be reported.
    #[inline]
    pub fn start(&'static self) -> Result<()> {
        let mut started = lock(&self.started);
        if !*started {
            spawn(self.name, || self.run())?;
            *started = true;
        }
        Ok(())
    }

    pub fn post(&self, job: impl FnOnce() + Send + 'static) {
        lock(&self.jobs).push_back(Box::new(job));
        self.ready.notify_one();
    }

    /// Pauses a thread that gives this one jobs faster than it runs them. The pause has an end, since a
    /// job may be waiting for that thread.
    #[inline]
    pub fn let_catch_up(&self) {
        for _ in (0..10).take_while(|_| lock(&self.jobs).len() > 64) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }

    #[inline]
    fn run(&self) {
        loop {
            let waited = self.ready.wait_while(lock(&self.jobs), |jobs| jobs.is_empty());
            let job = waited.unwrap_or_else(PoisonError::into_inner).pop_front();
            job.into_iter().for_each(contain_panic);
        }
    }
}

/// Runs `job` after the earlier jobs with the same `key`, on a thread that ends with the last of them.
pub(crate) fn run_in_order(key: usize, job: Job) -> Result<()> {
    static LINES: Table<VecDeque<Job>> = table();
    let next = move || {
        let mut lines = lock(&LINES);
        lines.get_mut(&key)?.pop_front().or_else(|| lines.remove(&key).and(None))
    };
    let mut lines = lock(&LINES);
    if !lines.contains_key(&key) {
        spawn("clhpp-wait", move || std::iter::from_fn(next).for_each(contain_panic))?;
    }
    lines.entry(key).or_default().push_back(job);
    Ok(())
}

/// Runs `work` on a new thread. It may run a user's closure, so its stack is larger than the main
/// thread's usually is. Only the part that is used takes memory.
pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    // Boxed, so that the code that starts a thread is compiled once.
    let work: Job = Box::new(work);
    let thread = std::thread::Builder::new().name(name.into()).stack_size(16 << 20).spawn(work);
    thread.map(drop).map_err(|why| error!(System, "the thread {name} could not start: {why}"))
}

/// Values that wait for a driver to call back with their number.
pub(crate) struct Registry<T>(Table<T>);

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self(table())
    }

    /// Stores `value`, and lets `register` hand its number to the driver as `user_data`.
    pub fn register<R>(&self, value: T, register: impl FnOnce(Raw) -> Result<R>) -> Result<R> {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let key = NEXT.fetch_add(1, Relaxed);
        lock(&self.0).insert(key, value);
        let key = std::ptr::without_provenance_mut(key);
        register(key).inspect_err(|_| drop(self.take(key)))
    }

    pub fn take(&self, key: Raw) -> Option<T> {
        lock(&self.0).remove(&key.addr())
    }

    pub fn get(&self, key: Raw) -> Option<T>
    where
        T: Clone,
    {
        lock(&self.0).get(&key.addr()).cloned()
    }
}

type Waiting = (&'static Worker, Box<dyn FnOnce(i32) + Send>);

static ONCE: Registry<Waiting> = Registry::new();

/// Runs `closure` on `worker`, with the event's status or zero, when the driver first calls
/// [`object_gone`] or [`event_reached`] with the `user_data` that `register` gets.
pub(crate) fn once(
    worker: &'static Worker,
    closure: impl FnOnce(i32) + Send + 'static,
    register: impl FnOnce(Raw) -> Result<()>,
) -> Result<()> {
    worker.start()?;
    ONCE.register((worker, Box::new(closure)), register)
}

#[inline]
pub(crate) extern "system" fn object_gone(object: Raw, key: Raw) {
    event_reached(object, 0, key);
}

#[inline]
pub(crate) extern "system" fn event_reached(_event: Raw, status: i32, key: Raw) {
    if let Some((worker, closure)) = ONCE.take(key) {
        worker.post(move || closure(status));
    }
}
