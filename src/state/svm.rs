//! Where this crate's shared virtual memory is.
//!
//! A slice of it can be passed as host data. An SVM copy is then undefined if it is another context's,
//! and may miss what the host wrote if it is mapped.

use crate::error::{Result, ensure};
use crate::loader::call::Raw;
use crate::loader::callback::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// By the start of each allocation: its end, and the context that may copy it as host data.
static RANGES: Mutex<BTreeMap<usize, (usize, Option<usize>)>> = Mutex::new(BTreeMap::new());

/// `fine_in` is the context of a fine-grained allocation.
#[inline]
pub(crate) fn add(start: usize, size: usize, fine_in: Option<Raw>) {
    lock(&RANGES).insert(start, (start + size, fine_in.map(Raw::addr)));
}

#[inline]
pub(crate) fn remove(start: usize) {
    lock(&RANGES).remove(&start);
}

/// Checks that an SVM copy in `context` may take `data` for host memory.
#[inline]
pub(crate) fn ensure_host_data<T>(data: &[T], context: Raw) -> Result<()> {
    let (address, own) = (data.as_ptr().addr(), Some(context.addr()));
    let before = lock(&RANGES).range(..=address).next_back().map(|(_, range)| *range);
    let fits =
        data.is_empty() || before.is_none_or(|(end, fine_in)| end <= address || fine_in == own);
    ensure!(
        fits,
        InvalidInput,
        "the slice is mapped SVM, or SVM of another context; copy it to a `Vec`"
    );
    Ok(())
}
