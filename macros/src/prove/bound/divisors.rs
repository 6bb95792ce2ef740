//! Whether a compiler can draw a conclusion from a division.
//!
//! OpenCL C gives a division by zero some value. LLVM takes it as undefined: it removes a later test
//! of the divisor, rewrites a test of the quotient, and drops a path on which the divisor is zero.
//! So a divisor must not be zero, unless it is one of the [`loaded_divisors`](super::loaded_divisors).

use std::ops::Range;

use super::polynomial::Polynomial;
use super::{Context, Prover};
use crate::prove::check::code::{NO, Number, YES};
use crate::prove::model::{Claim, Trace};
use crate::prove::term::{Node, Operation, Term, Terms};

/// How many `min`s and `max`es of one divisor are taken apart. Each doubles the work.
const CASES: u8 = 3;

/// The tests that `conditions` are made of, each with its outcome.
fn tests(terms: &Terms, conditions: impl Iterator<Item = (Term, bool)>) -> Vec<(Term, bool)> {
    let (mut open, mut found): (Vec<_>, _) = (conditions.collect(), Vec::new());
    // Conditions can share their parts, so the count ends what would otherwise grow without bound.
    let mut splits = 0..256;
    while let Some((condition, truth)) = open.pop() {
        match *terms.node(condition) {
            Node::Not(inner) => open.push((inner, !truth)),
            Node::Both(a, b) if truth && splits.next().is_some() => {
                open.extend([(a, true), (b, true)]);
            }
            _ => found.push((condition, truth)),
        }
    }
    found
}

pub(super) fn tests_of_path(terms: &Terms, claim: &Claim) -> Vec<(Term, bool)> {
    tests(terms, claim.path.iter().map(|&condition| (condition, true)))
}

/// `term` without the conversions that keep all its bits. One is zero only if the other is.
pub(super) fn unconverted(terms: &Terms, mut term: Term) -> Term {
    while let Node::Convert(inner) = *terms.node(term)
        && terms.ty(term).bits() >= terms.ty(inner).most_bits()
    {
        term = inner;
    }
    term
}

/// Whether the test compares an operand that `is_subject` with a constant, and so shows that it is not
/// zero. Unlike an interval, this can leave out a zero in the middle, and holds after an overflow.
pub(super) fn rules_out_zero(
    terms: &Terms,
    (test, truth): (Term, bool),
    is_subject: impl Fn(Term) -> bool,
) -> bool {
    let (a, b, holds): (_, _, fn(&i128, &i128) -> bool) = match *terms.node(test) {
        Node::Equal(a, b) => (a, b, i128::eq),
        Node::Less(a, b) => (a, b, i128::lt),
        _ => return false,
    };
    match (terms.value(a), terms.value(b)) {
        (_, Some(constant)) => is_subject(a) && holds(&0, &constant) != truth,
        (Some(constant), _) => is_subject(b) && holds(&constant, &0) != truth,
        _ => false,
    }
}

/// Whether it is like `max(a, 1)` or `a | 1`, or is `a - b` where `a != b` is `known`.
fn is_made_not_zero(terms: &Terms, term: Term, known: &[(Term, bool)]) -> bool {
    match *terms.node(term) {
        Node::Binary(Operation::Max | Operation::Or, a, b) => {
            terms.value(a).max(terms.value(b)) > Some(0)
        }
        Node::Binary(Operation::Subtract, a, b) => known.iter().any(|&(test, truth)| {
            !truth && [Node::Equal(a, b), Node::Equal(b, a)].contains(terms.node(test))
        }),
        _ => false,
    }
}

/// Whether it is a sum or a product of positive constants, also round a loop, so that only a signed
/// overflow can make it zero. `open` holds the loops' variables of which that is supposed.
fn is_built_from_positives(
    trace: &Trace,
    term: Term,
    open: &mut Vec<Term>,
    fuel: &mut Range<u8>,
) -> bool {
    let (terms, depth) = (&trace.terms, open.len());
    let parts = match *terms.node(term) {
        _ if fuel.next().is_none() => return false,
        Node::Constant(value) => return value > 0,
        // Constants are left unfolded only if they overflow, and the compiler sees that.
        Node::Binary(_, a, b) if terms.value(a).and(terms.value(b)).is_some() => return false,
        Node::Binary(Operation::Add | Operation::Multiply, a, b) if !terms.ty(term).wraps() => {
            [a, b]
        }
        // Outside a loop, a compiler works each arm out, and sees an overflow.
        Node::Select(_, a, b) if depth > 0 => [a, b],
        Node::Carried(_) if open.contains(&term) => return true,
        Node::Carried(index) => {
            open.push(term);
            [trace.carried[index].first, trace.carried[index].next]
        }
        _ => return false,
    };
    let is_positive =
        parts.into_iter().all(|part| is_built_from_positives(trace, part, open, fuel));
    open.truncate(depth);
    is_positive
}

impl Prover<'_> {
    pub(super) fn can_divide_by(
        &mut self,
        divisor: Term,
        claim: &Claim,
        context: Context,
    ) -> Number {
        self.is_not_zero(divisor, &tests_of_path(&self.trace.terms, claim), context)
    }

    fn is_not_zero(&mut self, term: Term, known: &[(Term, bool)], context: Context) -> Number {
        let terms = &self.trace.terms;
        let term = unconverted(terms, term);
        self.steps += known.len();
        if known
            .iter()
            .any(|&test| rules_out_zero(terms, test, |it| unconverted(terms, it) == term))
            || is_made_not_zero(terms, term, known)
            || is_built_from_positives(self.trace, term, &mut Vec::new(), &mut (0..64))
        {
            return YES;
        }
        let parts = self.nested([NO; 3], |this| match *terms.node(term) {
            Node::Select(condition, a, b) => {
                let [a, b] = [(true, a), (false, b)].map(|(truth, arm)| {
                    let (context, is_impossible) = this.assume(condition, truth, context);
                    let known = [known, &tests(terms, [(condition, truth)].into_iter())].concat();
                    let is_not_zero = this.is_not_zero(arm, &known, context);
                    this.code.max(is_impossible, is_not_zero)
                });
                [a, b, YES]
            }
            Node::Binary(Operation::Multiply, a, b) => [
                this.is_not_zero(a, known, context),
                this.is_not_zero(b, known, context),
                this.exact(term, context),
            ],
            _ => {
                let form = this.form(term);
                [this.has_one_sign(&form, CASES, context), this.exact(term, context), YES]
            }
        });
        self.code.all(parts)
    }

    /// Whether it is above zero or below zero, in each case of up to `cases` of its `min`s and `max`es.
    fn has_one_sign(&mut self, form: &Polynomial, cases: u8, context: Context) -> Number {
        let range = self.range(form, context);
        let (is_above, is_below) = (self.code.is_positive(range), self.code.less(range.most, NO));
        let as_a_whole = self.code.max(is_above, is_below);
        let choice = form.0.iter().find_map(|&(monomial, factor)| match *monomial.atoms() {
            [atom] if cases > 0 && as_a_whole != YES => match *self.node(atom) {
                Node::Binary(Operation::Min | Operation::Max, a, b) => Some((atom, factor, [a, b])),
                _ => None,
            },
            _ => None,
        });
        let Some((atom, factor, options)) = choice else { return as_a_whole };
        let each = options.map(|option| {
            let rest = form.plus(-factor, &Polynomial::atom(atom));
            let Some(case) = rest.and_then(|rest| rest.plus(factor, &self.form(option))) else {
                return NO;
            };
            let both = [self.has_one_sign(&case, cases - 1, context), self.exact(option, context)];
            self.code.all(both)
        });
        let by_cases = self.code.all(each);
        self.code.max(as_a_whole, by_cases)
    }
}
