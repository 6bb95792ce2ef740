//! The facts that follow from the definition of an atom.

use std::rc::Rc;

use clhpp_check::{Input, Item};

use super::polynomial::Polynomial;
use super::prover::{Context, Prover};
use crate::prove::code::{NO, Number, YES};
use crate::prove::integer::Integer;
use crate::prove::interval::Interval;
use crate::prove::term::{Node, Operation, Term};

impl Prover<'_> {
    /// The fact that `form` is in `range`, if some of it varies.
    fn relation(
        &mut self,
        form: Option<Polynomial>,
        range: Interval,
        is_usable: Number,
    ) -> Option<usize> {
        let (varying, fixed) = self.split(&form.filter(|_| is_usable != NO)?);
        let fixed = self.fixed_range(&fixed.0);
        let range = self.code.difference(range, fixed);
        (self.grouped(&varying).len() > 1).then(|| self.fact(varying, range, is_usable))
    }

    /// How an atom is tied to other atoms by its definition.
    pub(super) fn relations(&mut self, atom: Term, context: Context) -> Rc<[usize]> {
        let context = match self.node(atom) {
            Node::Query(..) => Context::EMPTY,
            Node::Binary(..) | Node::Convert(_)
                if self.dependence.has(atom, super::dependence::VARIES) =>
            {
                self.before(atom, context)
            }
            _ => return Rc::new([]),
        };
        if let Some(known) = self.relations.get(&(atom, context)) {
            return known.clone();
        }
        let found: Rc<[usize]> = self
            .nested(Vec::new(), |this| this.relations_anew(atom, context))
            .into_iter()
            .flatten()
            .collect();
        self.relations.insert((atom, context), found.clone());
        found
    }

    fn relations_anew(&mut self, atom: Term, context: Context) -> Vec<Option<usize>> {
        let (own, ty, zero) =
            (Polynomial::atom(atom), self.trace.terms.ty(atom), Interval::point(NO));
        let (operation, a, b) = match *self.node(atom) {
            Node::Query(Item::GlobalId | Item::LocalId | Item::GroupId, axis) => {
                return vec![self.ids_relation(axis)];
            }
            Node::Binary(Operation::And | Operation::Or | Operation::Xor, ..) => return Vec::new(),
            Node::Binary(operation, a, b) => (operation, a, b),
            Node::Convert(a) => (Operation::Add, a, a),
            _ => return Vec::new(),
        };
        let both = [self.exact(a, context), self.exact(b, context)];
        let (are_exact, dividend, divisor) = (self.code.all(both), self.form(a), self.form(b));
        match operation {
            Operation::Min | Operation::Max => [(&dividend, &divisor), (&divisor, &dividend)]
                .map(|(one, other)| {
                    // `min(a, b)` is `a + min(0, b - a)`, and likewise for `max`.
                    let gap = self.range(&other.plus(-1, one)?, context);
                    let gap = self.operation_range(operation, gap, zero, zero);
                    self.relation(own.plus(-1, one), gap, are_exact)
                })
                .to_vec(),
            Operation::Divide | Operation::ShiftDown | Operation::Remainder => {
                let (range, by) = (self.range(&dividend, context), self.range(&divisor, context));
                let is_positive = self.code.is_positive(by);
                let (quotient, left) = match operation {
                    Operation::Divide => (Some(atom), self.code.remainder(range, by)),
                    Operation::ShiftDown => {
                        (Some(atom), Interval { least: NO, most: self.code.plus(by.most, -1) })
                    }
                    _ => (self.trace.terms.find(Node::Binary(Operation::Divide, a, b), ty), zero),
                };
                let rest = quotient.and_then(|quotient| {
                    dividend.plus(-1, &divisor.times(&Polynomial::atom(quotient))?)
                });
                let rest = if operation == Operation::Remainder {
                    rest.and_then(|rest| rest.plus(-1, &own))
                } else {
                    rest
                };
                let is_usable = self.code.min(are_exact, is_positive);
                vec![self.relation(rest, left, is_usable)]
            }
            // A term that is meant to wrap still equals its expansion whenever it does not wrap.
            _ => {
                let Some(expansion) = self.expansion(atom) else { return Vec::new() };
                let range = self.range(&expansion, context);
                let fits = self.fits(range, ty);
                let is_usable = self.code.min(are_exact, fits);
                vec![self.relation(own.plus(-1, &expansion), zero, is_usable)]
            }
        }
    }

    /// The global id is the offset, plus the group's id times its size, plus the local id.
    fn ids_relation(&mut self, axis: usize) -> Option<usize> {
        let atom = |query| {
            self.trace.terms.find(Node::Query(query, axis), Integer::SIZE).map(Polynomial::atom)
        };
        let size = self
            .trace
            .required_size
            .map_or(atom(Item::LocalSize)?, |sizes| Polynomial::constant(sizes[axis].into()));
        let form = atom(Item::GlobalId)?
            .plus(-1, &atom(Item::GroupId)?.times(&size)?)?
            .plus(-1, &atom(Item::LocalId)?);
        let offset = Interval::point(self.code.input(Input::Offset(axis)));
        self.relation(form, offset, YES)
    }

    /// That relation, if `atom` is one of the ids and a fact speaks of another of them.
    pub(super) fn ids_relation_for(&mut self, atom: Term, context: Context) -> Option<usize> {
        let Node::Query(Item::GlobalId | Item::LocalId | Item::GroupId, axis) = *self.node(atom)
        else {
            return None;
        };
        let is_other = |other: &Term| {
            *other != atom && matches!(*self.node(*other), Node::Query(_, own) if own == axis)
        };
        let is_useful = self
            .fact_lists
            .get(context.facts)
            .iter()
            .any(|&fact| self.facts[fact].atoms.iter().any(is_other));
        if is_useful && context.chain == super::prover::CHAIN {
            self.relations(atom, context).first().copied()
        } else {
            None
        }
    }
}
