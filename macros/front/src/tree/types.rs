//! The types of OpenCL C.

use std::cell::RefCell;
use std::rc::Rc;

use super::numeric::{Numeric, Scalar};
use crate::error::{Error, Result, Span};

/// An address space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the variants are named after the keywords")]
pub enum Space {
    Global,
    Constant,
    Local,
    /// Also where nothing is said, which for a pointer may mean the generic space.
    #[default]
    Private,
}

impl Space {
    /// Its keyword.
    pub fn name(self) -> &'static str {
        ["global", "constant", "local", "private"][self as usize]
    }
}

/// A parameter that is an OpenCL object, other than a buffer or a pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are named after the objects")]
pub enum Object {
    Image1D,
    Image1DBuffer,
    Image1DArray,
    Image2D,
    Image2DArray,
    Image3D,
    Sampler,
    DeviceCommandQueue,
}

impl Object {
    /// How many coordinates an image has, counting its layer. Other objects have none.
    pub(crate) fn axes(self) -> usize {
        match self {
            Self::Image1D | Self::Image1DBuffer => 1,
            Self::Image1DArray | Self::Image2D => 2,
            Self::Image2DArray | Self::Image3D => 3,
            Self::Sampler | Self::DeviceCommandQueue => 0,
        }
    }

    pub(crate) fn has_layers(self) -> bool {
        matches!(self, Self::Image1DArray | Self::Image2DArray)
    }
}

#[derive(Clone, Debug)]
pub enum Type {
    Void,
    Number(Numeric),
    Pointer(Rc<Qualified>),
    Array(Rc<Type>, u64),
    Record(Rc<Record>),
    Object(Object),
    /// A type that could not be read. That is an error only where it is needed.
    Invalid(Rc<Error>),
}

/// A type as it is declared. Everything but `ty` describes the elements beneath all its arrays.
#[derive(Clone, Debug)]
pub struct Qualified {
    pub ty: Type,
    pub space: Space,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub is_pipe: bool,
    pub is_enum: bool,
    /// The keyword `read_only`, `write_only` or `read_write`.
    pub access: Option<&'static str>,
    /// The alignment that a typedef or an attribute sets.
    pub align: Option<u64>,
    /// How to name the type, unless it is a pointer or has no name.
    pub spelling: Option<Rc<str>>,
}

/// A struct or a union.
#[derive(Debug)]
pub struct Record {
    pub is_union: bool,
    pub tag: Option<Rc<str>>,
    /// `None` until its closing brace.
    pub definition: RefCell<Option<Result<Rc<Layout>>>>,
}

#[derive(Debug)]
pub struct Layout {
    pub members: Vec<Member>,
    pub size: u64,
    pub align: u64,
    /// How many levels of types it holds.
    pub depth: usize,
    pub has_pointers: bool,
    pub has_padding: bool,
    pub has_union: bool,
    pub has_array: bool,
}

#[derive(Debug)]
pub struct Member {
    /// `None` for an anonymous struct or union.
    pub name: Option<Rc<str>>,
    pub declared: Qualified,
    pub offset: u64,
    pub align: u64,
}

impl Record {
    pub fn layout(&self, span: Span) -> Result<Rc<Layout>> {
        self.definition.borrow().clone().unwrap_or_else(|| {
            let tag = self.tag.as_deref().unwrap_or_default();
            Err(Error::new(
                span,
                format!("the struct `{tag}` is not defined here, or contains itself"),
            ))
        })
    }
}

impl Qualified {
    pub fn new(ty: Type) -> Self {
        Self {
            ty,
            space: Space::Private,
            is_const: false,
            is_volatile: false,
            is_restrict: false,
            is_pipe: false,
            is_enum: false,
            access: None,
            align: None,
            spelling: None,
        }
    }

    /// Whether it is `size_t` or its like, which the tree takes to have 64 bits on every device.
    pub fn is_address_sized(&self) -> bool {
        matches!(self.spelling.as_deref(), Some("size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t"))
    }
}

/// Types are equal if they differ at most in `const`, `volatile` and their spelling.
impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Void, Self::Void) => true,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Pointer(a), Self::Pointer(b)) => a.space == b.space && a.ty == b.ty,
            (Self::Array(a, m), Self::Array(b, n)) => m == n && a == b,
            (Self::Record(a), Self::Record(b)) => Rc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::UInt);
    pub const LONG: Self = Self::scalar(Scalar::Long);
    pub const ULONG: Self = Self::scalar(Scalar::ULong);
    pub const SAMPLER: Self = Self::Object(Object::Sampler);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Number(Numeric::of(scalar))
    }

    pub fn pointer_to(target: Qualified) -> Self {
        Self::Pointer(Rc::new(target))
    }

    pub fn numeric(&self) -> Option<Numeric> {
        if let Self::Number(numeric) = self { Some(*numeric) } else { None }
    }

    /// The type of a scalar integer.
    pub fn integer(&self) -> Option<Scalar> {
        self.numeric().filter(|it| it.lanes == 1 && it.scalar.is_integer()).map(|it| it.scalar)
    }

    pub fn pointee(&self) -> Option<&Qualified> {
        if let Self::Pointer(target) = self { Some(target) } else { None }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }

    /// The type of the elements beneath all arrays.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// The layout, if it is a struct or union that is defined.
    pub fn layout(&self) -> Option<Rc<Layout>> {
        let Self::Record(record) = self else { return None };
        record.definition.borrow().as_ref()?.as_ref().ok().cloned()
    }

    /// Fails unless values of this type can be stored.
    pub fn require_complete(&self, span: Span) -> Result<()> {
        match self.innermost() {
            Self::Invalid(error) => Err((**error).clone()),
            Self::Record(record) => record.layout(span).map(drop),
            Self::Void | Self::Object(_) => Err(Error::new(span, "this type has no size")),
            _ => Ok(()),
        }
    }

    /// A pointer counts as 64 bits, and `void` as one byte.
    pub fn size(&self) -> u64 {
        match self {
            Self::Number(numeric) => numeric.size(),
            Self::Array(element, length) => element.size().saturating_mul(*length),
            Self::Pointer(_) => 8,
            _ => self.layout().map_or(1, |layout| layout.size),
        }
    }

    pub fn align(&self) -> u64 {
        let element = self.innermost();
        element.layout().map_or(element.size(), |layout| layout.align)
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => element.depth() + 1,
            Self::Pointer(target) => target.ty.depth() + 1,
            _ => self.layout().map_or(0, |layout| layout.depth),
        }
    }

    /// Whether it is a pointer, or holds one.
    pub fn has_pointers(&self) -> bool {
        let element = self.innermost();
        matches!(element, Self::Pointer(_)) || element.layout().is_some_and(|it| it.has_pointers)
    }

    /// Whether storing a value of this type can leave some of its bytes without a value.
    pub fn has_padding(&self) -> bool {
        match self.innermost() {
            Self::Number(numeric) => numeric.lanes == 3,
            other => other.layout().is_some_and(|layout| layout.has_padding),
        }
    }

    /// Whether it is an array, or holds one.
    pub fn has_array(&self) -> bool {
        self.is_array() || self.layout().is_some_and(|layout| layout.has_array)
    }

    /// Whether it is a union, or holds one.
    pub fn has_union(&self) -> bool {
        self.innermost().layout().is_some_and(|layout| layout.has_union)
    }

    /// Its name, for a message.
    pub fn describe(&self) -> String {
        match self {
            Self::Void => "void".into(),
            Self::Number(numeric) => numeric.name(),
            Self::Pointer(to) => format!("{} {} *", to.space.name(), to.ty.describe()),
            Self::Array(element, length) => format!("{}[{length}]", element.describe()),
            Self::Record(record) => format!("struct {}", record.tag.as_deref().unwrap_or("{...}")),
            Self::Object(Object::Sampler) => "sampler_t".into(),
            Self::Object(object) => format!("{object:?}"),
            Self::Invalid(_) => "an unknown type".into(),
        }
    }
}
