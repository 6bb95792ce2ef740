//! What names mean.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::error::{Error, Span};
use crate::lex::token::{Symbol, Token};
use crate::tree::node::{Expression, Id, Unit, Variable};
use crate::tree::types::Qualified;

#[derive(Clone)]
pub enum Entity {
    Type(Qualified),
    Variable(Rc<Variable>),
    /// An enum's constant, or a sampler.
    Constant(Expression),
    /// The overloads, as indices into the unit's functions.
    Functions(Vec<usize>),
    /// A declaration that failed. That is an error only where the name is used.
    Invalid(Error),
}

/// A name, and whether it is the tag of a struct, union or enum.
pub type Key = (Symbol, bool);

/// The body of a function that has not been parsed yet.
pub struct Unparsed {
    pub tokens: Vec<Token>,
    /// The `FP_CONTRACT` in force where it starts.
    pub contract: Option<&'static str>,
    /// How many functions had been declared there.
    pub known_functions: usize,
}

/// The declarations at file scope so far.
#[derive(Default)]
pub struct FileScope {
    pub unit: Unit,
    /// Whether bodies will be read, so that nothing that could change their meaning may be passed over.
    pub(super) is_strict: bool,
    pub(super) entities: HashMap<Key, Entity>,
    /// For each name that was declared in an undecided branch, the condition.
    pub(super) gates: HashMap<Key, Span>,
    /// The names that were declared by hand, which the source cannot declare again.
    pub(super) pinned: HashSet<Key>,
    /// The names in declarations that failed.
    pub(super) failed: HashMap<Symbol, Error>,
    pub(super) bodies: HashMap<usize, Unparsed>,
    pub(super) contract: Option<&'static str>,
    pub(super) last_id: Id,
}

impl FileScope {
    pub fn for_bodies() -> Self {
        Self { is_strict: true, ..Self::default() }
    }

    pub fn get(&self, name: Symbol, is_tag: bool) -> Option<&Entity> {
        self.entities.get(&(name, is_tag))
    }

    pub fn is_defined(&self, function: usize) -> bool {
        self.unit.functions[function].body.is_some() || self.bodies.contains_key(&function)
    }

    /// Why `name` is not declared, if its declaration failed.
    pub fn failure(&self, name: Symbol) -> Option<&Error> {
        self.failed.get(&name)
    }

    /// Declares a name in a branch with the undecided condition `gate`, or in none.
    ///
    /// A name that is declared once either has that meaning or is missing, and then nothing that
    /// uses it builds. One that is declared in two ways depends on the condition.
    pub(super) fn declare(&mut self, key: Key, mut entity: Entity, gate: Option<Span>, span: Span) {
        if self.pinned.contains(&key) {
            return;
        }
        match (self.entities.get(&key), self.gates.get(&key).copied(), gate) {
            (Some(_), None, Some(_)) => return,
            (Some(Entity::Type(old)), Some(_), Some(_)) if matches!(&entity, Entity::Type(new) if new.ty == old.ty) =>
                {}
            (Some(_), Some(condition), Some(_)) => {
                entity = Entity::Invalid(Error::undecided(span, condition))
            }
            (_, _, Some(condition)) => drop(self.gates.insert(key, condition)),
            (_, _, None) => drop(self.gates.remove(&key)),
        }
        self.entities.insert(key, entity);
    }
}
