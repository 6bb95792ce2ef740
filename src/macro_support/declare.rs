//! Writes the OpenCL C declarations of Rust structs.

use super::compare::{device_alignment, difference};
use super::text::{Ignoring, Text};
use crate::struct_layout::{Layout, Shape};

/// The most structs that one source can take from Rust.
const STRUCTS: usize = 256;

/// The `typedef` of the struct `layout`.
pub const fn declaration<const N: usize>(layout: &Layout) -> Text<N> {
    let mut text = Text::new();
    declare(&mut text, layout);
    text
}

const fn declare<const N: usize>(text: &mut Text<N>, layout: &Layout) {
    let Shape::Struct(mut fields) = layout.shape else { return };
    let (mut end, mut natural_align, mut is_natural) = (0, 1, true);
    text.push(&["typedef struct ", layout.name, " {\n"]);
    while let [field, rest @ ..] = fields {
        assert!(field.layout.size > 0, "OpenCL C has no arrays of length zero");
        assert!(field.offset == end, "a kernel's struct must have no padding between its fields");
        let element = field.layout.element();
        let align = device_alignment(element);
        is_natural &= field.offset.is_multiple_of(align);
        natural_align = if align > natural_align { align } else { natural_align };
        text.push(&["    ", element.name, " ", field.name]).dimensions(field.layout).push(&[";\n"]);
        (end, fields) = (end + field.layout.size, rest);
    }
    assert!(end == layout.size, "a kernel's struct must have no padding after its last field");
    text.push(&["} "]);
    let align = device_alignment(layout);
    if !is_natural || natural_align != align {
        text.push(&["__attribute__((packed, aligned("]).number(align).push(&["))) "]);
    }
    text.push(&[layout.name, ";\n"]);
}

/// `source`, after a declaration of each of `types` under its name, and of the structs inside them.
pub const fn with_declarations<const N: usize>(
    mut types: &[(&str, &'static Layout)],
    source: &str,
) -> Text<N> {
    let (mut text, mut declared) = (Text::new(), [None; STRUCTS]);
    text.push(&["#line 1 \"the structs that kernels! took from Rust\"\n"]);
    while let [(name, layout), rest @ ..] = types {
        declare_once(&mut text, layout, &mut declared);
        if !Ignoring::Nothing.equal(name, layout.name) {
            text.push(&["typedef ", layout.name, " ", name, ";\n"]);
        }
        types = rest;
    }
    text.push(&[source]);
    text
}

const fn declare_once<const N: usize>(
    text: &mut Text<N>,
    layout: &'static Layout,
    declared: &mut [Option<&'static Layout>; STRUCTS],
) {
    let Shape::Struct(mut fields) = layout.shape else { return };
    let mut slot = 0;
    while let Some(earlier) = declared[slot] {
        if Ignoring::Nothing.equal(earlier.name, layout.name) {
            assert!(
                difference(earlier, layout).is_none(),
                "two different structs have the same name in OpenCL C"
            );
            return;
        }
        slot += 1;
        assert!(slot < STRUCTS, "a source can take at most 256 structs from Rust");
    }
    declared[slot] = Some(layout);
    while let [field, rest @ ..] = fields {
        if Ignoring::Digits.equal(field.layout.name, "half") {
            text.push(&["#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"]);
        }
        declare_once(text, field.layout.element(), declared);
        fields = rest;
    }
    declare(text, layout);
}
