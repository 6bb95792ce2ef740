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
    #[cfg(feature = "macros")]
    #[inline(always)]
    pub(crate) fn sizes(self) -> [usize; 3] {
        self.sizes
    }

    /// A range with the dimensions of this one and other sizes.
    pub(crate) fn with_sizes(self, mut sizes: [usize; 3]) -> Self {
        sizes[self.len()..].fill(1);
        Self { sizes, ..self }
    }
}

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
