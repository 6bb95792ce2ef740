//! Turns the claims of a trace into the arithmetic that a launch does.
//!
//! Nothing here is decided for good unless it is a constant. Each function gives numbers that the
//! launch computes, and says what they promise about any work-item for which the context is true.

mod claims;
mod defined;
mod divisors;
mod facts;
mod forms;
mod induction;
mod loaded_divisors;
mod polynomial;
mod ranges;
mod relations;
mod traits;

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use super::check::code::{Code, Number};
use super::check::interval::Interval;
use super::limits;
use super::model::Trace;
use super::term::{Node, Term};
use polynomial::Polynomial;
use traits::{INDUCTIVE, Traits, Unknowns};

pub use claims::require_claims;

/// How many facts may be chained to bound one value.
const CHAIN: u8 = 2;

/// A polynomial without a part that is fixed for the launch, and an interval that holds it.
struct Fact {
    form: Polynomial,
    atoms: Vec<Term>,
    range: Interval,
    /// Whether `range` holds. It does not if an atom is undefined.
    is_usable: Number,
    unknowns: Unknowns,
}

/// What an induction supposes of all earlier moments, while it proves it of the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Supposition {
    /// The term, which belongs to this loop, is defined and in the interval.
    Carried(usize, Term, Option<Interval>),
    /// Every value that was stored in this object is defined.
    Stored(usize),
    /// Nothing overflows. It serves only to guess at this loop's intervals, which are then proved.
    Guessing(usize),
}

/// What is known at one point, as indices into the lists of facts and of suppositions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Context {
    facts: u32,
    suppositions: u32,
    chain: u8,
}

impl Context {
    const EMPTY: Self = Self { facts: 0, suppositions: 0, chain: CHAIN };
}

/// Lists, each stored once. The first is empty.
struct Lists<T> {
    lists: Vec<Rc<[T]>>,
    known: HashMap<Rc<[T]>, u32>,
}

impl<T: Clone + Eq + Hash> Lists<T> {
    fn new() -> Self {
        Self { lists: vec![Rc::new([])], known: HashMap::new() }
    }

    fn get(&self, index: u32) -> Rc<[T]> {
        self.lists[index as usize].clone()
    }

    fn index(&mut self, list: Vec<T>) -> u32 {
        if list.is_empty() {
            return 0;
        }
        *self.known.entry(list.into()).or_insert_with_key(|list| {
            self.lists.push(list.clone());
            self.lists.len() as u32 - 1
        })
    }
}

/// A question about a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Defined,
    Exact,
    Congruent,
    Initialised,
    Uniform,
    /// Whether a condition is defined, and has this truth.
    Is(bool),
}

struct Prover<'a> {
    trace: &'a Trace,
    traits: Traits,
    code: &'a mut Code,
    facts: Vec<Rc<Fact>>,
    fact_lists: Lists<usize>,
    suppositions: Lists<Supposition>,
    forms: Vec<Option<Polynomial>>,
    focused: HashMap<(u32, Unknowns), (u32, bool)>,
    answers: HashMap<(Question, Term, Context), Number>,
    ranges: HashMap<(Polynomial, Context), Interval>,
    atom_ranges: HashMap<(Term, Context), Interval>,
    own_ranges: HashMap<(Term, Context), Interval>,
    relations: HashMap<(Term, Context), Rc<[usize]>>,
    assumed: HashMap<(Term, bool, Context), (Context, Number)>,
    invariants: HashMap<(Term, u32), induction::Invariant>,
    stored: HashMap<(usize, u32), Number>,
    depth: usize,
    steps: usize,
}

impl<'a> Prover<'a> {
    fn new(trace: &'a Trace, code: &'a mut Code) -> Self {
        let (focused, answers, ranges, atom_ranges, relations, assumed, invariants, stored) =
            Default::default();
        Self {
            trace,
            traits: Traits::new(trace),
            code,
            facts: Vec::new(),
            fact_lists: Lists::new(),
            suppositions: Lists::new(),
            forms: vec![None; trace.terms.next().0 as usize],
            focused,
            answers,
            ranges,
            atom_ranges,
            own_ranges: HashMap::new(),
            relations,
            assumed,
            invariants,
            stored,
            depth: 0,
            steps: 0,
        }
    }

    fn node(&self, term: Term) -> &'a Node {
        self.trace.terms.node(term)
    }

    fn is_exhausted(&self) -> bool {
        self.steps > limits::PROOF_STEPS
    }

    /// Runs `step` one level deeper. Past the limits it gives `otherwise`, and the kernel is refused.
    fn nested<T>(&mut self, otherwise: T, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += if self.depth < limits::RECURSION { 1 } else { limits::PROOF_STEPS };
        if self.is_exhausted() {
            return otherwise;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// `context` without what cannot bear on `unknowns`, so that more answers are found again.
    fn focus(&mut self, context: Context, unknowns: Unknowns) -> Context {
        let (facts, is_inductive) = match self.focused.get(&(context.facts, unknowns)) {
            _ if context.facts == 0 || unknowns == 0 => (0, unknowns & INDUCTIVE != 0),
            Some(&known) => known,
            None => {
                let all = self.fact_lists.get(context.facts);
                let related = related(unknowns, all.iter().map(|&fact| self.facts[fact].unknowns));
                let kept = all
                    .iter()
                    .copied()
                    .filter(|&fact| self.facts[fact].unknowns & related & !INDUCTIVE != 0);
                let found = (self.fact_lists.index(kept.collect()), related & INDUCTIVE != 0);
                self.focused.insert((context.facts, unknowns), found);
                found
            }
        };
        let chain = if unknowns == 0 { CHAIN } else { context.chain };
        Context { facts, suppositions: if is_inductive { context.suppositions } else { 0 }, chain }
    }
}

/// `unknowns`, with every set among `others` that shares one with them, directly or through another.
fn related(mut unknowns: Unknowns, others: impl Iterator<Item = Unknowns> + Clone) -> Unknowns {
    loop {
        let more = others
            .clone()
            .filter(|other| other & unknowns & !INDUCTIVE != 0)
            .fold(unknowns, |all, other| all | other);
        if std::mem::replace(&mut unknowns, more) == more {
            return more;
        }
    }
}
