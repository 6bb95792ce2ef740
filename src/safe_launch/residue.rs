//! What is left to compute of a formula when its inputs are known to be in some ranges.

use super::evaluator::Range;
use clhpp_check::{Formula, Operation, Operator};

/// How far back a step looks for an equal one. Looking at all would take long in a large formula.
const RECENT_STEPS: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Residue {
    /// The value of each step. A step that the ranges determine never changes.
    pub values: Vec<i64>,
    /// The steps that the ranges do not determine, and that the formula's result needs.
    steps: Vec<(usize, Operation)>,
    /// The step that holds the formula's result, or `None` if the ranges alone make it true.
    result: Option<usize>,
    /// Whoever changes an input in `values` must clear this.
    pub is_known_to_hold: bool,
}

/// Whether `step` is a chain of minima that takes in `part`. A proof joins its conditions so, and many
/// of them become equal once most inputs are fixed.
fn is_minimum_with(step: u16, part: u16, steps: &[(usize, Operation)]) -> bool {
    let operands =
        |step: u16| match steps[steps.binary_search_by_key(&step.into(), |it| it.0).ok()?].1 {
            Operation::Binary(Operator::Min, a, b) => Some([a, b]),
            _ => None,
        };
    let chain = std::iter::successors(operands(step), |&[a, b]| operands(a.max(b)));
    chain.take(RECENT_STEPS).any(|both| both.contains(&part))
}

/// The operand that an operation yields everywhere in `ranges`.
fn chosen(operation: Operation, ranges: &[Range], steps: &[(usize, Operation)]) -> Option<u16> {
    use Operator::*;
    let is_at_most = |a: u16, b: u16| {
        a == b
            || ranges[a as usize].most <= ranges[b as usize].least
            || is_minimum_with(a, b, steps)
    };
    let is_zero = |step: u16| ranges[step as usize] == Range::exactly(0);
    match operation {
        Operation::Binary(operator @ (Min | Max), a, b) if is_at_most(a, b) || is_at_most(b, a) => {
            Some(if is_at_most(a, b) == (operator == Min) { a } else { b })
        }
        Operation::Binary(Add | Subtract, a, b) if is_zero(b) => Some(a),
        Operation::Binary(Add, a, b) if is_zero(a) => Some(b),
        Operation::Select(truth, a, _) if ranges[truth as usize].is_true() => Some(a),
        Operation::Select(truth, _, b) if is_zero(truth) => Some(b),
        _ => None,
    }
}

impl Residue {
    /// `ranges` has the range of each step. `None` if the formula is false in all of them, or if what
    /// is left of it needs more than 64 bits.
    pub fn new(formula: &Formula, ranges: &[Range]) -> Option<Self> {
        match *ranges.last()? {
            last if last.is_true() => return Some(Self::default()),
            last if last == Range::exactly(0) => return None,
            _ => {}
        }
        // For each step, the earliest that is known to equal it.
        let (mut same, mut constants) = (Vec::<u16>::new(), Vec::<usize>::new());
        let mut first_equal = |step: usize| {
            (ranges[step].least == ranges[step].most).then(|| {
                let earlier = constants.iter().copied().find(|&it| ranges[it] == ranges[step]);
                constants.extend(earlier.is_none().then_some(step));
                earlier.unwrap_or(step)
            })
        };
        same.extend((0..formula.inputs.len()).map(|step| first_equal(step).unwrap_or(step) as u16));
        let mut steps: Vec<(usize, Operation)> = Vec::new();
        for (step, &word) in (same.len()..).zip(formula.operations.iter()) {
            let of = |operand: u16| same[operand as usize];
            let operation = match Operation::decode(word) {
                Operation::Binary(operator, a, b) => Operation::Binary(operator, of(a), of(b)),
                Operation::Select(truth, a, b) => Operation::Select(of(truth), of(a), of(b)),
                constant => constant,
            };
            let mut recent = steps.iter().rev().take(RECENT_STEPS);
            let equal: Option<usize> = first_equal(step)
                .or_else(|| chosen(operation, ranges, &steps).map(usize::from))
                .or_else(|| recent.find(|it| it.1 == operation).map(|it| it.0));
            same.push(equal.unwrap_or(step) as u16);
            steps.extend(equal.is_none().then_some((step, operation)));
        }
        let (result, mut is_needed) = (usize::from(*same.last()?), vec![false; same.len()]);
        is_needed[result] = true;
        for (step, operation) in steps.iter().rev() {
            operation.operands().for_each(|operand| is_needed[operand] |= is_needed[*step]);
        }
        steps.retain(|(step, _)| is_needed[*step]);
        let fits = |it: &Range| it.least >= i64::MIN.into() && it.most <= i64::MAX.into();
        ranges.iter().zip(is_needed).all(|(range, is_needed)| !is_needed || fits(range)).then(
            || Self {
                values: ranges.iter().map(|it| it.least as i64).collect(),
                steps,
                result: Some(result),
                is_known_to_hold: false,
            },
        )
    }

    pub fn len(&self) -> usize {
        self.steps.len() + usize::from(self.result.is_some())
    }

    /// Whether the formula is true for the inputs in `values`.
    #[inline(always)]
    pub fn holds(&mut self) -> bool {
        let (Some(result), false) = (self.result, self.is_known_to_hold) else { return true };
        let (values, mut rest): (&mut [i64], &[_]) = (&mut self.values, &self.steps);
        while let [(step, operation), later @ ..] = rest {
            values[*step] = match *operation {
                Operation::Binary(operator, a, b) => {
                    match operator.apply(values[a as usize] as i128, values[b as usize] as i128) {
                        Some(value) => value as i64,
                        None => return false,
                    }
                }
                Operation::Select(truth, a, b) => {
                    values[if values[truth as usize] != 0 { a } else { b } as usize]
                }
                Operation::Constant(_) => unreachable!("the ranges determine a constant"),
            };
            rest = later;
        }
        self.is_known_to_hold = values[result] != 0;
        self.is_known_to_hold
    }
}
