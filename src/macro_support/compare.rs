//! Compares the layout of a Rust type with that of a C struct.

use super::text::{Ignoring, Text};
use crate::struct_layout::{Field, Layout, Shape};

type Message = Text<512>;

/// The first way in which `rust` differs from `c`, if there is one.
#[inline]
pub const fn difference(c: &Layout, rust: &Layout) -> Option<Message> {
    if let Some(message) = inner_difference(c, rust) {
        return Some(message);
    }
    if c.align == rust.align || c.align == device_alignment(rust) {
        return None;
    }
    let mut message = heading(c, rust);
    message
        .push(&["its alignment is "])
        .number(c.align)
        .push(&[" in C and "])
        .number(rust.align)
        .push(&[" in Rust"]);
    Some(message)
}

/// The alignment that a Rust type has in OpenCL C.
///
/// 32-bit x86 aligns 64-bit numbers to 4 bytes, and OpenCL C aligns every number to its size. So a
/// struct that takes its alignment from its fields takes theirs on the device, if its offsets and
/// size allow that.
pub const fn device_alignment(layout: &Layout) -> usize {
    let layout = layout.element();
    let Shape::Struct(mut fields) = layout.shape else { return layout.size };
    let (mut on_host, mut on_device, mut fits) = (1, 1, true);
    while let [field, rest @ ..] = fields {
        let align = device_alignment(field.layout);
        fits &= field.offset.is_multiple_of(align);
        on_host = if field.layout.align > on_host { field.layout.align } else { on_host };
        on_device = if align > on_device { align } else { on_device };
        fields = rest;
    }
    let is_natural = layout.align == on_host && fits && layout.size.is_multiple_of(on_device);
    if is_natural { on_device } else { layout.align }
}

#[inline]
const fn heading(c: &Layout, rust: &Layout) -> Message {
    let mut message = Message::new();
    message.push(&["`", rust.name, "` does not have the layout of `", c.name, "`: "]);
    message
}

#[inline]
const fn inner_difference(c: &Layout, rust: &Layout) -> Option<Message> {
    let mut message = heading(c, rust);
    if let Shape::Struct(mut c_fields) = c.shape {
        let Shape::Struct(rust_fields) = rust.shape else {
            message.push(&["it is not a struct that derives `KernelValue`"]);
            return Some(message);
        };
        while let [field, rest @ ..] = c_fields {
            c_fields = rest;
            let Some(twin) = counterpart(field, rust_fields) else {
                message
                    .push(&["no Rust field starts where `", field.name, "` does, at byte "])
                    .number(field.offset);
                return Some(message);
            };
            if twin.offset != field.offset {
                message.push(&["`", field.name, "` is at byte "]).number(field.offset);
                message.push(&[" in C and at byte "]).number(twin.offset).push(&[" in Rust"]);
                return Some(message);
            }
            if let (Shape::Struct(_), Shape::Struct(_)) =
                (field.layout.element().shape, twin.layout.element().shape)
                && let Some(inner) = inner_difference(field.layout.element(), twin.layout.element())
            {
                return Some(inner);
            }
            if !same_type(field.layout, twin.layout) {
                message
                    .push(&["`", field.name, "` is `", field.layout.name])
                    .dimensions(field.layout);
                message
                    .push(&["` in C and `", twin.layout.name])
                    .dimensions(twin.layout)
                    .push(&["` in Rust"]);
                return Some(message);
            }
        }
    }
    if c.size == rust.size {
        return None;
    }
    message
        .push(&["its size is "])
        .number(c.size)
        .push(&[" in C and "])
        .number(rust.size)
        .push(&[" in Rust"]);
    Some(message)
}

/// The Rust field of the same name, so that swapped fields are noticed; or else the one at the same
/// offset. Any Rust field that is left over lies in C's padding.
#[inline]
const fn counterpart<'a>(field: &Field, mut candidates: &'a [Field]) -> Option<&'a Field> {
    let (mut by_name, mut by_offset) = (None, None);
    while let [candidate, rest @ ..] = candidates {
        let is_namesake = Ignoring::CaseAndUnderscores.equal(candidate.name, field.name);
        match (is_namesake, candidate.offset == field.offset) {
            (true, true) => return Some(candidate),
            (true, false) => by_name = Some(candidate),
            (false, true) => by_offset = Some(candidate),
            (false, false) => {}
        }
        candidates = rest;
    }
    if by_name.is_some() { by_name } else { by_offset }
}

/// Vectors and arrays are alike if they hold the same scalars in the same room.
#[inline]
const fn same_type(c: &Layout, rust: &Layout) -> bool {
    c.size == rust.size
        && match (c.element().shape, rust.element().shape) {
            (Shape::Builtin, Shape::Builtin) => Ignoring::Digits.equal(c.name, rust.name),
            (Shape::Enum, Shape::Builtin) => {
                Ignoring::Digits.equal(rust.name, "int")
                    || Ignoring::Digits.equal(rust.name, "uint")
            }
            (Shape::Union, _) | (Shape::Struct(_), Shape::Struct(_)) => true,
            _ => false,
        }
}
