//! Declarations as written, with their names not yet looked up.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::fault::Result;
use super::split::Packing;
use super::token::{Place, Symbol, Token};
use super::words::{Access, Builtin, Space};

#[derive(Clone, Copy, Debug)]
pub enum Base {
    /// A type of the language, and the one word or phrase by which to spell it.
    Builtin(Builtin, Spelling),
    Typedef(Symbol),
    /// `struct name`, `union name` or `enum name`, without members.
    Tag(Symbol),
    /// A struct, union or enum with its members, as an index into [`Scope::compounds`].
    Compound(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    Word(Symbol),
    Phrase(&'static str),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_pipe: bool,
    pub space: Option<Space>,
    pub access: Option<Access>,
}

/// The attributes that affect a type.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub packed: bool,
    /// The operand of each `aligned`.
    pub alignments: Vec<Vec<Token>>,
    /// An attribute that makes another type of it, such as `ext_vector_type`.
    pub retyping: Option<Symbol>,
    pub doubt: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Derivation {
    Pointer,
    Array(Vec<Token>),
    Function(Vec<Declaration>),
}

/// One declared name: a typedef, a member, a parameter or a function.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Option<Symbol>,
    pub place: Place,
    pub base: Base,
    pub qualifiers: Qualifiers,
    /// From the base outwards: `int (*p)[6]` is an array, then a pointer.
    pub derivations: Vec<Derivation>,
    pub attributes: Attributes,
    pub doubt: Option<Place>,
}

pub enum Members {
    Struct(Result<Vec<Declaration>>),
    Union(Result<Vec<Declaration>>),
    Enum(Vec<Symbol>),
}

pub struct Compound {
    pub tag: Option<Symbol>,
    pub place: Place,
    pub members: Members,
    pub attributes: Attributes,
    pub packing: Packing,
    pub doubt: Option<Place>,
}

/// An enum's constant: the value of `start`, or zero if that is empty, plus `steps`.
pub struct Constant {
    pub start: std::rc::Rc<[Token]>,
    pub steps: i64,
}

/// How far a declaration can be trusted. One replaces another of its name only if it ranks higher.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    Undecided,
    Read,
    ByHand,
}

pub struct Table<T>(HashMap<Symbol, (Rank, T)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Table<T> {
    pub fn declare(&mut self, name: Symbol, rank: Rank, item: T) {
        match self.0.entry(name) {
            Entry::Occupied(known) if known.get().0 >= rank => {}
            entry => drop(entry.insert_entry((rank, item))),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.0.keys().copied()
    }

    pub fn get(&self, name: Symbol) -> Option<&T> {
        self.0.get(&name).map(|entry| &entry.1)
    }
}

/// The types and constants at file scope.
#[derive(Default)]
pub struct Scope {
    pub typedefs: Table<Declaration>,
    pub tags: Table<usize>,
    /// A constant, or the undecided condition on which its value depends.
    pub constants: Table<std::result::Result<Constant, Place>>,
    pub compounds: Vec<Compound>,
}
