//! The lines after the source with which the driver's compiler confirms the signatures.
//!
//! A build option such as `-D`, or a wrong declaration by hand, could give a kernel another signature
//! than its launcher has. Each kernel is therefore declared again, which C refuses unless the types
//! agree, and each struct's layout is asserted.

use std::collections::BTreeSet;

use super::model::{Data, Element, Field, Kernel, Mapping, Module, Record};
use crate::preprocess::files::{enabling, line_directive};
use crate::preprocess::inline::branch_marker;

/// FNV-1a, since the hashers of `std` may change between versions.
pub fn hash(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// The name of an empty function that differs between modules whose signatures differ. Drivers keep
/// it in their binaries, so the host can look for it in any program.
pub fn fingerprint(found: &Module, identity: &str) -> String {
    let mut text: String = found.kernels.iter().map(|kernel| kernel.prototype(false)).collect();
    for Field { offset, element, count, .. } in found.records.iter().flat_map(fields) {
        let name =
            if let Element::Numeric(numeric) = element { numeric.name() } else { String::new() };
        text += &format!("{offset}{name}{count};");
    }
    text.extend(found.records.iter().map(|record| format!("{};", record.size)));
    format!("clhpp_signatures_{:016x}", hash(&(text + identity)))
}

fn fields(record: &Record) -> &[Field] {
    record.fields.as_deref().unwrap_or_default()
}

/// The branches of which one must be taken for something to exist. `None` if it always exists.
type Needs = Option<BTreeSet<usize>>;

fn needs(kernel: &Kernel) -> Needs {
    kernel.gate.as_ref().map(|gate| gate.branches.iter().copied().collect())
}

fn add_user(record: &mut Needs, user: Needs) {
    *record = record.take().zip(user).map(|(known, more)| &known | &more);
}

/// A struct is sure to exist only where a kernel that takes it does.
fn needs_of_records(found: &Module) -> Vec<Needs> {
    let mut all = vec![Some(BTreeSet::new()); found.records.len()];
    let mapped = |mapping: &Mapping| match *mapping {
        Mapping::Declared { record, .. } => Some(record),
        Mapping::Supplied => None,
    };
    for kernel in &found.kernels {
        let records = kernel.data().filter_map(|data| match data {
            Data::Record(record) => Some(record),
            Data::Mapped(index) => mapped(&found.mappings[index]),
            _ => None,
        });
        records.for_each(|record| add_user(&mut all[record], needs(kernel)));
    }
    let is_mapped: BTreeSet<usize> = found.mappings.iter().filter_map(mapped).collect();
    for (index, record) in found.records.iter().enumerate().rev() {
        all[index].take_if(|branches| branches.is_empty() && is_mapped.contains(&index));
        for field in fields(record) {
            if let Element::Record(inner) = field.element {
                let outer = all[index].clone();
                add_user(&mut all[inner], outer);
            }
        }
    }
    all
}

fn guarded(text: String, needs: Needs) -> String {
    let Some(branches) = needs else { return text };
    let tests: String =
        branches.iter().map(|&branch| format!(" || defined {}", branch_marker(branch))).collect();
    format!("#if 0{tests}\n{text}#endif\n")
}

fn assertions(record: &Record, index: usize) -> String {
    let Some(name) = &record.spelling else { return String::new() };
    let label = name.replace(' ', "_");
    let assertion = |what: &str, actual: String, expected: u64| {
        format!(
            "typedef char {what}_of_{label}_differs_from_rust_{index}[{actual} == {expected} ? 1 : -1];\n"
        )
    };
    let mut text = assertion("size", format!("sizeof({name})"), record.size);
    if record.needs_wide_addresses {
        text += &assertion("address_size", "sizeof(size_t)".into(), 8);
    }
    // OpenCL C has no `offsetof` of its own.
    text += "#ifdef __clang__\n";
    for Field { name: field, offset, .. } in
        fields(record).iter().filter(|field| !field.name.is_empty())
    {
        text += &assertion(
            &format!("offset_of_{field}"),
            format!("__builtin_offsetof({name}, {field})"),
            *offset,
        );
    }
    text + "#endif\n"
}

/// `is_macro` tells the words that the source has left defined, which must not be expanded here.
pub fn checks(found: &Module, fingerprint: &str, is_macro: impl Fn(&str) -> bool) -> String {
    let mut text = format!("void {fingerprint}(void);\nvoid {fingerprint}(void) {{}}\n");
    text.extend(
        found.kernels.iter().map(|kernel| guarded(kernel.prototype(false) + ";\n", needs(kernel))),
    );
    for (index, needs) in needs_of_records(found).into_iter().enumerate() {
        text += &guarded(assertions(&found.records[index], index), needs);
    }
    let code = text.lines().filter(|line| !line.starts_with('#'));
    let mut words: BTreeSet<&str> =
        code.flat_map(|line| line.split([' ', ',', '(', ')', '[', ']', '*', ';'])).collect();
    let size_of_bool = words
        .contains("bool")
        .then_some("typedef char bool_is_not_one_byte[sizeof(bool) == 1 ? 1 : -1];\n");
    words.extend(
        size_of_bool.iter().flat_map(|_| ["typedef", "char", "bool_is_not_one_byte", "sizeof"]),
    );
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
            header += &enabling(extension);
        }
    }
    header + &text + size_of_bool.unwrap_or_default()
}
