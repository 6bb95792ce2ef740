//! The facts that follow from a condition.

use std::rc::Rc;

use clhpp_check::Input;

use super::dependence::{DIVERGES, Unknowns};
use super::polynomial::Polynomial;
use super::prover::{Context, Fact, Prover, Question, related};
use crate::prove::code::{NO, Number, YES};
use crate::prove::interval::Interval;
use crate::prove::term::{Node, Term};

/// A context, and whether no work-item can be in it.
pub type Assumed = (Context, Number);

/// The most facts that are kept from the two sides of an "or".
const FROM_ALTERNATIVES: usize = 4;

/// What a comparison says of the difference of its operands.
#[derive(Clone, Copy)]
enum Sign {
    Negative,
    Natural,
    Zero,
    NotZero,
}

impl Prover<'_> {
    /// Assumes the conditions of `path` that bear on `unknowns`, and those that a launch can decide.
    pub(super) fn enter(&mut self, path: &[Term], unknowns: Unknowns, context: Context) -> Assumed {
        let related =
            related(unknowns, path.iter().map(|&condition| self.dependence.unknowns(condition)));
        let mut assumed = (context, NO);
        self.steps += path.len();
        for &condition in path {
            let is_cheap = self.dependence.unknowns(condition) & super::dependence::INDUCTIVE == 0;
            if (is_cheap && !self.trace.terms.is_data(condition))
                || self.dependence.unknowns(condition) & related & !super::dependence::INDUCTIVE
                    != 0
            {
                assumed = self.also(assumed, condition, true);
            }
        }
        assumed
    }

    pub(super) fn also(
        &mut self,
        (context, is_impossible): Assumed,
        condition: Term,
        truth: bool,
    ) -> Assumed {
        let (context, is_false) = self.assume(condition, truth, context);
        (context, self.code.max(is_impossible, is_false))
    }

    /// Whether the condition is defined and true for every work-item.
    pub(super) fn holds(&mut self, condition: Term, context: Context) -> Number {
        self.ask(Question::Is(true), condition, context)
    }

    /// As [`assume`](Self::assume) would tell of the opposite, but with less work.
    pub(super) fn is_always(&mut self, condition: Term, truth: bool, context: Context) -> Number {
        let both = match *self.node(condition) {
            Node::Not(inner) => return self.ask(Question::Is(!truth), inner, context),
            Node::Both(a, b) if truth => [self.holds(a, context), self.holds(b, context)],
            Node::Less(a, b) => {
                let Some(difference) = self.form(a).plus(-1, &self.form(b)) else { return NO };
                let range = self.range(&difference, context);
                let has_sign = if truth {
                    self.code.less(range.most, NO)
                } else {
                    self.code.at_most(NO, range.least)
                };
                [has_sign, self.ask_all(Question::Exact, &[a, b], context)]
            }
            _ => return self.assume(condition, !truth, context).1,
        };
        self.code.all(both)
    }

    /// `context`, for the work-items in which a test of `condition` came out as `truth`. A condition
    /// that may be undefined can come out either way, and so tells nothing.
    pub(super) fn assume(&mut self, condition: Term, truth: bool, context: Context) -> Assumed {
        let focused = self.focus(context, self.dependence.unknowns(condition));
        let key = (condition, truth, focused);
        let (grown, is_impossible) = self.assumed.get(&key).copied().unwrap_or_else(|| {
            let assumed =
                self.nested((focused, NO), |this| this.assume_anew(condition, truth, focused));
            self.assumed.insert(key, assumed);
            assumed
        });
        if focused.facts == context.facts || grown.facts == focused.facts {
            let facts = if grown.facts == focused.facts { context.facts } else { grown.facts };
            return (Context { facts, ..context }, is_impossible);
        }
        let (old, new) = (self.fact_lists.get(focused.facts), self.fact_lists.get(grown.facts));
        let mut facts: Vec<usize> = self
            .fact_lists
            .get(context.facts)
            .iter()
            .copied()
            .filter(|fact| !old.contains(fact))
            .collect();
        facts.extend(new.iter());
        facts.sort_unstable();
        facts.dedup();
        (Context { facts: self.fact_lists.index(facts), ..context }, is_impossible)
    }

    fn assume_anew(&mut self, condition: Term, truth: bool, context: Context) -> Assumed {
        match *self.node(condition) {
            Node::Constant(value) => (context, if (value != 0) == truth { NO } else { YES }),
            Node::Not(inner) => self.assume(inner, !truth, context),
            Node::Both(a, b) => {
                let first = self.assume(a, true, context);
                let second = self.also(first, b, truth);
                if truth {
                    return second;
                }
                let other = self.assume(a, false, context);
                self.alternatives(context, other, second)
            }
            Node::Select(chooser, a, b) => {
                let [one, other] = [(true, a), (false, b)].map(|(chosen, arm)| {
                    let assumed = self.assume(chooser, chosen, context);
                    self.also(assumed, arm, truth)
                });
                self.alternatives(context, one, other)
            }
            Node::Given(proviso, inner) => {
                let (assumed, counts) =
                    (self.assume(inner, truth, context), self.holds(proviso, context));
                self.alternatives(context, assumed, (context, counts))
            }
            Node::Less(a, b) => {
                let context = if truth {
                    self.unwrap_below(a, b, context)
                } else {
                    self.unwrap_below(b, a, context)
                };
                self.compare(a, b, if truth { Sign::Negative } else { Sign::Natural }, context)
            }
            Node::Equal(a, b) => {
                self.compare(a, b, if truth { Sign::Zero } else { Sign::NotZero }, context)
            }
            _ => (context, NO),
        }
    }

    /// What is true in whichever of two extensions of `context` a work-item is.
    fn alternatives(&mut self, context: Context, one: Assumed, other: Assumed) -> Assumed {
        match (one.1, other.1) {
            (YES, _) => return other,
            (_, YES) => return one,
            _ => {}
        }
        let old = self.fact_lists.get(context.facts);
        let mut new: Vec<usize> = [one, other]
            .iter()
            .flat_map(|side| self.fact_lists.get(side.0.facts).to_vec())
            .collect();
        new.retain(|fact| !old.contains(fact));
        // A loop's variable has no value on a side that may have skipped the loop, so no fact about it holds there.
        let speaks_of = |side: Assumed, atom: &Term| {
            self.fact_lists
                .get(side.0.facts)
                .iter()
                .any(|&fact| self.facts[fact].atoms.contains(atom))
        };
        let exists = |atom: &Term| {
            !self.dependence.has(*atom, super::dependence::LOOPS)
                || (speaks_of(one, atom) && speaks_of(other, atom))
        };
        new.retain(|&fact| self.facts[fact].atoms.iter().all(exists));
        let mut joined = context;
        for index in new.into_iter().take(FROM_ALTERNATIVES) {
            let form = self.facts[index].form.clone();
            let [a, b] =
                [one, other].map(|(side, is_impossible)| (self.range(&form, side), is_impossible));
            let range = self.code.hull_of_possible(a, b);
            if range != self.range(&form, context) {
                let is_usable = self.atoms_defined(&form, context);
                let fact = self.fact(form, range, is_usable);
                joined = self.with_fact(joined, fact);
            }
        }
        (joined, self.code.min(one.1, other.1))
    }

    /// An unsigned `small` that is at most `large` has not wrapped below zero, if wrapping would have
    /// made it larger than that.
    fn unwrap_below(&mut self, small: Term, large: Term, context: Context) -> Context {
        let (ty, form) = (self.trace.terms.ty(small), self.form(small));
        if !ty.wraps() || self.split(&form).0.is_zero() {
            return context;
        }
        let range = self.range(&form, context);
        if self.code.span(range.least).0 >= 0 {
            return context;
        }
        let modulus = self.code.constant(ty.range().1);
        let (wrapped, limit) =
            (self.code.add(range.least, modulus), self.value_range(large, context));
        let conditions = [
            self.code.at_most(limit.most, wrapped),
            self.congruent(small, context),
            self.defined(large, context),
            self.is_obeyed(small, large),
        ];
        let is_valid = self.code.all(conditions);
        self.constrain(&form, Sign::Natural, is_valid, context).0
    }

    fn compare(&mut self, a: Term, b: Term, sign: Sign, context: Context) -> Assumed {
        let Some(difference) = self.form(a).plus(-1, &self.form(b)) else { return (context, NO) };
        // A loop that tests `i != end` is guessed to stop there.
        if matches!(sign, Sign::NotZero) && self.is_guessing(context) {
            let counts = |atom: &Term| matches!(self.node(*atom), Node::Iteration(_));
            if let Some(&(_, step)) =
                difference.0.iter().rfind(|summand| summand.0.atoms().iter().any(counts))
            {
                let rising =
                    Polynomial::constant(0).plus(step.signum(), &difference).unwrap_or(difference);
                return self.constrain(&rising, Sign::Negative, YES, context);
            }
        }
        let all = [self.exact(a, context), self.exact(b, context), self.is_obeyed(a, b)];
        let is_valid = self.code.all(all);
        self.constrain(&difference, sign, is_valid, context)
    }

    /// Whether the driver obeys a test of these terms. Some drivers drop a test whose result differs within
    /// a group.
    fn is_obeyed(&mut self, a: Term, b: Term) -> Number {
        let diverges = self.dependence.has(a, DIVERGES) || self.dependence.has(b, DIVERGES);
        if diverges { self.code.input(Input::KeepsGuards) } else { YES }
    }

    /// Adds that `form` has this sign, where `is_valid`.
    fn constrain(
        &mut self,
        form: &Polynomial,
        sign: Sign,
        is_valid: Number,
        mut context: Context,
    ) -> Assumed {
        if is_valid == NO {
            return (context, NO);
        }
        let (varying, fixed) = self.split(form);
        let (before, fixed) = (self.range(&varying, context), self.fixed_range(&fixed.0));
        // The range of the varying part if `form` is zero.
        let zero = self.code.difference(Interval::point(NO), fixed);
        let code = &mut *self.code;
        let allowed = match sign {
            Sign::Negative => Interval { most: code.plus(zero.most, -1), ..before },
            Sign::Natural => Interval { least: zero.least, ..before },
            Sign::Zero => zero,
            Sign::NotZero => {
                let [least, most] = [before.least, before.most]
                    .map(|end| code.contains(Interval::point(end), zero));
                Interval {
                    least: code.add(before.least, least),
                    most: code.subtract(before.most, most),
                }
            }
        };
        let after = code.meet(before, allowed);
        let is_empty = code.is_empty(after);
        let (is_impossible, after) =
            (code.min(is_valid, is_empty), code.choose(is_valid, after, before));
        if !varying.is_zero() && after != before {
            for atom in varying
                .atoms()
                .into_iter()
                .filter(|&atom| !matches!(self.trace.terms.node(atom), Node::Query(..)))
                .collect::<Vec<_>>()
            {
                context = self
                    .relations(atom, context)
                    .iter()
                    .fold(context, |context, &relation| self.with_fact(context, relation));
            }
            let is_defined = self.atoms_defined(&varying, context);
            let is_usable = self.code.max(is_valid, is_defined);
            let fact = self.fact(varying, after, if is_defined == YES { YES } else { is_usable });
            context = self.with_fact(context, fact);
        }
        (context, is_impossible)
    }

    /// `form` has no fixed part.
    pub(super) fn fact(&mut self, form: Polynomial, range: Interval, is_usable: Number) -> usize {
        let (factor, form) = form.primitive();
        let (zero, divisor) =
            (Interval::point(NO), Interval::point(self.code.constant(factor.abs())));
        let range = if factor < 0 { self.code.difference(zero, range) } else { range };
        let range = self.code.factor(range, divisor);
        let mut atoms = form.atoms();
        atoms.retain(|&atom| self.dependence.has(atom, super::dependence::VARIES));
        self.facts.push(Rc::new(Fact {
            unknowns: self.unknowns(&form),
            atoms,
            form,
            range,
            is_usable,
        }));
        self.facts.len() - 1
    }

    /// A later fact about the same form was found with the earlier one, and so replaces it.
    fn with_fact(&mut self, context: Context, fact: usize) -> Context {
        let mut facts = self.fact_lists.get(context.facts).to_vec();
        let is_replaced = |old: &Fact| old.form == self.facts[fact].form;
        facts.retain(|&old| !is_replaced(&self.facts[old]));
        facts.push(fact);
        facts.sort_unstable();
        Context { facts: self.fact_lists.index(facts), ..context }
    }
}
