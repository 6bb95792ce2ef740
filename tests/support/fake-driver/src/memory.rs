//! The bytes of buffers, images and shared allocations, and checked views of them.

use crate::raw::{self, Block};
use crate::status::*;

/// The width in bytes, the rows and the slices of a box.
pub type Extent = [usize; 3];

/// Where a box starts, and the distance in bytes between its rows and between its slices.
#[derive(Clone, Copy, Default)]
pub struct View {
    pub address: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl View {
    /// A box in the caller's memory.
    pub fn host(
        address: usize,
        origin: Extent,
        extent: Extent,
        pitches: [usize; 2],
    ) -> Outcome<Self> {
        require(address != 0, INVALID_VALUE)?;
        Self::within(address, usize::MAX - address, origin, extent, pitches)
    }

    /// A box that must lie within `size` bytes from `address`. A pitch of 0 means tightly packed.
    fn within(
        address: usize,
        size: usize,
        origin: Extent,
        extent: Extent,
        [row, slice]: [usize; 2],
    ) -> Outcome<Self> {
        let checked = || {
            let row_pitch = if row == 0 { extent[0] } else { row };
            let tight_slice = row_pitch.checked_mul(extent[1])?;
            let slice_pitch = if slice == 0 { tight_slice } else { slice };
            let offset = |[x, y, z]: Extent| {
                z.checked_mul(slice_pitch)?.checked_add(y.checked_mul(row_pitch)?)?.checked_add(x)
            };
            let start = offset(origin)?;
            let end = start.checked_add(offset([
                extent[0],
                extent[1].checked_sub(1)?,
                extent[2].checked_sub(1)?,
            ])?)?;
            let fits = extent[0] > 0
                && row_pitch >= extent[0]
                && slice_pitch >= tight_slice
                && end <= size;
            fits.then(|| Self { address: address + start, row_pitch, slice_pitch })
        };
        checked().ok_or(INVALID_VALUE)
    }

    pub fn rows(self, extent: Extent) -> impl Iterator<Item = usize> {
        let slices = (0..extent[2]).map(move |z| self.address + z * self.slice_pitch);
        slices.flat_map(move |slice| (0..extent[1]).map(move |y| slice + y * self.row_pitch))
    }

    pub fn copy_to(self, to: Self, extent: Extent) {
        self.rows(extent)
            .zip(to.rows(extent))
            .for_each(|(from, to)| raw::copy(from, to, extent[0]));
    }
}

pub fn triple(list: &[usize]) -> Outcome<Extent> {
    list.try_into().map_err(|_| INVALID_VALUE)
}

/// The layout of an image. The layers of a 1D array count as rows.
#[derive(Clone, Copy)]
pub struct Pixels {
    pub format: [u32; 2],
    pub element_size: usize,
    pub counts: [usize; 3],
    pub pitches: [usize; 2],
    pub is_1d_array: bool,
}

impl Pixels {
    /// The pitches of this image's pixels in host memory, from those that the caller gave.
    pub fn host_pitches(&self, row: usize, slice: usize) -> [usize; 2] {
        if self.is_1d_array && slice != 0 { [slice, 0] } else { [row, slice] }
    }
}

#[derive(Default)]
pub struct Memory {
    pub address: usize,
    pub size: usize,
    /// `None` where the bytes are the host's or a parent's.
    pub block: Option<Block>,
    pub pixels: Option<Pixels>,
    pub mapped: Vec<usize>,
}

impl Memory {
    pub fn allocate(size: usize, alignment: usize) -> Outcome<Self> {
        let block = Block::new(size, alignment).ok_or(INVALID_BUFFER_SIZE)?;
        Ok(Self { address: block.address, size, block: Some(block), ..Self::default() })
    }

    pub fn borrowed(address: usize, size: usize) -> Self {
        Self { address, size, ..Self::default() }
    }

    pub fn range(&self, offset: usize, size: usize) -> Outcome<View> {
        self.rect([offset, 0, 0], [size, 1, 1], [0, 0])
    }

    pub fn rect(&self, origin: Extent, extent: Extent, pitches: [usize; 2]) -> Outcome<View> {
        require(self.pixels.is_none(), INVALID_MEM_OBJECT)?;
        View::within(self.address, self.size, origin, extent, pitches)
    }

    pub fn image(&self) -> Outcome<Pixels> {
        self.pixels.ok_or(INVALID_MEM_OBJECT)
    }

    /// The view and extent of a box given in pixels.
    pub fn region(&self, origin: &[usize], region: &[usize]) -> Outcome<(View, Extent)> {
        let (pixels, origin, region) = (self.image()?, triple(origin)?, triple(region)?);
        require(
            (0..3).all(|axis| origin[axis].saturating_add(region[axis]) <= pixels.counts[axis]),
            INVALID_VALUE,
        )?;
        let in_bytes = |[x, y, z]: Extent| [x * pixels.element_size, y, z];
        let extent = in_bytes(region);
        Ok((
            View::within(self.address, self.size, in_bytes(origin), extent, pixels.pitches)?,
            extent,
        ))
    }
}
