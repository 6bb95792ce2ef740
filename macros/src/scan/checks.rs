//! The lines after the source with which the driver's compiler confirms what the scanner read.
//!
//! A build option such as `-D`, or a wrong declaration by hand, could give a kernel another signature
//! than its launcher has. Each kernel is therefore declared again, which C refuses unless the types
//! agree, and each struct's layout is asserted.

use std::collections::BTreeSet;

use super::files::line_directive;
use super::model::{Field, Kernel, Record};

/// `is_macro` tells the words that the source has left defined, which must not be expanded here.
pub fn checks(kernels: &[Kernel], records: &[Record], is_macro: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    for kernel in kernels {
        text.extend([&kernel.prototype(false), ";\n"]);
    }
    for (index, record) in records.iter().enumerate() {
        let Some(name) = &record.spelling else { continue };
        let label = name.replace(' ', "_");
        let assertion = |what: &str, actual: String, expected: u64| {
            format!(
                "typedef char {what}_of_{label}_differs_from_rust_{index}[{actual} == {expected} ? 1 : -1];\n"
            )
        };
        text += &assertion("size", format!("sizeof({name})"), record.size);
        // OpenCL C has no `offsetof` of its own.
        text += "#ifdef __clang__\n";
        for Field { name: field, offset, .. } in
            record.fields.iter().flatten().filter(|field| !field.name.is_empty())
        {
            text += &assertion(
                &format!("offset_of_{field}"),
                format!("__builtin_offsetof({name}, {field})"),
                *offset,
            );
        }
        text += "#endif\n";
    }
    let words: BTreeSet<&str> =
        text.split([' ', ',', '(', ')', '[', ']', '*', ';', '\n']).collect();
    let mut header = line_directive(1, "what the launchers of kernels! expect");
    // Under a build option, even a keyword may have become a macro.
    let keywords = ["char", "short", "int", "long", "float", "double"];
    for word in words.iter().filter(|word| is_macro(word) || keywords.contains(word)) {
        header += &format!("#undef {word}\n");
    }
    // The source may have switched these off again after its kernels.
    for (stem, extension) in [
        ("half", "cl_khr_fp16"),
        ("double", "cl_khr_fp64"),
        ("image3d_t", "cl_khr_3d_image_writes"),
    ] {
        if words.iter().any(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()) == stem) {
            header += &format!(
                "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n"
            );
        }
    }
    header + &text
}
