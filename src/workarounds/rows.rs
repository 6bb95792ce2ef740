//! Rectangles whose rows a driver would step through wrongly.
//!
//! Under `Fault::RowsTakenAsTight`, the driver compares the pitch with a rectangle's height where it means
//! the width. If they are equal on both sides, it copies the rows as if there were no gaps between them.

use super::Fault;
use crate::error::Result;
use crate::handle::{CommandQueue, Memory};
use crate::info::{device, image, mem};
use crate::object::{Image, ImageKind};
use crate::values::{DeviceType, MemObjectType, Placed};

/// Describes such a rectangle of a buffer anew, with a slice for each row.
#[inline]
pub(crate) fn as_slices(
    buffer: &Memory,
    extent: &mut [usize; 3],
    sides: [&mut Placed; 2],
) -> Result<()> {
    let [width, height, depth] = *extent;
    let is_mistaken: bool = width != height && sides.iter().all(|side| side.row == height);
    if !is_mistaken || !Fault::RowsTakenAsTight.affects(buffer)? {
        return Ok(());
    }
    if depth > 1 && sides.iter().any(|side| side.slice != height * side.row) {
        return Fault::RowsTakenAsTight.refuse_on(buffer);
    }
    *extent = [width, 1, height * depth];
    for Placed { origin: [_, y, z], row, slice } in sides {
        (*y, *z, *slice) = (0, *y + *z * (*slice / *row), *row);
    }
    Ok(())
}

/// Refuses a transfer of `size` pixels to or from host memory whose rows are `row` bytes apart.
#[inline]
pub(crate) fn admit_transfer<K: ImageKind>(
    queue: &CommandQueue,
    image: &Image<K>,
    size: [usize; 3],
    row: usize,
    is_read: bool,
) -> Result<()> {
    if is_read
        && K::TYPE == MemObjectType::IMAGE1D_ARRAY
        && size[1] > 1
        && Fault::ImageArrayRead.affects(queue)?
        && !queue.device()?.get_info::<device::Type>()?.contains(DeviceType::CPU)
    {
        return Fault::ImageArrayRead.refuse_on(queue);
    }
    match is_mistaken(image, size, row) {
        true if is_read => Fault::RowsTakenAsTight.refuse_on(queue),
        true => admit_copy(image, size),
        false => Ok(()),
    }
}

/// Refuses a copy of `size` pixels. The driver steps through the rows itself only for an image over a buffer.
#[inline]
pub(crate) fn admit_copy<K: ImageKind>(image: &Image<K>, size: [usize; 3]) -> Result<()> {
    if Fault::RowsTakenAsTight.affects(&**image)?
        && image.get_info::<mem::AssociatedMemobject>()?.is_some()
        && is_mistaken(image, size, image.get_image_info::<image::RowPitch>()?)
    {
        return Fault::RowsTakenAsTight.refuse_on(&**image);
    }
    Ok(())
}

#[inline]
fn is_mistaken<K: ImageKind>(image: &Image<K>, [width, height, _]: [usize; 3], row: usize) -> bool {
    width != height && row == height * image.pixel_size()
}
