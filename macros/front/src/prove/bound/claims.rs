//! What each kind of claim requires of a launch.

use clhpp_check::Input;

use super::polynomial::{Monomial, Polynomial};
use super::prover::{Context, Prover, Question};
use crate::prove::code::{Code, NO, Number, YES};
use crate::prove::interval::Interval;
use crate::prove::model::{Claim, Demand};
use crate::prove::term::{Node, Operation, Term};

impl Prover<'_> {
    /// A truth of the launch that implies the claim.
    pub fn is_met(&mut self, claim: &Claim) -> Number {
        let is_alignment = matches!(claim.that, Demand::Aligned { .. });
        let Some(subject) =
            claim.that.subject().filter(|&it| is_alignment || !self.trace.terms.is_data(it))
        else {
            return NO;
        };
        let (context, is_unreached) =
            self.enter(&claim.path, self.dependence.unknowns(subject), Context::EMPTY);
        let holds: Number = match claim.that {
            Demand::Access { object, bytes, .. } => self.access(object, subject, bytes, context),
            Demand::Subscript { length, .. } => {
                let length = self.code.constant(length.into());
                self.index(subject, length, context)
            }
            Demand::Coordinate { object, axis, .. } => {
                let parameter = self.trace.objects[object].parameter.unwrap_or_default();
                let length = self.code.input(Input::Extent { parameter, axis });
                self.index(subject, length, context)
            }
            Demand::Aligned { align, .. } => self.is_multiple(subject, align.into(), context),
            Demand::Channels { .. } | Demand::Holds(_) => self.holds(subject, context),
            Demand::Fits(_) => self.defined(subject, context),
            Demand::Uniform(..) => self.ask(Question::Uniform, subject, context),
            Demand::Hopeless => NO,
        };
        if self.is_exhausted() { NO } else { self.code.max(is_unreached, holds) }
    }

    /// Whether `subject` is exact, and `range` is in `0..length`.
    fn is_inside(
        &mut self,
        subject: Term,
        range: Interval,
        length: Number,
        context: Context,
    ) -> Number {
        let all = [
            self.code.at_most(NO, range.least),
            self.code.less(range.most, length),
            self.exact(subject, context),
        ];
        self.code.all(all)
    }

    fn index(&mut self, index: Term, length: Number, context: Context) -> Number {
        let form = self.form(index);
        let range = self.range(&form, context);
        self.is_inside(index, range, length, context)
    }

    /// The range of `form` in whole units.
    fn in_units(&mut self, form: &Polynomial, unit: u64, context: Context) -> Interval {
        let (units, divisor) =
            (form.part_over((Monomial::ONE, unit.into())), self.code.constant(unit.into()));
        let rest: Vec<_> =
            form.0.iter().copied().filter(|summand| summand.1 % i128::from(unit) != 0).collect();
        let (whole, bytes) = match rest[..] {
            [] | [(Monomial::ONE, _)] => (self.range(&units, context), self.fixed_range(&rest)),
            _ => (Interval::point(NO), self.range(form, context)),
        };
        let part = self.code.quotient(bytes, Interval::point(divisor), Code::divide_down);
        self.code.sum(whole, part)
    }

    fn access(&mut self, object: usize, offset: Term, bytes: u64, context: Context) -> Number {
        let (object, first) = (&self.trace.objects[object], self.form(offset));
        let Some(last) = first.plus(1, &Polynomial::constant(i128::from(bytes) - 1)) else {
            return NO;
        };
        let range = Interval {
            least: self.in_units(&first, object.unit, context).least,
            most: self.in_units(&last, object.unit, context).most,
        };
        let length = self.value_range(object.length, context).least;
        self.is_inside(offset, range, length, context)
    }

    /// `of` is a power of two up to 256, so that wrapping changes nothing.
    fn is_multiple(&mut self, offset: Term, of: i128, context: Context) -> Number {
        let (form, mut all, divisor) =
            (&self.form(offset), YES, Interval::point(self.code.constant(of)));
        for (monomial, mut coefficient) in self.grouped(form) {
            let zeros: u32 = monomial
                .atoms()
                .iter()
                .map(|&atom| self.trailing_zeros(atom, &mut Vec::new()))
                .sum();
            let known = 1 << zeros.min(8);
            coefficient.iter_mut().for_each(|summand| summand.1 *= known);
            coefficient.retain(|summand| summand.1 % of != 0);
            if coefficient.is_empty() {
                continue;
            }
            // Either the coefficient is a multiple, or the whole summand is one number that is.
            let is_known = self.atoms_defined(&Polynomial::sorted(coefficient.clone()), context);
            let (coefficient, summand) =
                (self.fixed_range(&coefficient), Polynomial::sorted(vec![(monomial, 1)]));
            let is_bounded = self.atoms_defined(&summand, context);
            let factor = if known == 1 && is_bounded != NO {
                self.range(&summand, context)
            } else {
                Interval::point(YES)
            };
            let [one, other] = [coefficient, self.code.product(coefficient, factor)].map(|range| {
                let rest = self.code.remainder(range, divisor);
                self.code.contains(Interval::point(NO), rest)
            });
            let other = self.code.min(other, is_bounded);
            let is_multiple = self.code.max(one, other);
            all = self.code.all([all, is_known, is_multiple]);
        }
        all
    }

    /// How many of the term's lowest bits are zero, up to 8. `open` holds the terms being asked about.
    fn trailing_zeros(&mut self, term: Term, open: &mut Vec<Term>) -> u32 {
        // By induction, a variable has the zeros that its first value and its changes have.
        if open.contains(&term) {
            return 8;
        }
        open.push(term);
        let zeros = self.nested(0, |this| match *this.node(term) {
            _ if open.len() > 12 => 0,
            Node::Constant(value) => value.trailing_zeros(),
            Node::Convert(inner) | Node::Given(_, inner) => this.trailing_zeros(inner, open),
            Node::Binary(Operation::Multiply, a, b) => {
                this.trailing_zeros(a, open) + this.trailing_zeros(b, open)
            }
            Node::Binary(Operation::And, a, b) => {
                this.trailing_zeros(a, open).max(this.trailing_zeros(b, open))
            }
            Node::Binary(
                Operation::Add | Operation::Subtract | Operation::Min | Operation::Max,
                a,
                b,
            )
            | Node::Select(_, a, b) => {
                this.trailing_zeros(a, open).min(this.trailing_zeros(b, open))
            }
            Node::Carried(index) => {
                let carried = &this.trace.carried[index];
                this.trailing_zeros(carried.first, open)
                    .min(this.trailing_zeros(carried.next, open))
            }
            _ => 0,
        });
        open.pop();
        zeros.min(8)
    }
}
