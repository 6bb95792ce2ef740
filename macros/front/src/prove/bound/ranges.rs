//! Intervals that hold a form or a term, provided that its atoms are defined.

use clhpp_check::{Input, Item, Operator};

use super::polynomial::{Monomial, Polynomial};
use super::prover::{CHAIN, Context, Fact, Prover};
use crate::prove::code::{Code, NO, Number, YES};
use crate::prove::integer::Integer;
use crate::prove::interval::Interval;
use crate::prove::term::{Node, Operation, Term};

const ZERO: Interval = Interval::point(NO);

impl Prover<'_> {
    pub(super) fn range(&mut self, form: &Polynomial, context: Context) -> Interval {
        let (varying, fixed) = self.split(form);
        let fixed = self.fixed_range(&fixed.0);
        if varying.is_zero() {
            return fixed;
        }
        let (factor, varying) = varying.primitive();
        let key = (varying, self.focus(context, self.unknowns(form)));
        let range = self.ranges.get(&key).copied().unwrap_or_else(|| {
            let range = self.nested(ZERO, |this| this.varying_range(&key.0, key.1));
            self.ranges.insert(key, range);
            range
        });
        let factor = Interval::point(self.code.constant(factor));
        let range = self.code.product(factor, range);
        self.code.sum(range, fixed)
    }

    pub(super) fn fixed_range(&mut self, summands: &[(Monomial, i128)]) -> Interval {
        summands.iter().fold(ZERO, |sum, &(monomial, coefficient)| {
            let (product, coefficient) =
                (self.monomial_range(monomial, Context::EMPTY), self.code.constant(coefficient));
            let product = self.code.product(Interval::point(coefficient), product);
            self.code.sum(sum, product)
        })
    }

    fn monomial_range(&mut self, monomial: Monomial, context: Context) -> Interval {
        monomial.atoms().iter().fold(Interval::point(YES), |product, &atom| {
            let range = self.atom_range(atom, context);
            self.code.product(product, range)
        })
    }

    /// The sum of its summands' ranges, narrowed by each fact that speaks of several of them.
    fn varying_range(&mut self, form: &Polynomial, context: Context) -> Interval {
        let (groups, mut range) = (self.grouped(form), ZERO);
        for (monomial, coefficient) in &groups {
            let (coefficient, product) =
                (self.fixed_range(coefficient), self.monomial_range(*monomial, context));
            let product = self.code.product(coefficient, product);
            range = self.code.sum(range, product);
        }
        if context.chain == 0 || matches!(&groups[..], [only] if only.0.atoms().len() == 1) {
            return range;
        }
        let (atoms, mut facts) = (form.atoms(), self.fact_lists.get(context.facts).to_vec());
        for &atom in &atoms {
            for relation in self.relations(atom, context).iter() {
                if facts.iter().all(|&known| self.facts[known].form != self.facts[*relation].form) {
                    facts.push(*relation);
                }
            }
        }
        for index in facts {
            let fact = self.facts[index].clone();
            if fact.atoms.iter().filter(|atom| atoms.contains(atom)).count() < 2
                && fact.form != *form
            {
                continue;
            }
            // A quotient is the last atom of its fact, and only a multiple of the form can cancel it.
            let last = fact.form.0.last().filter(|last| {
                last.1.abs() > 1 && form.0.iter().any(|own| own.0 == last.0 && own.1 % last.1 != 0)
            });
            for scale in [1].into_iter().chain(last.map(|last| last.1.abs())) {
                let scaled = form.times(&Polynomial::constant(scale));
                let Some((multiple, rest)) = scaled
                    .and_then(|scaled| self.decompose(&scaled, &fact, last.filter(|_| scale > 1)))
                else {
                    continue;
                };
                let context = Context { chain: context.chain - 1, ..context };
                let (multiple, rest) = (self.range(&multiple, context), self.range(&rest, context));
                let (product, scale) =
                    (self.code.product(multiple, fact.range), self.code.between((scale, scale)));
                let scaled = self.code.sum(product, rest);
                let narrowed = self.code.factor(scaled, scale);
                range = self.narrow(range, narrowed, fact.is_usable);
            }
        }
        range
    }

    /// Writes `form` as `multiple * fact + rest`, with as little as possible in the rest. Any
    /// multiple gives a true bound.
    fn decompose(
        &self,
        form: &Polynomial,
        fact: &Fact,
        cancelled: Option<&(Monomial, i128)>,
    ) -> Option<(Polynomial, Polynomial)> {
        let splits = fact
            .form
            .0
            .iter()
            .filter(|pivot| cancelled.is_none_or(|only| only == *pivot))
            .filter_map(|&pivot| {
                let multiple =
                    Some(form.part_over(pivot)).filter(|multiple| !multiple.is_zero())?;
                let rest = form.plus(-1, &multiple.times(&fact.form)?)?;
                Some((multiple, rest))
            });
        let cost = |(_, rest): &(Polynomial, Polynomial)| {
            let shared = rest.atoms().into_iter().filter(|atom| fact.atoms.contains(atom)).count();
            (shared, rest.0.len())
        };
        splits.min_by_key(cost)
    }

    fn narrow(&mut self, range: Interval, other: Interval, is_usable: Number) -> Interval {
        let other = self.code.choose(is_usable, other, range);
        self.code.meet(range, other)
    }

    /// The context in which to bound an atom's operands. It keeps only facts about older atoms, so the
    /// recursion ends, and the result does not depend on where in a chain of facts it started.
    pub(super) fn before(&mut self, atom: Term, context: Context) -> Context {
        let context = self.focus(context, self.dependence.unknowns(atom));
        let mut facts = self.fact_lists.get(context.facts).to_vec();
        facts.retain(|&fact| self.facts[fact].atoms.last().is_none_or(|&last| last < atom));
        let older = Context { facts: self.fact_lists.index(facts), chain: CHAIN, ..context };
        self.focus(older, self.dependence.unknowns(atom))
    }

    fn own_range(&mut self, atom: Term, context: Context) -> Interval {
        let context = match self.node(atom) {
            Node::Input(_) | Node::Query(..) | Node::Unknown => Context::EMPTY,
            Node::Carried(_) | Node::Iteration(_) => Context { facts: 0, chain: CHAIN, ..context },
            _ => self.before(atom, context),
        };
        self.own_ranges.get(&(atom, context)).copied().unwrap_or_else(|| {
            let range = self.nested(ZERO, |this| this.own_range_anew(atom, context));
            self.own_ranges.insert((atom, context), range);
            range
        })
    }

    fn atom_range(&mut self, atom: Term, context: Context) -> Interval {
        let context = self.focus(context, self.dependence.unknowns(atom));
        if let Some(&known) = self.atom_ranges.get(&(atom, context)) {
            return known;
        }
        let mut range = self.own_range(atom, context);
        let mut facts = self.fact_lists.get(context.facts).to_vec();
        facts.extend(self.ids_relation_for(atom, context));
        for index in facts {
            let fact = self.facts[index].clone();
            if !fact.atoms.contains(&atom) {
                continue;
            }
            // The fact is `coefficient * atom + rest`.
            let (mut coefficient, mut rest) = (Vec::new(), Vec::new());
            for &(monomial, factor) in fact.form.0.iter() {
                match self.factors(monomial) {
                    (varying, fixed) if varying == Monomial::of(atom) => {
                        coefficient.push((fixed, factor))
                    }
                    _ => rest.push((monomial, factor)),
                }
            }
            if coefficient.is_empty() || (!rest.is_empty() && context.chain == 0) {
                continue;
            }
            let others = Context { chain: context.chain.saturating_sub(1), ..context };
            let rest = self.nested(ZERO, |this| this.range(&Polynomial::sorted(rest), others));
            let is_negative = coefficient.iter().all(|summand| summand.1 < 0);
            let (mut product, mut coefficient) =
                (self.code.difference(fact.range, rest), self.fixed_range(&coefficient));
            if is_negative {
                (product, coefficient) =
                    (self.code.difference(ZERO, product), self.code.difference(ZERO, coefficient));
            }
            let (factor, is_positive) =
                (self.code.factor(product, coefficient), self.code.is_positive(coefficient));
            let is_usable = self.code.min(fact.is_usable, is_positive);
            range = self.narrow(range, factor, is_usable);
        }
        self.atom_ranges.insert((atom, context), range);
        range
    }

    /// The values of the type.
    pub(super) fn whole(&mut self, ty: Integer) -> Interval {
        self.code.between(ty.range())
    }

    /// Whether the type holds all of `range`.
    pub(super) fn fits(&mut self, range: Interval, ty: Integer) -> Number {
        let whole = self.whole(ty);
        if ty == Integer::Exact { YES } else { self.code.contains(whole, range) }
    }

    /// An interval that holds the term's value, even if it has wrapped.
    pub(super) fn value_range(&mut self, term: Term, context: Context) -> Interval {
        let (form, ty) = (self.form(term), self.trace.terms.ty(term));
        let (range, whole) = (self.range(&form, context), self.whole(ty));
        let is_undefined_unless_exact =
            !ty.wraps() && matches!(self.node(term), Node::Binary(..) | Node::Constant(_));
        if self.is_atom(term) {
            range
        } else if is_undefined_unless_exact {
            // Clamp a huge range to the type, so that later steps do not overflow the formula's 128 bits.
            let is_huge = self.code.span(range.least).0 < -(1 << 66)
                || self.code.span(range.most).1 > 1 << 66;
            if is_huge && ty != Integer::Exact { self.code.meet(range, whole) } else { range }
        } else {
            let is_exact = self.exact(term, context);
            self.code.choose(is_exact, range, whole)
        }
    }

    /// The least and the greatest size of a work-group.
    pub(super) fn local_size(&mut self, axis: usize) -> Interval {
        match self.trace.required_size {
            Some(sizes) => Interval::point(self.code.constant(sizes[axis].into())),
            None => Interval {
                least: self.code.input(Input::LeastLocalSize(axis)),
                most: self.code.input(Input::MostLocalSize(axis)),
            },
        }
    }

    fn query_range(&mut self, query: Item, axis: usize) -> Interval {
        let (global, local) = (self.code.input(Input::GlobalSize(axis)), self.local_size(axis));
        let groups = self.code.quotient(Interval::point(global), local, Code::divide);
        let (least, count) = match query {
            Item::LocalSize => return local,
            Item::NumGroups => {
                return Interval {
                    least: self.code.max(groups.least, YES),
                    most: self.code.max(groups.most, YES),
                };
            }
            Item::GlobalId => (self.code.input(Input::Offset(axis)), global),
            Item::LocalId => (NO, local.most),
            Item::GroupId => (NO, self.code.max(groups.most, YES)),
        };
        let end = self.code.add(least, count);
        Interval { least, most: self.code.plus(end, -1) }
    }

    /// What an atom's own definition says of it.
    fn own_range_anew(&mut self, atom: Term, context: Context) -> Interval {
        let ty = self.trace.terms.ty(atom);
        let whole = self.whole(ty);
        match *self.node(atom) {
            Node::Input(input) => Interval::point(self.code.input(input)),
            Node::Query(query, axis) => self.query_range(query, axis),
            Node::Binary(Operation::Add | Operation::Subtract | Operation::Multiply, ..)
            | Node::Convert(_) => {
                let (range, fits) = self.unwrapped_range(atom, context);
                self.code.choose(fits, range, whole)
            }
            Node::Binary(operation, a, b) => {
                let (a, b) = (self.value_range(a, context), self.value_range(b, context));
                self.operation_range(operation, a, b, whole)
            }
            Node::Power(count, shifted) => {
                let (count, usual) = (
                    self.value_range(count, context),
                    self.code.between((0, (shifted.bits() - 1).into())),
                );
                let is_usual = self.code.contains(usual, count);
                let Interval { least, most } = self.code.choose(is_usual, count, usual);
                Interval {
                    least: self.code.plain(Operator::Power, least, NO),
                    most: self.code.plain(Operator::Power, most, NO),
                }
            }
            Node::Select(condition, a, b) => {
                let [a, b] = [(true, a), (false, b)].map(|(truth, arm)| {
                    let (context, is_impossible) = self.assume(condition, truth, context);
                    (self.value_range(arm, context), is_impossible)
                });
                self.code.hull_of_possible(a, b)
            }
            Node::Carried(_) | Node::Iteration(_) => {
                self.invariant(atom, context).range.unwrap_or(whole)
            }
            _ => whole,
        }
    }

    /// The range of a sum, product or conversion before it wraps, and whether it fits its type.
    pub(super) fn unwrapped_range(&mut self, term: Term, context: Context) -> (Interval, Number) {
        let (mut is_small, ty) = (YES, self.trace.terms.ty(term));
        let range = match *self.node(term) {
            Node::Binary(operation, a, b) => {
                let (a, b) = (self.value_range(a, context), self.value_range(b, context));
                match operation {
                    Operation::Add => self.code.sum(a, b),
                    Operation::Subtract => self.code.difference(a, b),
                    _ => {
                        // The product of two 64-bit numbers would overflow the check itself.
                        let small = self.code.between((-(1 << 62), 1 << 62));
                        let both = [a, b].map(|factor| self.code.contains(small, factor));
                        is_small = self.code.all(both);
                        let (a, b) = (
                            self.code.choose(is_small, a, ZERO),
                            self.code.choose(is_small, b, ZERO),
                        );
                        self.code.product(a, b)
                    }
                }
            }
            Node::Convert(inner) => self.value_range(inner, context),
            _ => return (ZERO, NO),
        };
        // An atom of this type is taken to be within `whole`.
        let (fits, whole) = (self.fits(range, ty), self.whole(ty));
        let is_whole = if ty == Integer::Exact { self.code.contains(whole, range) } else { YES };
        (range, self.code.all([fits, is_small, is_whole]))
    }

    pub(super) fn operation_range(
        &mut self,
        operation: Operation,
        a: Interval,
        b: Interval,
        whole: Interval,
    ) -> Interval {
        let code = &mut *self.code;
        let range = match operation {
            Operation::Min => {
                return Interval {
                    least: code.min(a.least, b.least),
                    most: code.min(a.most, b.most),
                };
            }
            Operation::Max => {
                return Interval {
                    least: code.max(a.least, b.least),
                    most: code.max(a.most, b.most),
                };
            }
            Operation::And => return code.bitwise(Operator::And, a, b, whole),
            Operation::Or => return code.bitwise(Operator::Or, a, b, whole),
            Operation::Xor => return code.bitwise(Operator::Xor, a, b, whole),
            Operation::Divide => code.quotient(a, b, Code::divide),
            Operation::ShiftDown => code.quotient(a, b, Code::divide_down),
            Operation::Remainder => code.remainder(a, b),
            Operation::Add | Operation::Subtract | Operation::Multiply => return whole,
        };
        // A negative divisor is rare.
        let is_positive = code.is_positive(b);
        code.choose(is_positive, range, whole)
    }
}
