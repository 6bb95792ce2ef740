//! The types of terms.

use crate::tree::numeric::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Integer {
    Of(Scalar),
    /// No type of C: a whole number without limits, such as a pointer's offset.
    Exact,
}

impl Integer {
    pub const BOOL: Self = Self::Of(Scalar::Bool);
    pub const SIZE: Self = Self::Of(Scalar::ULong);

    pub fn bits(self) -> u32 {
        match self {
            Self::Of(scalar) => scalar.size() as u32 * 8,
            Self::Exact => 72,
        }
    }

    /// Whether a result that has wrapped is still followed. After a signed overflow nothing is known.
    pub fn wraps(self) -> bool {
        matches!(self, Self::Of(scalar) if !scalar.is_signed())
    }

    pub fn range(self) -> (i128, i128) {
        match self {
            Self::Of(scalar) => scalar.range(),
            Self::Exact => (-1 << 71, (1 << 71) - 1),
        }
    }

    pub fn holds(self, value: i128) -> bool {
        let (least, most) = self.range();
        least <= value && value <= most
    }

    /// Whether every value of `other` keeps its value as this type.
    pub fn contains(self, other: Self) -> bool {
        self.holds(other.range().0) && self.holds(other.range().1)
    }

    /// `value` as this type, unless it is too large for an exact number.
    pub fn wrap(self, value: i128) -> Option<i128> {
        match self {
            Self::Of(scalar) => Some(scalar.wrap(value)),
            Self::Exact => self.holds(value).then_some(value),
        }
    }
}
