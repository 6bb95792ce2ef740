//! The arguments of a safe launch, with what it must know of each.

#![cfg_attr(not(feature = "macros"), allow(dead_code))]

use crate::handle::{Memory, Sampler};
use crate::object::memory::rights::Rights;
use crate::object::{Buffer, Image, ImageKind};
use crate::values::{ImageFormat, padded};
use bytemuck::Pod;

/// An argument of a safe launch. Only this crate can make one that is not a value.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a>(pub(crate) Kind<'a>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind<'a> {
    Value(&'a [u8]),
    /// `root` is the address of a sub-buffer's parent, or else of the buffer itself.
    Buffer {
        memory: &'a Memory,
        rights: Rights,
        root: usize,
        bytes: usize,
    },
    Null,
    Local {
        bytes: usize,
    },
    Image {
        memory: &'a Memory,
        size: [usize; 3],
        format: ImageFormat,
    },
    Sampler(&'a Sampler),
}

impl<'a> Argument<'a> {
    /// A value that is passed as it is.
    #[inline(always)]
    pub fn value(value: &'a impl Pod) -> Self {
        Self(Kind::Value(bytemuck::bytes_of(value)))
    }

    #[inline(always)]
    pub(crate) fn buffer<T: Pod>(buffer: &'a Buffer<T>) -> Self {
        let (rights, root, bytes) = (buffer.rights(), buffer.root(), buffer.len() * size_of::<T>());
        Self(Kind::Buffer { memory: buffer, rights, root, bytes })
    }

    #[inline(always)]
    pub(crate) fn optional<T: Pod>(buffer: Option<&'a Buffer<T>>) -> Self {
        buffer.map_or(Self(Kind::Null), Self::buffer)
    }

    #[inline(always)]
    pub(crate) fn local<T>(len: usize) -> Self {
        Self(Kind::Local { bytes: len.saturating_mul(size_of::<T>()) })
    }

    #[inline(always)]
    pub(crate) fn image<K: ImageKind>(image: &'a Image<K>) -> Self {
        let size: [usize; 3] = padded(image.size().as_ref(), 1);
        Self(Kind::Image { memory: image, size, format: image.format() })
    }

    /// The size of a buffer or of local memory.
    #[inline(always)]
    pub(crate) fn size(&self) -> usize {
        match self.0 {
            Kind::Buffer { bytes, .. } | Kind::Local { bytes } => bytes,
            _ => 0,
        }
    }

    #[inline(always)]
    pub(crate) fn memory(&self) -> Option<&'a Memory> {
        match self.0 {
            Kind::Buffer { memory, .. } | Kind::Image { memory, .. } => Some(memory),
            _ => None,
        }
    }
}
