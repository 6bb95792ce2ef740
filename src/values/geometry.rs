//! Ranges, rectangles and regions, and the arithmetic that keeps them in bounds.

use crate::error::{Error, Result, ensure, error};
use std::ops::{Bound, Range, RangeBounds};

/// The distances between rows and between slices, in elements of the Rust slice or the buffer that
/// holds them. Zero means that they are tightly packed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pitch {
    /// The distance from the start of one row to the next. The layers of a 1D image array count as
    /// rows.
    pub row: usize,
    /// The distance from the start of one slice, or one layer of a 2D image array, to the next.
    pub slice: usize,
}

impl Pitch {
    /// The pitches of tightly packed data.
    pub const TIGHT: Self = Self::new(0, 0);

    /// Creates a `Pitch` from the row pitch and the slice pitch.
    pub const fn new(row: usize, slice: usize) -> Self {
        Self { row, slice }
    }
}

/// The position of a rectangle in a buffer or a slice that is treated as a 3D array.
///
/// ```
/// use clhpp::{Pitch, RectLayout};
///
/// // From column 2 of row 1, in a matrix that is 8 elements wide.
/// let layout = RectLayout::new([2, 1, 0], Pitch::new(8, 0));
/// assert_ne!(layout, RectLayout::TIGHT);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RectLayout {
    /// The first element's column, row and slice.
    pub origin: [usize; 3],
    /// The array's pitches.
    pub pitch: Pitch,
}

/// A [`RectLayout`] in bytes, with no pitch left at zero.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub(crate) origin: [usize; 3],
    pub(crate) row: usize,
    pub(crate) slice: usize,
}

impl RectLayout {
    /// A rectangle that starts at the first element and is tightly packed.
    pub const TIGHT: Self = Self::new([0; 3], Pitch::TIGHT);

    /// Creates a layout from an origin and the pitches.
    pub const fn new(origin: [usize; 3], pitch: Pitch) -> Self {
        Self { origin, pitch }
    }

    /// Places `extent` (bytes, rows, slices) in `what`, which holds `length` elements of `unit`
    /// bytes. `None` if the rectangle is empty.
    #[inline]
    pub(crate) fn place(
        self,
        extent: [usize; 3],
        (what, length, unit): (&str, usize, usize),
    ) -> Result<Option<Placed>> {
        if extent.contains(&0) {
            return Ok(None);
        }
        let [width, height, depth] = extent;
        let row = if self.pitch.row == 0 { width } else { bytes(self.pitch.row, unit)? };
        let valid = row >= width;
        ensure!(valid, InvalidInput, "the rows of {what} overlap: {width} bytes every {row}");
        let rows = bytes(height, row)?;
        let slice = if self.pitch.slice == 0 { rows } else { bytes(self.pitch.slice, unit)? };
        let valid = slice >= rows;
        ensure!(valid, InvalidInput, "the slices of {what} overlap: {rows} bytes every {slice}");
        let origin = [bytes(self.origin[0], unit)?, self.origin[1], self.origin[2]];
        let end = || {
            let last_row = origin[1].checked_add(height - 1)?.checked_mul(row)?;
            let last_slice = origin[2].checked_add(depth - 1)?.checked_mul(slice)?;
            last_slice.checked_add(last_row)?.checked_add(origin[0])?.checked_add(width)
        };
        let end =
            end().ok_or_else(|| error!(InvalidInput, "the end of the rectangle overflows"))?;
        let room = bytes(length, unit)?;
        let valid = end <= room;
        ensure!(valid, InvalidInput, "{what} has {room} bytes, but the rectangle needs {end}");
        Ok(Some(Placed { origin, row, slice }))
    }
}

/// A rectangular region of an image. `C` is `[usize; N]`, and for an image array the layer comes
/// last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region<C> {
    /// The coordinates of the first pixel.
    pub origin: C,
    /// The number of pixels in each dimension.
    pub size: C,
}

impl<C> Region<C> {
    /// Creates a region from its origin and its size.
    pub const fn new(origin: C, size: C) -> Self {
        Self { origin, size }
    }
}

/// The size of `count` items of `unit` bytes.
#[inline(always)]
pub(crate) fn bytes(count: usize, unit: usize) -> Result<usize> {
    #[cold]
    #[inline(never)]
    fn overflow(count: usize, unit: usize) -> Error {
        error!(InvalidInput, "the size of {count} items of {unit} bytes overflows")
    }
    let size = count.checked_mul(unit).filter(|&size| size <= isize::MAX as usize);
    size.ok_or_else(|| overflow(count, unit))
}

/// Checks that `count` elements from `offset` on lie within `length`.
#[inline(always)]
pub(crate) fn within(offset: usize, count: usize, length: usize) -> Result<()> {
    #[cold]
    #[inline(never)]
    fn outside(offset: usize, count: usize, length: usize) -> Error {
        error!(InvalidInput, "{count} elements at offset {offset} are out of bounds of {length}")
    }
    if offset <= length && count <= length - offset {
        return Ok(());
    }
    Err(outside(offset, count, length))
}

/// The elements that `range` names among `length`.
#[inline]
pub(crate) fn resolve(range: impl RangeBounds<usize>, length: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => Some(start),
        Bound::Excluded(start) => start.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.checked_add(1),
        Bound::Excluded(&end) => Some(end),
        Bound::Unbounded => Some(length),
    };
    let (Some(start), Some(end)) = (start, end) else {
        return Err(error!(InvalidInput, "the range overflows"));
    };
    let valid = start <= end && end <= length;
    ensure!(valid, InvalidInput, "the range {start}..{end} is out of bounds of {length} elements");
    Ok(start..end)
}

/// Up to three coordinates as the three that C takes.
pub(crate) fn padded(coordinates: &[usize], padding: usize) -> [usize; 3] {
    std::array::from_fn(|axis| coordinates.get(axis).copied().unwrap_or(padding))
}
