//! Which buffers got a sub-buffer or an image. A pool must know, and not every driver shows those in
//! the parent's reference count.

use crate::handle::objects::Memory;
use crate::loader::callback::{Table, lock, table};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// By address, whether each watched object has had a view.
static WATCHED: Table<bool> = table();
static EXIST: AtomicBool = AtomicBool::new(false);

/// Whether any view has been made.
#[inline]
pub(crate) fn exist() -> bool {
    EXIST.load(Relaxed)
}

/// Called before an object is made that shares the memory of `parent`.
#[inline]
pub(crate) fn note_view_of(parent: &Memory) {
    EXIST.store(true, Relaxed);
    lock(&WATCHED).entry(parent.as_raw().addr()).and_modify(|viewed| *viewed = true);
}

/// Watches an object, which must outlive it.
#[derive(Debug)]
pub(crate) struct ViewWatch(usize);

impl ViewWatch {
    #[inline]
    pub fn new(memory: &Memory) -> Self {
        lock(&WATCHED).insert(memory.as_raw().addr(), false);
        Self(memory.as_raw().addr())
    }

    #[inline]
    pub fn saw_a_view(&self) -> bool {
        lock(&WATCHED).get(&self.0) != Some(&false)
    }
}

impl Drop for ViewWatch {
    #[inline]
    fn drop(&mut self) {
        lock(&WATCHED).remove(&self.0);
    }
}
