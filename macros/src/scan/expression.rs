//! Integer constant expressions in which some values may be unknown.

use super::fault::{Fault, Result, check_nesting};
use super::token::{Kind, Place};

#[derive(Clone, Copy, Debug)]
pub struct Integer {
    bits: i64,
    unsigned: bool,
}

impl Integer {
    pub fn signed(bits: i64) -> Self {
        Self { bits, unsigned: false }
    }

    pub fn get(self) -> i128 {
        if self.unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }

    /// The value of an integer literal, or of a plain character in quotes.
    pub fn parse(literal: &str) -> Option<Self> {
        if let [b'\'', character, b'\''] = *literal.as_bytes() {
            return Some(Self::signed(character.into()));
        }
        let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
        let value = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
            [b'0', b'b' | b'B', ..] => u64::from_str_radix(&digits[2..], 2),
            [b'0', ..] => u64::from_str_radix(digits, 8),
            _ => digits.parse(),
        };
        let bits = value.ok()? as i64;
        Some(Self { bits, unsigned: bits < 0 || literal.contains(['u', 'U']) })
    }
}

/// A value, or `None` where it is unknown.
pub type Value = Option<Integer>;

#[derive(Clone, Copy)]
pub enum Term {
    Value(Value),
    Operator(Kind),
}

/// The value of `terms`; unknown also where they are no expression that this module reads.
pub fn evaluate(terms: &[Term], place: Place) -> Result<Value> {
    let mut evaluator = Evaluator::new(terms, place);
    let value = evaluator.conditional(0)?;
    Ok(value.filter(|_| evaluator.terms.is_empty() && !evaluator.malformed))
}

/// As [`evaluate`], but refuses what is malformed or depends on how wide the compiler's integers
/// are. Clang evaluates the conditions of OpenCL C with 128 bits, and others with 64.
pub fn evaluate_strictly(terms: &[Term], place: Place) -> Result<Value> {
    let mut evaluator = Evaluator::new(terms, place);
    let value = evaluator.conditional(0)?;
    if evaluator.malformed || !evaluator.terms.is_empty() {
        return Err(Fault::new(place, "this condition is malformed"));
    }
    if evaluator.depends_on_width {
        return Err(Fault::new(
            place,
            "this condition overflows, divides by zero, or mixes a negative number with an unsigned one",
        ));
    }
    Ok(value.filter(|_| !evaluator.sign_is_unknown))
}

struct Evaluator<'a> {
    terms: &'a [Term],
    place: Place,
    malformed: bool,
    depends_on_width: bool,
    /// Whether an unknown arm of `?:` could make the other arm unsigned.
    sign_is_unknown: bool,
}

impl<'a> Evaluator<'a> {
    fn new(terms: &'a [Term], place: Place) -> Self {
        Self { terms, place, malformed: false, depends_on_width: false, sign_is_unknown: false }
    }

    /// Notes an unsigned value that has wrapped, or that a wider integer would hold as signed.
    fn checked(&mut self, value: Value) -> Value {
        self.depends_on_width |= value.is_some_and(|value| value.unsigned && value.bits < 0);
        value
    }

    fn eat(&mut self, punctuation: u8) -> bool {
        let found =
            matches!(self.terms, [Term::Operator(Kind::Punct(next)), ..] if *next == punctuation);
        self.terms = &self.terms[usize::from(found)..];
        found
    }

    fn conditional(&mut self, depth: usize) -> Result<Value> {
        let condition = self.binary(1, depth)?;
        if !self.eat(b'?') {
            return Ok(condition);
        }
        let yes = self.conditional(depth + 1)?;
        self.malformed |= !self.eat(b':');
        let no = self.conditional(depth + 1)?;
        let unsigned = [yes, no].iter().flatten().any(|arm| arm.unsigned);
        let chosen = condition.and_then(|condition| if condition.bits != 0 { yes } else { no });
        self.sign_is_unknown |= yes.is_none() || no.is_none();
        Ok(self.checked(chosen.map(|chosen| Integer { unsigned, ..chosen })))
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Result<Value> {
        let mut left = self.unary(depth)?;
        while let [Term::Operator(operator), rest @ ..] = self.terms
            && precedence(*operator) >= weakest
        {
            self.terms = rest;
            let right = self.binary(precedence(*operator) + 1, depth + 1)?;
            if let (Some(left), Some(right)) = (left, right) {
                self.depends_on_width |= depends_on_width(*operator, left, right);
            }
            left = apply(*operator, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Result<Value> {
        check_nesting(depth, "expressions", self.place)?;
        let Some((&first, rest)) = self.terms.split_first() else {
            self.malformed = true;
            return Ok(None);
        };
        self.terms = rest;
        let value = match first {
            Term::Value(value) => value,
            Term::Operator(Kind::Punct(b'(')) => {
                let value = self.conditional(depth + 1)?;
                self.malformed |= !self.eat(b')');
                value
            }
            Term::Operator(Kind::Punct(sign @ (b'+' | b'-' | b'~' | b'!'))) => {
                self.unary(depth + 1)?.map(|value| match sign {
                    b'-' => Integer { bits: value.bits.wrapping_neg(), ..value },
                    b'~' => Integer { bits: !value.bits, ..value },
                    b'!' => Integer::signed((value.bits == 0).into()),
                    _ => value,
                })
            }
            Term::Operator(_) => {
                self.malformed = true;
                None
            }
        };
        Ok(self.checked(value))
    }
}

/// Zero for what is no binary operator.
fn precedence(operator: Kind) -> u8 {
    match operator {
        Kind::Pair(b'|', b'|') => 1,
        Kind::Pair(b'&', b'&') => 2,
        Kind::Punct(b'|') => 3,
        Kind::Punct(b'^') => 4,
        Kind::Punct(b'&') => 5,
        Kind::Pair(b'=' | b'!', b'=') => 6,
        Kind::Punct(b'<' | b'>') | Kind::Pair(b'<' | b'>', b'=') => 7,
        Kind::Pair(b'<' | b'>', _) => 8,
        Kind::Punct(b'+' | b'-') => 9,
        Kind::Punct(b'*' | b'/' | b'%') => 10,
        _ => 0,
    }
}

fn depends_on_width(operator: Kind, left: Integer, right: Integer) -> bool {
    let (a, b, unsigned) = (left.bits, right.bits, left.unsigned || right.unsigned);
    let exact = match operator {
        Kind::Pair(b'|' | b'&', _) => return false,
        Kind::Pair(sign, b'<' | b'>') => {
            return a < 0 || !(0..63).contains(&b) || (sign == b'<' && (a << b) >> b != a);
        }
        Kind::Punct(b'+') => a.checked_add(b),
        Kind::Punct(b'-') => a.checked_sub(b),
        Kind::Punct(b'*') => a.checked_mul(b),
        Kind::Punct(b'/' | b'%') => a.checked_div(b),
        Kind::Punct(b'&') => Some(a & b),
        Kind::Punct(b'^') => Some(a ^ b),
        _ => Some(0),
    };
    let least = if unsigned { 0 } else { -i64::MAX };
    exact.is_none_or(|exact| exact.min(a).min(b) < least)
}

fn apply(operator: Kind, left: Value, right: Value) -> Value {
    let truth = |holds: bool| Some(Integer::signed(holds.into()));
    // One side can settle `&&` or `||` whatever the other is.
    if let Kind::Pair(sign @ (b'|' | b'&'), _) = operator {
        let settling = sign == b'|';
        let settled = [left, right].iter().flatten().any(|side| (side.bits != 0) == settling);
        return if settled { truth(settling) } else { left.and(right).and(truth(!settling)) };
    }
    let (left, right) = (left?, right?);
    if let Kind::Pair(sign @ (b'<' | b'>'), b'<' | b'>') = operator {
        let count = u32::try_from(right.get()).ok().filter(|&count| count < 64)?;
        let shifted = if sign == b'<' { left.get() << count } else { left.get() >> count };
        return Some(Integer { bits: shifted as i64, ..left });
    }
    let unsigned = left.unsigned || right.unsigned;
    let (a, b) = (Integer { unsigned, ..left }.get(), Integer { unsigned, ..right }.get());
    let result = match operator {
        Kind::Punct(b'<') => return truth(a < b),
        Kind::Punct(b'>') => return truth(a > b),
        Kind::Pair(b'<', _) => return truth(a <= b),
        Kind::Pair(b'>', _) => return truth(a >= b),
        Kind::Pair(sign, _) => return truth((a == b) == (sign == b'=')),
        Kind::Punct(b'|') => a | b,
        Kind::Punct(b'^') => a ^ b,
        Kind::Punct(b'&') => a & b,
        Kind::Punct(b'+') => a + b,
        Kind::Punct(b'-') => a - b,
        Kind::Punct(b'*') => a.wrapping_mul(b),
        Kind::Punct(b'/') => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Integer { bits: result as i64, unsigned })
}
