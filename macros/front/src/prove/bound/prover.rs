//! The prover's state, and the contexts in which it reasons.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use super::dependence::{Dependence, INDUCTIVE, Unknowns};
use super::polynomial::Polynomial;
use crate::prove::code::{Code, Number};
use crate::prove::interval::Interval;
use crate::prove::model::Trace;
use crate::prove::term::{Node, Term};

/// The steps of reasoning for one kernel, and how deep they may nest. What is left then is checked.
const STEPS: usize = 60_000;
const DEPTH: usize = 600;

/// How many facts may be chained to bound one value.
pub const CHAIN: u8 = 2;

/// A polynomial without a part that is fixed for the launch, and an interval that holds it.
pub struct Fact {
    pub form: Polynomial,
    pub atoms: Vec<Term>,
    pub range: Interval,
    /// Whether `range` holds. It does not if an atom is undefined.
    pub is_usable: Number,
    pub unknowns: Unknowns,
}

/// What an induction supposes of all earlier moments, while it proves it of the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Supposition {
    /// The term, which belongs to this loop, is defined and in the interval.
    Carried(usize, Term, Option<Interval>),
    /// Nothing overflows. It serves only to guess at this loop's intervals, which are then proved.
    Guessing(usize),
}

/// What is known at one point, as indices into the lists of facts and of suppositions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Context {
    pub facts: u32,
    pub suppositions: u32,
    pub chain: u8,
}

impl Context {
    pub const EMPTY: Self = Self { facts: 0, suppositions: 0, chain: CHAIN };
}

/// Lists, each stored once. The first is empty.
pub struct Lists<T> {
    lists: Vec<Rc<[T]>>,
    known: HashMap<Rc<[T]>, u32>,
}

impl<T: Clone + Eq + Hash> Lists<T> {
    pub fn new() -> Self {
        Self { lists: vec![Rc::new([])], known: HashMap::new() }
    }

    pub fn get(&self, index: u32) -> Rc<[T]> {
        self.lists[index as usize].clone()
    }

    pub fn index(&mut self, list: Vec<T>) -> u32 {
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
pub enum Question {
    Defined,
    Exact,
    Congruent,
    Uniform,
    /// Whether a condition is defined, and has this truth.
    Is(bool),
}

/// What is true of a loop's variable in every round.
#[derive(Clone, Copy)]
pub struct Invariant {
    /// For a variable with a step, also whether it equals its form.
    pub is_defined: Number,
    /// Where it is, if it is defined.
    pub range: Option<Interval>,
}

pub struct Prover<'a> {
    pub trace: &'a Trace,
    pub dependence: Dependence,
    pub code: &'a mut Code,
    pub facts: Vec<Rc<Fact>>,
    pub fact_lists: Lists<usize>,
    pub suppositions: Lists<Supposition>,
    pub forms: Vec<Option<Polynomial>>,
    pub focused: HashMap<(u32, Unknowns), (u32, bool)>,
    pub answers: HashMap<(Question, Term, Context), Number>,
    pub ranges: HashMap<(Polynomial, Context), Interval>,
    pub atom_ranges: HashMap<(Term, Context), Interval>,
    pub own_ranges: HashMap<(Term, Context), Interval>,
    pub relations: HashMap<(Term, Context), Rc<[usize]>>,
    pub assumed: HashMap<(Term, bool, Context), (Context, Number)>,
    pub invariants: HashMap<(Term, u32), Invariant>,
    pub depth: usize,
    pub steps: usize,
}

impl<'a> Prover<'a> {
    pub fn new(trace: &'a Trace, code: &'a mut Code) -> Self {
        let (focused, answers, ranges, atom_ranges, relations, assumed, invariants) =
            Default::default();
        Self {
            trace,
            dependence: Dependence::new(trace),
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
            depth: 0,
            steps: 0,
        }
    }

    pub fn node(&self, term: Term) -> &'a Node {
        self.trace.terms.node(term)
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps > STEPS
    }

    /// Runs `step` one level deeper. Past the limits it returns `otherwise`, and the prover stays exhausted.
    pub fn nested<T>(&mut self, otherwise: T, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += if self.depth < DEPTH { 1 } else { STEPS };
        if self.is_exhausted() {
            return otherwise;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Drops from `context` what cannot affect `unknowns`, so that cached answers match more often.
    pub fn focus(&mut self, context: Context, unknowns: Unknowns) -> Context {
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
pub fn related(mut unknowns: Unknowns, others: impl Iterator<Item = Unknowns> + Clone) -> Unknowns {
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
