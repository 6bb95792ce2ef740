//! Reading, writing, copying and filling images.

use super::common_args::ensure_takes_image;
use super::hooks::Work;
use super::{DeviceCommand, Target, Transfer, issue, transfer, transfer_nothing};
use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::info::mem;
use crate::loader::{Function, Raw, api};
use crate::object::explain;
use crate::object::{Buffer, Image, ImageKind, Pixels};
use crate::values::memory::MemObjectType as Type;
use crate::values::{Color, Pitch, RectLayout, Region, bytes, padded};
use crate::workarounds::{Fault, colors, rectangles};
use bytemuck::Pod;

/// `clEnqueueReadImage` and `clEnqueueWriteImage`, which differ in the host pointer.
#[rustfmt::skip]
type ImageTransfer<P> = unsafe extern "system" fn(
    Raw, Raw, u32, *const usize, *const usize, usize, usize, P, u32, *const Raw, *mut Raw,
) -> i32;

impl<K: ImageKind> Image<K> {
    /// Reads `region` into the start of `data`, with the rows tightly packed. With a plain
    /// `&queue`, it blocks until the read completes. Calls [`clEnqueueReadImage`].
    ///
    /// [`clEnqueueReadImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReadImage
    #[doc(alias("clEnqueueReadImage", "enqueueReadImage"))]
    pub fn read<'host, Q: Transfer<'host>, T: Pod>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        data: &'host mut [T],
    ) -> Result<Q::Output> {
        self.read_pitched(queue, region, data, Pitch::TIGHT)
    }

    /// Works like [`read`](Self::read), but `pitch` gives the distance between rows and between
    /// slices in `data`, in elements of `T`. Calls [`clEnqueueReadImage`].
    ///
    /// [`clEnqueueReadImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReadImage
    pub fn read_pitched<'host, Q: Transfer<'host>, T: Pod>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        data: &'host mut [T],
        pitch: Pitch,
    ) -> Result<Q::Output> {
        let (room, host) = ((data.len(), size_of::<T>()), data.as_mut_ptr().cast());
        // SAFETY: `room` describes the slice, and any bytes are a valid `T`.
        unsafe { self.transfer(&queue, api::clEnqueueReadImage(), region, pitch, room, host) }
    }

    /// Writes `region` from the start of `data`, whose rows are tightly packed. With a plain
    /// `&queue`, it blocks until the write completes. Calls [`clEnqueueWriteImage`].
    ///
    /// [`clEnqueueWriteImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWriteImage
    #[doc(alias("clEnqueueWriteImage", "enqueueWriteImage"))]
    pub fn write<'host, Q: Transfer<'host>, T: Pod>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        data: &'host [T],
    ) -> Result<Q::Output> {
        self.write_pitched(queue, region, data, Pitch::TIGHT)
    }

    /// Works like [`write`](Self::write), but `pitch` gives the distance between rows and between
    /// slices in `data`, in elements of `T`. Calls [`clEnqueueWriteImage`].
    ///
    /// [`clEnqueueWriteImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWriteImage
    pub fn write_pitched<'host, Q: Transfer<'host>, T: Pod>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        data: &'host [T],
        pitch: Pitch,
    ) -> Result<Q::Output> {
        let (room, host) = ((data.len(), size_of::<T>()), data.as_ptr().cast());
        // SAFETY: `room` describes the slice, which is only read.
        unsafe { self.transfer(&queue, api::clEnqueueWriteImage(), region, pitch, room, host) }
    }

    /// Sets each pixel of `region` to `color`. Pass `[i32; 4]` or `[u32; 4]` for integer channels
    /// that are not normalised, and `[f32; 4]` for all others. Calls [`clEnqueueFillImage`].
    ///
    /// [`clEnqueueFillImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueFillImage
    #[doc(alias("clEnqueueFillImage", "enqueueFillImage"))]
    pub fn fill<Q: Target>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        color: impl Into<Color>,
    ) -> Result<Q::Output> {
        let color: Color = colors::tamed(color.into(), self.format(), self)?;
        let (pixels, color) = (self.locate(region)?, color.bits_for(self.format())?);
        self.ensure_device_commands()?;
        submit(queue, pixels, DeviceCommand::FillImage { image: self, color, pixels })
    }

    /// Copies `region` to `origin` in the image `to`, which must have the same format but can be of
    /// any kind. Calls [`clEnqueueCopyImage`].
    ///
    /// [`clEnqueueCopyImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCopyImage
    #[doc(alias("clEnqueueCopyImage", "enqueueCopyImage"))]
    pub fn copy_to<Q: Target, L: ImageKind>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        to: &Image<L>,
        origin: L::Coords,
    ) -> Result<Q::Output> {
        let (from_format, to_format) = (self.format(), to.format());
        let valid = from_format == to_format;
        ensure!(valid, InvalidInput, "cannot copy {from_format:?} to {to_format:?}");
        let (source, mut size) = (self.locate(region)?, L::Coords::default());
        size.as_mut().iter_mut().zip(source.size).for_each(|(side, length)| *side = length);
        let flat = source.is_empty() || padded(size.as_ref(), 1) == source.size;
        ensure!(flat, InvalidInput, "{:?} pixels do not fit an {}", region.size, L::CL_NAME);
        let target = to.locate(Region::new(origin, size))?;
        // rusticl does not check.
        let apart =
            |axis: usize| source.origin[axis].abs_diff(target.origin[axis]) >= source.size[axis];
        let valid = **self != **to || (0..3).any(apart);
        ensure!(valid, InvalidInput, "a copy of {region:?} to {origin:?} overlaps itself");
        self.ensure_device_commands().and_then(|()| to.ensure_device_commands())?;
        if K::TYPE != L::TYPE && [K::TYPE, L::TYPE].contains(&Type::IMAGE1D_ARRAY) {
            Fault::ImageArrayCopy.refuse_on(&**self)?;
        }
        rectangles::admit_offset(self, false)?;
        rectangles::admit_offset(to, target.origin != [0; 3])?;
        rectangles::admit_copy(self, source.size)?;
        rectangles::admit_copy(to, source.size)?;
        submit(queue, source, DeviceCommand::CopyImage { from: (self, source), to: (to, target) })
    }

    /// Copies `region` to the buffer `to`, tightly packed and starting at its element `offset`.
    /// Calls [`clEnqueueCopyImageToBuffer`].
    ///
    /// [`clEnqueueCopyImageToBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCopyImageToBuffer
    #[doc(alias("clEnqueueCopyImageToBuffer", "enqueueCopyImageToBuffer"))]
    pub fn copy_to_buffer<Q: Target, T: Pod>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        to: &Buffer<T>,
        offset: usize,
    ) -> Result<Q::Output> {
        let (pixels, to, start) = self.locate_with(region, to, offset)?;
        if start > 0 {
            Fault::ImageToBufferOffset.refuse_on(&to)?;
        }
        rectangles::admit_offset(self, false)?;
        let command = DeviceCommand::ImageToBuffer { from: (self, pixels), to: (&to, start) };
        submit(queue, pixels, command)
    }

    /// Fills `region` with tightly packed pixels from the buffer `from`, starting at its element
    /// `offset`. Calls [`clEnqueueCopyBufferToImage`].
    ///
    /// [`clEnqueueCopyBufferToImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCopyBufferToImage
    #[doc(alias("clEnqueueCopyBufferToImage", "enqueueCopyBufferToImage"))]
    pub fn copy_from_buffer<Q: Target, T: Pod>(
        &self,
        queue: Q,
        region: Region<K::Coords>,
        from: &Buffer<T>,
        offset: usize,
    ) -> Result<Q::Output> {
        let (pixels, from, start) = self.locate_with(region, from, offset)?;
        if Fault::CopyToImageOverBuffer.affects(&**self)?
            && self.get_info::<mem::AssociatedMemobject>()?.is_some()
        {
            Fault::CopyToImageOverBuffer.refuse_on(&**self)?;
        }
        let command = DeviceCommand::BufferToImage { from: (&from, start), to: (self, pixels) };
        submit(queue, pixels, command)
    }

    fn ensure_device_commands(&self) -> Result<()> {
        if K::TYPE != Type::IMAGE1D_BUFFER {
            return Ok(());
        }
        Fault::ImageBufferCommands.refuse_on(&**self)
    }

    /// The size of `pixels` in bytes, rows and slices.
    pub(super) fn extent(&self, pixels: Pixels) -> Result<[usize; 3]> {
        let [width, height, depth] = pixels.size;
        Ok([bytes(width, self.pixel_size())?, height, depth])
    }

    /// Checks `region` against this image and `buffer`, and gives its root and the offset there in bytes.
    fn locate_with<T: Pod>(
        &self,
        region: Region<K::Coords>,
        buffer: &Buffer<T>,
        offset: usize,
    ) -> Result<(Pixels, Memory, usize)> {
        let (pixels, layout) =
            (self.locate(region)?, RectLayout::new([offset, 0, 0], Pitch::TIGHT));
        let placed =
            layout.place(self.extent(pixels)?, ("the buffer", buffer.len(), size_of::<T>()))?;
        self.ensure_device_commands()?;
        if K::TYPE == Type::IMAGE1D_ARRAY && pixels.origin[1] + pixels.size[1] > 1 {
            Fault::ImageArrayBufferCopy.refuse_on(&**self)?;
        }
        let (root, start) = buffer.for_rect_copy()?;
        Ok((pixels, root, start + placed.map_or(0, |placed| placed.origin[0])))
    }

    /// # Safety
    /// `host` must hold `len` elements of `unit` bytes for `'host`, with the access that `function`
    /// needs.
    unsafe fn transfer<'host, Q: Transfer<'host>, P: Copy>(
        &self,
        queue: &Q,
        function: Function<ImageTransfer<P>>,
        region: Region<K::Coords>,
        pitch: Pitch,
        (len, unit): (usize, usize),
        host: P,
    ) -> Result<Q::Output> {
        let (pixels, layout) = (self.locate(region)?, RectLayout::new([0; 3], pitch));
        let Some(placed) = layout.place(self.extent(pixels)?, ("the slice", len, unit))? else {
            return transfer_nothing(queue);
        };
        // A driver may refuse a large pitch even along an axis of size 1, so such an axis gets the tight pitch.
        let [width, height, depth] = self.extent(pixels)?;
        let row = if height == 1 && depth == 1 { width } else { placed.row };
        let slice = match K::TYPE {
            // Drivers step from layer to layer by either pitch, so both get that distance.
            Type::IMAGE1D_ARRAY => row,
            Type::IMAGE2D_ARRAY | Type::IMAGE3D if depth == 1 => row * height,
            Type::IMAGE2D_ARRAY | Type::IMAGE3D => placed.slice,
            _ => 0,
        };
        let is_read: bool = function.name == "clEnqueueReadImage";
        rectangles::admit_transfer(queue.queue(), self, pixels.size, row, is_read)?;
        let (origin, size) = (pixels.origin.as_ptr(), pixels.size.as_ptr());
        // SAFETY: the region is inside the image and, with these pitches, inside the host memory.
        unsafe {
            transfer(queue, Work::Pixels(pixels.size), |common, blocking| {
                common.ensure_same_driver(&**self)?;
                ensure_takes_image(common.queue, self)?;
                let image = self.as_raw();
                issue!(common, function, image, blocking, origin, size, row, slice, host)
                    .map_err(|error| explain::command(error, common.queue, self))
            })
        }
    }
}

fn submit<Q: Target>(queue: Q, pixels: Pixels, command: DeviceCommand<'_>) -> Result<Q::Output> {
    // SAFETY: no caller passes a launch.
    unsafe { queue.submit(if pixels.is_empty() { DeviceCommand::Nothing } else { command }) }
}
