//! The result of tracing a kernel: its values as terms, and the conditions that would make each check needless.

use std::rc::Rc;

use super::term::{Term, Terms};
use crate::error::Span;
use crate::tree::builtin::Team;
use crate::tree::node::{Id, Verb};
use crate::tree::types::Space;

/// The conditions under which a work-item gets somewhere, in the order in which it tests them.
pub type Path = Vec<Term>;

pub struct Trace {
    pub terms: Terms,
    pub objects: Vec<Object>,
    pub claims: Vec<Claim>,
    pub loops: Vec<Loop>,
    pub carried: Vec<Carried>,
    pub required_size: Option<[u64; 3]>,
}

/// A variable, or the memory of an argument.
pub struct Object {
    pub name: Rc<str>,
    pub space: Space,
    pub parameter: Option<usize>,
    /// The bytes in one element.
    pub unit: u64,
    /// The number of elements.
    pub length: Term,
    /// What its address is a multiple of.
    pub align: u64,
}

pub struct Loop {
    pub iteration: Term,
    /// How many conditions of `back` hold on entry already.
    pub entry: usize,
    /// The path that goes round again.
    pub back: Path,
}

/// A variable that a loop changes.
pub struct Carried {
    pub term: Term,
    pub in_loop: usize,
    pub first: Term,
    /// Its value on going round again.
    pub next: Term,
    /// A guess at what each round adds, if that seems the same in all of them.
    pub step: Option<Term>,
}

/// Something that the printed text does at a node of the tree, unless it is proved needless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Defence {
    /// It checks an access.
    Check(Id),
    /// It does not rely on an access being aligned.
    Unaligned(Id),
    /// It makes a signed operation wrap.
    Wrap(Id),
    /// It has work-items vote. A kernel does without all its votes, or is checked throughout.
    Vote,
}

/// `defence` is needless here if `that` is true whenever a work-item follows `path`.
pub struct Claim {
    pub defence: Defence,
    pub span: Span,
    pub path: Path,
    /// The loops around it that are not unrolled.
    pub loops: Vec<usize>,
    pub that: Demand,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Demand {
    /// These bytes are inside the object.
    Access {
        verb: Verb,
        object: usize,
        offset: Term,
        bytes: u64,
    },
    /// The index is inside an array that is the object, or a part of it.
    Subscript {
        verb: Verb,
        object: usize,
        index: Term,
        length: u64,
    },
    /// The coordinate is inside the image.
    Coordinate {
        verb: Verb,
        object: usize,
        axis: usize,
        value: Term,
    },
    /// The image's channels suit the function that is called on it.
    Channels {
        object: usize,
        function: Rc<str>,
        suit: Term,
    },
    Aligned {
        offset: Term,
        align: u64,
    },
    Holds(Term),
    /// The term has not overflowed.
    Fits(Term),
    /// The term is the same in all work-items of a group, which is enough for a vote of this team.
    Uniform(Term, Team),
    /// Nothing is known.
    Hopeless,
}

impl Demand {
    /// The term that it is about.
    pub fn subject(&self) -> Option<Term> {
        match *self {
            Self::Access { offset: term, .. } | Self::Aligned { offset: term, .. } => Some(term),
            Self::Subscript { index: term, .. } | Self::Coordinate { value: term, .. } => {
                Some(term)
            }
            Self::Channels { suit: term, .. }
            | Self::Holds(term)
            | Self::Fits(term)
            | Self::Uniform(term, _) => Some(term),
            Self::Hopeless => None,
        }
    }
}
