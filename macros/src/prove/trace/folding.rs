//! Operations that may have no result.
//!
//! OpenCL C gives them some value. With constant operands, Clang folds them to an undefined one,
//! takes a branch on that as
//! unreachable, and removes the guards that lead there.

use super::Tracer;
use crate::prove::integer::Integer;
use crate::prove::model::Demand;
use crate::prove::term::{FALSE, Operation, Term};
use crate::prove::types::Scalar;

impl Tracer<'_> {
    /// A float that is computed from `operands`, and has about this value if it is a constant.
    pub(super) fn float(&mut self, operands: &[Term], value: Option<f64>) -> Term {
        let term = self.terms().opaque(operands, None);
        self.floats.extend(value.map(|value| (term, value)));
        term
    }

    pub(super) fn float_operation(&mut self, operation: Operation, a: Term, b: Term) -> Term {
        let value = self.floats.get(&a).zip(self.floats.get(&b)).map(|(x, y)| match operation {
            Operation::Add => x + y,
            Operation::Subtract => x - y,
            Operation::Multiply => x * y,
            _ => x / y,
        });
        self.float(&[a, b], value)
    }

    pub(super) fn integer_operation(&mut self, operation: Operation, a: Term, b: Term) -> Term {
        let terms = &self.trace.terms;
        let is_least = terms.value(a) == Some(terms.ty(a).narrowest().0);
        if matches!(operation, Operation::Divide | Operation::Remainder) {
            match terms.value(b) {
                None | Some(0) => self.claim(Demand::Divisor(b)),
                Some(-1) if is_least => {
                    self.claim(Demand::Holds(FALSE, "could divide the least integer by -1"));
                }
                Some(_) => {}
            }
        }
        self.terms().binary(operation, a, b)
    }

    pub(super) fn claim_convertible(&mut self, lane: Term, from: Scalar, to: Scalar) {
        let (Some(&value), Some(ty)) = (self.floats.get(&lane), to.integer()) else { return };
        let value = if from.size() < 8 { f64::from(value as f32) } else { value };
        if ty != Integer::Bool && (value.is_nan() || !ty.holds(value as i128)) {
            self.claim(Demand::Holds(
                FALSE,
                "could convert a constant to an integer that cannot hold it",
            ));
        }
    }
}
