//! The arithmetic that a launch does.

use std::borrow::Cow;

/// One of the ids and sizes that a work-item can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are named after the built-in functions")]
pub enum Item {
    GlobalId,
    LocalId,
    GroupId,
    LocalSize,
    NumGroups,
}

/// A number that a launch knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Input {
    /// The integer of `bytes` bytes at `offset` in a parameter that is passed by value.
    Value { parameter: usize, offset: usize, bytes: usize, is_signed: bool },
    /// The size of a buffer or of local memory, in whole units of `unit` bytes.
    Length { parameter: usize, unit: usize },
    /// An image's width, height, and depth or number of layers.
    Extent { parameter: usize, axis: usize },
    /// The [flags](crate::protocol) of an image or a sampler.
    Flags { parameter: usize },
    /// The global offset along an axis.
    Offset(usize),
    /// The global size along an axis.
    GlobalSize(usize),
    /// The least size that a work-group may get along an axis.
    LeastLocalSize(usize),
    /// The greatest such size.
    MostLocalSize(usize),
    /// The number of axes.
    Dimensions,
    /// 0 if the driver may run a work-item that a guard excludes, and otherwise 1.
    KeepsGuards,
    /// What one work-item that is being tried gets along an axis.
    Tried(Item, usize),
}

/// An operator on whole numbers. A truth is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the others mean what they do in Rust")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounded towards zero. A divisor that is not positive gives zero.
    Divide,
    /// Likewise, but rounded down.
    DivideDown,
    Min,
    Max,
    AtMost,
    And,
    Or,
    Xor,
    /// Two to the power of the first operand, which is clamped to 0 to 64.
    Power,
    /// The first operand with every bit below its highest set, or zero if it is negative.
    Smear,
}

use Operator::*;

const OPERATORS: [Operator; 13] =
    [Add, Subtract, Multiply, Divide, DivideDown, Min, Max, AtMost, And, Or, Xor, Power, Smear];

impl Operator {
    /// The result, or `None` on overflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        Some(match self {
            Add => a.checked_add(b)?,
            Subtract => a.checked_sub(b)?,
            Multiply => a.checked_mul(b)?,
            Divide | DivideDown if b <= 0 => 0,
            Divide => a / b,
            DivideDown => a.div_euclid(b),
            Min if a < b => a,
            Max if a > b => a,
            Min | Max => b,
            AtMost => (a <= b) as i128,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Power => 1 << a.clamp(0, 64),
            Smear if a <= 0 => 0,
            Smear => i128::MAX >> (a.leading_zeros() - 1),
        })
    }
}

/// One step of a [`Formula`]. Its operands are the numbers of earlier steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// An index into the formula's constants.
    Constant(u16),
    /// An operator and its two operands.
    Binary(Operator, u16, u16),
    /// The second operand if the first is not zero, and otherwise the third.
    Select(u16, u16, u16),
}

impl Operation {
    const CONSTANT: u64 = OPERATORS.len() as u64;

    /// The operation as one number, which Rust compiles much faster than an enum.
    pub fn encode(self) -> u64 {
        let (code, [a, b, c]): (u64, [u16; 3]) = match self {
            Self::Binary(operator, a, b) => (operator as u64, [a, b, 0]),
            Self::Constant(index) => (Self::CONSTANT, [index, 0, 0]),
            Self::Select(truth, a, b) => (Self::CONSTANT + 1, [truth, a, b]),
        };
        code | u64::from(a) << 8 | u64::from(b) << 24 | u64::from(c) << 40
    }

    /// The inverse of [`encode`](Self::encode).
    #[inline(always)]
    pub const fn decode(word: u64) -> Self {
        let (a, b, c) = ((word >> 8) as u16, (word >> 24) as u16, (word >> 40) as u16);
        match word & 0xff {
            code @ ..Self::CONSTANT => Self::Binary(OPERATORS[code as usize], a, b),
            Self::CONSTANT => Self::Constant(a),
            _ => Self::Select(a, b, c),
        }
    }

    /// Its value, given those of the steps before it. `None` if a number overflows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, constants: &[i128], steps: &[i128]) -> Option<i128> {
        match self {
            Self::Constant(index) => Some(constants[index as usize]),
            Self::Binary(operator, a, b) => operator.apply(steps[a as usize], steps[b as usize]),
            Self::Select(truth, a, b) => {
                Some(steps[if steps[truth as usize] != 0 { a } else { b } as usize])
            }
        }
    }

    /// The steps that it reads.
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let (steps, count): ([u16; 3], usize) = match self {
            Self::Constant(_) => ([0; 3], 0),
            Self::Binary(_, a, b) => ([a, b, 0], 2),
            Self::Select(truth, a, b) => ([truth, a, b], 3),
        };
        steps.into_iter().take(count).map(usize::from)
    }
}

/// A computation without branches. Its steps are the inputs, and then the operations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    /// What it reads of the launch.
    pub inputs: Cow<'static, [Input]>,
    /// The numbers that operations name.
    pub constants: Cow<'static, [i128]>,
    /// Each is an encoded [`Operation`].
    pub operations: Cow<'static, [u64]>,
}

impl Formula {
    /// The number of its steps.
    #[inline(always)]
    pub fn steps(&self) -> usize {
        self.inputs.len() + self.operations.len()
    }

    /// The value of each step, or `None` where it needs an input that is not known, or overflows.
    pub fn evaluate(&self, input: impl Fn(Input) -> Option<i128>) -> Vec<Option<i128>> {
        let mut known: Vec<Option<i128>> =
            self.inputs.iter().map(|&wanted| input(wanted)).collect();
        let mut values: Vec<i128> = known.iter().map(|value| value.unwrap_or(0)).collect();
        for operation in self.operations.iter().map(|&word| Operation::decode(word)) {
            let is_known = operation.operands().all(|step| known[step].is_some());
            known.push(operation.apply(&self.constants, &values).filter(|_| is_known));
            values.push(known[values.len()].unwrap_or(0));
        }
        known
    }
}

#[test]
fn every_operation_survives_its_encoding() {
    let binary = OPERATORS.map(|operator| Operation::Binary(operator, 1, u16::MAX));
    for operation in
        binary.into_iter().chain([Operation::Constant(7), Operation::Select(u16::MAX, 2, 3)])
    {
        assert_eq!(Operation::decode(operation.encode()), operation);
    }
}
