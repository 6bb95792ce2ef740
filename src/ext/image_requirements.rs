//! Queries what an image would require before it is created, through
//! `cl_ext_image_requirements_info`. This module needs the feature `image-requirements`.

use crate::error::Result;
use crate::handle::Context;
use crate::info::{ImageRequirementsInfo, Param, Value, get, subject};
use crate::loader::{Function, Getter, Raw, getter, or_null};
use crate::object::{ImageKind, ListsExtensions, describe};
use crate::values::{ImageFormat, MemFlags};
use opencl_sys::cl_image_desc;

const EXTENSION: &str = "cl_ext_image_requirements_info";

#[rustfmt::skip]
type GetInfo = unsafe extern "system" fn(
    Raw, *const u64, u64, *const ImageFormat, *const cl_image_desc, u32, usize, Raw, *mut usize,
) -> i32;

/// A description of an image to query. If you leave a property unset, the answer holds for every
/// value of that property.
///
/// ```
/// use clhpp::ext::image_requirements::ImageRequirements;
/// use clhpp::{ChannelOrder, ChannelType, Context, ImageFormat, image_kind::D2, info};
///
/// let Ok(any) = ImageRequirements::new(Context::get_default()?) else { return Ok(()) };
/// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
/// let image = any.format(format).size::<D2>([640, 480])?;
/// assert!(image.get_info::<info::image_requirements::SizeExt>()? >= 640 * 480 * 16);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ImageRequirements<'a> {
    context: &'a Context,
    get: Function<GetInfo>,
    /// Empty, or terminated.
    properties: Vec<u64>,
    flags: MemFlags,
    format: Option<ImageFormat>,
    description: Option<cl_image_desc>,
}

impl<'a> ImageRequirements<'a> {
    /// Starts a description that matches any image of `context`.
    pub fn new(context: &'a Context) -> Result<Self> {
        // SAFETY: that is the function's signature.
        let get = unsafe { context.look_up(EXTENSION, "clGetImageRequirementsInfoEXT") }?;
        let (properties, flags) = (Vec::new(), MemFlags::empty());
        Ok(Self { context, get, properties, flags, format: None, description: None })
    }

    /// Sets the memory flags, which say how kernels will use the image.
    pub fn flags(self, flags: MemFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets the format of the image's pixels.
    pub fn format(self, format: ImageFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets the image's kind and size, which must not be empty. A query for the maximum of one
    /// dimension ignores the size of that dimension.
    pub fn size<K: ImageKind>(self, size: K::Coords) -> Result<Self> {
        Ok(Self { description: Some(describe::<K>(size)?), ..self })
    }

    /// Sets the image's property list. Leave out the terminating zero.
    ///
    /// # Safety
    /// Meet the requirements of
    /// [`MemoryBuilder::property_list`](crate::MemoryBuilder::property_list).
    pub unsafe fn property_list(self, properties: &[u64]) -> Self {
        Self { properties: [properties, &[0]].concat(), ..self }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::image_requirements`](crate::info::image_requirements). Calls
    /// [`clGetImageRequirementsInfoEXT`].
    ///
    /// [`clGetImageRequirementsInfoEXT`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetImageRequirementsInfoEXT
    #[doc(alias = "clGetImageRequirementsInfoEXT")]
    #[inline]
    pub fn get_info<P: Param<subject::ImageRequirements>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(self.getter()) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: ImageRequirementsInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&self.getter()) }
    }

    fn getter(&self) -> impl Getter + '_ {
        let (context, flags) = (self.context.as_raw(), self.flags.bits());
        let (list, format) = (or_null(&self.properties), or_null(self.format.as_slice()));
        // SAFETY: all is borrowed from `self`, and only the readers of replies get the closure.
        unsafe {
            getter!(self.get, context, list, flags, format, or_null(self.description.as_slice()))
        }
    }
}
