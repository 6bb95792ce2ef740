//! The types of OpenCL C that a proof understands, and how they lie in memory.

use std::ops::Range;
use std::rc::Rc;

use super::integer::Integer;
use crate::scan::token::Symbol;
use crate::scan::words::{Numeric, Object, Space};

/// The longest array, in scalars, whose elements are followed one by one.
const FOLLOWED_SCALARS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Integer(Integer),
    /// A floating-point number of so many bytes.
    Float(u64),
}

impl Scalar {
    pub fn integer(self) -> Option<Integer> {
        if let Self::Integer(integer) = self { Some(integer) } else { None }
    }

    pub fn size(self) -> u64 {
        match self {
            Self::Integer(integer) => integer.most_bits().div_ceil(8).into(),
            Self::Float(bytes) => bytes,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// A scalar or a vector, by its lanes.
    Number(Scalar, usize),
    /// Without an address space, it is private or generic.
    Pointer(Rc<Type>, Option<Space>),
    Array(Rc<Type>, u64),
    Record(Rc<Record>),
    Image(Object),
    Sampler,
    /// `CLK_` constants that are joined by `|`. Each driver has its own numbers for them.
    SamplerFlags,
    Event,
}

#[derive(Debug)]
pub struct Record {
    pub is_union: bool,
    /// The name, the offset and the type of each member.
    pub members: Vec<(Symbol, u64, Type)>,
    pub size: u64,
    pub align: u64,
    /// How many scalars it holds.
    pub scalars: u64,
    /// Whether it is a union, or holds one.
    pub has_union: bool,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// A piece of a value that is followed as one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    pub offset: u64,
    pub size: u64,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Scalar(Scalar),
    /// A pointer, an image, a sampler or an event.
    Handle,
    /// A union, or a long array.
    Bytes,
}

impl Content {
    /// The type of the term that stands for it.
    pub fn integer(self) -> Option<Integer> {
        match self {
            Self::Scalar(scalar) => scalar.integer(),
            Self::Handle => None,
            Self::Bytes => Some(Integer::ULong),
        }
    }
}

/// The types that the scanner does not know, since no kernel can take them.
pub fn device_type(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::integer(Integer::Bool),
        "size_t" | "uintptr_t" => Type::integer(Integer::Size),
        "ptrdiff_t" | "intptr_t" => Type::integer(Integer::Difference),
        "event_t" => Type::Event,
        _ => return None,
    })
}

pub fn is_device_type(name: &str) -> bool {
    device_type(name).is_some()
}

impl Type {
    pub const INT: Self = Self::integer(Integer::Int);

    pub const fn integer(integer: Integer) -> Self {
        Self::Number(Scalar::Integer(integer), 1)
    }

    /// The type of a constant. Where a driver makes it narrower, it chooses no wider overload.
    pub fn float(is_single: bool) -> Self {
        Self::Number(Scalar::Float(if is_single { 4 } else { 8 }), 1)
    }

    pub fn numeric(numeric: Numeric) -> Self {
        let name = numeric.name();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes: usize = name[stem.len()..].parse().unwrap_or(1);
        let float = Scalar::Float(numeric.size() / lanes.next_power_of_two() as u64);
        Self::Number(Integer::named(stem).map_or(float, Scalar::Integer), lanes)
    }

    pub fn lanes(&self) -> usize {
        if let Self::Number(_, lanes) = self { *lanes } else { 1 }
    }

    /// The type of the elements beneath all arrays.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// Whether its size and its bytes are the same on every device.
    pub fn is_portable(&self) -> bool {
        match self.innermost() {
            Self::Number(Scalar::Integer(integer), _) => {
                !matches!(integer, Integer::Bool | Integer::Size | Integer::Difference)
            }
            other => matches!(other, Self::Void | Self::Number(..) | Self::Record(_)),
        }
    }

    /// A type that is not portable gets a size of our choice, which no kernel is allowed to see.
    pub fn size(&self) -> u64 {
        match self {
            Self::Void => 1,
            Self::Number(scalar, lanes) => scalar.size() * lanes.next_power_of_two() as u64,
            Self::Array(element, length) => element.size().saturating_mul(*length),
            Self::Record(record) => record.size,
            _ => 8,
        }
    }

    pub fn align(&self) -> u64 {
        match self.innermost() {
            Self::Record(record) => record.align,
            other => other.size(),
        }
    }

    pub fn scalars(&self) -> u64 {
        match self {
            Self::Array(element, length) => element.scalars().saturating_mul(*length),
            Self::Record(record) => record.scalars,
            other => other.lanes() as u64,
        }
    }

    /// Whether it is followed as one [`Content::Bytes`].
    pub fn is_bytes(&self) -> bool {
        matches!(self, Self::Record(record) if record.is_union) || self.scalars() > FOLLOWED_SCALARS
    }

    pub fn has_union(&self) -> bool {
        matches!(self.innermost(), Self::Record(record) if record.has_union)
    }

    /// Whether it has a member or an element of type `part` at this offset, or is one.
    pub fn has_at(&self, offset: u64, part: &Self) -> bool {
        match self {
            _ if self == part => offset == 0,
            _ if offset >= self.size() => false,
            Self::Array(element, _) => element.has_at(offset % element.size(), part),
            // No bound rests on what a union holds.
            Self::Record(record) if record.is_union => true,
            Self::Record(record) => record.members.iter().any(|(_, start, ty)| {
                offset.checked_sub(*start).is_some_and(|rest| ty.has_at(rest, part))
            }),
            _ => false,
        }
    }

    /// The bytes that belong to no leaf.
    pub fn padding(&self) -> Vec<Range<u64>> {
        let leaves = self.leaves();
        let ends = leaves.iter().map(|leaf| leaf.offset + leaf.size);
        let starts = leaves.iter().skip(1).map(|leaf| leaf.offset).chain([self.size()]);
        ends.zip(starts).map(|(from, to)| from..to).filter(|gap| !gap.is_empty()).collect()
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(0, &mut leaves);
        leaves
    }

    fn add_leaves(&self, offset: u64, leaves: &mut Vec<Leaf>) {
        match self {
            Self::Void => {}
            _ if self.is_bytes() => {
                leaves.push(Leaf { offset, size: self.size(), content: Content::Bytes })
            }
            Self::Number(scalar, lanes) => {
                let (size, content) = (scalar.size(), Content::Scalar(*scalar));
                leaves.extend((0..*lanes as u64).map(|lane| Leaf {
                    offset: offset + lane * size,
                    size,
                    content,
                }));
            }
            Self::Array(element, length) => {
                (0..*length)
                    .for_each(|index| element.add_leaves(offset + index * element.size(), leaves));
            }
            Self::Record(record) => {
                record
                    .members
                    .iter()
                    .for_each(|(_, start, ty)| ty.add_leaves(offset + start, leaves));
            }
            _ => leaves.push(Leaf { offset, size: self.size(), content: Content::Handle }),
        }
    }
}
