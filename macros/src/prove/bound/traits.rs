//! What each term depends on, through all operands, loops and memory.

use super::loaded_divisors::untested_loads;
use crate::prove::model::Trace;
use crate::prove::term::{Node, Query, Term};
use crate::scan::words::Space;

/// It may differ between two work-items, or two rounds of a loop.
pub const VARIES: u8 = 1;
/// It may differ between two work-items of one group.
pub const DIVERGES: u8 = 2;
/// It may come from something uninitialised or unreliable.
pub const UNSET: u8 = 4;
/// It may come from something private that is uninitialised, also by way of memory.
pub const UNSET_VARIABLE: u8 = 8;

/// It comes from a loop's variable, and so has no value in a work-item that does not enter the loop.
pub const LOOPS: u8 = 16;

/// A set of the unknowns in a term, one bit each. Bits are shared, so it only guides the search.
pub type Unknowns = u128;
/// The bit of anything that is proved by induction.
pub const INDUCTIVE: Unknowns = 1 << 3;

pub fn bit(term: Term) -> Unknowns {
    1 << (4 + term.0 % 124)
}

pub struct Traits {
    flags: Vec<u8>,
    unknowns: Vec<Unknowns>,
}

impl Traits {
    pub fn has(&self, term: Term, flag: u8) -> bool {
        self.flags[term.0 as usize] & flag != 0
    }

    pub fn unknowns(&self, term: Term) -> Unknowns {
        self.unknowns[term.0 as usize]
    }

    pub fn new(trace: &Trace) -> Self {
        let terms = || (0..trace.terms.next().0).map(Term);
        let operands: Vec<Vec<Term>> =
            terms().map(|term| trace.terms.node(term).operands()).collect();
        let mut traits = Self { flags: vec![0; operands.len()], unknowns: vec![0; operands.len()] };
        let divisors = Vec::from_iter(untested_loads(trace).into_iter().map(|(_, buffer)| buffer));
        // A loop or a store feeds earlier terms, so this goes on until nothing changes.
        while traits.spread(trace, &operands, &divisors) {}
        for (term, operands) in terms().zip(&operands) {
            let (node, is_integer) = (trace.terms.node(term), trace.terms.integer(term).is_some());
            let matters = |operand: &&Term| {
                traits.has(**operand, UNSET)
                    || (trace.terms.integer(**operand).is_some()
                        && (is_integer || traits.has(term, UNSET)))
            };
            let inherited = operands
                .iter()
                .filter(matters)
                .fold(0, |all, &operand| all | traits.unknowns(operand));
            traits.unknowns[term.0 as usize] = inherited
                | match *node {
                    Node::Query(Query::GlobalId | Query::LocalId | Query::GroupId, axis) => {
                        1 << axis
                    }
                    Node::Opaque(_) | Node::OneOf(_) if is_integer => bit(term),
                    Node::Load(..) | Node::Iteration(_) => bit(term) | INDUCTIVE,
                    Node::Carried(index) => {
                        let carried = &trace.carried[index];
                        // The step may be a later term, but its unknowns are older than the loop.
                        let step = carried.step.map_or(0, |step| {
                            traits.of_later(trace, step) | traits.unknowns(carried.first)
                        });
                        bit(term) | step | traits.unknowns(trace.loops[carried.in_loop].iteration)
                    }
                    _ => 0,
                };
        }
        traits
    }

    /// The unknowns of a term that is not reached yet, as far as its first few operands tell.
    fn of_later(&self, trace: &Trace, term: Term) -> Unknowns {
        let (mut open, mut unknowns) = (vec![term], 0);
        for _ in 0..64 {
            let Some(next) = open.pop() else { break };
            unknowns |= self.unknowns(next);
            open.extend(trace.terms.node(next).operands());
        }
        unknowns
    }

    /// Says whether a flag was added. `divisors` are the buffers that untested divisors come from.
    fn spread(&mut self, trace: &Trace, operands: &[Vec<Term>], divisors: &[usize]) -> bool {
        // A compiler takes a `local` variable that nothing stores to as uninitialised.
        let is_own_local = |object: &crate::prove::model::Object| {
            object.space == Space::Local && object.parameter.is_none()
        };
        let mut loaded: Vec<u8> = trace
            .objects
            .iter()
            .map(|object| if is_own_local(object) { UNSET } else { 0 })
            .collect();
        trace.stores.iter().for_each(|store| loaded[store.object] = 0);
        divisors.iter().for_each(|&buffer| loaded[buffer] = UNSET);
        // For each object, the first load that may get what an uninitialised variable held.
        let mut spoiled = vec![u32::MAX; loaded.len()];
        for store in &trace.stores {
            loaded[store.object] |= self.flags[store.value.0 as usize] & UNSET;
            if self.has(store.value, UNSET_VARIABLE) {
                spoiled[store.object] = spoiled[store.object].min(store.since.0);
            }
        }
        let mut has_changed = false;
        for (index, operands) in operands.iter().enumerate() {
            let all = |terms: &[Term]| {
                terms.iter().fold(0, |all, term| all | self.flags[term.0 as usize])
            };
            let flags = all(operands)
                | match *trace.terms.node(Term(index as u32)) {
                    Node::Query(Query::GlobalId | Query::LocalId, _) => VARIES | DIVERGES,
                    Node::Query(Query::GroupId, _) | Node::Opaque(_) | Node::OneOf(_) => VARIES,
                    Node::Unset => VARIES | DIVERGES | UNSET | UNSET_VARIABLE,
                    Node::Unreliable => VARIES | DIVERGES | UNSET,
                    // Another kernel may write even constant memory while this one runs.
                    Node::Load(object, _) => {
                        let is_spoiled = index as u32 >= spoiled[object];
                        VARIES
                            | DIVERGES
                            | loaded[object]
                            | if is_spoiled { UNSET_VARIABLE } else { 0 }
                    }
                    Node::Iteration(index) => {
                        let repeated = &trace.loops[index];
                        VARIES
                            | LOOPS
                            | (all(repeated.back.get(repeated.entry..).unwrap_or_default())
                                & DIVERGES)
                    }
                    Node::Carried(index) => {
                        let carried = &trace.carried[index];
                        all(&[carried.first, carried.next, trace.loops[carried.in_loop].iteration])
                    }
                    _ => 0,
                };
            has_changed |= std::mem::replace(&mut self.flags[index], flags) != flags;
        }
        has_changed
    }
}
