//! Describes the layout of a type, in Rust or in OpenCL C, as a constant. Not part of the API.

/// A type's size, alignment and parts.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Its name in OpenCL C; for an array, that of its elements.
    pub name: &'static str,
    /// In bytes.
    pub size: usize,
    /// In bytes.
    pub align: usize,
    /// What it is made of.
    pub shape: Shape,
}

/// The kinds of type.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A scalar or a vector.
    Builtin,
    /// A C enum.
    Enum,
    /// A C union.
    Union,
    /// A number of elements.
    Array(&'static Layout, usize),
    /// A struct with these fields.
    Struct(&'static [Field]),
}

/// One field of a struct.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in OpenCL C.
    pub name: &'static str,
    /// In bytes.
    pub offset: usize,
    /// Its type.
    pub layout: &'static Layout,
}

impl Layout {
    /// An array of `length` elements.
    pub const fn array(element: &'static Self, length: usize) -> Self {
        Self { size: element.size * length, shape: Shape::Array(element, length), ..*element }
    }

    /// The type itself, or the innermost element of an array.
    pub const fn element(&self) -> &Self {
        match self.shape {
            Shape::Array(element, _) => element.element(),
            _ => self,
        }
    }
}
