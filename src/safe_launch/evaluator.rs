//! Evaluates a formula on ranges of inputs, and repeats only the operations whose inputs have changed.

use clhpp_check::{Formula, Operation, Operator};

/// The values that a step can take while the inputs stay in their ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub least: i128,
    pub most: i128,
}

impl Range {
    /// The range of a step that may overflow, or that needs an unknown input.
    pub const ANY: Self = Self { least: i128::MIN, most: i128::MAX };

    #[inline(always)]
    pub fn exactly(value: i128) -> Self {
        Self { least: value, most: value }
    }

    #[inline(always)]
    pub fn is_true(self) -> bool {
        self.least > 0 || self.most < 0
    }

    pub fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// `None` if it may overflow, or nothing useful is known.
    fn apply(operator: Operator, a: Self, b: Self) -> Option<Self> {
        use Operator::*;
        if a.least == a.most && b.least == b.most {
            return operator.apply(a.least, b.least).map(Self::exactly);
        }
        if a == Self::ANY || b == Self::ANY {
            return None;
        }
        match operator {
            And | Or | Xor if a.least < 0 || b.least < 0 => None,
            And => Some(Self { least: 0, most: a.most.min(b.most) }),
            Or | Xor => Some(Self { least: 0, most: Smear.apply(a.most | b.most, 0)? }),
            Divide | DivideDown if b.least <= 0 => Some(a.hull(Self::exactly(0))),
            // With one operand fixed, these only rise or only fall with the other.
            Add | Subtract | Multiply | Divide | DivideDown | Min | Max | AtMost | Power
            | Smear => {
                let at = |a: i128, b: i128| operator.apply(a, b).map(Self::exactly);
                let (low, high) = (at(a.least, b.least)?, at(a.most, b.most)?);
                Some(low.hull(high).hull(at(a.least, b.most)?).hull(at(a.most, b.least)?))
            }
        }
    }
}

/// In a set of inputs, this stands for the constants. Inputs share the other 63 bits.
const CONSTANTS: u64 = 1 << 63;

#[derive(Debug, Default)]
pub(super) struct Evaluator {
    /// The range of each step.
    values: Vec<Range>,
    /// For each step, the set of inputs that it depends on.
    needs: Vec<u64>,
}

impl Evaluator {
    /// The range of each step. `formula` must be the same in every call.
    pub fn evaluate(&mut self, formula: &Formula, input: impl Fn(usize) -> Range) -> &[Range] {
        let mut changed: u64 = if self.values.is_empty() { self.start(formula) } else { 0 };
        for (step, known) in self.values[..formula.inputs.len()].iter_mut().enumerate() {
            let value: Range = input(step);
            changed |= u64::from(std::mem::replace(known, value) != value) << (step % 63);
        }
        if changed != 0 {
            self.update(formula, changed);
        }
        &self.values
    }

    /// Returns the set of all inputs.
    #[cold]
    fn start(&mut self, formula: &Formula) -> u64 {
        self.values = vec![Range::ANY; formula.steps()];
        self.needs = Vec::from_iter((0..formula.inputs.len()).map(|step| 1 << (step % 63)));
        for &word in formula.operations.iter() {
            let operands = Operation::decode(word).operands();
            self.needs.push(operands.fold(CONSTANTS, |set, step| set | self.needs[step]));
        }
        u64::MAX
    }

    fn update(&mut self, formula: &Formula, changed: u64) {
        let (values, needs): (&mut [Range], &[u64]) = (&mut self.values, &self.needs);
        let (operations, first): (&[u64], usize) = (&formula.operations, formula.inputs.len());
        for step in first..values.len() {
            if needs[step] & changed == 0 {
                continue;
            }
            values[step] = match Operation::decode(operations[step - first]) {
                Operation::Constant(index) => Range::exactly(formula.constants[index as usize]),
                Operation::Binary(operator, a, b) => {
                    Range::apply(operator, values[a as usize], values[b as usize])
                        .unwrap_or(Range::ANY)
                }
                Operation::Select(truth, a, b) => match values[truth as usize] {
                    Range { least: 0, most: 0 } => values[b as usize],
                    truth if truth.is_true() => values[a as usize],
                    _ => values[a as usize].hull(values[b as usize]),
                },
            };
        }
    }
}

#[test]
fn the_range_of_an_operation_holds_each_of_its_values() {
    use Operator::*;
    let ranges = || (-5..6).flat_map(|least| (least..6).map(move |most| Range { least, most }));
    let all =
        [Add, Subtract, Multiply, Divide, DivideDown, Min, Max, AtMost, And, Or, Xor, Power, Smear];
    for (operator, a) in all.into_iter().flat_map(|it| ranges().map(move |a| (it, a))) {
        for b in ranges() {
            let range: Range = Range::apply(operator, a, b).unwrap_or(Range::ANY);
            for (x, y) in (a.least..=a.most).flat_map(|x| (b.least..=b.most).map(move |y| (x, y))) {
                let value = Range::exactly(operator.apply(x, y).unwrap());
                assert_eq!(
                    range.hull(value),
                    range,
                    "{operator:?} of {x} in {a:?} and {y} in {b:?}"
                );
            }
        }
    }
}

#[test]
fn it_agrees_with_a_fresh_evaluation_whichever_inputs_change() {
    use Operator::{Add, Max, Multiply};
    // More inputs than a set has bits. Steps 70 to 139 are their running sums.
    let mut operations = vec![Operation::Constant(0)];
    operations.extend((1..70).map(|input| Operation::Binary(Add, input, 69 + input)));
    operations.extend([Operation::Binary(Multiply, 139, 0), Operation::Binary(Max, 140, 1)]);
    let formula = Formula {
        inputs: (0..70).map(clhpp_check::Input::Offset).collect(),
        constants: vec![5].into(),
        operations: operations.into_iter().map(Operation::encode).collect(),
    };
    let (mut evaluator, mut inputs) = (Evaluator::default(), [1_i128; 70]);
    for (at, value) in [(0, 1), (0, 2), (0, 3), (69, 7), (6, 9), (0, i128::MAX), (1, 4), (0, -8)] {
        inputs[at] = value;
        let sum: i128 = 5 + inputs[1..].iter().sum::<i128>();
        let expected =
            sum.checked_mul(inputs[0]).map_or(Range::ANY, |it| Range::exactly(it.max(inputs[1])));
        assert_eq!(
            evaluator.evaluate(&formula, |step| Range::exactly(inputs[step]))[141],
            expected
        );
    }
}
