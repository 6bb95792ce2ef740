//! Binary operators, and the one evaluator of constants.

use super::numeric::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    NotEqual,
    And,
    Xor,
    Or,
    LogicalAnd,
    LogicalOr,
}

use Operator::*;

/// In the order of the variants, each with its spelling and its precedence.
const OPERATORS: [(Operator, &str, u8); 18] = [
    (Multiply, "*", 13),
    (Divide, "/", 13),
    (Remainder, "%", 13),
    (Add, "+", 12),
    (Subtract, "-", 12),
    (ShiftLeft, "<<", 11),
    (ShiftRight, ">>", 11),
    (Less, "<", 10),
    (Greater, ">", 10),
    (AtMost, "<=", 10),
    (AtLeast, ">=", 10),
    (Equal, "==", 9),
    (NotEqual, "!=", 9),
    (And, "&", 8),
    (Xor, "^", 7),
    (Or, "|", 6),
    (LogicalAnd, "&&", 5),
    (LogicalOr, "||", 4),
];

impl Operator {
    pub fn spelled(text: &[u8]) -> Option<Self> {
        OPERATORS.iter().find(|row| row.1.as_bytes() == text).map(|row| row.0)
    }

    pub fn spelling(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    /// An operator with a greater number binds more tightly.
    pub fn precedence(self) -> u8 {
        OPERATORS[self as usize].2
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Less | Greater | AtMost | AtLeast | Equal | NotEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, ShiftLeft | ShiftRight)
    }

    /// Whether C leaves its result undefined if that does not fit a signed type.
    pub fn can_overflow(self) -> bool {
        matches!(self, Add | Subtract | Multiply | ShiftLeft)
    }

    /// The result for two constants, of which the left has the type `ty`. Overflow wraps, and a
    /// division by zero has no result.
    pub fn apply(self, ty: Scalar, a: i128, b: i128) -> Option<i128> {
        let count = b.rem_euclid(i128::from(ty.size() * 8));
        Some(ty.wrap(match self {
            Multiply => a.wrapping_mul(b),
            Divide => a.checked_div(b)?,
            Remainder => a.checked_rem(b)?,
            Add => a + b,
            Subtract => a - b,
            ShiftLeft => a << count,
            ShiftRight => a >> count,
            Less => (a < b).into(),
            Greater => (a > b).into(),
            AtMost => (a <= b).into(),
            AtLeast => (a >= b).into(),
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
            And | LogicalAnd => a & b,
            Xor => a ^ b,
            Or | LogicalOr => a | b,
        }))
    }
}
