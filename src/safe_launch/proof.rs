//! Decides whether a kernel's proof holds for a launch, and remembers ranges of inputs for which it does.
//!
//! A proof has hundreds of steps, and an engine changes an argument or two in every launch. So a proof
//! that holds is tried for a wider range of what changed, and later launches only compare with that.

use super::evaluator::{Evaluator, Range};
use clhpp_check::{Formula, Input};

/// How many sets of ranges a kernel keeps, for programs that launch it with several shapes in turn.
const KEPT: usize = 8;
/// After this many ranges in a row that could not grow, only one in as many launches tries again.
const ATTEMPTS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Proved,
    /// No work-item goes out of bounds unless the driver loses a guard, which it may.
    NeedsGuards,
    Unproved,
}

/// A verdict that holds whenever each input is in its range.
#[derive(Debug)]
struct Known {
    verdict: Verdict,
    ranges: Vec<Range>,
}

#[derive(Debug)]
pub(super) struct Proof {
    keeps_guards: bool,
    /// Those of this launch.
    inputs: Vec<Range>,
    /// The latest first.
    known: Vec<Known>,
    /// For a driver that loses guards, and for one that keeps them.
    evaluators: [Evaluator; 2],
    failed_attempts: u32,
}

impl Proof {
    #[inline]
    pub fn new(formula: &Formula, keeps_guards: bool) -> Self {
        let (known, evaluators) = Default::default();
        let inputs = vec![Range::ANY; formula.inputs.len()];
        Self { keeps_guards, inputs, known, evaluators, failed_attempts: 0 }
    }

    /// The loops use no iterators, which would cost a debug build more than the launch does.
    #[inline(always)]
    pub fn decide(&mut self, formula: &Formula, input: impl Fn(Input) -> Range) -> Verdict {
        let (wanted, mut step): (&[Input], usize) = (&formula.inputs, 0);
        if let [Known { verdict, ranges }, ..] = &*self.known {
            let ranges: &[Range] = ranges;
            while step < wanted.len() && is_inside(input(wanted[step]), &ranges[step]) {
                step += 1;
            }
            if step == wanted.len() {
                return *verdict;
            }
        }
        self.inputs.iter_mut().zip(wanted).for_each(|(value, wanted)| *value = input(*wanted));
        self.decide_anew(formula)
    }

    #[cold]
    #[inline]
    fn decide_anew(&mut self, formula: &Formula) -> Verdict {
        let outside = |known: &Known| {
            self.inputs
                .iter()
                .zip(&known.ranges)
                .filter(|(value, range)| !is_inside(**value, range))
                .count()
        };
        let nearest =
            self.known.iter().map(outside).enumerate().min_by_key(|&(_, outside)| outside);
        if let Some((at, 0)) = nearest {
            self.known[..=at].rotate_right(1);
            return self.known[0].verdict;
        }
        let inputs: Vec<Range> = self.inputs.clone();
        if !self.holds(formula, &inputs, Verdict::NeedsGuards) {
            return Verdict::Unproved;
        }
        let is_proved: bool = self.keeps_guards || self.holds(formula, &inputs, Verdict::Proved);
        let verdict = if is_proved { Verdict::Proved } else { Verdict::NeedsGuards };
        let may_try: bool =
            self.failed_attempts < ATTEMPTS || self.failed_attempts.is_multiple_of(ATTEMPTS);
        let nearest =
            nearest.map(|(at, _)| at).filter(|&at| may_try && self.known[at].verdict == verdict);
        let widened = nearest.and_then(|at| Some((at, self.widen(formula, at, &inputs)?)));
        self.failed_attempts =
            if widened.is_some() { 0 } else { self.failed_attempts.wrapping_add(1) };
        let (replaced, ranges) = widened.unwrap_or((KEPT - 1, inputs));
        if replaced < self.known.len() {
            self.known.remove(replaced);
        }
        self.known.insert(0, Known { verdict, ranges });
        verdict
    }

    /// The ranges of `known[at]`, grown to hold `inputs` and as much beyond them as its verdict allows.
    #[inline]
    fn widen(&mut self, formula: &Formula, at: usize, inputs: &[Range]) -> Option<Vec<Range>> {
        let (verdict, old) = (self.known[at].verdict, self.known[at].ranges.clone());
        let grown = |shift: u32| -> Vec<Range> {
            let each = old.iter().zip(inputs).map(|(old, input)| {
                let Range { least, most } = old.hull(*input);
                let margin: i128 = most.saturating_sub(least) >> shift;
                Range {
                    least: if least < old.least { least.saturating_sub(margin) } else { least },
                    most: if most > old.most { most.saturating_add(margin) } else { most },
                }
            });
            each.collect()
        };
        let hull: Vec<Range> = grown(i128::BITS - 1);
        self.holds(formula, &hull, verdict).then_some(())?;
        let mut wider = (0..i128::BITS).step_by(2).map(grown).take_while(|ranges| *ranges != hull);
        let wider: Option<Vec<Range>> = wider.find(|ranges| self.holds(formula, ranges, verdict));
        wider.or(Some(hull))
    }

    /// Whether the proof is at least as good as `verdict` for all inputs in `ranges`.
    #[inline]
    fn holds(&mut self, formula: &Formula, ranges: &[Range], verdict: Verdict) -> bool {
        let keeps_guards: bool = self.keeps_guards || verdict == Verdict::NeedsGuards;
        let input = |step: usize| match formula.inputs[step] {
            Input::KeepsGuards => Range::exactly(keeps_guards.into()),
            _ => ranges[step],
        };
        let values: &[Range] = self.evaluators[usize::from(keeps_guards)].evaluate(formula, input);
        values.last().is_some_and(|last| last.is_true())
    }
}

#[inline(always)]
fn is_inside(value: Range, range: &Range) -> bool {
    range.least <= value.least && value.most <= range.most
}

#[test]
fn a_remembered_range_never_passes_what_the_proof_refuses() {
    use clhpp_check::{Operation, Operator};
    // position * stride <= length, and the driver keeps guards.
    let operations = [
        Operation::Binary(Operator::Multiply, 0, 1),
        Operation::Binary(Operator::AtMost, 4, 2),
        Operation::Binary(Operator::Min, 5, 3),
    ];
    let formula = Formula {
        inputs: (0..3).map(Input::Offset).chain([Input::KeepsGuards]).collect(),
        operations: operations.into_iter().map(Operation::encode).collect(),
        ..Formula::default()
    };
    for (keeps_guards, passed) in [(true, Verdict::Proved), (false, Verdict::NeedsGuards)] {
        let (mut proof, reads) = (Proof::new(&formula, keeps_guards), std::cell::Cell::new(0));
        let mut check = |values @ [position, stride, length]: [i128; 3]| {
            let verdict = proof.decide(&formula, |input| {
                reads.set(reads.get() + 1);
                Range::exactly(if let Input::Offset(at) = input { values[at] } else { 0 })
            });
            assert_eq!(
                verdict,
                if position * stride <= length { passed } else { Verdict::Unproved }
            );
        };
        (0..=1000).for_each(|position| check([position, 4, 4000]));
        // A launch outside the latest ranges reads its inputs again.
        assert!(reads.get() < 4 * 1030, "{}", reads.get());
        (0..5000)
            .for_each(|seed| check([seed * 37 % 1100 - 50, seed % 11 - 2, 4000 - seed % 3 * 1500]));
    }
}
