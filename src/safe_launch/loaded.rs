//! A kernel that remembers its small arguments, so that a launch sets only those that have changed.

use crate::error::Result;
use crate::handle::Kernel;
use crate::object::kernel::arg::{ArgSlot, ArgValue};

pub(super) struct Loaded {
    kernel: Kernel,
    /// For each argument, the value or the size of local memory that the driver has. An object is always
    /// set again, since a new object may have reused its address.
    words: Vec<Option<u64>>,
}

impl Loaded {
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, words: Vec::new() }
    }

    #[inline(always)]
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// # Safety
    /// As for [`Kernel::set_arg`].
    #[inline(always)]
    pub unsafe fn set(&mut self, index: u32, value: ArgValue<'_>) -> Result<()> {
        let slot = ArgSlot { kernel: &self.kernel, index };
        let word: u64 = match value {
            ArgValue::Bytes(&[a, b, c, d]) => u32::from_ne_bytes([a, b, c, d]) as u64,
            ArgValue::Bytes(&[a, b, c, d, e, f, g, h]) => {
                u64::from_ne_bytes([a, b, c, d, e, f, g, h])
            }
            ArgValue::Local(bytes) => bytes as u64,
            // SAFETY: the caller's promise is passed on.
            _ => return unsafe { slot.set(value) },
        };
        if index as usize >= self.words.len() {
            self.words.resize(index as usize + 1, None);
        }
        let known: &mut Option<u64> = &mut self.words[index as usize];
        if !matches!(*known, Some(known) if known == word) {
            *known = None;
            // SAFETY: the caller's promise is passed on.
            unsafe { slot.set(value) }?;
            *known = Some(word);
        }
        Ok(())
    }

    /// # Safety
    /// The parameter must be a `ulong`.
    #[inline(always)]
    pub unsafe fn set_word(&mut self, index: u32, word: u64) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set(index, ArgValue::Bytes(&word.to_ne_bytes())) }
    }
}
