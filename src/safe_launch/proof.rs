//! Decides whether a kernel's proof holds for a launch, and remembers ranges of inputs for which it does.
//!
//! A proof has hundreds of steps, and an engine changes an argument or two in every launch. So a proof
//! that holds is evaluated for a wider range of what changed. Later launches compare their inputs with
//! that, and compute only the few steps that it left open.

use super::evaluator::{Evaluator, Range};
use super::residue::Residue;
use clhpp_check::{Formula, Input};

/// How many sets of ranges a kernel keeps, for programs that launch it with several shapes in turn.
const KEPT: usize = 8;
/// After this many failures in a row to widen a range, only every `ATTEMPTS`th attempt is made.
const ATTEMPTS: u32 = 16;
/// How many steps a residue may gain each time that its ranges are widened.
const MORE_STEPS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Proved,
    /// No work-item goes out of bounds unless the driver loses a guard, which it may.
    NeedsGuards,
    Unproved,
}

/// A verdict that holds whenever each input is in its range and the residue holds.
#[derive(Debug)]
struct Known {
    verdict: Verdict,
    ranges: Vec<Range>,
    residue: Residue,
}

#[derive(Debug)]
pub(super) struct Proof {
    keeps_guards: bool,
    /// The latest first.
    known: Vec<Known>,
    /// For a driver that loses guards, and for one that keeps them.
    evaluators: [Evaluator; 2],
    failed_attempts: u32,
}

impl Known {
    /// The loop uses no iterator, which would cost a debug build more than the launch does.
    #[inline(always)]
    fn covers(&mut self, input: impl Fn(usize) -> Range) -> bool {
        let (ranges, values): (&[Range], &mut [i64]) = (&self.ranges, &mut self.residue.values);
        let mut step: usize = 0;
        while step < ranges.len() {
            let (value, range) = (input(step), &ranges[step]);
            if value.least < range.least || value.most > range.most {
                return false;
            }
            // A fixed input stays as the residue has it, which for `KeepsGuards` is not the launch's value.
            let is_open: bool = step < values.len() && range.least != range.most;
            if is_open && values[step] != value.least as i64 {
                (values[step], self.residue.is_known_to_hold) = (value.least as i64, false);
            }
            step += 1;
        }
        self.residue.holds()
    }

    fn inputs_outside(&self, inputs: &[Range]) -> usize {
        self.ranges
            .iter()
            .zip(inputs)
            .filter(|(range, input)| range.hull(**input) != **range)
            .count()
    }
}

impl Proof {
    pub fn new(keeps_guards: bool) -> Self {
        let (known, evaluators) = Default::default();
        Self { keeps_guards, known, evaluators, failed_attempts: 0 }
    }

    #[inline(always)]
    pub fn decide(&mut self, formula: &Formula, input: impl Fn(Input) -> Range) -> Verdict {
        let wanted: &[Input] = &formula.inputs;
        if let [latest, ..] = &mut *self.known
            && latest.covers(
                #[inline(always)]
                |step| input(wanted[step]),
            )
        {
            return latest.verdict;
        }
        self.decide_anew(formula, wanted.iter().map(|&it| input(it)).collect())
    }

    #[cold]
    fn decide_anew(&mut self, formula: &Formula, inputs: Vec<Range>) -> Verdict {
        if let Some(at) = self.known.iter_mut().position(|it| it.covers(|step| inputs[step])) {
            self.known[..=at].rotate_right(1);
            return self.known[0].verdict;
        }
        let mut holds = |verdict| {
            self.evaluate(formula, &inputs, verdict).last().is_some_and(|it| it.is_true())
        };
        if inputs.contains(&Range::ANY) || !holds(Verdict::NeedsGuards) {
            return Verdict::Unproved;
        }
        let verdict = if holds(Verdict::Proved) { Verdict::Proved } else { Verdict::NeedsGuards };
        let may_try: bool =
            self.failed_attempts < ATTEMPTS || self.failed_attempts.is_multiple_of(ATTEMPTS);
        let alike =
            (0..self.known.len()).filter(|&at| may_try && self.known[at].verdict == verdict);
        let nearest = alike.min_by_key(|&at| self.known[at].inputs_outside(&inputs));
        let widened = nearest.and_then(|at| Some((at, self.widen(formula, at, &inputs)?)));
        self.failed_attempts =
            if widened.is_some() { 0 } else { self.failed_attempts.wrapping_add(1) };
        let exact = Known { verdict, ranges: inputs, residue: Residue::default() };
        let (replaced, known) = widened.unwrap_or((KEPT - 1, exact));
        if replaced < self.known.len() {
            self.known.remove(replaced);
        }
        self.known.insert(0, known);
        verdict
    }

    /// Widens `known[at]` to include `inputs`, and then further as long as its residue gains no steps.
    fn widen(&mut self, formula: &Formula, at: usize, inputs: &[Range]) -> Option<Known> {
        let (verdict, old) = (self.known[at].verdict, self.known[at].ranges.clone());
        // Near a bound of the proof the residue grows. Such launches are faster with ranges of their own.
        let most_steps: usize = match self.known[at].residue.len() {
            0 => formula.steps() / 4,
            steps => steps + MORE_STEPS,
        };
        let grown = |shift: u32| -> Vec<Range> {
            let each = old.iter().zip(inputs).map(|(old, input)| {
                let Range { least, most } = old.hull(*input);
                let margin: i128 = (most - least) >> shift;
                Range {
                    least: if least < old.least { least - margin } else { least },
                    most: if most > old.most { most + margin } else { most },
                }
            });
            each.collect()
        };
        let mut attempt = |ranges: Vec<Range>, most_steps: usize| {
            let residue = Residue::new(formula, self.evaluate(formula, &ranges, verdict))?;
            (residue.len() <= most_steps).then_some(Known { verdict, ranges, residue })
        };
        let hull: Known = attempt(grown(i128::BITS - 1), most_steps)?;
        let mut wider = (0..i128::BITS).step_by(2).map(grown).take_while(|it| *it != hull.ranges);
        wider.find_map(|ranges| attempt(ranges, hull.residue.len())).or(Some(hull))
    }

    /// The range of each step. `Verdict::NeedsGuards` assumes that the driver keeps guards.
    fn evaluate(&mut self, formula: &Formula, ranges: &[Range], verdict: Verdict) -> &[Range] {
        let keeps_guards: bool = self.keeps_guards || verdict == Verdict::NeedsGuards;
        let input = |step: usize| match formula.inputs[step] {
            Input::KeepsGuards => Range::exactly(keeps_guards.into()),
            _ => ranges[step],
        };
        self.evaluators[usize::from(keeps_guards)].evaluate(formula, input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clhpp_check::{Operation, Operator::*};
    use std::cell::Cell;

    fn formula(inputs: usize, operations: Vec<Operation>) -> Formula {
        Formula {
            inputs: (0..inputs).map(Input::Offset).chain([Input::KeepsGuards]).collect(),
            operations: operations.into_iter().map(Operation::encode).collect(),
            ..Formula::default()
        }
    }

    #[test]
    fn a_rising_position_is_seldom_outside_what_is_remembered() {
        // position <= position, which no range shows, and position * stride <= length.
        let mut operations =
            vec![Operation::Binary(AtMost, 0, 0), Operation::Binary(Multiply, 0, 1)];
        operations.extend([Operation::Binary(AtMost, 5, 2), Operation::Binary(Min, 6, 4)]);
        operations.extend((7..20).map(|step| Operation::Binary(Min, step, 3)));
        let (formula, mut proof, reads) = (formula(3, operations), Proof::new(true), Cell::new(0));
        for position in 0..=1001 {
            let verdict: Verdict = proof.decide(&formula, |input| {
                reads.set(reads.get() + 1);
                Range::exactly(if let Input::Offset(at) = input {
                    [position, 4, 4000][at]
                } else {
                    1
                })
            });
            assert_eq!(verdict == Verdict::Proved, position <= 1000);
        }
        // Such a launch reads its inputs again.
        assert!(reads.get() < 4 * 1030, "{}", reads.get());
    }

    #[test]
    fn what_is_remembered_agrees_with_evaluating_random_formulas() {
        let operators =
            [Add, Subtract, Multiply, Divide, DivideDown, Min, Max, Min, Max, AtMost, And, Xor];
        let mut seed: u64 = 1;
        let mut below = |end: u16| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) as u16 % end
        };
        for round in 0..2000 {
            let operations = (4..60).map(|step| match below(14) as usize {
                kind @ ..12 => Operation::Binary(operators[kind], below(step), below(step)),
                _ => Operation::Select(below(step), below(step), below(step)),
            });
            let (formula, keeps_guards) = (formula(3, operations.collect()), round % 2 == 0);
            let (mut proof, mut inputs) = (Proof::new(keeps_guards), [0_i128; 3]);
            for _ in 0..40 {
                inputs[below(3) as usize] += i128::from(below(9)) - 3;
                let input = |it, guards| {
                    Range::exactly(if let Input::Offset(at) = it { inputs[at] } else { guards })
                };
                let holds = |guards: bool| {
                    let input = |step: usize| input(formula.inputs[step], guards.into());
                    Evaluator::default().evaluate(&formula, input)[59].is_true()
                };
                match proof.decide(&formula, |it| input(it, 1)) {
                    Verdict::Proved => assert!(holds(keeps_guards), "{formula:?} {inputs:?}"),
                    Verdict::NeedsGuards => assert!(holds(true), "{formula:?} {inputs:?}"),
                    Verdict::Unproved => assert!(!holds(true), "{formula:?} {inputs:?}"),
                }
            }
        }
    }
}
