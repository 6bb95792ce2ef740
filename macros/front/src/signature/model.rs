//! The signatures of a source's kernels.
#![allow(missing_docs, reason = "fields and variants without a comment are what their names say")]

use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::tree::numeric::Numeric;
use crate::tree::types::{Object, Space};

/// A source, as far as the host needs to know it.
#[derive(Debug)]
pub struct Module {
    /// The text for the driver: defines, the source with its includes in place, and the checks.
    pub source: String,
    /// How many bytes at the end of `source` are the checks.
    pub checks_length: usize,
    /// The name of the function in `source` that stands for the kernels' signatures.
    pub fingerprint: String,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    pub kernels: Vec<Kernel>,
    /// For each name that was given a type by the host, in order, what the source says of it.
    pub mappings: Vec<Mapping>,
    /// The layouts of the structs that are mapped or passed, and of the structs inside them, innermost first.
    pub records: Vec<Record>,
    /// What may fail on some devices.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mapping {
    /// The source declares it, with this index into [`Module::records`].
    Declared { record: usize, align: u64 },
    /// The source only uses it, so its declaration must come from the host.
    Supplied,
}

#[derive(Debug)]
pub struct Kernel {
    pub name: String,
    /// The comments above it, as written.
    pub comment: String,
    pub parameters: Vec<Parameter>,
    /// `None` if every build has it.
    pub gate: Option<Gate>,
}

/// Where a kernel stands that only some builds have.
#[derive(Debug)]
pub struct Gate {
    /// The numbers of the branches that define it.
    pub branches: Vec<usize>,
    /// The file and line of the first one's condition.
    pub condition: String,
}

impl Kernel {
    /// What its parameters are, point to or carry.
    pub fn data(&self) -> impl Iterator<Item = Data> {
        self.parameters.iter().filter_map(|parameter| match parameter.passing {
            Passing::Value(data) | Passing::Pipe(data) => Some(data),
            Passing::Pointer(_, data) => data,
            Passing::Object(_) => None,
        })
    }

    /// The signature in OpenCL C, with typedefs and macros resolved.
    pub fn prototype(&self, with_names: bool) -> String {
        let parameters = self.parameters.iter().map(|parameter| {
            let name = parameter.name.as_deref().filter(|_| with_names).unwrap_or("");
            format!("{}{name}{}", parameter.before_name, parameter.after_name).trim_end().to_owned()
        });
        let list = parameters.collect::<Vec<_>>().join(", ");
        format!("kernel void {}({})", self.name, if list.is_empty() { "void" } else { &list })
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Option<String>,
    pub passing: Passing,
    pub before_name: String,
    pub after_name: String,
    /// Two parameters have the same shape if they take the same arguments, whatever their types are called.
    pub shape: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Value(Data),
    /// A pointer to data, or to `void`. A pointer to arrays counts as one to their elements.
    Pointer(Space, Option<Data>),
    Pipe(Data),
    Object(Object),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Data {
    Numeric(Numeric),
    Enum,
    /// An index into [`Module::mappings`].
    Mapped(usize),
    /// A struct or union for which the host has no type yet, as an index into [`Module::records`].
    Record(usize),
}

/// The layout of a struct or union.
#[derive(Debug)]
pub struct Record {
    /// How to spell its type, unless it has no name.
    pub spelling: Option<String>,
    pub size: u64,
    pub align: u64,
    /// Whether this is its layout only on a device with addresses of 64 bits.
    pub needs_wide_addresses: bool,
    /// `None` for a union.
    pub fields: Option<Vec<Field>>,
}

#[derive(Debug)]
pub struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub offset: u64,
    pub element: Element,
    /// The product of its array lengths.
    pub count: u64,
    /// Its array lengths, outermost first.
    pub lengths: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Numeric(Numeric),
    Enum,
    /// An index into [`Module::records`].
    Record(usize),
}
