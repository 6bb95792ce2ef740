//! The image formats that the driver supports.

use crate::status::*;

/// Channel orders, each with the components of a colour that it stores: R, A, RG, RGBA and BGRA.
const ORDERS: [(u32, &[usize]); 5] = [
    (0x10B0, &[0]),
    (0x10B1, &[3]),
    (0x10B2, &[0, 1]),
    (0x10B5, &[0, 1, 2, 3]),
    (0x10B6, &[2, 1, 0, 3]),
];

#[derive(Clone, Copy)]
enum Encoding {
    SignedNormalized,
    Normalized,
    /// Integers and floats, which a fill stores as they come.
    Direct,
}

/// Channel types, each with its size.
const TYPES: [(u32, usize, Encoding); 11] = [
    (0x10D0, 1, Encoding::SignedNormalized),
    (0x10D1, 2, Encoding::SignedNormalized),
    (0x10D2, 1, Encoding::Normalized),
    (0x10D3, 2, Encoding::Normalized),
    (0x10D7, 1, Encoding::Direct),
    (0x10D8, 2, Encoding::Direct),
    (0x10D9, 4, Encoding::Direct),
    (0x10DA, 1, Encoding::Direct),
    (0x10DB, 2, Encoding::Direct),
    (0x10DC, 4, Encoding::Direct),
    (0x10DE, 4, Encoding::Direct),
];

pub const RGBA_UNORM_INT8: [u32; 2] = [0x10B5, 0x10D2];

pub fn supported() -> Vec<[u32; 2]> {
    ORDERS.iter().flat_map(|order| TYPES.iter().map(|channel| [order.0, channel.0])).collect()
}

/// The bytes of one pixel of this colour.
pub fn pixel([order, channel_type]: [u32; 2], color: [u32; 4]) -> Outcome<Vec<u8>> {
    let &(_, components) =
        ORDERS.iter().find(|it| it.0 == order).ok_or(IMAGE_FORMAT_NOT_SUPPORTED)?;
    let &(_, size, encoding) =
        TYPES.iter().find(|it| it.0 == channel_type).ok_or(IMAGE_FORMAT_NOT_SUPPORTED)?;
    let scale = |bits: u32, lowest: f32, width: usize| {
        (f32::from_bits(bits).clamp(lowest, 1.0) * ((1 << width) - 1) as f32).round_ties_even()
            as i32 as u32
    };
    let channels = components.iter().map(|&component| match encoding {
        Encoding::SignedNormalized => scale(color[component], -1.0, 8 * size - 1),
        Encoding::Normalized => scale(color[component], 0.0, 8 * size),
        Encoding::Direct => color[component],
    });
    Ok(channels.flat_map(|channel| channel.to_le_bytes().into_iter().take(size)).collect())
}
