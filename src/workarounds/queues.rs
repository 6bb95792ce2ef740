//! Finding out when the commands of a queue have ended, even after its last handle was dropped.

use super::later::Brake;
use super::marker::Marker;
use super::{Fault, later, process};
use crate::loader::callback::{Table, table};
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{Raw, api, call, lock};
use crate::state::platform::{self, PlatformState};
use crate::values::Version;
use std::ptr::with_exposed_provenance_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

/// Only the queues of a driver with one of these are tracked. The last marker also flushes a queue.
const FAULTS: u128 = Fault::CommandsAtExit.bit()
    | Fault::ReleaseDoesNotFlush.bit()
    | Fault::KernelFreedByItsLaunch.bit()
    | Fault::BusyOutOfOrderQueue.bit();

struct Queue {
    address: usize,
    platform: &'static PlatformState,
    is_out_of_order: bool,
    /// It changes only while `end` is locked, and before the queue is released.
    is_owned: AtomicBool,
    /// The last marker of a dropped queue, until that has ended.
    end: Mutex<Weak<Marker>>,
}

/// The queues that have a handle, by address.
static OWNED: Table<Arc<Queue>> = table();
/// The dropped queues that may still be running, by the address of their entry.
static DROPPED: Table<Arc<Queue>> = table();

/// Called for the first handle of a queue.
///
/// # Safety
/// The queue must be of `platform`, and stay alive until [`dropped`] is called for it.
pub(crate) unsafe fn adopted(queue: Raw, platform: &'static PlatformState) {
    if !platform.has_any(FAULTS) || platform.version < Version::V1_2 {
        return;
    }
    let query = raw_query!(clGetCommandQueueInfo, CL_QUEUE_PROPERTIES);
    // SAFETY: the queue is alive.
    let properties = reply::fixed(query, unsafe { getter!(api::clGetCommandQueueInfo(), queue) });
    let is_out_of_order = properties
        .is_ok_and(|bits: u64| bits & opencl_sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0);
    if is_out_of_order && platform.has(Fault::OutOfOrderWait) {
        platform::require_checks(platform::CHECK_WAITS);
    }
    let (address, is_owned, end) = (queue.expose_provenance(), true.into(), Mutex::default());
    let entry = Arc::new(Queue { address, platform, is_out_of_order, is_owned, end });
    lock(&OWNED).entry(address).or_insert(entry);
}

/// Called before the last handle of a queue lets go. `parents` gives handles to its context and device.
///
/// # Safety
/// The queue must be alive.
pub(crate) unsafe fn dropped<P: Send + 'static>(raw: Raw, parents: impl FnOnce() -> P) {
    if platform::faults_in_use() & FAULTS == 0 {
        return;
    }
    let Ok(_inside) = process::enter() else { return };
    let Some(queue) = lock(&OWNED).remove(&raw.addr()) else { return };
    let is_awaited = queue.platform.has_any(FAULTS & !Fault::KernelFreedByItsLaunch.bit())
        || Arc::strong_count(&queue) > 1;
    let mut end = lock(&queue.end);
    // SAFETY: the queue is alive, and only those with OpenCL 1.2 are tracked.
    let marker = is_awaited.then(|| unsafe { Marker::on(raw) }).flatten().map(Arc::new);
    *end = marker.as_ref().map_or_else(Weak::new, Arc::downgrade);
    queue.is_owned.store(false, Relaxed);
    drop(end);
    let is_fragile = queue.is_out_of_order && queue.platform.has(Fault::BusyOutOfOrderQueue);
    // SAFETY: the queue is alive.
    let retained = is_fragile.then(|| unsafe { Retained::new(raw, Box::new(parents())) });
    if let Some(marker) = marker {
        let key = Arc::as_ptr(&queue).addr();
        lock(&DROPPED).insert(key, queue);
        later::keep_until(marker, (Listed(key), retained));
        // A driver may have a thread and many megabytes for each queue.
        static BRAKE: Brake = Brake::new(8);
        BRAKE.apply(&|| lock(&DROPPED).len());
    }
}

/// An entry of [`DROPPED`].
struct Listed(usize);

impl Drop for Listed {
    fn drop(&mut self) {
        lock(&DROPPED).remove(&self.0);
    }
}

impl Queue {
    /// A marker behind all its commands, unless they are known to have ended.
    fn end(&self) -> Option<Arc<Marker>> {
        let _inside = process::enter().ok()?;
        let end = lock(&self.end);
        if !self.is_owned.load(Relaxed) {
            return end.upgrade();
        }
        // SAFETY: the lock keeps the last handle from releasing the queue, which has OpenCL 1.2.
        unsafe { Marker::on(with_exposed_provenance_mut(self.address)) }.map(Arc::new)
    }
}

/// A marker for each queue whose commands must end before the process does.
pub(super) fn ends_before_exit() -> Vec<Arc<Marker>> {
    let mut all = Vec::from_iter(lock(&OWNED).values().cloned());
    all.extend(lock(&DROPPED).values().cloned());
    all.iter()
        .filter(|it| it.platform.has(Fault::CommandsAtExit))
        .filter_map(|it| it.end())
        .collect()
}

/// The queues that have had a command on some object. Only those can delay its release.
#[derive(Clone, Default)]
pub(super) struct Uses(Vec<Arc<Queue>>);

impl Uses {
    pub fn add(&mut self, queue: Raw) {
        if !self.0.iter().any(|it| it.address == queue.addr() && it.is_owned.load(Relaxed)) {
            self.0.retain(|it| it.is_owned.load(Relaxed) || lock(&it.end).strong_count() > 0);
            self.0.extend(lock(&OWNED).get(&queue.addr()).cloned());
        }
    }

    /// Drops `value` once the commands that are now in these queues have ended.
    pub fn keep(&self, value: impl Send + 'static) {
        let shared = Arc::new(Mutex::new(value));
        for marker in self.0.iter().filter_map(|queue| queue.end()) {
            later::keep_until(marker, Arc::clone(&shared));
        }
    }
}

/// A reference to a dropped queue, under `Fault::BusyOutOfOrderQueue`. It is dropped after the last command.
///
/// The driver's thread lets go of the queue only after it has reported that command. If that destroys the
/// queue, the thread waits for itself. A `clFinish` rules that out, but can hang until the queue has been
/// idle for a while. Nothing reports that moment, so this is the one release that waits for a time.
struct Retained(Option<(usize, Box<dyn Send>)>);

const IDLE_FOR: Duration = Duration::from_millis(100);
static IDLE: AtomicUsize = AtomicUsize::new(0);

impl Retained {
    /// # Safety
    /// The queue must be alive.
    unsafe fn new(queue: Raw, parents: Box<dyn Send>) -> Self {
        static BRAKE: Brake = Brake::new(512);
        BRAKE.apply(&|| IDLE.load(Relaxed));
        // SAFETY: the caller's promise.
        let retained = unsafe { call!(api::clRetainCommandQueue(), queue) };
        Self(retained.ok().map(|()| (queue.expose_provenance(), parents)))
    }
}

impl Drop for Retained {
    fn drop(&mut self) {
        let (Some((address, parents)), start) = (self.0.take(), Instant::now()) else { return };
        IDLE.fetch_add(1, Relaxed);
        later::poll(move || {
            let (queue, _until_done) = (with_exposed_provenance_mut(address), &parents);
            if start.elapsed() < IDLE_FOR {
                return false;
            }
            // SAFETY: this runs once, and gives up the reference that `new` took.
            unsafe {
                (api::clFinish().pointer)(queue);
                (api::clReleaseCommandQueue().pointer)(queue);
            }
            IDLE.fetch_sub(1, Relaxed);
            true
        });
    }
}
