//! Images, and what they know of themselves.

pub(crate) mod builder;
pub mod image_kind;
mod sampler;

use crate::error::{Error, Result, ensure};
use crate::handle::Memory;
use crate::info::{ImageInfo, Param, Value, get, image, subject};
use crate::loader::{api, getter};
use crate::object::typed_memory;
use crate::values::{ImageFormat, MemObjectType, Region, padded};
use image_kind::*;

/// An image of the [kind](crate::image_kind) `K` in device memory. It owns a `cl_mem` from
/// [`clCreateImage`].
///
/// As with a [`Buffer`](crate::Buffer), its clones are handles to the same memory. Transfers take a
/// slice of any `Pod` type, whose elements can be bytes, channels or whole pixels.
///
/// ```
/// use clhpp::{ChannelOrder, ChannelType, CommandQueue, Context, Image2D, ImageFormat, Region};
///
/// let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
/// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
/// let image = Image2D::zeroed(context, format, [2, 2])?;
/// image.write(queue, Region::new([1, 1], [1, 1]), &[[255_u8, 0, 0, 255]])?;
/// let mut pixels = [[0_u8; 4]; 4];
/// image.read(queue, image.whole(), &mut pixels)?;
/// assert_eq!(pixels[3], [255, 0, 0, 255]);
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clCreateImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage
#[doc(alias = "clCreateImage")]
pub struct Image<K: ImageKind> {
    memory: Memory,
    format: ImageFormat,
    pixel_size: usize,
    size: K::Coords,
}

/// A 1D image (`image1d_t`).
pub type Image1D = Image<D1>;
/// A 1D image that uses a buffer as its storage (`image1d_buffer_t`).
pub type Image1DBuffer = Image<D1Buffer>;
/// An array of 1D images (`image1d_array_t`).
pub type Image1DArray = Image<D1Array>;
/// A 2D image (`image2d_t`). Before OpenCL 1.2, it is created by [`clCreateImage2D`].
///
/// [`clCreateImage2D`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage2D
#[doc(alias = "clCreateImage2D")]
pub type Image2D = Image<D2>;
/// An array of 2D images (`image2d_array_t`).
pub type Image2DArray = Image<D2Array>;
/// A 3D image (`image3d_t`). Before OpenCL 1.2, it is created by [`clCreateImage3D`].
///
/// [`clCreateImage3D`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImage3D
#[doc(alias = "clCreateImage3D")]
pub type Image3D = Image<D3>;

static_assertions::assert_impl_all!(Image2D: Send, Sync);

typed_memory!(Image<K: ImageKind>);

/// A region inside an image, as C takes it.
#[derive(Clone, Copy, Debug)]
pub struct Pixels {
    pub(crate) origin: [usize; 3],
    pub(crate) size: [usize; 3],
}

impl Pixels {
    pub(crate) fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }
}

impl<K: ImageKind> Image<K> {
    /// Returns the format of the image's pixels.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// Returns the size of a pixel, in bytes.
    pub fn pixel_size(&self) -> usize {
        self.pixel_size
    }

    /// Returns the size of the image, in pixels.
    pub fn size(&self) -> K::Coords {
        self.size
    }

    /// Returns the region that covers the whole image.
    pub fn whole(&self) -> Region<K::Coords> {
        Region::new(K::Coords::default(), self.size)
    }

    /// Returns the result of the query `P`, one of those in [`info::image`](crate::info::image).
    /// Calls [`clGetImageInfo`].
    ///
    /// [`clGetImageInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetImageInfo
    #[doc(alias = "clGetImageInfo")]
    #[inline]
    pub fn get_image_info<P: Param<subject::Image>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetImageInfo(), self.as_raw())) }
    }

    /// Works like [`get_image_info`](Self::get_image_info), but for a query that is chosen at run
    /// time.
    #[inline]
    pub fn query_image(&self, info: ImageInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetImageInfo(), self.as_raw())) }
    }

    /// Checks that `region` is inside.
    pub(crate) fn locate(&self, region: Region<K::Coords>) -> Result<Pixels> {
        let (origin, size) = (padded(region.origin.as_ref(), 0), padded(region.size.as_ref(), 1));
        let limit = padded(self.size.as_ref(), 1);
        let fits =
            |axis: usize| size[axis] <= limit[axis] && origin[axis] <= limit[axis] - size[axis];
        ensure!(
            (0..3).all(fits),
            InvalidInput,
            "{:?} pixels at {:?} are out of bounds of an image of {:?}",
            region.size,
            region.origin,
            self.size
        );
        Ok(Pixels { origin, size })
    }

    /// The pixel size is the driver's, since that is what its transfers go by.
    pub(crate) fn with_shape(memory: Memory, format: ImageFormat, size: K::Coords) -> Result<Self> {
        let mut image = Self { memory, format, pixel_size: 0, size };
        let reported = image.get_image_info::<image::ElementSize>()?;
        image.pixel_size = reported;
        let plausible = format.pixel_size().map_or(reported > 0, |size| size == reported);
        ensure!(plausible, BadReply, "the driver stores {format:?} in {reported} bytes a pixel");
        Ok(image)
    }
}

/// Fails unless the object is an image of this kind.
impl<K: ImageKind> TryFrom<Memory> for Image<K> {
    type Error = Error;

    fn try_from(memory: Memory) -> Result<Self> {
        fn ask<P: crate::info::Param<subject::Image>>(memory: &Memory) -> Result<P::Value> {
            let raw = memory.as_raw();
            // SAFETY: the object is alive, and has been found to be an image.
            unsafe { crate::info::param::get::<_, P>(getter!(api::clGetImageInfo(), raw)) }
        }
        memory.ensure_type(K::TYPE)?;
        let mut size = K::Coords::default();
        let last = size.as_ref().len() - 1;
        let layered =
            matches!(K::TYPE, MemObjectType::IMAGE1D_ARRAY | MemObjectType::IMAGE2D_ARRAY);
        for (axis, length) in size.as_mut().iter_mut().enumerate() {
            *length = match axis {
                0 => ask::<image::Width>(&memory),
                _ if layered && axis == last => ask::<image::ArraySize>(&memory),
                1 => ask::<image::Height>(&memory),
                _ => ask::<image::Depth>(&memory),
            }?;
        }
        let format = ask::<image::Format>(&memory)?;
        Self::with_shape(memory, format, size)
    }
}
