//! Where this crate's shared virtual memory is.
//!
//! A slice of it can be passed as host data. An SVM copy is then undefined if it is another context's,
//! and may miss what the host wrote if it is mapped.
//!
//! An allocation of at least `step` bytes and less than twice that, where `step` is a power of two, has
//! its record at the first multiple of `step` in it. So any address in it is near its record.

use super::table;
use crate::error::{Result, ensure};
use crate::loader::Raw;
use std::ptr::without_provenance_mut as key;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The steps that have been used, as bits.
static STEPS: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
struct Allocation {
    start: usize,
    size: usize,
    /// The context that may copy it as host data.
    fine_in: Option<usize>,
}

/// `size` is not zero. `fine_in` is the context of a fine-grained allocation.
#[inline]
pub(crate) fn add(start: usize, size: usize, fine_in: Option<Raw>) {
    let (step, allocation) =
        (1 << size.ilog2(), Allocation { start, size, fine_in: fine_in.map(Raw::addr) });
    if STEPS.load(Relaxed) & step == 0 {
        STEPS.fetch_or(step, Relaxed);
    }
    table::register(key(start.next_multiple_of(step)), &|| {
        (std::ptr::null(), Some(Box::new(allocation)))
    });
}

#[inline]
pub(crate) fn remove(start: usize, size: usize) {
    table::unregister(key(start.next_multiple_of(1 << size.ilog2())));
}

/// Checks that an SVM copy in `context` may take `data` for host memory.
#[inline]
pub(crate) fn ensure_host_data<T>(data: &[T], context: Raw) -> Result<()> {
    let (address, mut steps) = (data.as_ptr().addr(), STEPS.load(Relaxed));
    while steps != 0 && !data.is_empty() {
        let step = 1 << steps.trailing_zeros();
        let below = address / step * step;
        for near in [below.wrapping_sub(step), below, below.wrapping_add(step)] {
            let found = table::find(key(near))
                .and_then(|record| record.with_attached(|it: &mut Allocation| *it));
            let fits = found.is_none_or(|it| {
                address.wrapping_sub(it.start) >= it.size || it.fine_in == Some(context.addr())
            });
            ensure!(
                fits,
                InvalidInput,
                "the slice is mapped SVM, or SVM of another context; copy it to a `Vec`"
            );
        }
        steps -= step;
    }
    Ok(())
}
