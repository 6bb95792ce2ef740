//! Evaluates a formula again and again, and repeats only the operations whose inputs have changed.

use clhpp_check::{Formula, Input, Operation};

/// The value of a step that overflows, or that needs an input which is not known.
pub(super) const UNKNOWN: i128 = i128::MIN;

/// In a set of inputs, this stands for the constants. Inputs share the other 63 bits.
const CONSTANTS: u64 = 1 << 63;

#[derive(Debug, Default)]
pub(super) struct Evaluator {
    /// Of each step.
    values: Vec<i128>,
    /// For each step, the set of inputs that it depends on.
    needs: Vec<u64>,
    /// The set that changed last, and the steps that depend on it.
    changed: u64,
    affected: Vec<(usize, Operation)>,
}

impl Evaluator {
    /// The value of each step. `formula` must be the same in every call.
    ///
    /// The loops use no iterators, which would cost a debug build more than the launch does.
    #[inline]
    pub fn evaluate(&mut self, formula: &Formula, input: impl Fn(Input) -> i128) -> &[i128] {
        let (inputs, mut changed, mut step): (&[Input], u64, usize) = (&formula.inputs, 0, 0);
        if self.changed == 0 {
            self.start(formula);
            changed = u64::MAX;
        }
        let values: &mut [i128] = &mut self.values;
        while step < inputs.len() {
            let value: i128 = input(inputs[step]);
            if value != values[step] {
                values[step] = value;
                changed |= 1 << (step % 63);
            }
            step += 1;
        }
        if changed != 0 {
            self.update(formula, changed);
        }
        &self.values
    }

    #[cold]
    fn start(&mut self, formula: &Formula) {
        self.values = vec![UNKNOWN; formula.steps()];
        self.needs = Vec::from_iter((0..formula.inputs.len()).map(|step| 1 << (step % 63)));
        for &word in formula.operations.iter() {
            let operands = Operation::decode(word).operands();
            self.needs.push(operands.fold(CONSTANTS, |set, step| set | self.needs[step]));
        }
    }

    #[inline]
    fn update(&mut self, formula: &Formula, changed: u64) {
        if changed != self.changed {
            let steps = (formula.inputs.len()..).zip(formula.operations.iter());
            let steps = steps.filter(|(step, _)| self.needs[*step] & changed != 0);
            self.affected.clear();
            self.affected.extend(steps.map(|(step, &word)| (step, Operation::decode(word))));
            self.changed = changed;
        }
        let (values, mut rest): (&mut [i128], &[_]) = (&mut self.values, &self.affected);
        while let [(step, operation), later @ ..] = rest {
            values[*step] = match *operation {
                Operation::Constant(index) => formula.constants[index as usize],
                Operation::Binary(operator, a, b) => match (values[a as usize], values[b as usize])
                {
                    (UNKNOWN, _) | (_, UNKNOWN) => UNKNOWN,
                    (a, b) => match operator.apply(a, b) {
                        Some(value) => value,
                        None => UNKNOWN,
                    },
                },
                Operation::Select(truth, a, b) => match values[truth as usize] {
                    UNKNOWN => UNKNOWN,
                    0 => values[b as usize],
                    _ => values[a as usize],
                },
            };
            rest = later;
        }
    }
}

/// Whether a step is known to be true.
#[inline(always)]
pub(super) fn is_true(value: i128) -> bool {
    value != 0 && value != UNKNOWN
}

#[test]
fn it_agrees_with_a_fresh_evaluation_whichever_inputs_change() {
    use clhpp_check::Operator::{Add, Max, Multiply};
    // More inputs than a set has bits. Steps 70 to 139 are their running sums.
    let mut operations = vec![Operation::Constant(0)];
    operations.extend((1..70).map(|input| Operation::Binary(Add, input, 69 + input)));
    operations.extend([Operation::Binary(Multiply, 139, 0), Operation::Binary(Max, 140, 1)]);
    let formula = Formula {
        inputs: (0..70).map(Input::Offset).collect(),
        constants: vec![5].into(),
        operations: operations.into_iter().map(Operation::encode).collect(),
    };
    let (mut evaluator, mut inputs) = (Evaluator::default(), [1_i128; 70]);
    for (at, value) in [(0, 1), (0, 2), (0, 3), (69, 7), (6, 9), (0, i128::MAX), (1, 4), (0, -8)] {
        inputs[at] = value;
        let input = |input| if let Input::Offset(at) = input { inputs[at] } else { UNKNOWN };
        let sum: i128 = 5 + inputs[1..].iter().sum::<i128>();
        let expected = sum.checked_mul(inputs[0]).map_or(UNKNOWN, |it| it.max(inputs[1]));
        assert_eq!(evaluator.evaluate(&formula, input)[141], expected);
    }
}
