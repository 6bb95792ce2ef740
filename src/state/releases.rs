//! Telling a pool that a handle to one of its buffers was released.

use super::table::{self, Record};
use crate::loader::{Raw, api, lock};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// The addresses of watched buffers that have lost a handle.
pub(crate) type Released = Arc<Mutex<Vec<usize>>>;

type Release = unsafe extern "system" fn(Raw) -> i32;

/// A [`Release`]. Until a pool exists it is the table's, so a program without one tests nothing.
static RELEASE: AtomicPtr<std::ffi::c_void> = AtomicPtr::new(std::ptr::null_mut());

struct Watch {
    buffer: usize,
    list: Released,
    /// Whether the buffer is in the list already.
    listed: bool,
}

/// Gives `buffer` a record, until `table::unregister`. Its next release goes into `list`.
#[inline]
pub(crate) fn watch(buffer: Raw, list: &Released) -> &'static Record {
    // Every release on every thread reads it.
    if RELEASE.load(Relaxed) != release_and_tell as Release as Raw {
        RELEASE.store(release_and_tell as Release as Raw, Relaxed);
    }
    let watch = || Box::new(Watch { buffer: buffer.addr(), list: Arc::clone(list), listed: false });
    table::register(buffer, &|| (std::ptr::null(), Some(watch())))
}

/// Called when the buffer has been taken from the list, so that its next release goes there again.
#[inline]
pub(crate) fn watch_again(record: &Record) {
    record.with_attached(|watch: &mut Watch| watch.listed = false);
}

/// Called whenever the table of entry points has changed, which is when no pool can be used.
///
/// # Safety
/// The table must be filled.
pub(crate) unsafe fn follow_the_table() {
    // SAFETY: the caller's promise.
    RELEASE.store(unsafe { api::clReleaseMemObject() }.pointer as Raw, Relaxed);
}

/// Releases a handle to any memory object, and then tells its pool, if it has one.
///
/// # Safety
/// The caller must own the reference.
#[inline(always)]
pub(crate) unsafe fn release(memory: Raw) {
    // SAFETY: the handle shows that the library was loaded, which stored such a function.
    unsafe { std::mem::transmute::<Raw, Release>(RELEASE.load(Relaxed))(memory) };
}

/// # Safety
/// As for [`release`].
unsafe extern "system" fn release_and_tell(memory: Raw) -> i32 {
    // SAFETY: the caller's promise.
    let status = unsafe { (api::clReleaseMemObject().pointer)(memory) };
    if let Some(record) = table::find(memory) {
        list(record);
    }
    status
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
