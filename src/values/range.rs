//! Index spaces of launches.

use std::fmt;
use std::ops::Deref;

/// One to three sizes: the global size, local size or offset of a launch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NDRange {
    sizes: [usize; 3],
    dimensions: u32,
}

impl NDRange {
    /// Whether any size is zero.
    #[inline(always)]
    pub(crate) fn is_void(self) -> bool {
        let [x, y, z] = self.sizes;
        x == 0 || y == 0 || z == 0
    }

    /// The sizes, with 1 for each dimension that it lacks.
    #[inline(always)]
    pub(crate) fn sizes(self) -> [usize; 3] {
        self.sizes
    }

    /// Stands for a size that overflowed. No local size has its dimensions, so a launch refuses it.
    pub(crate) const OVERFLOWED: Self = Self { sizes: [0; 3], dimensions: 0 };

    /// Combines the sizes of two ranges, in the dimensions of this one.
    #[inline(always)]
    pub(crate) fn zip_with(
        self,
        other: Self,
        combine: impl Fn(usize, usize) -> Option<usize>,
    ) -> Option<Self> {
        let size = |axis: usize| {
            if axis < self.len() { combine(self.sizes[axis], other.sizes[axis]) } else { Some(1) }
        };
        Some(Self { sizes: [size(0)?, size(1)?, size(2)?], ..self })
    }

    /// A range with the dimensions of this one and other sizes.
    pub(crate) fn with_sizes(self, mut sizes: [usize; 3]) -> Self {
        sizes[self.len()..].fill(1);
        Self { sizes, ..self }
    }
}

/// A value that can be the global size, local size or offset of a launch: a `usize`, an array of up
/// to three, or anything else that is `Into<NDRange>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the global size, local size or offset of a launch",
    label = "write a `usize`, or an array of them such as `[width, height]`",
    note = "convert other numbers with `as usize`; a range that starts above 0 is a size and an `.offset(start)`"
)]
pub trait IntoNDRange: Into<NDRange> {}

#[diagnostic::do_not_recommend]
impl<T: Into<NDRange>> IntoNDRange for T {}

impl Deref for NDRange {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        &self.sizes[..(self.dimensions as usize).min(3)]
    }
}

impl fmt::Debug for NDRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

impl From<usize> for NDRange {
    #[inline]
    fn from(x: usize) -> Self {
        Self { sizes: [x, 1, 1], dimensions: 1 }
    }
}

impl From<[usize; 1]> for NDRange {
    #[inline]
    fn from([x]: [usize; 1]) -> Self {
        x.into()
    }
}

impl From<[usize; 2]> for NDRange {
    #[inline]
    fn from([x, y]: [usize; 2]) -> Self {
        Self { sizes: [x, y, 1], dimensions: 2 }
    }
}

impl From<[usize; 3]> for NDRange {
    #[inline]
    fn from(sizes: [usize; 3]) -> Self {
        Self { sizes, dimensions: 3 }
    }
}
