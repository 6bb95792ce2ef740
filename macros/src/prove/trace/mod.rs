//! Follows a kernel's body once for all work-items, with calls inlined, and notes each claim on the
//! way. Whatever is not on a list here is refused.

mod arithmetic;
mod builtins;
mod cells;
mod constants;
mod declarations;
mod expressions;
mod folding;
mod frame;
mod functions;
mod images;
mod loops;
mod memory;
mod operators;
mod punning;
mod statements;
mod transfers;
mod variables;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::integer::Integer;
use super::limits;
use super::model::{Claim, Demand, Path, Trace};
use super::syntax::Unit;
use super::term::{FALSE, Node, TRUE, Term, Terms};
use super::types::{Leaf, Record, Type};
use crate::scan::fault::{Fault, Result};
use crate::scan::token::{Place, Symbol};

use frame::Frame;

pub use functions::follow;

/// A value, with a term for each leaf of its type.
#[derive(Clone, Debug)]
struct Value {
    ty: Type,
    parts: Vec<Term>,
}

impl Value {
    const VOID: Self = Self { ty: Type::Void, parts: Vec::new() };

    fn one(ty: Type, term: Term) -> Self {
        Self { ty, parts: vec![term] }
    }
}

/// What a work-item has at one point of the kernel.
#[derive(Clone, Default)]
struct State {
    /// The leaves of every private variable in scope.
    cells: Vec<Term>,
    path: Path,
    /// The events of the asynchronous copies that it has not waited for. [`FALSE`] is among them once
    /// paths that differ in this have joined, since no later wait suits both.
    copies: Vec<Term>,
}

/// Where the content of an object is kept.
#[derive(Clone)]
enum Storage {
    /// In the state's cells, from this one on.
    Cells(usize),
    /// It never changes.
    Table(Rc<[Term]>),
    /// It is not followed.
    Memory,
    /// The variable's scope has ended.
    Gone,
}

/// What only the tracer needs to know of an object.
struct Slot {
    ty: Type,
    leaves: Rc<[Leaf]>,
    storage: Storage,
    is_const: bool,
    /// Whether its bytes are seen as more than one type, through a cast or a union.
    is_punned: bool,
    /// The bytes that the padding of a stored value may have made uninitialised.
    padding: Vec<Range<u64>>,
}

/// The states that wait at the targets of jumps.
#[derive(Default)]
struct Jumps {
    breaks: Option<Vec<State>>,
    continues: Option<Vec<State>>,
    returns: Vec<State>,
    /// The object that takes the function's result.
    result: usize,
}

struct Tracer<'a> {
    unit: &'a Unit<'a>,
    trace: Trace,
    slots: Vec<Slot>,
    state: State,
    /// Whether control can reach the statement that comes next.
    is_reached: bool,
    jumps: Jumps,
    /// The variables of the current function, innermost last.
    names: Vec<(Symbol, usize)>,
    /// The variables at file scope that were used; `None` while the initialiser is followed.
    globals: HashMap<Symbol, Option<usize>>,
    records: HashMap<usize, Rc<Record>>,
    /// The types that have stood for an enum or an atomic type. Two pointers to one of them may
    /// differ for the compiler.
    stand_ins: Vec<Type>,
    frame: Frame,
    /// Roughly the values of the floats that are constants. No bound rests on them.
    floats: HashMap<Term, f64>,
    callers: Vec<Symbol>,
    /// The loops around this point that are not unrolled.
    loops: Vec<usize>,
    /// The cells that were read and written, for finding operands whose order matters.
    reads: Vec<Range<usize>>,
    writes: Vec<Range<usize>>,
    /// How often a followed array was reached by an index that is not constant.
    blurred: usize,
    /// The cells that were written in that way.
    blurred_cells: BTreeSet<usize>,
    /// How often a slot's `is_punned` or `padding` has grown.
    spoilings: usize,
    place: Place,
    depth: usize,
    steps: usize,
}

impl Tracer<'_> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.trace.terms
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.unit.symbols.text(symbol)
    }

    fn refuse<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Fault::new(self.place, message))
    }

    /// Runs `step` one level deeper, within the limits on depth and on work.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.steps += 1;
        if self.steps + self.trace.terms.next().0 as usize > limits::TRACE_STEPS
            || self.depth >= limits::RECURSION
        {
            return self
                .refuse("with its calls inlined, the kernel is too large or too deep to prove");
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn claim(&mut self, that: Demand) {
        self.steps += self.state.path.len() / 2;
        if !self.state.path.contains(&FALSE) {
            let path =
                self.state.path.iter().copied().filter(|&condition| condition != TRUE).collect();
            self.trace.claims.push(Claim { place: self.place, path, that });
        }
    }

    /// Runs `step` with one more condition on the path. It must not jump or change a variable.
    fn supposing<T>(&mut self, condition: Term, step: impl FnOnce(&mut Self) -> T) -> T {
        self.state.path.push(condition);
        let result = step(self);
        self.state.path.pop();
        result
    }

    /// Compilers take a branch on an uninitialised value, or a call with one, as unreachable, and
    /// remove the guards that lead there.
    fn claim_initialised(&mut self, parts: &[Term]) {
        let is_settled = |&part: &Term| {
            matches!(self.trace.terms.node(part), Node::Constant(_) | Node::Input(_))
        };
        if !parts.is_empty() && !parts.iter().any(is_settled) {
            self.claim(Demand::Initialised(parts.to_vec()));
        }
    }

    /// The state, if it is reached. After this, it is not.
    fn leave(&mut self) -> Option<State> {
        self.steps += self.state.cells.len() / 64;
        std::mem::take(&mut self.is_reached).then(|| self.state.clone())
    }

    /// Splits the state by `condition`. The part in which it holds goes on, and the other is returned.
    fn split(&mut self, condition: Term) -> Option<State> {
        match condition {
            TRUE => None,
            FALSE => self.leave(),
            _ => {
                self.claim_initialised(&[condition]);
                let mut other = self.state.clone();
                other.path.push(self.terms().not(condition));
                self.state.path.push(condition);
                Some(other)
            }
        }
    }

    /// Goes on from all of `states`, which exclude each other, and from the current one if it is
    /// reached. `whole` is the path that they cover together, if none of its work-items went elsewhere.
    fn join(&mut self, states: impl IntoIterator<Item = State>, whole: Option<&[Term]>) {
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
                there = terms.opaque(&here.path, Some(Integer::Bool));
            }
            for (cell, &value) in
                here.cells.iter_mut().zip(&other.cells).filter(|(cell, value)| cell != value)
            {
                *cell = terms.select(there, value, *cell);
            }
            let count = other.copies.len();
            other.copies.retain(|copy| !here.copies.contains(copy));
            if !other.copies.is_empty() || here.copies.len() != count {
                here.copies.extend(other.copies.into_iter().chain([FALSE]));
            }
            here.path.truncate(shared);
            here.path.extend(Some(terms.either(there, rest)).filter(|&either| either != TRUE));
        }
        if let Some(whole) = whole {
            self.state.path = whole.to_vec();
        }
    }

    /// How many states have jumped and not yet landed.
    fn jumps_pending(&self) -> usize {
        let Jumps { breaks, continues, returns, .. } = &self.jumps;
        returns.len() + breaks.iter().chain(continues).map(Vec::len).sum::<usize>()
    }

    /// Follows `chosen` where `condition` holds and `other` where it does not.
    fn branch(
        &mut self,
        condition: Term,
        chosen: impl FnOnce(&mut Self) -> Result<()>,
        other: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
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
        Ok(())
    }
}

/// How many conditions two paths have in common at their start.
fn shared_length(one: &[Term], other: &[Term]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}
