//! Detects arguments that share memory where the kernel assumes that they do not.

use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::info::mem;
use crate::object::kernel::safe_arg::{Argument, Kind};
use clhpp_check::{Check, Parameter, Passing};
use std::ops::Range;

/// Whether OpenCL gives no meaning to a launch in which `written` shares memory with `other`.
fn is_undefined(written: &Parameter, other: &Parameter) -> bool {
    let has_image: bool = written.passing == Passing::Image || other.passing == Passing::Image;
    other.reads && (has_image || other.passing == Passing::Constant)
}

/// The pairs of parameters whose sharing matters. The kernel writes the first of each.
pub(super) fn pairs(parameters: &[Parameter]) -> Vec<[usize; 2]> {
    let is_object = |index: &usize| {
        matches!(parameters[*index].passing, Passing::Global | Passing::Constant | Passing::Image)
    };
    let objects = (0..parameters.len()).filter(is_object);
    let all = objects.clone().flat_map(|one| objects.clone().map(move |other| [one, other]));
    let matters = |&[one, other]: &[usize; 2]| {
        let (a, b) = (&parameters[one], &parameters[other]);
        let is_restricted: bool = (a.is_restrict || b.is_restrict) && (b.reads || b.writes);
        one != other && a.writes && (is_restricted || is_undefined(a, b))
    };
    all.filter(matters).collect()
}

/// Refuses sharing that has no meaning, and says whether the `restrict` pointers are as promised.
#[inline(always)]
pub(super) fn admit(
    check: &Check,
    mut pairs: &[[usize; 2]],
    arguments: &[Argument<'_>],
) -> Result<bool> {
    let mut is_restricted: bool = true;
    while let [[one, other], rest @ ..] = pairs {
        let (a, b) = (&arguments[*one], &arguments[*other]);
        let is_apart: bool = matches!((&a.0, &b.0), (Kind::Buffer { root, .. }, Kind::Buffer { root: its, .. }) if *root != *its);
        if !is_apart && share_memory(a, b)? {
            let (written, read) = (&check.parameters[*one], &check.parameters[*other]);
            ensure!(
                !is_undefined(written, read),
                InvalidInput,
                "kernel `{}` writes `{}` and reads `{}`, which share memory; an image or a `constant` \
                 buffer must not change while a kernel reads it",
                check.kernel,
                written.name,
                read.name
            );
            is_restricted = false;
        }
        pairs = rest;
    }
    Ok(is_restricted)
}

#[cold]
fn share_memory(a: &Argument<'_>, b: &Argument<'_>) -> Result<bool> {
    let (Some(one), Some(other)) = (a.memory(), b.memory()) else { return Ok(false) };
    let ((root, bytes), (its_root, its_bytes)) = (place(one)?, place(other)?);
    Ok(root == its_root && bytes.start < its_bytes.end && its_bytes.start < bytes.end)
}

/// The address of the object that holds the memory, and the bytes of it that `memory` may cover.
fn place(memory: &Memory) -> Result<(usize, Range<usize>)> {
    let (parent, offset) = memory.parent_and_offset()?;
    if parent == memory.as_raw().addr() {
        return Ok((parent, 0..usize::MAX));
    }
    match memory.get_info::<mem::AssociatedMemobject>()? {
        // An image covers all that it is a view of.
        Some(viewed) if memory.get_info::<mem::Type>()? != crate::MemObjectType::BUFFER => {
            place(&viewed)
        }
        _ => Ok((parent, offset..offset + memory.get_info::<mem::Size>()?)),
    }
}
