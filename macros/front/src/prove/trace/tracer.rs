//! The state of a work-item, and how its paths part and join.

use std::collections::HashMap;
use std::rc::Rc;

use crate::error::Span;
use crate::flow::facts::Facts;
use crate::prove::integer::Integer;
use crate::prove::model::{Claim, Defence, Demand, Path, Trace};
use crate::prove::term::{FALSE, TRUE, Term, Terms};
use crate::tree::node::{Id, Unit};
use crate::tree::types::Type;

/// The expressions followed and the terms made for one kernel, and how deep they may nest.
const STEPS: usize = 200_000;
const DEPTH: usize = 600;
/// The most integers in a variable whose content is followed.
const FOLLOWED_LEAVES: usize = 256;

/// A term for each leaf of its type.
pub type Value = Vec<Term>;

/// A part of a value that is followed: its offset, and its type unless it is a pointer or an object.
pub type Leaf = (u64, Option<Integer>);

/// The leaves of a type. A union, a type with too many of them, and a float have none.
pub fn leaves(ty: &Type) -> Vec<Leaf> {
    fn add(ty: &Type, offset: u64, into: &mut Vec<Leaf>) -> Option<()> {
        match ty {
            Type::Array(..) | Type::Record(_) if ty.size() == 0 => {}
            Type::Number(number) if number.scalar.is_integer() => {
                let lane = |lane: u64| {
                    (offset + lane * number.scalar.size(), Some(Integer::Of(number.scalar)))
                };
                into.extend((0..number.lanes as u64).map(lane));
            }
            Type::Pointer(_) | Type::Object(_) => into.push((offset, None)),
            Type::Array(element, length) => {
                let before = into.len();
                add(element, offset, into)?;
                (1..if into.len() > before { *length } else { 0 })
                    .try_for_each(|at| add(element, offset + at * element.size(), into))?
            }
            Type::Record(_) if ty.has_union() || ty.size() > 16 << 10 => return None,
            _ => {
                for member in ty.layout().iter().flat_map(|layout| &layout.members) {
                    add(&member.declared.ty, offset + member.offset, into)?;
                }
            }
        }
        (into.len() <= FOLLOWED_LEAVES).then_some(())
    }
    let mut all: Vec<Leaf> = Vec::new();
    add(ty, 0, &mut all).map_or_else(Vec::new, |()| all)
}

/// What a work-item has at one point of the kernel.
#[derive(Clone, Default)]
pub struct State {
    /// The leaves of every private variable in scope.
    pub cells: Vec<Term>,
    pub path: Path,
}

/// Where the content of an object is kept.
#[derive(Clone)]
pub enum Storage {
    /// In the state's cells, from this one on.
    Cells(usize),
    /// It never changes.
    Table(Rc<[Term]>),
    /// It is not followed.
    Memory,
}

/// The states that wait at the targets of jumps.
#[derive(Default)]
pub struct Jumps {
    pub breaks: Option<Vec<State>>,
    pub continues: Option<Vec<State>>,
    pub returns: Vec<State>,
    /// The first cell of the function's result.
    pub result: usize,
}

pub struct Tracer<'a> {
    pub unit: &'a Unit,
    pub facts: &'a Facts,
    pub trace: Trace,
    /// For each object, its leaves and where they are kept.
    pub contents: Vec<(Vec<Leaf>, Storage)>,
    /// The object of each variable's latest declaration.
    pub objects: HashMap<Id, usize>,
    pub state: State,
    /// Whether control can reach the statement that comes next.
    pub is_reached: bool,
    pub jumps: Jumps,
    /// The loops around this point that are not unrolled.
    pub loops: Vec<usize>,
    /// The cells that were read and written, for finding operands whose order matters.
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
    /// How often a followed array was reached by an index that is not constant.
    pub dynamic_accesses: usize,
    pub span: Span,
    pub depth: usize,
    pub steps: usize,
}

impl Tracer<'_> {
    pub fn terms(&mut self) -> &mut Terms {
        &mut self.trace.terms
    }

    pub fn unknown(&mut self, ty: &Type) -> Value {
        leaves(ty).into_iter().map(|leaf| self.trace.terms.unknown(leaf.1)).collect()
    }

    /// Runs `step` one level deeper, within the limits on depth and on work.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps += 1;
        if self.steps + self.trace.terms.next().0 as usize > STEPS || self.depth >= DEPTH {
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    pub fn claim(&mut self, defence: Defence, that: Demand) {
        self.steps += self.state.path.len() / 8;
        if !self.state.path.contains(&FALSE) {
            let path =
                self.state.path.iter().copied().filter(|&condition| condition != TRUE).collect();
            self.trace.claims.push(Claim {
                defence,
                span: self.span,
                path,
                loops: self.loops.clone(),
                that,
            });
        }
    }

    /// Runs `step` with one more condition on the path. It must not jump or change a variable.
    pub fn supposing<T>(&mut self, condition: Term, step: impl FnOnce(&mut Self) -> T) -> T {
        self.state.path.push(condition);
        let result = step(self);
        self.state.path.pop();
        result
    }

    /// The state, if it is reached. After this, it is not.
    pub fn leave(&mut self) -> Option<State> {
        self.steps += self.state.cells.len() / 64;
        std::mem::take(&mut self.is_reached).then(|| self.state.clone())
    }

    /// Splits the state by `condition`. The part in which it holds goes on, and the other is returned.
    pub fn split(&mut self, condition: Term) -> Option<State> {
        match condition {
            TRUE => None,
            FALSE => self.leave(),
            _ => {
                let mut other = self.state.clone();
                other.path.push(self.terms().not(condition));
                self.state.path.push(condition);
                Some(other)
            }
        }
    }

    /// Goes on from all of `states`, which exclude each other, and from the current one if it is
    /// reached. `whole` is the path that they cover together, if none of its work-items went elsewhere.
    pub fn join(&mut self, states: impl IntoIterator<Item = State>, whole: Option<&[Term]>) {
        let states: Vec<State> = states.into_iter().collect();
        for mut other in states.into_iter().rev() {
            let (here, terms) = (&mut self.state, &mut self.trace.terms);
            other.cells.truncate(here.cells.len());
            if !std::mem::replace(&mut self.is_reached, true) {
                *here = other;
                continue;
            }
            let shared = shared_length(&here.path, &other.path);
            let (mut there, rest) =
                (terms.all(&other.path[shared..]), terms.all(&here.path[shared..]));
            if there == TRUE {
                there = terms.unknown(Some(Integer::BOOL));
            }
            for (cell, &value) in
                here.cells.iter_mut().zip(&other.cells).filter(|(cell, value)| cell != value)
            {
                *cell = terms.select(there, value, *cell);
            }
            here.path.truncate(shared);
            here.path.extend(Some(terms.either(there, rest)).filter(|&either| either != TRUE));
        }
        if let Some(whole) = whole {
            self.state.path = whole.to_vec();
        }
    }

    /// How many states have jumped and not yet landed.
    pub fn jumps_pending(&self) -> usize {
        let Jumps { breaks, continues, returns, .. } = &self.jumps;
        returns.len() + breaks.iter().chain(continues).map(Vec::len).sum::<usize>()
    }

    /// Follows `chosen` where `condition` holds and `other` where it does not.
    pub fn branch(
        &mut self,
        condition: Term,
        chosen: impl FnOnce(&mut Self) -> Option<()>,
        other: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (path, pending) = (self.state.path.clone(), self.jumps_pending());
        let otherwise = self.split(condition);
        if self.is_reached {
            chosen(self)?;
        }
        let first = self.leave();
        self.join(otherwise, None);
        if self.is_reached {
            other(self)?;
        }
        self.join(first, (self.jumps_pending() == pending).then_some(&path));
        Some(())
    }
}

/// How many conditions two paths have in common at their start.
pub fn shared_length(one: &[Term], other: &[Term]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}
