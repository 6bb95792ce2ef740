//! The layouts of Rust types.

use crate::struct_layout::{Layout, Shape};
use crate::vector::KernelValue;

/// A type that a kernel's struct can hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a kernel's struct",
    note = "use a number of fixed size, a type of `clhpp::vector`, a struct that derives `KernelValue`, or an array of these"
)]
pub trait Member {
    /// Its layout.
    const LAYOUT: &'static Layout;
}

#[diagnostic::do_not_recommend]
impl<T: KernelValue> Member for T {
    const LAYOUT: &'static Layout = &Layout {
        name: T::CL_NAME,
        size: size_of::<T>(),
        align: align_of::<T>(),
        shape: if T::FIELDS.is_empty() { Shape::Builtin } else { Shape::Struct(T::FIELDS) },
    };
}

impl<T: Member, const N: usize> Member for [T; N] {
    const LAYOUT: &'static Layout = &Layout::array(T::LAYOUT, N);
}

/// The layout of `T`.
pub const fn layout_of<T: KernelValue>() -> &'static Layout {
    T::LAYOUT
}

/// The sum of `sizes`.
pub const fn sum(mut sizes: &[usize]) -> usize {
    let mut total = 0;
    while let [size, rest @ ..] = sizes {
        (total, sizes) = (total + *size, rest);
    }
    total
}
