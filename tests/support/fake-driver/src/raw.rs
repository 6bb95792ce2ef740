//! Every access to raw memory.
//!
//! Like any C driver, this one trusts its caller: a pointer that is not null is valid for what the specification says
//! of that parameter. The pointer types here arise only as parameters of entry points.

use std::alloc::{self, Layout};
use std::ffi::{CStr, c_char};
use std::ops::Deref;

/// A pointer that the driver reads through.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn at(address: usize) -> Self {
        Self(address as *const T)
    }

    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: the caller of the entry point provides the elements that its arguments describe.
        (!self.0.is_null()).then(|| unsafe { self.0.add(index).read_unaligned() })
    }

    pub fn list(self, len: usize) -> List<T> {
        List((!self.0.is_null()).then(|| (0..len).filter_map(|index| self.get(index)).collect()))
    }
}

/// A copy of the caller's array, or `None` for a null pointer.
pub struct List<T>(pub Option<Vec<T>>);

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

/// A pointer that the driver writes through, unless it is null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(pub *mut T);

impl<T: Copy> Out<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        if !self.is_null() {
            // SAFETY: the caller of the entry point provides room for one value.
            unsafe { self.0.write_unaligned(value) }
        }
    }

    pub fn set_all(self, values: &[T]) {
        if !self.is_null() {
            copy(values.as_ptr() as usize, self.0 as usize, size_of_val(values));
        }
    }
}

/// A pointer that the driver keeps or passes on.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Address(pub usize);

/// A C string.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(pub *const c_char);

impl Text {
    pub fn read(self) -> Option<String> {
        // SAFETY: the caller of the entry point guarantees a terminating NUL.
        (!self.0.is_null())
            .then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into_owned())
    }
}

/// Moves bytes between the caller's memory and live blocks, whose bounds have been checked.
pub fn copy(from: usize, to: usize, len: usize) {
    // SAFETY: each range is one that the caller provided, or lies in a block that its command keeps alive.
    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, len) }
}

/// Memory that the driver owns. It starts as junk, so that a missing initialisation shows.
pub struct Block {
    pub address: usize,
    layout: Layout,
}

impl Block {
    pub const MAX_SIZE: usize = 256 << 20;
    pub const ALIGNMENT: usize = 128;

    pub fn new(size: usize, alignment: usize) -> Option<Self> {
        let layout = Layout::from_size_align(size, alignment)
            .ok()
            .filter(|_| (1..=Self::MAX_SIZE).contains(&size))?;
        // SAFETY: the size is not zero, and the bytes written are those just allocated.
        unsafe {
            let start = std::ptr::NonNull::new(alloc::alloc(layout))?;
            start.write_bytes(0xCD, size);
            Some(Self { address: start.as_ptr() as usize, layout })
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this address with this layout.
        unsafe { alloc::dealloc(self.address as *mut u8, self.layout) }
    }
}
