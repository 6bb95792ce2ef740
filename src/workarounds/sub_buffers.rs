//! Keeping commands and changes to a buffer's sub-buffers apart, under `Fault::SubBufferListRace`.
//!
//! Such a driver goes through a buffer's sub-buffers, and adds hidden ones, as it enqueues a command on
//! it. It takes no lock for that, and also takes a sub-buffer that its own thread is just freeing. So while
//! any sub-buffer exists, its calls that enqueue take turns; a launch does not show which buffers it uses.
//! The crate keeps a reference to each sub-buffer, and gives that up in a turn once it is the last.
//!
//! Nothing waits during a turn, because no transfer of such a driver is asked to block.

use super::later::Brake;
use super::{Fault, later};
use crate::loader::callback::{Map, map};
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{Raw, api, call, lock};
use crate::state::platform;
use std::collections::VecDeque;
use std::ptr::{with_exposed_provenance_mut, without_provenance_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockWriteGuard};
use std::time::{Duration, Instant};

type Destructor = unsafe extern "system" fn(Raw, Raw);

struct Part {
    handles: usize,
    /// The destructor callbacks, with their keys. Given to the driver, they would make it free the
    /// sub-buffer on its own thread.
    destructors: Vec<(Destructor, usize)>,
}

/// Sub-buffers go by their exposed addresses.
struct Parts {
    kept: Map<Part>,
    /// Those without a handle, which commands still hold.
    dropped: VecDeque<usize>,
    is_polled: bool,
}

static PARTS: Mutex<Parts> =
    Mutex::new(Parts { kept: map(), dropped: VecDeque::new(), is_polled: false });
/// How many are kept. It changes only in a turn.
static COUNT: AtomicUsize = AtomicUsize::new(0);
/// Holding the write lock is a turn. While there is no sub-buffer, commands take only the read lock.
static TURN: RwLock<()> = RwLock::new(());

fn take_turn() -> RwLockWriteGuard<'static, ()> {
    TURN.write().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `enqueue`, which puts a command on `queue` and does not wait for it.
pub(crate) fn in_turn<R>(queue: Raw, enqueue: impl FnOnce() -> R) -> R {
    let fault = Fault::SubBufferListRace;
    if !fault.is_in_use() || !platform::of(queue).is_some_and(|it| it.has(fault)) {
        return enqueue();
    }
    let shared = TURN.read().unwrap_or_else(PoisonError::into_inner);
    if COUNT.load(Relaxed) == 0 {
        return enqueue();
    }
    drop(shared);
    let turn = take_turn();
    release_unused(&turn, 2);
    enqueue()
}

/// Runs `create`, which makes a sub-buffer of `parent`.
///
/// # Safety
/// The parent must be alive.
pub(super) unsafe fn create(parent: Raw, create: &mut dyn FnMut() -> Raw) {
    // SAFETY: the parent is alive.
    if !Fault::SubBufferListRace.is_in_use() || !unsafe { is_faulty(parent) } {
        create();
        return;
    }
    // A command on a parent holds all its sub-buffers, and costs the square of their number.
    static BRAKE: Brake = Brake::new(32);
    BRAKE.apply(&|| {
        release_unused(&take_turn(), 2);
        lock(&PARTS).dropped.len()
    });
    let _turn = take_turn();
    let part = create();
    // SAFETY: a new sub-buffer is alive.
    if !part.is_null() && unsafe { call!(api::clRetainMemObject(), part) }.is_ok() {
        let mut parts = lock(&PARTS);
        parts.kept.insert(part.expose_provenance(), Part { handles: 1, destructors: Vec::new() });
        COUNT.fetch_add(1, Relaxed);
        if !std::mem::replace(&mut parts.is_polled, true) {
            poll_while_any_is_kept();
        }
    }
}

/// # Safety
/// `memory` must be alive.
unsafe fn is_faulty(memory: Raw) -> bool {
    // SAFETY: the caller's promise.
    let get = unsafe { getter!(api::clGetMemObjectInfo(), memory) };
    let context = reply::address(raw_query!(clGetMemObjectInfo, CL_MEM_CONTEXT), get).ok();
    let known =
        platform::only_one_in_use().or_else(|| platform::of(without_provenance_mut(context?)));
    known.is_none_or(|platform| platform.has(Fault::SubBufferListRace))
}

/// Runs `change` if `memory` is a kept sub-buffer.
fn with_part<R>(memory: Raw, change: impl FnOnce(&mut Part) -> R) -> Option<R> {
    (COUNT.load(Relaxed) > 0).then(|| lock(&PARTS).kept.get_mut(&memory.addr()).map(change))?
}

pub(super) fn retain(memory: Raw, retain: &mut dyn FnMut() -> Raw) {
    with_part(memory, |part| part.handles += 1);
    retain();
}

pub(super) fn release(memory: Raw, release: &mut dyn FnMut() -> Raw) {
    // Foreign code can retain it uncounted. That is harmless, since this count only says when to ask the driver.
    let handles = with_part(memory, |part| {
        part.handles = part.handles.wrapping_sub(1);
        part.handles
    });
    release();
    if handles == Some(0) {
        let turn = take_turn();
        lock(&PARTS).dropped.push_front(memory.addr());
        release_unused(&turn, 2);
    }
}

/// Runs `set`, which is `clSetMemObjectDestructorCallback` with the arguments `given`.
///
/// # Safety
/// They must be valid for that function.
pub(super) unsafe fn set_destructor(given: &[Raw], set: &mut dyn FnMut() -> Raw) {
    // SAFETY: the second argument is such a function.
    let destructor = unsafe { std::mem::transmute::<Raw, Destructor>(given[1]) };
    if with_part(given[0], |part| part.destructors.push((destructor, given[2].addr()))).is_none() {
        set();
    }
}

/// Goes through the dropped sub-buffers until it has met `most_busy` that are still in use.
fn release_unused(_turn: &RwLockWriteGuard<'_, ()>, most_busy: usize) {
    let mut busy = Vec::new();
    while busy.len() < most_busy {
        let Some(address) = lock(&PARTS).dropped.pop_front() else { break };
        if !lock(&PARTS).kept.contains_key(&address) {
            continue;
        }
        let raw = with_exposed_provenance_mut(address);
        // SAFETY: only a turn gives up the reference that keeps it alive.
        if !unsafe { is_unused(raw) } {
            busy.push(address);
            continue;
        }
        let part = lock(&PARTS).kept.remove(&address);
        // SAFETY: this is the crate's reference. Its destructors only look their keys up.
        unsafe {
            for (destructor, key) in part.into_iter().flat_map(|it| it.destructors).rev() {
                destructor(raw, without_provenance_mut(key));
            }
            (api::clReleaseMemObject().pointer)(raw);
        }
        COUNT.fetch_sub(1, Relaxed);
    }
    lock(&PARTS).dropped.extend(busy);
}

/// # Safety
/// `part` must be alive.
unsafe fn is_unused(part: Raw) -> bool {
    let query = raw_query!(clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
    // SAFETY: the caller's promise.
    matches!(reply::fixed(query, unsafe { getter!(api::clGetMemObjectInfo(), part) }), Ok(1_u32))
}

/// The driver does not report that a command has let go, nor that foreign code has released a handle.
fn poll_while_any_is_kept() {
    let mut last_search = Instant::now();
    later::poll(move || {
        let turn = take_turn();
        if last_search.elapsed() > Duration::from_secs(1) {
            last_search = Instant::now();
            let Parts { kept, dropped, .. } = &mut *lock(&PARTS);
            // SAFETY: a kept sub-buffer is alive.
            let is_unused =
                |&address: &usize| unsafe { is_unused(with_exposed_provenance_mut(address)) };
            dropped.extend(kept.keys().copied().filter(is_unused));
        }
        release_unused(&turn, usize::MAX);
        let mut parts = lock(&PARTS);
        parts.is_polled = !parts.kept.is_empty();
        !parts.is_polled
    });
}
