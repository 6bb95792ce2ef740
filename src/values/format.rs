//! Pixel formats and colors.

use super::dynamic::{ToValue, Value};
use super::memory::{ChannelOrder, ChannelType};
use super::wire::FromWire;
use crate::error::{Result, ensure};

/// The format of a pixel. Its C type is `cl_image_format`.
///
/// ```
/// use clhpp::{ChannelOrder, ChannelType, ImageFormat};
///
/// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
/// assert_eq!(format.pixel_size(), Some(16));
/// ```
#[doc(alias = "cl_image_format")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ImageFormat {
    /// The channels of a pixel, and their order.
    pub order: ChannelOrder,
    /// The data type of each channel.
    pub channel_type: ChannelType,
}

static_assertions::assert_eq_size!(ImageFormat, opencl_sys::cl_image_format);

impl ImageFormat {
    /// Creates a format from a channel order and a channel type.
    pub const fn new(order: ChannelOrder, channel_type: ChannelType) -> Self {
        Self { order, channel_type }
    }

    /// Returns the size of a pixel in bytes, or `None` for a format that core OpenCL does not
    /// define.
    pub fn pixel_size(self) -> Option<usize> {
        use {ChannelOrder as O, ChannelType as T};
        let packed = matches!(
            self.channel_type,
            T::UNORM_SHORT_565 | T::UNORM_SHORT_555 | T::UNORM_INT_101010
        );
        let channels = match self.order {
            O::R | O::A | O::INTENSITY | O::LUMINANCE | O::DEPTH => 1,
            O::RG | O::RA | O::RX => 2,
            // These have only packed types. NVIDIA accepts others, and then cannot read the image.
            O::RGB | O::RGBX if !packed => return None,
            O::RGB | O::RGX | O::SRGB => 3,
            O::RGBA | O::BGRA | O::ARGB | O::ABGR | O::RGBX => 4,
            O::SRGBA | O::SBGRA | O::SRGBX => 4,
            _ => return None,
        };
        Some(match self.channel_type {
            T::UNORM_SHORT_565 | T::UNORM_SHORT_555 => 2,
            T::UNORM_INT_101010 | T::UNORM_INT_101010_2 => 4,
            T::SNORM_INT8 | T::UNORM_INT8 | T::SIGNED_INT8 | T::UNSIGNED_INT8 => channels,
            T::SNORM_INT16 | T::UNORM_INT16 | T::SIGNED_INT16 | T::UNSIGNED_INT16 => 2 * channels,
            T::HALF_FLOAT => 2 * channels,
            T::SIGNED_INT32 | T::UNSIGNED_INT32 | T::FLOAT => 4 * channels,
            _ => return None,
        })
    }
}

impl FromWire for ImageFormat {
    type Wire = [u32; 2];

    #[inline]
    fn from_wire([order, channel_type]: [u32; 2]) -> Self {
        Self::new(ChannelOrder::from_raw(order), ChannelType::from_raw(channel_type))
    }
}

impl ToValue for ImageFormat {
    #[inline]
    fn to_value(&self) -> Value {
        let (order, channel_type) = (self.order.to_value(), self.channel_type.to_value());
        Value::Record(vec![("order", order), ("channel_type", channel_type)])
    }
}

/// The color that an image is filled with, as red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Color {
    /// A color for floating-point and normalised channels. A depth image uses the first component.
    Float([f32; 4]),
    /// A color for `SIGNED_INT*` channels.
    Signed([i32; 4]),
    /// A color for `UNSIGNED_INT*` channels.
    Unsigned([u32; 4]),
}

impl Color {
    /// The bits to hand to the driver, which would read those of the wrong type in silence.
    #[inline]
    pub(crate) fn bits_for(self, format: ImageFormat) -> Result<[u32; 4]> {
        use ChannelType as T;
        let channels = format.channel_type;
        let signed = matches!(channels, T::SIGNED_INT8 | T::SIGNED_INT16 | T::SIGNED_INT32);
        let unsigned = matches!(channels, T::UNSIGNED_INT8 | T::UNSIGNED_INT16 | T::UNSIGNED_INT32);
        let (fits, bits) = match self {
            Self::Float(color) => (!signed && !unsigned, bytemuck::cast(color)),
            Self::Signed(color) => (signed, bytemuck::cast(color)),
            Self::Unsigned(color) => (unsigned, color),
        };
        let valid = fits || channels.name().is_none();
        ensure!(valid, InvalidInput, "{self:?} cannot fill {channels} channels");
        Ok(bits)
    }
}

macro_rules! colors {
    ($($variant:ident($channel:ty)),*) => {$(
        impl From<[$channel; 4]> for Color {
            fn from(color: [$channel; 4]) -> Self {
                Self::$variant(color)
            }
        }
    )*};
}

colors!(Float(f32), Signed(i32), Unsigned(u32));
