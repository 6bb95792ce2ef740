//! The commands that SVM and USM share. Their C functions differ only in name.

use super::hooks::Work;
use super::{Transfer, issue, transfer, transfer_and_wait, transfer_nothing};
use crate::error::Result;
use crate::handle::{CommandQueue, Context};
use crate::loader::{Function, Raw};
use crate::object::InContext;
use crate::values::within;
use std::ffi::c_void;

type Memcpy = unsafe extern "system" fn(
    Raw,
    u32,
    Raw,
    *const c_void,
    usize,
    u32,
    *const Raw,
    *mut Raw,
) -> i32;
type MemFill = unsafe extern "system" fn(
    Raw,
    Raw,
    *const c_void,
    usize,
    usize,
    u32,
    *const Raw,
    *mut Raw,
) -> i32;

/// The `count` elements from `offset` on, if `all` has them and `queue` is of their `context`.
pub(crate) fn part<T>(
    (context, all): (&Context, *mut [T]),
    queue: &CommandQueue,
    offset: usize,
    count: usize,
) -> Result<*mut [T]> {
    within(offset, count, all.len())?;
    queue.ensure_in(context)?;
    Ok(std::ptr::slice_from_raw_parts_mut(all.cast::<T>().wrapping_add(offset), count))
}

/// # Safety
/// Both sides must have one length, not overlap, be in the queue's reach, and be borrowed for `'host`,
/// the target exclusively.
pub(crate) unsafe fn copy<'host, Q: Transfer<'host>, T>(
    queue: &Q,
    memcpy: Function<Memcpy>,
    from: *const [T],
    to: *mut [T],
) -> Result<Q::Output> {
    match from.len() * size_of::<T>() {
        0 => transfer_nothing(queue),
        // SAFETY: the caller's promise is passed on.
        size => unsafe {
            transfer(queue, Work::Bytes(size), |common, blocking| {
                issue!(common, memcpy, blocking, to.cast(), from.cast(), size)
            })
        },
    }
}

/// # Safety
/// The target must be in the queue's reach, and borrowed exclusively for `'host`.
pub(crate) unsafe fn fill<'host, Q: Transfer<'host>, T>(
    queue: &Q,
    fill: Function<MemFill>,
    to: *mut [T],
    pattern: &[u8],
) -> Result<Q::Output> {
    let (bytes, unit) = (pattern.as_ptr().cast(), pattern.len());
    match to.len() * size_of::<T>() {
        0 => transfer_nothing(queue),
        // SAFETY: the caller's promise is passed on, and the driver copies the pattern.
        size => unsafe {
            transfer_and_wait(queue, Work::Bytes(size), |common| {
                issue!(common, fill, to.cast(), bytes, unit, size)
            })
        },
    }
}
