//! OpenCL C's vector types, with its sizes and alignments.
//!
//! Each dereferences to an array and converts to and from one. A vector of three elements has the
//! size of four, which is why `[f32; 3]` cannot be a kernel argument.
//!
//! ```
//! use clhpp::vector::Float3;
//!
//! let mut point = Float3::new([1.0, 2.0, 3.0]);
//! point[2] += 1.0;
//! assert_eq!(<[f32; 3]>::from(point), [1.0, 2.0, 4.0]);
//! assert_eq!((size_of::<Float3>(), align_of::<Float3>()), (16, 16));
//! ```

use bytemuck::{Pod, Zeroable};
use std::fmt;
use std::ops::{Deref, DerefMut};

/// OpenCL C's `half`.
#[cfg(feature = "half")]
pub use half::f16 as Half;

/// A type that has the same layout in Rust and in OpenCL C, so that a kernel can take it by value
/// or through a pointer.
///
/// `bool` and `usize` do not implement it, because their sizes differ between devices.
///
/// # Safety
/// The type must have the same size and field offsets as the OpenCL C type that it names.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no counterpart in OpenCL C",
    note = "use a number of fixed size, a type of `clhpp::vector`, or a struct that derives \
            `KernelValue`"
)]
pub unsafe trait KernelValue: Pod {
    /// The type's name in OpenCL C.
    const CL_NAME: &'static str;

    /// The type's `typedef` in OpenCL C, without those of the structs inside it. It is empty for a
    /// built-in type.
    const CL_DECLARATION: &'static str = "";

    #[doc(hidden)]
    const FIELDS: &'static [crate::struct_layout::Field] = &[];
}

macro_rules! vector {
    ($name:ident, $c_name:ident, $scalar:ty, $lanes:literal, $stored:literal, $align:literal) => {
        paste::paste! {
            #[doc = "OpenCL C's `" $c_name $lanes "`; `cl_" $c_name $lanes "` on the host."]
            #[doc(alias = "cl_" $c_name $lanes)]
            #[derive(Clone, Copy, Default)]
            #[repr(C, align($align))]
            pub struct [<$name $lanes>]([$scalar; $stored]);

            vector!(@impls [<$name $lanes>], concat!(stringify!($c_name), $lanes), $scalar, $lanes, $stored);
        }
    };
    (@impls $name:ident, $c_name:expr, $scalar:ty, $lanes:literal, $stored:literal) => {
        const _: () = assert!(align_of::<$name>() == size_of::<[$scalar; $stored]>());

        // SAFETY: an array of numbers that fills its alignment exactly, so there is no padding.
        unsafe impl Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl Pod for $name {}
        // SAFETY: the specification aligns a vector to its size, and stores three lanes as four.
        unsafe impl KernelValue for $name {
            const CL_NAME: &'static str = $c_name;
        }

        impl $name {
            /// Creates a vector from its components.
            #[inline]
            pub const fn new(lanes: [$scalar; $lanes]) -> Self {
                Self(widen(lanes))
            }
        }

        impl Deref for $name {
            type Target = [$scalar; $lanes];

            #[inline]
            fn deref(&self) -> &Self::Target {
                self.0.first_chunk().expect("all lanes are stored")
            }
        }

        impl DerefMut for $name {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                self.0.first_chunk_mut().expect("all lanes are stored")
            }
        }

        impl From<[$scalar; $lanes]> for $name {
            #[inline]
            fn from(lanes: [$scalar; $lanes]) -> Self {
                Self::new(lanes)
            }
        }

        impl From<$name> for [$scalar; $lanes] {
            #[inline]
            fn from(vector: $name) -> Self {
                *vector
            }
        }

        // Not derived: the fourth lane of a 3-vector holds whatever the device left there.
        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }
    };
}

/// `lanes`, followed by zeros.
const fn widen<T: Pod, const LANES: usize, const STORED: usize>(lanes: [T; LANES]) -> [T; STORED] {
    // SAFETY: zero is a value of every `Pod` type.
    let mut stored: [T; STORED] = unsafe { std::mem::zeroed() };
    stored.split_at_mut(LANES).0.copy_from_slice(&lanes);
    stored
}

macro_rules! family {
    ($name:ident, $c_name:ident, $scalar:ty, [$a2:literal, $a4:literal, $a8:literal, $a16:literal]) => {
        // SAFETY: the specification fixes the width of each scalar.
        unsafe impl KernelValue for $scalar {
            const CL_NAME: &'static str = stringify!($c_name);
        }

        vector!($name, $c_name, $scalar, 2, 2, $a2);
        vector!($name, $c_name, $scalar, 3, 4, $a4);
        vector!($name, $c_name, $scalar, 4, 4, $a4);
        vector!($name, $c_name, $scalar, 8, 8, $a8);
        vector!($name, $c_name, $scalar, 16, 16, $a16);
    };
}

family!(Char, char, i8, [2, 4, 8, 16]);
family!(UChar, uchar, u8, [2, 4, 8, 16]);
family!(Short, short, i16, [4, 8, 16, 32]);
family!(UShort, ushort, u16, [4, 8, 16, 32]);
family!(Int, int, i32, [8, 16, 32, 64]);
family!(UInt, uint, u32, [8, 16, 32, 64]);
family!(Long, long, i64, [16, 32, 64, 128]);
family!(ULong, ulong, u64, [16, 32, 64, 128]);
family!(Float, float, f32, [8, 16, 32, 64]);
family!(Double, double, f64, [16, 32, 64, 128]);
#[cfg(feature = "half")]
family!(Half, half, Half, [4, 8, 16, 32]);
