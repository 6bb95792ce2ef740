//! What each term depends on, through all operands and loops.

use clhpp_check::Item;

use crate::prove::model::Trace;
use crate::prove::term::{Node, Term};

/// It may differ between two work-items, or two rounds of a loop.
pub const VARIES: u8 = 1;
/// It may differ between two work-items of one group.
pub const DIVERGES: u8 = 2;
/// It comes from a loop's variable, and so has no value in a work-item that does not enter the loop.
pub const LOOPS: u8 = 4;

/// A set of the unknowns in a term, one bit each. Bits are shared, so it only guides the search.
pub type Unknowns = u128;
/// The bit of anything that is proved by induction.
pub const INDUCTIVE: Unknowns = 1 << 3;

pub fn bit(term: Term) -> Unknowns {
    1 << (4 + term.0 % 124)
}

pub struct Dependence {
    flags: Vec<u8>,
    unknowns: Vec<Unknowns>,
}

impl Dependence {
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
        let mut this = Self { flags: vec![0; operands.len()], unknowns: vec![0; operands.len()] };
        // A loop feeds earlier terms, so this goes on until nothing changes.
        while this.spread(trace, &operands) {}
        for (term, operands) in terms().zip(&operands) {
            let own: Unknowns = match *trace.terms.node(term) {
                Node::Query(Item::GlobalId | Item::LocalId | Item::GroupId, axis) => 1 << axis,
                Node::Iteration(_) => bit(term) | INDUCTIVE,
                Node::Carried(index) => {
                    let carried = &trace.carried[index];
                    // The step may be a later term, but its unknowns are older than the loop.
                    let step = carried.step.map_or(0, |step| {
                        this.of_later(trace, step) | this.unknowns(carried.first)
                    });
                    bit(term) | step | this.unknowns(trace.loops[carried.in_loop].iteration)
                }
                _ => 0,
            };
            this.unknowns[term.0 as usize] =
                operands.iter().fold(own, |all, &operand| all | this.unknowns(operand));
        }
        this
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

    /// Says whether a flag was added.
    fn spread(&mut self, trace: &Trace, operands: &[Vec<Term>]) -> bool {
        let mut has_changed = false;
        for (index, operands) in operands.iter().enumerate() {
            let all = |terms: &[Term]| {
                terms.iter().fold(0, |all, term| all | self.flags[term.0 as usize])
            };
            let own: u8 = match *trace.terms.node(Term(index as u32)) {
                Node::Query(Item::GlobalId | Item::LocalId, _) | Node::Unknown => VARIES | DIVERGES,
                Node::Query(Item::GroupId, _) => VARIES,
                Node::Iteration(index) => {
                    let repeated = &trace.loops[index];
                    VARIES
                        | LOOPS
                        | (all(repeated.back.get(repeated.entry..).unwrap_or_default()) & DIVERGES)
                }
                Node::Carried(index) => {
                    let carried = &trace.carried[index];
                    all(&[carried.first, carried.next, trace.loops[carried.in_loop].iteration])
                }
                _ => 0,
            };
            let flags = own | all(operands);
            has_changed |= std::mem::replace(&mut self.flags[index], flags) != flags;
        }
        has_changed
    }
}
