//! Rectangles of buffers and images whose rows a driver would step through wrongly.
//!
//! Under `Fault::RowsTakenAsTight`, the driver compares the pitch with a rectangle's height where it means
//! the width. If they are equal on both sides, it copies the rows as if there were no gaps between them.

use super::Fault;
use crate::error::Result;
use crate::handle::{CommandQueue, Memory};
use crate::info::{device, image, mem};
use crate::object::{Image, ImageKind};
use crate::state::OnPlatform;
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

/// Refuses such a rectangle of `size` pixels, whose rows are `row` bytes apart. The driver counts the
/// pitch in pixels in some commands, and in bytes in others.
fn admit_pitch<K: ImageKind>(image: &Image<K>, size: [usize; 3], row: usize) -> Result<()> {
    let ([width, height, _], pixel) = (size, image.pixel_size());
    let is_mistaken: bool = row != width * pixel && [height * pixel, height].contains(&row);
    if is_mistaken { Fault::RowsTakenAsTight.refuse_on(&**image) } else { Ok(()) }
}

/// The buffer that `image` lies over, if its driver has `fault`.
#[inline]
fn buffer_under(image: &Memory, fault: Fault) -> Result<Option<Memory>> {
    if fault.affects(image)? { image.get_info::<mem::AssociatedMemobject>() } else { Ok(None) }
}

/// `row` is the pitch of host memory from which the driver is to read.
#[inline]
pub(crate) fn admit_source_pitch(row: usize, owner: &impl OnPlatform) -> Result<()> {
    if row > i32::MAX as usize { Fault::HugePitch.refuse_on(owner) } else { Ok(()) }
}

/// `size` is in pixels, and `row` is the host's pitch in bytes.
pub(crate) fn admit_transfer<K: ImageKind>(
    queue: &CommandQueue,
    image: &Image<K>,
    size: [usize; 3],
    row: usize,
    is_read: bool,
) -> Result<()> {
    if !is_read {
        // The driver steps through the rows itself only for an image over a buffer.
        if buffer_under(image, Fault::RowsTakenAsTight)?.is_some() {
            admit_pitch(image, size, row)?;
        }
        return admit_source_pitch(row, queue);
    }
    if K::TYPE == MemObjectType::IMAGE1D_ARRAY
        && size[1] > 1
        && Fault::ImageArrayRead.affects(queue)?
        && !queue.device()?.get_info::<device::Type>()?.contains(DeviceType::CPU)
    {
        return Fault::ImageArrayRead.refuse_on(queue);
    }
    admit_pitch(image, size, row)
}

pub(crate) fn admit_map<K: ImageKind>(image: &Image<K>, size: [usize; 3]) -> Result<()> {
    if K::TYPE == MemObjectType::IMAGE1D_ARRAY {
        Fault::ImageArrayMap.refuse_on(&**image)?;
    }
    if Fault::RowsTakenAsTight.affects(&**image)? {
        admit_pitch(image, size, image.get_image_info::<image::RowPitch>()?)?;
    }
    Ok(())
}

/// `image` is the source or the target of a copy between images.
pub(crate) fn admit_copy<K: ImageKind>(image: &Image<K>, size: [usize; 3]) -> Result<()> {
    if buffer_under(image, Fault::RowsTakenAsTight)?.is_none() {
        return Ok(());
    }
    let row: usize = image.get_image_info::<image::RowPitch>()?;
    if size[1] > 1 && size[0] * image.pixel_size() != row {
        Fault::ImageCopyPitch.refuse_on(&**image)?;
    }
    admit_pitch(image, size, row)
}

/// `image` takes part in a copy. `is_moved` says that it is the target, and is written past its start.
#[inline]
pub(crate) fn admit_offset(image: &Memory, is_moved: bool) -> Result<()> {
    match buffer_under(image, Fault::ImageCopyOffset)? {
        Some(buffer) if is_moved || buffer.parent_and_offset()?.1 > 0 => {
            Fault::ImageCopyOffset.refuse_on(image)
        }
        _ => Ok(()),
    }
}
