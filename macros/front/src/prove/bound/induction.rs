//! The invariants of loops.
//!
//! Each proof assumes that its claim held at all earlier moments of the launch, and shows that it holds at
//! the next. An interval is first guessed by heuristics. Only the proof of that guess must be sound.

use super::dependence::{Unknowns, bit};
use super::facts::Assumed;
use super::prover::{CHAIN, Context, Invariant, Prover, Supposition};
use crate::prove::code::{NO, Number, YES};
use crate::prove::integer::Integer;
use crate::prove::interval::Interval;
use crate::prove::model::Carried;
use crate::prove::term::{Node, Term};

/// The most variables without a step that are supposed at once. The work grows with its factorial.
const SUPPOSED: usize = 4;
/// More rounds than any counter can count.
const ROUNDS: i128 = 1 << 65;

const UNKNOWN: Invariant = Invariant { is_defined: NO, range: None };

impl Prover<'_> {
    pub(super) fn is_guessing(&self, context: Context) -> bool {
        matches!(self.suppositions.get(context.suppositions).last(), Some(Supposition::Guessing(_)))
    }

    fn suppose(
        &mut self,
        context: Context,
        more: impl IntoIterator<Item = Supposition>,
    ) -> Context {
        let all = self.suppositions.get(context.suppositions).iter().copied().chain(more).collect();
        Context { facts: 0, suppositions: self.suppositions.index(all), chain: CHAIN }
    }

    /// What is true of a loop's variable, or of its count of rounds, at the top of every round. It
    /// uses no fact of `context`, since those are about one round.
    pub(super) fn invariant(&mut self, term: Term, context: Context) -> Invariant {
        let (in_loop, carried) = match *self.node(term) {
            Node::Carried(index) => {
                (self.trace.carried[index].in_loop, Some(&self.trace.carried[index]))
            }
            Node::Iteration(index) => (index, None),
            _ => return UNKNOWN,
        };
        let (mut supposed, mut kept) = (0, Vec::new());
        for &supposition in self.suppositions.get(context.suppositions).iter() {
            match supposition {
                Supposition::Carried(_, other, range) if other == term => {
                    return Invariant { is_defined: YES, range };
                }
                // Ignore suppositions about later loops, which this loop does not need.
                Supposition::Carried(other, ..) | Supposition::Guessing(other)
                    if other > in_loop =>
                {
                    continue;
                }
                Supposition::Carried(_, other, _) => supposed += self.weight(other),
                Supposition::Guessing(_) => {}
            }
            kept.push(supposition);
        }
        let context =
            Context { facts: 0, suppositions: self.suppositions.index(kept), chain: CHAIN };
        if let Some(&known) = self.invariants.get(&(term, context.suppositions)) {
            return known;
        }
        let invariant = self.nested(UNKNOWN, |this| match carried {
            _ if supposed + this.weight(term) > SUPPOSED => UNKNOWN,
            None => this.rounds(in_loop, context),
            Some(carried) if this.is_atom(term) => this.variable(carried, context),
            Some(carried) => {
                let is_counted =
                    this.invariant(this.trace.loops[in_loop].iteration, context).is_defined;
                let is_tested = this.tested_counters(in_loop).contains(&term);
                let supposed = this.suppose(context, [Supposition::Carried(in_loop, term, None)]);
                let keeps_step =
                    if is_tested { YES } else { this.keeps_step(carried, context, supposed) };
                Invariant { is_defined: this.code.min(is_counted, keeps_step), range: None }
            }
        });
        self.invariants.insert((term, context.suppositions), invariant);
        invariant
    }

    /// How much of [`SUPPOSED`] it takes to suppose this variable.
    fn weight(&mut self, term: Term) -> usize {
        usize::from(matches!(self.node(term), Node::Carried(_)) && self.is_atom(term))
    }

    fn tested(&self, in_loop: usize) -> Unknowns {
        let repeated = &self.trace.loops[in_loop];
        repeated
            .back
            .iter()
            .skip(repeated.entry)
            .fold(0, |all, &condition| all | self.dependence.unknowns(condition))
    }

    /// The variables with a step that the loop's tests seem to look at.
    fn tested_counters(&mut self, in_loop: usize) -> Vec<Term> {
        let tested = self.tested(in_loop);
        let own = self
            .trace
            .carried
            .iter()
            .filter(|carried| carried.in_loop == in_loop && carried.step.is_some());
        own.map(|carried| carried.term)
            .filter(|&term| tested & bit(term) != 0 && !self.is_atom(term))
            .collect()
    }

    /// The context on entering the loop, for what bears on `term`.
    fn at_entry(&mut self, in_loop: usize, term: Term, context: Context) -> Context {
        let repeated = &self.trace.loops[in_loop];
        self.enter(&repeated.back[..repeated.entry], self.dependence.unknowns(term), context).0
    }

    /// The context on going round again, and whether no work-item does.
    fn at_back(&mut self, in_loop: usize, term: Term, context: Context) -> (Context, Number) {
        self.enter(&self.trace.loops[in_loop].back, self.dependence.unknowns(term), context)
    }

    /// Whether the variable starts as its form says, and each round adds just its step.
    fn keeps_step(&mut self, carried: &Carried, outside: Context, supposed: Context) -> Number {
        let entry = self.at_entry(carried.in_loop, carried.first, outside);
        let (back, is_last) = self.at_back(carried.in_loop, carried.next, supposed);
        let added = self.form(carried.next).plus(-1, &self.form(carried.term));
        let Some(error) =
            added.zip(carried.step).and_then(|(added, step)| added.plus(-1, &self.form(step)))
        else {
            return NO;
        };
        let error = self.range(&error, back);
        let goes_on =
            [self.exact(carried.next, back), self.code.contains(Interval::point(NO), error)];
        let goes_on = self.code.all(goes_on);
        let both = [self.exact(carried.first, entry), self.code.max(is_last, goes_on)];
        self.code.all(both)
    }

    /// Bounds the count of rounds, together with the counters that the bound rests on.
    fn rounds(&mut self, in_loop: usize, context: Context) -> Invariant {
        let (iteration, counters) =
            (self.trace.loops[in_loop].iteration, self.tested_counters(in_loop));
        let form = self.form(iteration);
        let within = |this: &mut Self, range, last: Option<Supposition>| {
            let counters = counters.iter().map(|&term| Supposition::Carried(in_loop, term, None));
            let supposed = this.suppose(
                context,
                counters.chain([Supposition::Carried(in_loop, iteration, Some(range))]).chain(last),
            );
            let (back, is_last) = this.at_back(in_loop, iteration, supposed);
            let done = this.range(&form, back);
            let next = this.code.plus(done.most, 1);
            (supposed, this.code.select(is_last, NO, next))
        };
        let any = self.code.between((0, ROUNDS));
        let guess = within(self, any, Some(Supposition::Guessing(in_loop))).1;
        let most = self.code.min(guess, any.most);
        let range = Interval { least: NO, most: self.code.max(most, NO) };
        let (supposed, next) = within(self, range, None);
        let mut is_defined = self.code.at_most(next, range.most);
        for carried in self.trace.carried.iter().filter(|carried| counters.contains(&carried.term))
        {
            let keeps_step = self.keeps_step(carried, context, supposed);
            is_defined = self.code.min(is_defined, keeps_step);
        }
        Invariant { is_defined, range: Some(range) }
    }

    /// Bounds a variable that does not change by a fixed step.
    fn variable(&mut self, carried: &Carried, context: Context) -> Invariant {
        let &Carried { term, in_loop, first, next, .. } = carried;
        let entry = self.at_entry(in_loop, first, context);
        let ty = self.trace.terms.integer(term).filter(|&ty| ty != Integer::BOOL);
        let start = ty.map(|_| self.value_range(first, entry));
        let range = ty.zip(start).map(|(ty, start)| self.guess(carried, start, ty, context));
        let supposed = self.suppose(context, [Supposition::Carried(in_loop, term, range)]);
        let (back, is_last) = self.at_back(in_loop, next, supposed);
        let (mut starts, mut goes_on) = (self.defined(first, entry), self.defined(next, back));
        if let Some((range, start)) = range.zip(start) {
            let next = self.value_range(next, back);
            let [holds_first, holds_next] =
                [start, next].map(|inner| self.code.contains(range, inner));
            (starts, goes_on) =
                (self.code.min(starts, holds_first), self.code.min(goes_on, holds_next));
        }
        let goes_on = self.code.max(is_last, goes_on);
        Invariant { is_defined: self.code.min(starts, goes_on), range }
    }

    /// `range`, with the values of `next` in which the variable has changed.
    fn widened(
        &mut self,
        range: Interval,
        carried: &Carried,
        next: Term,
        assumed: Assumed,
    ) -> Interval {
        self.nested(range, |this| match *this.node(next) {
            _ if next == carried.term => range,
            Node::Select(condition, a, b) => {
                [(true, a), (false, b)].into_iter().fold(range, |range, (truth, arm)| {
                    let assumed = this.also(assumed, condition, truth);
                    this.widened(range, carried, arm, assumed)
                })
            }
            _ => {
                let next = this.value_range(next, assumed.0);
                this.code.hull_of_possible((range, NO), (next, assumed.1))
            }
        })
    }

    /// Tries whether the variable only falls from `start`, and then whether it only rises.
    fn guess(
        &mut self,
        carried: &Carried,
        start: Interval,
        ty: Integer,
        context: Context,
    ) -> Interval {
        let (whole, in_loop) = (self.whole(ty), carried.in_loop);
        // Do not guess at a variable's interval while guessing at two others of its loop: it rarely helps.
        if self
            .suppositions
            .get(context.suppositions)
            .iter()
            .filter(|known| **known == Supposition::Guessing(in_loop))
            .count()
            > 1
        {
            return whole;
        }
        let seeds = [
            Interval { least: self.code.min(start.least, NO), ..start },
            Interval { most: whole.most, ..start },
        ];
        let [falling, rising] = seeds.map(|seed| {
            let supposed = self.suppose(
                context,
                [
                    Supposition::Carried(in_loop, carried.term, Some(seed)),
                    Supposition::Guessing(in_loop),
                ],
            );
            let (back, is_last) = self.at_back(in_loop, carried.next, supposed);
            self.widened(start, carried, carried.next, (back, is_last))
        });
        let falls = self.code.contains(Interval { least: whole.least, ..start }, falling);
        let rises = self.code.contains(seeds[1], rising);
        let otherwise = self.code.choose(rises, rising, whole);
        let Interval { least, most } = self.code.choose(falls, falling, otherwise);
        // Keep the range non-empty. If no work-item enters the loop, an empty one would wrongly prove that
        // no work-item gets past it.
        Interval { least, most: self.code.max(least, most) }
    }
}
