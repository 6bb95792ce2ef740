//! Making images.

use super::image_kind::ImageKind;
use super::{Image, Image2D};
use crate::error::{Failed, Result, because, ensure, error};
use crate::handle::{Context, Device, Memory};
use crate::info::device;
use crate::loader::{api, create, if_supported};
use crate::object::explain;
use crate::object::{
    Buffer, Content, HostMemory, InContext, ListsExtensions, MemoryBuilder, Source, zeros,
};
use crate::values::memory::{ChannelOrder, MemFlags, MemObjectType as Type};
use crate::values::{ImageFormat, Pitch, RectLayout, Version, bytes, padded};
use crate::workarounds::{Fault, host_memory, rectangles};
use bytemuck::Pod;
use opencl_sys::cl_image_desc;

impl<K: ImageKind> Image<K> {
    /// Creates an image whose pixels are all zero. Calls [`clCreateImage`].
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub fn zeroed(context: &Context, format: ImageFormat, size: K::Coords) -> Result<Self> {
        Self::builder(context).zeroed(format, size)
    }

    /// Creates an image that holds a copy of `data`, whose rows are tightly packed. Calls
    /// [`clCreateImage`].
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub fn from_slice<T: Pod>(
        context: &Context,
        format: ImageFormat,
        size: K::Coords,
        data: &[T],
    ) -> Result<Self> {
        Self::builder(context).from_slice(format, size, data)
    }

    /// Returns a builder for an image that has flags, properties or pitches, or that uses host
    /// memory or a buffer.
    pub fn builder(context: &Context) -> MemoryBuilder<'_, Self> {
        MemoryBuilder::new(context)
    }
}

/// The description of an image of `size`, with no pitches and no parent.
pub(crate) fn describe<K: ImageKind>(size: K::Coords) -> Result<cl_image_desc> {
    ensure!(!size.as_ref().contains(&0), InvalidInput, "an image of {size:?} pixels is empty");
    let [width, second, third] = padded(size.as_ref(), 0);
    let (height, depth, layers) = match K::TYPE {
        Type::IMAGE1D_ARRAY => (0, 0, second),
        Type::IMAGE2D_ARRAY => (second, 0, third),
        _ => (second, third, 0),
    };
    Ok(cl_image_desc {
        image_type: K::TYPE.as_raw(),
        image_width: width,
        image_height: height,
        image_depth: depth,
        image_array_size: layers,
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: std::ptr::null_mut(),
    })
}

/// The size in bytes, rows and slices.
fn extent<K: ImageKind>(format: ImageFormat, size: K::Coords) -> Result<[usize; 3]> {
    let unknown = || error!(InvalidInput, "the size of a pixel of {format:?} is not known");
    let [width, height, depth] = padded(size.as_ref(), 1);
    Ok([bytes(width, format.pixel_size().ok_or_else(unknown)?)?, height, depth])
}

/// NVIDIA accepts sizes past its limits.
fn ensure_within_limits<K: ImageKind>(context: &Context, size: K::Coords) -> Result<()> {
    use device::{Image2dMaxHeight, Image2dMaxWidth, ImageMaxArraySize, ImageMaxBufferSize};
    use device::{Image3dMaxDepth, Image3dMaxHeight, Image3dMaxWidth};
    context.ensure_images()?;
    let what = format!("an {} of {size:?} pixels (CL_DEVICE_IMAGE*_MAX_*)", K::CL_NAME);
    let limits_of = |device: &Device| -> Result<[usize; 3]> {
        let (width, layers) =
            (device.capability::<Image2dMaxWidth>()?, || device.capability::<ImageMaxArraySize>());
        Ok(match K::TYPE {
            Type::IMAGE1D => [width, 1, 1],
            Type::IMAGE1D_BUFFER => [device.capability::<ImageMaxBufferSize>()?, 1, 1],
            Type::IMAGE1D_ARRAY => [width, layers()?, 1],
            Type::IMAGE2D => [width, device.capability::<Image2dMaxHeight>()?, 1],
            Type::IMAGE2D_ARRAY => [width, device.capability::<Image2dMaxHeight>()?, layers()?],
            _ => [
                device.capability::<Image3dMaxWidth>()?,
                device.capability::<Image3dMaxHeight>()?,
                device.capability::<Image3dMaxDepth>()?,
            ],
        })
    };
    let fits = |device: &Device| {
        Ok(size.as_ref().iter().zip(limits_of(device)?).all(|(&length, limit)| length <= limit))
    };
    let limit = || {
        let limits = limits_of(&context.devices()?[0])?;
        because!("the limit is {:?}", &limits[..size.as_ref().len()])
    };
    context.device_with(&what, fits).map(drop).map_err(|error| error.with_cause(limit()))
}

/// Checks the `pitch` of an image over a buffer. It and `pixel_size` count bytes.
#[inline]
fn ensure_pitch_is_aligned(context: &Context, pitch: usize, pixel_size: usize) -> Result<()> {
    for device in context.devices()? {
        let unit = device.capability::<device::ImagePitchAlignment>()?.max(1) as usize;
        ensure!(
            pitch.is_multiple_of(unit * pixel_size),
            InvalidInput,
            "the rows are {pitch} bytes apart, which is no multiple of {unit} pixels \
             (CL_DEVICE_IMAGE_PITCH_ALIGNMENT)"
        );
    }
    Ok(())
}

impl<K: ImageKind> MemoryBuilder<'_, Image<K>> {
    /// Sets the pitches of the data that the image is created from, in elements of that data. The
    /// data must include the padding after the last row.
    pub fn pitch(mut self, pitch: Pitch) -> Self {
        self.pitch = pitch;
        self
    }

    /// Creates an image whose pixels are all zero. Calls [`clCreateImage`].
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub fn zeroed(&self, format: ImageFormat, size: K::Coords) -> Result<Image<K>> {
        let [row, height, depth] = extent::<K>(format, size)?;
        let total = bytes(bytes(height, depth)?, row)?;
        ensure_within_limits::<K>(self.context, size)?;
        if K::TYPE == Type::IMAGE1D_BUFFER {
            let buffer = self.recast::<Buffer<u8>>().zeroed(total)?;
            return Image::builder(self.context).over_buffer(format, size, &buffer);
        }
        let content = Content::ZeroPixels(padded(size.as_ref(), 1));
        // SAFETY: the image comes back only after every pixel has been written.
        let uninit = || unsafe { self.uninit(format, size) };
        if let Some(image) = self.written_on_device(total, content, uninit) {
            return Ok(image);
        }
        let zeros =
            zeros(total).map_err(|error| explain::allocation(error, self.context, total))?;
        self.recast::<Image<K>>().pitch(Pitch::TIGHT).from_slice(format, size, &zeros)
    }

    /// Creates an image that holds a copy of `data`. Calls [`clCreateImage`].
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub fn from_slice<T: Pod>(
        &self,
        format: ImageFormat,
        size: K::Coords,
        data: &[T],
    ) -> Result<Image<K>> {
        let description = self.describe_over::<T>(format, size, data.len())?;
        // SAFETY: the slice covers the description, and is only read during the call.
        unsafe { self.make(format, size, description, Source::copy_of(data)) }
    }

    /// Creates an image with uninitialised pixels. `format` may be a vendor's own. Calls
    /// [`clCreateImage`].
    ///
    /// # Safety
    /// Until a pixel has been written, the host must not read or map it, or a copy of it. Never
    /// transfer or map an image with a planar format.
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub unsafe fn uninit(&self, format: ImageFormat, size: K::Coords) -> Result<Image<K>> {
        // SAFETY: there is no host pointer, and the caller minds the content.
        unsafe { self.make(format, size, describe::<K>(size)?, Source::NONE) }
    }

    /// Creates an image that uses `host` as its storage. `host` is dropped when the driver no
    /// longer needs it. Calls [`clCreateImage`] with `CL_MEM_USE_HOST_PTR`.
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub fn owning<T: Pod, H: HostMemory<T>>(
        &self,
        format: ImageFormat,
        size: K::Coords,
        host: H,
    ) -> Result<Image<K>, Failed<H>> {
        if K::TYPE != Type::IMAGE1D_BUFFER {
            // SAFETY: `with_owned_host` keeps the memory, untouched, until the image is destroyed.
            return self.with_owned_host(host, |pointer, len| unsafe {
                self.borrowing(format, size, pointer, len)
            });
        }
        // The image's buffer can outlive it, so that is what owns the memory.
        let mut image = None;
        let buffers = self.recast::<Buffer<T>>();
        let buffer = buffers.with_owned_host(host, |pointer, len| {
            // SAFETY: `with_owned_host` keeps the memory, untouched, until the buffer is destroyed.
            let buffer = unsafe { buffers.borrowing(pointer, len) }?;
            image = Some(Image::builder(self.context).over_buffer(format, size, &buffer)?);
            Ok(buffer)
        });
        buffer.map(|_| image.expect("the image was made with the buffer"))
    }

    /// Creates an image that uses the `len` elements at `pointer` as its storage. Calls
    /// [`clCreateImage`] with `CL_MEM_USE_HOST_PTR`.
    ///
    /// # Safety
    /// The elements must be initialised and writable, and must stay valid until the driver destroys
    /// the image, which [`Memory::on_destroy`] reports. For an
    /// [`Image1DBuffer`](crate::Image1DBuffer), they must stay valid until its buffer is destroyed
    /// too. Until then, no other memory object may use them as storage, and the host may access
    /// them only through a mapping.
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub unsafe fn borrowing<T: Pod>(
        &self,
        format: ImageFormat,
        size: K::Coords,
        pointer: *mut T,
        len: usize,
    ) -> Result<Image<K>> {
        let description = self.describe_over::<T>(format, size, len)?;
        // SAFETY: the memory covers the description, and the caller keeps it valid.
        unsafe { self.make(format, size, description, Source::using(pointer)) }
    }

    /// Creates an image that shares the memory of `buffer`. Core OpenCL supports this for
    /// [`Image1DBuffer`](crate::Image1DBuffer) and, on some devices, for [`Image2D`]. Calls
    /// [`clCreateImage`].
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    pub fn over_buffer<T: Pod>(
        &self,
        format: ImageFormat,
        size: K::Coords,
        buffer: &Buffer<T>,
    ) -> Result<Image<K>> {
        if K::TYPE == Type::IMAGE2D {
            let able = |it: &Device| Ok(it.capability::<device::ImagePitchAlignment>()? > 0);
            self.context
                .device_with("2D images over buffers (cl_khr_image2d_from_buffer)", able)?;
        } else if K::TYPE != Type::IMAGE1D_BUFFER {
            self.context.ensure_extension("cl_ext_image_from_buffer")?;
        }
        if buffer.is_sub_buffer() {
            Fault::ImageOverSubBuffer.refuse_on(self.context)?;
        }
        let mut description = self.describe_over::<T>(format, size, buffer.len())?;
        if K::TYPE == Type::IMAGE2D {
            // A pitch of zero would leave the driver to choose one, which may not fit the buffer.
            let pitch = description.image_row_pitch.max(extent::<K>(format, size)?[0]);
            if Fault::PitchAlignmentUnchecked.affects(self.context)? {
                ensure_pitch_is_aligned(self.context, pitch, format.pixel_size().unwrap_or(1))?;
            }
            description.image_row_pitch = pitch;
        }
        self.over(buffer, format, size, description)
    }

    fn over(
        &self,
        parent: &Memory,
        format: ImageFormat,
        size: K::Coords,
        description: cl_image_desc,
    ) -> Result<Image<K>> {
        parent.ensure_in(self.context)?;
        parent.note_view();
        let description = cl_image_desc { buffer: parent.as_raw(), ..description };
        // SAFETY: the parent is alive and covers the description, and there is no host pointer.
        let image = unsafe { self.make(format, size, description, Source::NONE) }?;
        host_memory::watch_view(parent, &image).map(|()| image)
    }

    /// Describes an image in `len` elements of `T`, after checking that it fits.
    fn describe_over<T>(
        &self,
        format: ImageFormat,
        size: K::Coords,
        len: usize,
    ) -> Result<cl_image_desc> {
        let mut description = describe::<K>(size)?;
        let (extent, unit) = (extent::<K>(format, size)?, size_of::<T>());
        let layout = RectLayout::new([0; 3], self.pitch).place(extent, ("the data", len, unit))?;
        let Some(placed) = layout.filter(|_| self.pitch != Pitch::TIGHT) else {
            return Ok(description);
        };
        // Drivers may copy whole rows and slices, gaps included.
        let (needed, room) = (bytes(extent[2], placed.slice)?, bytes(len, unit)?);
        let valid = needed <= room;
        ensure!(valid, InvalidInput, "the data has {room} bytes, but the image needs {needed}");
        if extent[2] > 1 && placed.slice != placed.row * extent[1] {
            Fault::SliceGaps.refuse_on(self.context)?;
        }
        rectangles::admit_source_pitch(placed.row, self.context)?;
        description.image_row_pitch = placed.row;
        description.image_slice_pitch = match K::TYPE {
            Type::IMAGE1D_ARRAY => placed.row,
            Type::IMAGE2D_ARRAY | Type::IMAGE3D => placed.slice,
            _ => 0,
        };
        Ok(description)
    }

    /// # Safety
    /// `source` must cover the description for as long as its flag demands.
    unsafe fn make(
        &self,
        format: ImageFormat,
        size: K::Coords,
        description: cl_image_desc,
        source: Source,
    ) -> Result<Image<K>> {
        if K::TYPE == Type::IMAGE1D_BUFFER {
            Fault::ImageBufferSize.refuse_on(self.context)?;
        }
        ensure_within_limits::<K>(self.context, size)?;
        if K::TYPE == Type::IMAGE1D_BUFFER && description.buffer.is_null() {
            let bytes = extent::<K>(format, size)?[0];
            // SAFETY: the caller's promise is passed on.
            let buffer = unsafe { self.recast::<Buffer<u8>>().make(bytes, source) }?;
            return Image::builder(self.context).over_buffer(format, size, &buffer);
        }
        let (context, flags, host) =
            (self.context.as_raw(), self.flag_bits(source)?, source.pointer);
        let cl_image_desc { image_width: x, image_height: y, image_depth: z, .. } = description;
        let (row, slice) = (description.image_row_pitch, description.image_slice_pitch);
        let current = || api::clCreateImage().on(self.context);
        let old = description.buffer.is_null() && if_supported(current())?.is_none();
        // SAFETY: the caller guarantees the host pointer, and the list is terminated.
        let raw = unsafe {
            match (self.terminated_properties(), K::TYPE) {
                (Some(list), _) => {
                    let new = api::clCreateImageWithProperties().on(self.context)?;
                    create!(new, context, list.as_ptr(), flags, &format, &description, host)
                }
                (None, Type::IMAGE2D) if old => {
                    let new = api::clCreateImage2D().on(self.context)?;
                    create!(new, context, flags, &format, x, y, row, host)
                }
                (None, Type::IMAGE3D) if old => {
                    let new = api::clCreateImage3D().on(self.context)?;
                    create!(new, context, flags, &format, x, y, z, row, slice, host)
                }
                (None, _) => create!(current()?, context, flags, &format, &description, host),
            }
        };
        let raw = raw.map_err(|error| {
            let error = error.about(format_args!("{size:?} pixels of {format:?}"));
            let total = extent::<K>(format, size)
                .map_or(0, |e| e.into_iter().fold(1, usize::saturating_mul));
            explain::new_image(
                error,
                self.context,
                MemFlags::from_bits_retain(flags),
                (K::TYPE, format, total),
            )
        })?;
        // SAFETY: a new image comes with one reference.
        let memory = unsafe { Memory::adopt(raw) };
        if source.is_used_in_place() {
            host_memory::watch(&memory)?;
        }
        Image::with_shape(memory, format, size)
    }
}

impl MemoryBuilder<'_, Image2D> {
    /// Creates an image that shares the pixels of `image` but has another channel order, such as
    /// sRGBA for RGBA. Calls [`clCreateImage`].
    ///
    /// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
    #[inline]
    pub fn view_of(&self, format: ImageFormat, image: &Image2D) -> Result<Image2D> {
        use ChannelOrder as O;
        let pairs = [
            [O::BGRA, O::SBGRA],
            [O::RGBA, O::SRGBA],
            [O::RGB, O::SRGB],
            [O::RGBX, O::SRGBX],
            [O::DEPTH, O::R],
        ];
        let own = image.format();
        let orders = [format.order, own.order];
        let paired = pairs.iter().any(|pair| orders.iter().all(|order| pair.contains(order)));
        let compatible = paired && format.channel_type == own.channel_type;
        ensure!(compatible, InvalidInput, "{format:?} is no view of {own:?}");
        // Intel's runtime crashes on a view that kernels may write if its format is only for reading.
        let access = MemFlags::READ_WRITE | MemFlags::WRITE_ONLY | MemFlags::READ_ONLY;
        let mut flags = MemFlags::from_bits_retain(self.flag_bits(Source::NONE)?) & access;
        if flags.is_empty() {
            flags = image.get_info::<crate::info::mem::Flags>()? & access;
        }
        let flags = if flags.is_empty() { MemFlags::READ_WRITE } else { flags };
        let listed = self.context.supported_image_formats(flags, Type::IMAGE2D)?;
        ensure!(
            listed.contains(&format),
            Unsupported,
            "no device of the context has {format:?} for {flags}"
        );
        self.context
            .device_with("views of images (OpenCL 2.0)", |d| d.has_version(Version::V2_0))?;
        let mut description = describe::<super::image_kind::D2>(image.size())?;
        let pitch = image.get_image_info::<crate::info::image::RowPitch>()?;
        if pitch != image.size()[0] * image.pixel_size() {
            description.image_row_pitch = pitch;
        }
        // That runtime also treats a view without flags as writable, so the flags are passed explicitly.
        let spelled_out = self.recast::<Image2D>().flags(self.flags | flags);
        spelled_out.over(image, format, image.size(), description)
    }
}
