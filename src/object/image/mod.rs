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

/// Pixels in device memory, of one [kind](crate::image_kind). C: a `cl_mem` from `clCreateImage`.
///
/// Like a [`Buffer`](crate::Buffer), it is a handle to shared memory. Host data is a slice of any
/// `Pod` type: bytes, channels or whole pixels.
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
#[doc(alias = "clCreateImage")]
pub struct Image<K: ImageKind> {
    memory: Memory,
    format: ImageFormat,
    pixel_size: usize,
    size: K::Coords,
}

/// A 1D image (`image1d_t`).
pub type Image1D = Image<D1>;
/// A 1D image that lives in a buffer (`image1d_buffer_t`).
pub type Image1DBuffer = Image<D1Buffer>;
/// An array of 1D images (`image1d_array_t`).
pub type Image1DArray = Image<D1Array>;
/// A 2D image (`image2d_t`). C: `clCreateImage2D` before 1.2.
#[doc(alias = "clCreateImage2D")]
pub type Image2D = Image<D2>;
/// An array of 2D images (`image2d_array_t`).
pub type Image2DArray = Image<D2Array>;
/// A 3D image (`image3d_t`). C: `clCreateImage3D` before 1.2.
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
    /// The format of its pixels.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// Bytes per pixel.
    pub fn pixel_size(&self) -> usize {
        self.pixel_size
    }

    /// Its size in pixels.
    pub fn size(&self) -> K::Coords {
        self.size
    }

    /// The region of all its pixels.
    pub fn whole(&self) -> Region<K::Coords> {
        Region::new(K::Coords::default(), self.size)
    }

    /// Asks a query of [`info::image`](crate::info::image). C: `clGetImageInfo`.
    #[doc(alias = "clGetImageInfo")]
    #[inline]
    pub fn get_image_info<P: Param<subject::Image>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetImageInfo(), self.as_raw())) }
    }

    /// Like [`get_image_info`](Self::get_image_info), for a query that is chosen at run time.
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
