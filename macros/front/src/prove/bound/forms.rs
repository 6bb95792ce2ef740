//! The form of a term: the polynomial that it equals if nothing in it wraps or overflows.

use super::dependence::{Unknowns, VARIES};
use super::polynomial::{Monomial, Polynomial};
use super::prover::Prover;
use crate::prove::integer::Integer;
use crate::prove::term::{Node, Operation, Term};

impl Prover<'_> {
    pub(super) fn form(&mut self, term: Term) -> Polynomial {
        if let Some(known) = &self.forms[term.0 as usize] {
            return known.clone();
        }
        let expanded = if self.is_meant_to_wrap(term) { None } else { self.expansion(term) };
        let form = expanded.unwrap_or_else(|| Polynomial::atom(term));
        self.forms[term.0 as usize] = Some(form.clone());
        form
    }

    /// Whether the term stands for itself in forms.
    pub(super) fn is_atom(&mut self, term: Term) -> bool {
        *self.form(term).0 == [(Monomial::of(term), 1)]
    }

    /// The form that its operands give it.
    pub(super) fn expansion(&mut self, term: Term) -> Option<Polynomial> {
        self.nested(None, |this| match *this.node(term) {
            Node::Constant(value) => Some(Polynomial::constant(value)),
            Node::Convert(inner) | Node::Given(_, inner) => Some(this.form(inner)),
            Node::Binary(Operation::Add, a, b) => this.form(a).plus(1, &this.form(b)),
            Node::Binary(Operation::Subtract, a, b) => this.form(a).plus(-1, &this.form(b)),
            Node::Binary(Operation::Multiply, a, b) => this.form(a).times(&this.form(b)),
            Node::Carried(index) => {
                let carried = &this.trace.carried[index];
                let rounds = Polynomial::atom(this.trace.loops[carried.in_loop].iteration);
                this.form(carried.first).plus(1, &this.form(carried.step?).times(&rounds)?)
            }
            _ => None,
        })
    }

    /// Whether the term is likely to wrap in a correct launch. A guard then bounds the term, and not its operands.
    fn is_meant_to_wrap(&self, term: Term) -> bool {
        let terms = &self.trace.terms;
        let ty = terms.ty(term);
        match *self.node(term) {
            // Multiplying by a constant this large suggests a hash.
            Node::Binary(Operation::Multiply, a, b) if ty.wraps() => {
                terms.value(a).max(terms.value(b)) > Some(u32::MAX.into())
            }
            Node::Convert(inner) => {
                terms.ty(inner) != Integer::Exact && ty.bits() < 32 && !ty.contains(terms.ty(inner))
            }
            _ => false,
        }
    }

    pub(super) fn unknowns(&self, form: &Polynomial) -> Unknowns {
        let mut unknowns = 0;
        for (monomial, _) in form.0.iter() {
            for &atom in monomial.atoms() {
                unknowns |= self.dependence.unknowns(atom);
            }
        }
        unknowns
    }

    /// The factors that vary, and those that are fixed for the launch.
    pub(super) fn factors(&self, monomial: Monomial) -> (Monomial, Monomial) {
        monomial.partition(|atom| self.dependence.has(atom, VARIES))
    }

    /// The summands that vary, and those that are fixed for the launch.
    pub(super) fn split(&self, form: &Polynomial) -> (Polynomial, Polynomial) {
        let varies = |summand: &(Monomial, i128)| {
            summand.0.atoms().iter().any(|&atom| self.dependence.has(atom, VARIES))
        };
        let (varying, fixed) = form.0.iter().copied().partition(varies);
        (Polynomial::sorted(varying), Polynomial::sorted(fixed))
    }

    /// The form as a sum of products of varying atoms, each with a fixed coefficient.
    pub(super) fn grouped(&self, form: &Polynomial) -> Vec<(Monomial, Vec<(Monomial, i128)>)> {
        let mut groups: Vec<(Monomial, Vec<_>)> = Vec::new();
        for &(monomial, coefficient) in form.0.iter() {
            let (varying, fixed) = self.factors(monomial);
            match groups.iter_mut().find(|group| group.0 == varying) {
                Some(group) => group.1.push((fixed, coefficient)),
                None => groups.push((varying, vec![(fixed, coefficient)])),
            }
        }
        groups
    }
}
