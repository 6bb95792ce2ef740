//! What following a kernel leaves behind: its values as terms, and the claims that make it safe.

use super::term::{Term, Terms};
use crate::scan::token::Place;
use crate::scan::words::{self, Space};

/// The conditions under which a work-item gets somewhere, in the order in which it tests them.
pub type Path = Vec<Term>;

#[derive(PartialEq)]
pub struct Trace {
    pub terms: Terms,
    pub parameters: Vec<Parameter>,
    pub objects: Vec<Object>,
    pub claims: Vec<Claim>,
    pub loops: Vec<Loop>,
    pub carried: Vec<Carried>,
    pub stores: Vec<Store>,
    pub required_size: Option<[u64; 3]>,
    /// Of the kernel's own `local` variables.
    pub local_bytes: u64,
    /// Of one work-item's private memory.
    pub private_bytes: u64,
}

/// What the driver takes an argument for.
#[derive(PartialEq)]
pub enum Parameter {
    /// So many bytes.
    Value(u64),
    Pointer(Option<Space>),
    Image(words::Object),
    Sampler,
}

/// A variable, or what a parameter points to.
#[derive(PartialEq)]
pub struct Object {
    pub name: String,
    pub space: Space,
    pub parameter: Option<usize>,
    /// The bytes in one element.
    pub unit: u64,
    /// The number of elements.
    pub length: Term,
    /// What the compiler takes its address to be a multiple of.
    pub align: u64,
}

impl Object {
    /// Whether it is a buffer or an image. A launch checks a buffer's alignment, so it may be read as
    /// a wider type than its parameter's.
    pub fn is_memory_object(&self) -> bool {
        self.parameter.is_some() && self.space != Space::Local
    }
}

#[derive(PartialEq)]
pub struct Loop {
    pub iteration: Term,
    /// How many conditions of `back` hold on entry already.
    pub entry: usize,
    /// The path that goes round again.
    pub back: Path,
}

/// A variable that a loop changes.
#[derive(PartialEq)]
pub struct Carried {
    pub term: Term,
    pub in_loop: usize,
    pub first: Term,
    /// Its value on going round again.
    pub next: Term,
    /// A guess at what each round adds, if that seems the same in all of them.
    pub step: Option<Term>,
    /// Whether it is in an array that is written by an index.
    pub is_blurred: bool,
}

/// A value that goes into memory, from where the compiler may hand it straight to a load.
#[derive(PartialEq)]
pub struct Store {
    pub object: usize,
    pub path: Path,
    pub value: Term,
    /// The loads that were made before this term cannot come after the store.
    pub since: Term,
}

/// Something that must be true whenever a work-item follows `path`.
#[derive(PartialEq)]
pub struct Claim {
    pub place: Place,
    pub path: Path,
    pub that: Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Read,
    Write,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Demand {
    /// These bytes are inside the object, and aligned.
    Access { verb: Verb, object: usize, offset: Term, bytes: Term, align: u64 },
    /// The index is inside an array that is a part of the object.
    Subscript { verb: Verb, object: usize, index: Term, length: Term },
    /// The coordinate is inside the image.
    Coordinate { verb: Verb, object: usize, axis: usize, value: Term },
    /// The image's sampler keeps a read inside it. The text says what could go wrong.
    Holds(Term, &'static str),
    /// The coordinate has not overflowed.
    Defined(Term),
    /// The divisor is not zero, or the compiler can do no harm by taking that for granted.
    Divisor(Term),
    /// At least one of these lanes is initialised.
    Initialised(Vec<Term>),
    /// All work-items of a group get here equally often, with the same operands.
    Together { function: String, operands: Vec<Term>, loops: Vec<usize> },
    /// The kernel reads or writes the image.
    Uses(Verb, usize),
}
