//! Reporting a memory object as destroyed only after its commands, under `Fault::MemoryDestroyedEarly`.
//!
//! Its host memory is freed at that report. So an object that uses host memory or has a destructor is
//! watched: each command that names it, or a view of it, notes its queue.

use super::Fault;
use super::memory_uses::{ANY_WATCHED, WATCHED};
use super::queues::Uses;
use crate::error::Result;
use crate::handle::Memory;
use crate::loader::callback::Worker;
use crate::loader::{Raw, api, call, lock};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// Called for a new object that uses host memory.
#[inline]
pub(crate) fn watch(memory: &Memory) -> Result<()> {
    if Fault::MemoryDestroyedEarly.affects(memory)? {
        watch_as(memory, Arc::default())?;
    }
    Ok(())
}

/// Called for a new sub-buffer or image that shares the memory of `parent`.
#[inline]
pub(crate) fn watch_view(parent: &Memory, view: &Memory) -> Result<()> {
    let uses =
        ANY_WATCHED.load(Relaxed).then(|| lock(&WATCHED).get(&parent.as_raw().addr()).cloned());
    uses.flatten().map_or(Ok(()), |uses| watch_as(view, uses).map(drop))
}

/// Returns the entry of `memory`, which becomes `uses` if it has none.
#[cold]
fn watch_as(memory: &Memory, uses: Arc<Mutex<Uses>>) -> Result<Arc<Mutex<Uses>>> {
    extern "system" fn destroyed(memory: Raw, _key: Raw) {
        lock(&WATCHED).remove(&memory.addr());
    }
    let raw = memory.as_raw();
    if !lock(&WATCHED).contains_key(&raw.addr()) {
        let register = api::clSetMemObjectDestructorCallback().on(memory)?;
        // SAFETY: the object is alive. If another thread also registers the callback, the second call does nothing.
        unsafe { call!(register, raw, destroyed, std::ptr::null_mut()) }?;
    }
    ANY_WATCHED.store(true, Relaxed);
    Ok(Arc::clone(lock(&WATCHED).entry(raw.addr()).or_insert(uses)))
}

/// Wraps `callback`, which is to run on `worker` when the driver reports `memory` as destroyed.
pub(crate) fn after_its_commands(
    memory: &Memory,
    worker: &'static Worker,
    callback: impl FnOnce() + Send + 'static,
) -> Result<impl FnOnce() + Send + 'static> {
    let is_early = Fault::MemoryDestroyedEarly.affects(memory)?;
    let uses = is_early.then(|| watch_as(memory, Arc::default())).transpose()?;
    Ok(move || match uses.map(|uses| lock(&uses).clone()) {
        Some(uses) => uses.keep(PostOnDrop(worker, Some(Box::new(callback)))),
        None => callback(),
    })
}

struct PostOnDrop(&'static Worker, Option<Box<dyn FnOnce() + Send>>);

impl Drop for PostOnDrop {
    fn drop(&mut self) {
        self.1.take().into_iter().for_each(|callback| self.0.post(callback));
    }
}
