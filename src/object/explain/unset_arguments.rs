//! Which arguments of a kernel were never set.
//!
//! OpenCL has no query for this, and keeping count slows every `set_arg`. So only a build with debug
//! assertions keeps count.

use crate::error::{Cause, because};
use crate::handle::Kernel;
use crate::info::{arg, kernel};
use crate::state::table;
use std::sync::atomic::Ordering::Relaxed;

/// The bit of an argument in `Record::set_arguments`. Those past the 64th have none.
fn bit(index: u32) -> u64 {
    1_u64.checked_shl(index).unwrap_or(0)
}

#[inline(always)]
pub(crate) fn note_set(kernel: &Kernel, index: u32) {
    if cfg!(debug_assertions) {
        add(kernel, bit(index));
    }
}

/// Called when `copy` was cloned from `kernel`.
#[inline]
pub(crate) fn note_copied(kernel: &Kernel, copy: &Kernel) {
    add(copy, known(kernel));
}

fn add(kernel: &Kernel, bits: u64) {
    if let Some(record) = table::find(kernel.as_raw()) {
        record.set_arguments.fetch_or(bits, Relaxed);
    }
}

fn known(kernel: &Kernel) -> u64 {
    table::find(kernel.as_raw()).map_or(0, |record| record.set_arguments.load(Relaxed))
}

pub(super) fn find(kernel: &Kernel) -> Cause {
    let (count, set) = (kernel.get_info::<kernel::NumArgs>()?, known(kernel));
    let label = |index| match kernel.get_arg_info::<arg::Name>(index) {
        Ok(name) => format!("{index} (`{name}`)"),
        Err(_) => index.to_string(),
    };
    let unset = Vec::from_iter((0..count).filter(|&index| set & bit(index) == 0).map(label));
    let list = unset.join(", ");
    match unset.len() {
        0 => Ok(None),
        1 => because!("argument {list} was never set"),
        _ if !cfg!(debug_assertions) => {
            because!("one of arguments {list} was never set; a debug build says which")
        }
        _ if count > u64::BITS => because!("one of arguments {list} was never set"),
        _ => because!("arguments {list} were never set"),
    }
}
