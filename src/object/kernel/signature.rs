//! A kernel's signature as Rust types, and its comparison with what the driver reports.

use crate::error::{Result, ensure, error};
use crate::handle::Kernel;
use crate::info::{Param, arg, kernel, subject};
use crate::loader::if_supported;
use crate::values::Status;
use crate::values::program::AddressQualifier as Space;
use std::fmt;

/// What one parameter is. A pointer's element is `None` for `void`.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Value(&'static str),
    Global(Option<&'static str>),
    Local(Option<&'static str>),
    Image(&'static str),
    Pipe(&'static str),
}

impl fmt::Display for Shape {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(name) | Self::Image(name) => f.write_str(name),
            Self::Global(element) => write!(f, "global {}*", element.unwrap_or("void")),
            Self::Local(element) => write!(f, "local {}*", element.unwrap_or("void")),
            Self::Pipe(packet) => write!(f, "pipe {packet}"),
        }
    }
}

/// How much of one parameter of a [`KernelFunctor`](crate::KernelFunctor) could be checked against
/// the driver's signature.
///
/// PoCL and NVIDIA report parameter types only for programs that are built with
/// `-cl-kernel-arg-info`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Checked {
    /// The parameter exists, but the driver reports nothing else about it.
    Count,
    /// The address space matches. The type could not be compared, because it is a typedef, an enum
    /// or a struct with another name.
    AddressSpace,
    /// Both the address space and the type match.
    Type,
}

/// Compares `shapes` with the kernel's parameters. Only a certain mismatch is an error.
#[inline]
pub(crate) fn check(kernel: &Kernel, shapes: &[Shape]) -> Result<Vec<Checked>> {
    let (declared, given) = (kernel.get_info::<kernel::NumArgs>()?, shapes.len());
    ensure!(
        declared as usize == given,
        InvalidInput,
        "kernel `{}` takes {declared} arguments, not {given}",
        kernel.label()
    );
    (0..).zip(shapes).map(|(index, &shape)| check_one(kernel, index, shape)).collect()
}

#[inline]
fn check_one(kernel: &Kernel, index: u32, shape: Shape) -> Result<Checked> {
    let Some(space) = ask::<arg::AddressQualifier>(kernel, index)? else {
        return Ok(Checked::Count);
    };
    let name = ask::<arg::TypeName>(kernel, index)?.unwrap_or_default();
    let prefix = match space {
        Space::GLOBAL => "global ",
        Space::CONSTANT => "constant ",
        Space::LOCAL => "local ",
        Space::PRIVATE => "",
        _ => return Ok(Checked::Count),
    };
    compare(shape, space, &name).ok_or_else(|| {
        error!(InvalidInput, "{} is `{prefix}{name}`, not `{shape}`", kernel.arg_label(index))
    })
}

fn ask<P: Param<subject::KernelArg>>(kernel: &Kernel, index: u32) -> Result<Option<P::Value>> {
    match kernel.get_arg_info::<P>(index) {
        Err(error) if error.status() == Some(Status::KERNEL_ARG_INFO_NOT_AVAILABLE) => Ok(None),
        other => if_supported(other),
    }
}

/// `None` for a certain mismatch.
#[inline]
fn compare(shape: Shape, space: Space, name: &str) -> Option<Checked> {
    let (space_fits, wants_pointer, expected) = match shape {
        Shape::Value(name) => (space == Space::PRIVATE, false, Some(name)),
        Shape::Global(element) => (matches!(space, Space::GLOBAL | Space::CONSTANT), true, element),
        Shape::Local(element) => (space == Space::LOCAL, true, element),
        // Drivers disagree on the address space of these.
        Shape::Image(name) | Shape::Pipe(name) => (space != Space::LOCAL, false, Some(name)),
    };
    let is_pointer = name.ends_with('*');
    let base = name.trim_end_matches(['*', ' ']);
    let base = base.strip_prefix("struct ").unwrap_or(base);
    if !space_fits || (is_pointer != wants_pointer && (is_pointer || is_built_in(base))) {
        return None;
    }
    match expected {
        None => Some(Checked::Type),
        Some(expected) if expected == base || (is_pointer && base == "void") => Some(Checked::Type),
        // `cl_half` is a `ushort`, so that is how C hosts hold halves.
        Some(expected)
            if base
                .strip_prefix("half")
                .is_some_and(|n| expected.strip_prefix("ushort") == Some(n)) =>
        {
            Some(Checked::Type)
        }
        Some(_) => (!is_built_in(base)).then_some(Checked::AddressSpace),
    }
}

/// Whether no program can have given `name` a meaning of its own.
#[inline]
pub(crate) fn is_built_in(name: &str) -> bool {
    const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";
    const OBJECTS: &str = "image1d_t image1d_buffer_t image1d_array_t image2d_t image2d_array_t \
        image3d_t sampler_t queue_t";
    let mut widths = SCALARS.split(' ').filter_map(|scalar| name.strip_prefix(scalar));
    widths.any(|width| ["", "2", "3", "4", "8", "16"].contains(&width))
        || OBJECTS.split(' ').any(|object| object == name)
}
