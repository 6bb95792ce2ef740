//! Fill colors that every driver converts rightly, under `Fault::ColorConversion`.

use super::Fault;
use crate::error::Result;
use crate::handle::Memory;
use crate::values::{ChannelOrder, ChannelType as T, Color, ImageFormat};

/// A color that OpenCL converts to the same pixel as `color`, and that is within the channels' range.
#[inline]
pub(crate) fn tamed(color: Color, format: ImageFormat, image: &Memory) -> Result<Color> {
    use ChannelOrder as O;
    if !Fault::ColorConversion.affects(image)? {
        return Ok(color);
    }
    let is_linear: bool = !matches!(format.order, O::SRGB | O::SRGBX | O::SRGBA | O::SBGRA);
    let normalised = |channels: [f32; 4], least: f32, steps: f32| {
        Color::Float(channels.map(|value| {
            let value: f32 = if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
            let step: f32 = (value * steps).round_ties_even();
            // A quarter of a step further out gives the same step, whether a driver rounds or truncates.
            if is_linear { (step + 0.25_f32.copysign(step)) / steps } else { value }
        }))
    };
    Ok(match (color, format.channel_type) {
        (Color::Float(channels), T::UNORM_INT8) => normalised(channels, 0.0, 255.0),
        (Color::Float(channels), T::UNORM_INT16) => normalised(channels, 0.0, 65535.0),
        (Color::Float(channels), T::SNORM_INT8) => normalised(channels, -1.0, 127.0),
        (Color::Float(channels), T::SNORM_INT16) => normalised(channels, -1.0, 32767.0),
        (Color::Unsigned(channels), T::UNSIGNED_INT8 | T::UNSIGNED_INT16) => {
            Color::Unsigned(channels.map(|value| value.min(u16::MAX.into())))
        }
        _ => color,
    })
}
