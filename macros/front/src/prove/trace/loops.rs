//! Loops. The body is followed once, for any round, with a new term for each variable that changes.
//! A short loop is unrolled instead if that would lose track of an array or a counter.

use std::collections::BTreeMap;

use super::tracer::{State, Tracer, shared_length};
use crate::prove::integer::Integer;
use crate::prove::model::{self, Carried};
use crate::prove::term::{Node, Operation, Term};
use crate::tree::node::{Expression, Id, Loop};

/// The most rounds, and the most steps of the tracer, that unrolling may take.
const UNROLLED_ROUNDS: usize = 64;
const UNROLLED_STEPS: usize = 20_000;

/// What is needed to undo an attempt at a loop.
struct Checkpoint {
    state: State,
    claims: usize,
    /// Whether the printed loop also ends after a fault.
    is_open_ended: bool,
    returns: usize,
}

/// What a loop does to a cell.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Value,
    /// It moves a pointer within this object.
    Offset(usize),
}

impl Tracer<'_> {
    pub fn repeat(&mut self, id: Id, repeated: &Loop) -> Option<()> {
        let start = Checkpoint {
            state: self.state.clone(),
            claims: self.trace.claims.len(),
            is_open_ended: self.facts.open_ended.contains(&id),
            returns: self.jumps.returns.len(),
        };
        let outer = (self.jumps.breaks.take(), self.jumps.continues.take());
        let (dynamic_accesses, mut changes) = (self.dynamic_accesses, BTreeMap::new());
        let is_counted = self.summarise(repeated, &start, &mut changes)?;
        if (!is_counted || self.dynamic_accesses > dynamic_accesses)
            && self.is_bounded(repeated, &start)?
        {
            self.dynamic_accesses = dynamic_accesses;
            if !self.unroll(repeated, &start)? {
                self.summarise(repeated, &start, &mut changes)?;
            }
        }
        let exits = std::mem::replace(&mut self.jumps.breaks, outer.0).unwrap_or_default();
        self.jumps.continues = outer.1;
        self.join(exits, (self.jumps.returns.len() == start.returns).then_some(&start.state.path));
        Some(())
    }

    fn rewind(&mut self, start: &Checkpoint) {
        (self.state, self.is_reached) = (start.state.clone(), true);
        self.trace.claims.truncate(start.claims);
        self.jumps.returns.truncate(start.returns);
        self.jumps.breaks = Some(Vec::new());
    }

    /// Leaves the loop unless `test` holds, and says whether the outcome is a constant.
    fn test(&mut self, test: Option<&Expression>) -> Option<bool> {
        let Some(test) = test.filter(|_| self.is_reached) else { return Some(true) };
        let holds = self.condition(test)?;
        let exit = self.split(holds);
        self.jumps.breaks.get_or_insert_default().extend(exit);
        Some(self.trace.terms.value(holds).is_some())
    }

    fn leave_after_fault(&mut self, may_leave: bool) {
        if may_leave && self.is_reached {
            let has_no_fault = self.terms().unknown(Some(Integer::BOOL));
            let exit = self.split(has_no_fault);
            self.jumps.breaks.get_or_insert_default().extend(exit);
        }
    }

    /// Follows one round, and says whether its tests were constants.
    fn round(&mut self, repeated: &Loop, start: &Checkpoint) -> Option<bool> {
        self.leave_after_fault(start.is_open_ended);
        let is_constant = self.test(Some(&repeated.test).filter(|_| !repeated.tests_last))?;
        // A team learns of a fault from its vote on the test.
        self.leave_after_fault(
            start.is_open_ended && self.facts.votes.contains_key(&repeated.test.id),
        );
        self.jumps.continues = Some(Vec::new());
        let (path, pending) = (self.state.path.clone(), self.jumps_pending());
        self.statement(&repeated.body)?;
        let continues = self.jumps.continues.take().unwrap_or_default();
        self.join(continues, (self.jumps_pending() == pending).then_some(&path));
        if let Some(step) = repeated.step.as_ref().filter(|_| self.is_reached) {
            self.value(step)?;
        }
        Some(self.test(Some(&repeated.test).filter(|_| repeated.tests_last))? && is_constant)
    }

    /// Whether the loop's first test is a constant, so that unrolling is worth a try.
    fn is_bounded(&mut self, repeated: &Loop, start: &Checkpoint) -> Option<bool> {
        if repeated.tests_last {
            return Some(true);
        }
        let now = (std::mem::replace(&mut self.state, start.state.clone()), self.is_reached);
        let claims = self.trace.claims.len();
        self.is_reached = true;
        let holds = self.condition(&repeated.test)?;
        (self.state, self.is_reached) = now;
        self.trace.claims.truncate(claims);
        Some(self.trace.terms.value(holds).is_some())
    }

    /// Follows the rounds one by one, and says whether the loop ended within the limits.
    fn unroll(&mut self, repeated: &Loop, start: &Checkpoint) -> Option<bool> {
        self.rewind(start);
        let before = self.steps;
        for round in 0..=UNROLLED_ROUNDS {
            let is_constant = self.round(repeated, start)?;
            if !is_constant || !self.is_reached {
                return Some(is_constant);
            }
            if round > 0 && self.steps - before > UNROLLED_STEPS {
                break;
            }
        }
        Some(false)
    }

    /// Follows a round that stands for all of them, again and again until `changes` holds every cell
    /// that it changes. Says whether each counter takes equal steps.
    fn summarise(
        &mut self,
        repeated: &Loop,
        start: &Checkpoint,
        changes: &mut BTreeMap<usize, Change>,
    ) -> Option<bool> {
        loop {
            self.rewind(start);
            let (index, carried) = (self.trace.loops.len(), self.trace.carried.len());
            let iteration =
                self.terms().unique(Node::Iteration(index), Some(Integer::Exact), false);
            let (entry, back) = (self.state.path.len(), Vec::new());
            self.trace.loops.push(model::Loop { iteration, entry, back });
            changes.iter().for_each(|(&cell, &change)| self.carry(cell, change, index));
            let top = self.state.clone();

            self.loops.push(index);
            self.round(repeated, start)?;
            self.loops.pop();
            let Some(back) = self.leave() else {
                // No work-item goes round again, so the first round is the only one.
                self.rewind(start);
                self.round(repeated, start)?;
                return (!self.is_reached).then_some(true);
            };
            if self.note_changes(&top, &back, changes) {
                continue;
            }
            let mut is_counted = true;
            for (at, (&cell, &change)) in (carried..).zip(&*changes) {
                let Carried { term, .. } = self.trace.carried[at];
                let next = self.carried_part(back.cells[cell], change);
                let step = self
                    .trace
                    .terms
                    .integer(term)
                    .and_then(|_| self.step(next, term, iteration, 0));
                let is_counter =
                    self.trace.terms.integer(term).is_some() && !self.trace.terms.is_data(next);
                is_counted &= step.is_some() || !is_counter;
                (self.trace.carried[at].next, self.trace.carried[at].step) = (next, step);
            }
            self.distrust_exits(start, iteration, &back.path);
            self.trace.loops[index].back = back.path;
            if self.jumps_pending() == start.returns {
                // A compiler may drop a loop that never ends, so what follows it counts as reached.
                self.jumps.breaks = Some(vec![top]);
            }
            return Some(is_counted);
        }
    }

    fn carried_part(&self, term: Term, change: Change) -> Term {
        match (change, self.trace.terms.node(term)) {
            (Change::Offset(_), Node::Address(_, offset)) => *offset,
            _ => term,
        }
    }

    /// Gives the cell a term that stands for its value in any round.
    fn carry(&mut self, cell: usize, change: Change, in_loop: usize) {
        let first = self.carried_part(self.state.cells[cell], change);
        let (node, terms) = (Node::Carried(self.trace.carried.len()), &mut self.trace.terms);
        let first: Term = terms.distinct(first);
        let term = terms.unique(node, terms.integer(first), terms.is_data(first));
        self.state.cells[cell] = match change {
            Change::Value => term,
            Change::Offset(object) => terms.make(Node::Address(object, term), None),
        };
        self.trace.carried.push(Carried { term, in_loop, first, next: term, step: None });
    }

    /// Adds what the round from `top` to `back` changed, and says whether any of it is new.
    fn note_changes(
        &self,
        top: &State,
        back: &State,
        changes: &mut BTreeMap<usize, Change>,
    ) -> bool {
        let mut is_new = false;
        for (cell, (&before, &after)) in top.cells.iter().zip(&back.cells).enumerate() {
            let change = match (self.trace.terms.node(before), self.trace.terms.node(after)) {
                _ if before == after => continue,
                (Node::Unknown, _) if self.trace.terms.integer(before) != Some(Integer::BOOL) => {
                    continue;
                }
                (Node::Address(one, _), Node::Address(other, _)) if one == other => {
                    Change::Offset(*one)
                }
                _ => Change::Value,
            };
            // Once a pointer may change its object, it stays that way.
            let change =
                if changes.get(&cell) == Some(&Change::Value) { Change::Value } else { change };
            is_new |= changes.insert(cell, change) != Some(change);
        }
        is_new
    }

    /// What `next` seems to add to `carried`, if that is older than the loop. The proof checks it.
    fn step(&mut self, next: Term, carried: Term, start: Term, depth: usize) -> Option<Term> {
        let is_fixed = |term| self.trace.terms.is_older(term, start);
        let (operation, rest, added) = match *self.trace.terms.node(next) {
            _ if next == carried => return Some(self.terms().exact(0)),
            _ if depth > UNROLLED_ROUNDS => return None,
            Node::Convert(inner) => return self.step(inner, carried, start, depth + 1),
            Node::Binary(operation @ (Operation::Add | Operation::Subtract), a, b)
                if is_fixed(b) =>
            {
                (operation, a, b)
            }
            Node::Binary(Operation::Add, a, b) if is_fixed(a) => (Operation::Add, b, a),
            _ => return None,
        };
        let (rest, added) = (
            self.step(rest, carried, start, depth + 1)?,
            self.terms().convert(added, Integer::Exact),
        );
        Some(self.terms().binary(operation, rest, added))
    }

    /// A compiler might drop a loop that never ends, or assume that an exit's condition comes true. Such a
    /// condition therefore counts only where the number of rounds is bounded.
    fn distrust_exits(&mut self, start: &Checkpoint, iteration: Term, back: &[Term]) {
        let terms = &mut self.trace.terms;
        let most = terms.exact(1_i128 << 62);
        let ends = terms.less(iteration, most);
        let exits =
            self.jumps.breaks.iter_mut().flatten().chain(&mut self.jumps.returns[start.returns..]);
        let mut paths: Vec<_> = exits.map(|exit| &mut exit.path).collect();
        let distrusted: Vec<Term> =
            paths.iter().flat_map(|path| path[shared_length(path, back)..].to_vec()).collect();
        paths.extend(self.trace.claims[start.claims..].iter_mut().map(|claim| &mut claim.path));
        for path in paths {
            let shared = shared_length(path, back);
            for condition in
                path[shared..].iter_mut().filter(|condition| distrusted.contains(condition))
            {
                *condition = terms.given(ends, *condition);
            }
        }
    }
}
