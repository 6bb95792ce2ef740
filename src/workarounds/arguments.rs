//! Remembering a kernel's arguments, for the drivers that lose track of them.

use super::Fault;
use crate::loader::callback::Table;
use crate::loader::{Raw, callback, lock};
use crate::state::table;
use std::sync::atomic::AtomicPtr;

#[derive(Clone, Copy, Default)]
enum Argument {
    #[default]
    Other,
    /// A value of the size of a handle. It is only ever compared with the addresses of memory objects.
    Word(usize),
    LocalBytes(usize),
}

/// Kept by a kernel, by index.
#[derive(Clone, Default)]
struct Arguments(Vec<Argument>);

/// Runs `call`, which is `clSetKernelArg` with the arguments `given`.
///
/// # Safety
/// They must be valid for that function.
pub(super) unsafe fn set(given: &[Raw], call: &mut dyn FnMut() -> Raw) {
    let is_set = call().is_null();
    if is_set
        && let &[kernel, index, size, value] = given
        && (Fault::MemoryDestroyedEarly.is_in_use()
            || value.is_null() && Fault::LocalArgumentsUncounted.is_in_use())
        && let Some(record) = table::find(kernel)
    {
        let argument = match size.addr() {
            size if value.is_null() => Argument::LocalBytes(size),
            size if size == size_of::<Raw>() => {
                // SAFETY: the value has this size.
                Argument::Word(unsafe { value.cast::<usize>().read_unaligned() })
            }
            _ => Argument::Other,
        };
        record.with_kept(|Arguments(all)| {
            all.resize(all.len().max(index.addr() + 1), Argument::Other);
            all[index.addr()] = argument;
        });
    }
}

/// Called when `copy` was cloned from `kernel`.
#[inline]
pub(crate) fn cloned(kernel: Raw, copy: Raw) {
    if (Fault::MemoryDestroyedEarly.is_in_use() || Fault::LocalArgumentsUncounted.is_in_use())
        && let Some((kernel, copy)) = table::find(kernel).zip(table::find(copy))
    {
        let arguments = kernel.with_kept(|all: &mut Arguments| all.clone());
        copy.with_kept(|all| *all = arguments);
    }
}

/// The place from which the driver is to read the handle of an image or a sampler. Under
/// `Fault::ArgumentReadAgain` that is a copy which is never freed; objects with the same address share one.
#[inline(always)]
pub(crate) fn lasting(handle: &Raw) -> &Raw {
    #[cold]
    fn copy_of(handle: Raw) -> &'static Raw {
        static COPIES: Table<&'static AtomicPtr<std::ffi::c_void>> = callback::table();
        let copy = *lock(&COPIES)
            .entry(handle.addr())
            .or_insert_with(|| Box::leak(Box::new(handle.into())));
        // SAFETY: nothing writes to it. It is an atomic only so that threads can share the table.
        unsafe { &*copy.as_ptr() }
    }
    if Fault::ArgumentReadAgain.is_in_use() { copy_of(*handle) } else { handle }
}

fn for_each(kernel: Raw, visit: impl FnMut(&Argument)) {
    if let Some(record) = table::find(kernel) {
        record.with_kept(|Arguments(all)| all.iter().for_each(visit));
    }
}

/// The arguments of `kernel` that could be memory objects.
pub(super) fn words(kernel: Raw) -> Vec<usize> {
    let mut words = Vec::new();
    for_each(kernel, |argument| {
        if let Argument::Word(word) = argument {
            words.push(*word);
        }
    });
    words
}

/// The size of all `local` arguments of `kernel`.
pub(super) fn local_bytes(kernel: Raw) -> u64 {
    let mut total = 0_u64;
    for_each(kernel, |argument| {
        if let Argument::LocalBytes(size) = argument {
            total = total.saturating_add(*size as u64);
        }
    });
    total
}

#[test]
fn a_lasting_handle_can_be_read_after_its_wrapper_has_gone() {
    // This turns every workaround on.
    crate::state::platform::note_unknown_context();
    let mut wrapper: Raw = std::ptr::without_provenance_mut(64);
    let place = std::ptr::from_ref(lasting(&wrapper));
    assert_ne!(place, &raw const wrapper);
    assert_eq!(place, lasting(&std::mem::take(&mut wrapper)));
}
