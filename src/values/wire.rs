//! Values that a driver sends as a fixed number of bytes.

use bytemuck::Pod;
use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};

/// A value that any bytes of its C type can be turned into.
pub trait FromWire {
    /// The C type.
    type Wire: Pod;

    /// Converts from the C type.
    fn from_wire(wire: Self::Wire) -> Self;
}

macro_rules! unchanged {
    ($($ty:ty),*) => {$(
        impl FromWire for $ty {
            type Wire = Self;

            #[inline]
            fn from_wire(wire: Self) -> Self {
                wire
            }
        }
    )*};
}

unchanged!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);

impl<T: Pod, const N: usize> FromWire for [T; N] {
    type Wire = Self;

    #[inline]
    fn from_wire(wire: Self) -> Self {
        wire
    }
}

impl FromWire for bool {
    type Wire = opencl_sys::cl_bool;

    #[inline]
    fn from_wire(wire: u32) -> Self {
        wire != 0
    }
}

impl FromWire for std::time::Duration {
    type Wire = u64;

    #[inline]
    fn from_wire(nanoseconds: u64) -> Self {
        Self::from_nanos(nanoseconds)
    }
}

impl FromWire for Option<NonNull<c_void>> {
    type Wire = usize;

    #[inline]
    fn from_wire(wire: usize) -> Self {
        NonNull::new(ptr::with_exposed_provenance_mut(wire))
    }
}

/// The bytes before the first NUL, without the spaces that drivers pad names with.
#[inline]
pub(crate) fn name_bytes(bytes: &[u8]) -> &[u8] {
    let name = match bytes {
        // SAFETY: it is terminated. This is `strlen`, several times faster than a loop.
        [.., 0] => unsafe { CStr::from_ptr(bytes.as_ptr().cast()) }.to_bytes(),
        _ => CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes),
    };
    name.trim_ascii()
}

/// [`name_bytes`] as text.
#[inline]
pub(crate) fn name_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(name_bytes(bytes)).into_owned()
}
