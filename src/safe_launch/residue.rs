//! What is left to compute of a formula when its inputs are known to be in some ranges.

use super::evaluator::Range;
use clhpp_check::{Formula, Operation, Operator};

#[derive(Debug, Default)]
pub(super) struct Residue {
    /// The value of each step. A step that the ranges determine never changes.
    pub values: Vec<i128>,
    /// The steps that the ranges do not determine, and that the formula's result needs.
    steps: Vec<(usize, Operation)>,
    /// The step that holds the formula's result, or `None` if the ranges alone make it true.
    result: Option<usize>,
    /// Whoever changes an input in `values` must clear this.
    pub is_known_to_hold: bool,
}

/// The operand that an operation yields everywhere in `ranges`.
#[inline]
fn chosen(operation: Operation, ranges: &[Range]) -> Option<u16> {
    let is_at_most = |a: u16, b: u16| ranges[a as usize].most <= ranges[b as usize].least;
    match operation {
        Operation::Binary(operator @ (Operator::Min | Operator::Max), a, b)
            if is_at_most(a, b) || is_at_most(b, a) =>
        {
            Some(if is_at_most(a, b) == (operator == Operator::Min) { a } else { b })
        }
        Operation::Select(truth, a, _) if ranges[truth as usize].is_true() => Some(a),
        Operation::Select(truth, _, b) if ranges[truth as usize] == Range::exactly(0) => Some(b),
        _ => None,
    }
}

impl Residue {
    /// `ranges` has the range of each step. `None` if the formula is false in all of them.
    #[inline]
    pub fn new(formula: &Formula, ranges: &[Range]) -> Option<Self> {
        match *ranges.last()? {
            last if last.is_true() => return Some(Self::default()),
            last if last == Range::exactly(0) => return None,
            _ => {}
        }
        // For each step, the earliest that is known to equal it.
        let mut same: Vec<u16> = Vec::from_iter(0..formula.inputs.len() as u16);
        let mut steps: Vec<(usize, Operation)> = Vec::new();
        for (step, &word) in (same.len()..).zip(formula.operations.iter()) {
            let of = |operand: u16| same[operand as usize];
            let operation = match Operation::decode(word) {
                Operation::Binary(operator, a, b) => Operation::Binary(operator, of(a), of(b)),
                Operation::Select(truth, a, b) => Operation::Select(of(truth), of(a), of(b)),
                constant => constant,
            };
            same.push(chosen(operation, ranges).unwrap_or(step as u16));
            steps.extend((ranges[step].least != ranges[step].most).then_some((step, operation)));
        }
        let (result, mut is_needed) = (usize::from(*same.last()?), vec![false; same.len()]);
        is_needed[result] = true;
        for (step, operation) in steps.iter().rev() {
            operation.operands().for_each(|operand| is_needed[operand] |= is_needed[*step]);
        }
        steps.retain(|(step, _)| is_needed[*step]);
        Some(Self {
            values: ranges.iter().map(|it| it.least).collect(),
            steps,
            result: Some(result),
            is_known_to_hold: false,
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.steps.len() + usize::from(self.result.is_some())
    }

    /// Whether the formula is true for the inputs in `values`.
    #[inline(always)]
    pub fn holds(&mut self) -> bool {
        let (Some(result), false) = (self.result, self.is_known_to_hold) else { return true };
        let (values, mut rest): (&mut [i128], &[_]) = (&mut self.values, &self.steps);
        while let [(step, operation), later @ ..] = rest {
            let Some(value) = operation.apply(&[], values) else { return false };
            (values[*step], rest) = (value, later);
        }
        self.is_known_to_hold = values[result] != 0;
        self.is_known_to_hold
    }
}
