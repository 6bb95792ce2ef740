//! Telling a pool that a handle to one of its buffers was released.

use super::table::{self, Record};
use crate::loader::{Raw, lock};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// The addresses of watched buffers that have lost a handle.
pub(crate) type Released = Arc<Mutex<Vec<usize>>>;

/// Until a pool exists, releasing a buffer looks nothing up.
static ANY_WATCHED: AtomicBool = AtomicBool::new(false);

struct Watch {
    buffer: usize,
    list: Released,
    /// Whether the buffer is in the list already.
    listed: bool,
}

/// Gives `buffer` a record, until `table::unregister`. Its next release goes into `list`.
#[inline]
pub(crate) fn watch(buffer: Raw, list: &Released) -> &'static Record {
    if !ANY_WATCHED.load(Relaxed) {
        ANY_WATCHED.store(true, Relaxed);
    }
    let watch = || Box::new(Watch { buffer: buffer.addr(), list: Arc::clone(list), listed: false });
    table::register(buffer, &|| (std::ptr::null(), Some(watch())))
}

/// Called when the buffer has been taken from the list, so that its next release goes there again.
#[inline]
pub(crate) fn watch_again(record: &Record) {
    record.with_attached(|watch: &mut Watch| watch.listed = false);
}

/// Releases a handle to any memory object by `release`, and then tells its pool, if it has one.
#[inline(always)]
pub(crate) fn release(memory: Raw, release: impl FnOnce(Raw)) {
    #[cold]
    #[inline(never)]
    fn release_and_tell(memory: Raw, release: impl FnOnce(Raw)) {
        release(memory);
        if let Some(record) = table::find(memory) {
            list(record);
        }
    }
    if ANY_WATCHED.load(Relaxed) { release_and_tell(memory, release) } else { release(memory) }
}

#[cold]
#[inline(never)]
fn list(record: &Record) {
    record.with_attached(|watch: &mut Watch| {
        if !std::mem::replace(&mut watch.listed, true) {
            lock(&watch.list).push(watch.buffer);
        }
    });
}
