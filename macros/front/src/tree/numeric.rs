//! Scalar and vector types, and C's rules for mixing them.

/// The type of a number, or of a vector's lanes. Later variants have a higher rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the variants are named after the types of OpenCL C")]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    /// The type of `1.0`, which is `double` or `float` as the device and the options decide.
    Unsuffixed,
    Double,
}

use Scalar::*;

const NAMED: [Scalar; 11] =
    [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double];

impl Scalar {
    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 13] = [
            "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half",
            "float", "double", "double",
        ];
        NAMES[self as usize]
    }

    /// Its size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Bool | Char | UChar => 1,
            Short | UShort | Half => 2,
            Int | UInt | Float => 4,
            Long | ULong | Unsuffixed | Double => 8,
        }
    }

    /// Whether it is an integer type. `bool` is one.
    pub fn is_integer(self) -> bool {
        (self as u8) < Half as u8
    }

    /// Whether it is a signed integer type.
    pub fn is_signed(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    /// The signed integer type of the same size.
    pub(crate) fn signed(self) -> Self {
        [Char, Short, Int, Long][self.size().ilog2() as usize]
    }

    /// The unsigned integer type of the same size.
    pub(crate) fn unsigned(self) -> Self {
        [UChar, UShort, UInt, ULong][self.size().ilog2() as usize]
    }

    /// The least and the greatest value of an integer type.
    pub(crate) fn range(self) -> (i128, i128) {
        let bits = if self == Bool { 1 } else { self.size() * 8 };
        if self.is_signed() {
            (-1 << (bits - 1), (1 << (bits - 1)) - 1)
        } else {
            (0, (1 << bits) - 1)
        }
    }

    pub(crate) fn holds(self, value: i128) -> bool {
        let (least, most) = self.range();
        least <= value && value <= most
    }

    /// What converting `value` to this integer type gives.
    pub(crate) fn wrap(self, value: i128) -> i128 {
        let (least, most) = self.range();
        match self {
            Bool => (value != 0).into(),
            _ => value.wrapping_sub(least).rem_euclid(most - least + 1) + least,
        }
    }

    pub(crate) fn promoted(self) -> Self {
        self.max(Int)
    }

    /// The usual arithmetic conversions.
    pub(crate) fn common(self, other: Self) -> Self {
        self.max(other).promoted()
    }
}

/// A scalar or vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    /// The type of each lane.
    pub scalar: Scalar,
    /// 1 for a scalar.
    pub lanes: usize,
}

impl Numeric {
    /// The scalar type itself.
    pub const fn of(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1 }
    }

    /// The type of this name, such as `uint4`.
    pub fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &name[stem.len()..] {
            "" => 1,
            digits @ ("2" | "3" | "4" | "8" | "16") => digits.parse().ok()?,
            _ => return None,
        };
        NAMED.into_iter().find(|scalar| scalar.name() == stem).map(|scalar| Self { scalar, lanes })
    }

    /// Its name in OpenCL C.
    pub fn name(self) -> String {
        let stem = self.scalar.name();
        if self.lanes == 1 { stem.to_owned() } else { format!("{stem}{}", self.lanes) }
    }

    /// The type of one lane.
    pub fn component(self) -> Self {
        Self::of(self.scalar)
    }

    /// As many lanes of another type.
    pub(crate) fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// Whether its lanes are `half`.
    pub fn is_half(self) -> bool {
        self.scalar == Half
    }

    /// The extension that a source must enable before it uses this type.
    pub fn extension(self) -> Option<&'static str> {
        match self.scalar {
            Half => Some("cl_khr_fp16"),
            Double => Some("cl_khr_fp64"),
            _ => None,
        }
    }

    /// The size, which is also the alignment. Three lanes take the room of four.
    pub fn size(self) -> u64 {
        self.scalar.size() * self.lanes.next_power_of_two() as u64
    }

    /// The type of a comparison of two such values.
    pub(crate) fn truth(self) -> Self {
        self.with(if self.lanes == 1 { Int } else { self.scalar.signed() })
    }
}
