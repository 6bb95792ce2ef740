//! The kinds of built-in functions and constants that later stages tell apart.

use clhpp_check::protocol::{
    FLOAT_CHANNELS, NORMALIZED, SIGNED_CHANNELS, UNCLAMPED, UNSIGNED_CHANNELS,
};

/// The work-items that must all make a call together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Team {
    #[default]
    Alone,
    SubGroup,
    WorkGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// Its result depends only on its arguments, or is the same in the whole work-group.
    Pure,
    /// It tells a work-item which one it is.
    Identity,
    /// `convert_*`.
    Convert,
    /// `as_*`.
    Reinterpret,
    /// It reads or writes memory, through the arguments that are lent to it.
    Memory,
    Atomic,
    /// A barrier, or a function that combines the values of a team.
    Collective(Team),
    ReadImage,
    WriteImage,
    /// A fence, or `printf`.
    Effect,
}

impl Builtin {
    /// Whether the function `name` of this kind is so simple that a driver's code for it has no loop.
    pub fn is_straight(self, name: &str) -> bool {
        const ARITHMETIC: [&str; 16] = [
            "abs", "abs_diff", "clamp", "copysign", "cross", "dot", "fabs", "fma", "fmax", "fmin",
            "mad", "max", "min", "mix", "select", "sqrt",
        ];
        match self {
            Self::Identity | Self::Convert | Self::Reinterpret => true,
            Self::Pure => name.starts_with("get_") || ARITHMETIC.contains(&name),
            Self::Memory => name.starts_with("vload") || name.starts_with("vstore"),
            _ => false,
        }
    }
}

/// The flags of a sampler, with the values that Clang gives them.
pub const SAMPLER_FLAGS: [(&str, i128); 9] = [
    ("CLK_NORMALIZED_COORDS_FALSE", 0),
    ("CLK_NORMALIZED_COORDS_TRUE", 1),
    ("CLK_ADDRESS_NONE", 0),
    ("CLK_ADDRESS_CLAMP_TO_EDGE", 2),
    ("CLK_ADDRESS_CLAMP", 4),
    ("CLK_ADDRESS_REPEAT", 6),
    ("CLK_ADDRESS_MIRRORED_REPEAT", 8),
    ("CLK_FILTER_NEAREST", 0x10),
    ("CLK_FILTER_LINEAR", 0x20),
];

/// The flags of a barrier or a fence, likewise.
pub const FENCE_FLAGS: [(&str, i128); 3] =
    [("CLK_LOCAL_MEM_FENCE", 1), ("CLK_GLOBAL_MEM_FENCE", 2), ("CLK_IMAGE_MEM_FENCE", 4)];

/// The flags of the images that a function such as `read_imageui` can take.
pub fn channels_for(function: &str) -> u64 {
    match function.rsplit("image").next() {
        Some("i") => SIGNED_CHANNELS,
        Some("ui") => UNSIGNED_CHANNELS,
        _ => FLOAT_CHANNELS,
    }
}

/// A sampler that the source spells out.
#[derive(Clone, Copy, Debug)]
pub struct Sampler(pub i128);

impl Sampler {
    pub fn is_normalized(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether it gives coordinates outside the image a meaning.
    pub fn clamps_or_wraps(self) -> bool {
        matches!(self.0 & 0xe, 2 | 4) || (matches!(self.0 & 0xe, 6 | 8) && self.is_normalized())
    }

    /// Its flags in the protocol.
    pub fn flags(self) -> u64 {
        u64::from(self.is_normalized()) * NORMALIZED
            + u64::from(!self.clamps_or_wraps()) * UNCLAMPED
    }

    /// The same sampler, but one that clamps if this gives outside coordinates no meaning.
    pub fn confined(self) -> Self {
        if self.clamps_or_wraps() { self } else { Self(self.0 & !0xe | 2) }
    }

    pub fn spelling(self) -> String {
        let addressing = SAMPLER_FLAGS[2..7].iter().find(|flag| flag.1 == self.0 & 0xe);
        let names: [&str; 3] = [
            SAMPLER_FLAGS[usize::from(self.is_normalized())].0,
            addressing.unwrap_or(&SAMPLER_FLAGS[2]).0,
            SAMPLER_FLAGS[7 + usize::from(self.0 & 0x20 != 0)].0,
        ];
        names.join(" | ")
    }
}
