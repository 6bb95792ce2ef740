//! The one place that works out offsets, sizes and alignments by the rules of OpenCL C.

use std::rc::Rc;

use super::types::{Layout, Member, Qualified, Type};
use crate::error::{Error, Result, Span, check_nesting};
use crate::limits;

/// What attributes and pragmas say of a struct, or of one member.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packing {
    pub is_packed: bool,
    /// From `aligned`.
    pub least_align: Option<u64>,
    /// From `#pragma pack`.
    pub most_align: Option<u64>,
}

/// A member that has no offset yet.
pub struct Unplaced {
    pub name: Option<Rc<str>>,
    pub declared: Qualified,
    pub packing: Packing,
}

pub fn check_size(bytes: u64, span: Span) -> Result<()> {
    if bytes <= limits::TYPE_BYTES {
        return Ok(());
    }
    Err(Error::unsupported(
        span,
        format!("this type is larger than {} GiB", limits::TYPE_BYTES >> 30),
    ))
}

pub fn lay_out(is_union: bool, all: Vec<Unplaced>, outer: Packing, span: Span) -> Result<Layout> {
    let (mut end, mut align, mut members) = (0_u64, outer.least_align.unwrap_or(1), Vec::new());
    for Unplaced { name, declared, packing } in all {
        declared.ty.require_complete(span)?;
        let is_packed = outer.is_packed || packing.is_packed;
        let natural = if is_packed { 1 } else { declared.align.unwrap_or(declared.ty.align()) };
        let own =
            natural.max(packing.least_align.unwrap_or(1)).min(outer.most_align.unwrap_or(u64::MAX));
        let offset = if is_union { 0 } else { end.next_multiple_of(own) };
        (end, align) = (end.max(offset + declared.ty.size()), align.max(own));
        check_size(end, span)?;
        members.push(Member { name, declared, offset, align: own });
    }
    let size = end.next_multiple_of(align);
    let types = || members.iter().map(|member| &member.declared.ty);
    let sizes = types().map(Type::size);
    let covered: u64 = if is_union { sizes.min().unwrap_or(0) } else { sizes.sum() };
    let depth = types().map(Type::depth).max().unwrap_or(0) + 1;
    check_nesting(depth, "structs", span)?;
    Ok(Layout {
        size,
        align,
        depth,
        has_pointers: types().any(Type::has_pointers),
        has_padding: covered < size || types().any(Type::has_padding),
        has_union: is_union || types().any(Type::has_union),
        has_array: types().any(Type::has_array),
        members,
    })
}
