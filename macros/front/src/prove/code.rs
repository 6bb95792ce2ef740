//! The arithmetic that a launch does, as a graph. Whatever is the same for all launches is folded.

use std::collections::HashMap;

use clhpp_check::{Input, Operator};

/// A whole number that a launch computes. A truth is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number(pub u32);

pub const NO: Number = Number(0);
pub const YES: Number = Number(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Constant(i128),
    Input(Input),
    Binary(Operator, Number, Number),
    Select(Number, Number, Number),
}

/// The least and the greatest value over all launches.
type Range = (i128, i128);
const UNBOUNDED: Range = (i128::MIN, i128::MAX);

pub struct Code {
    pub steps: Vec<Step>,
    spans: Vec<Range>,
    /// Whether each step depends on [`Input::KeepsGuards`].
    needs_guards: Vec<bool>,
    known: HashMap<Step, Number>,
}

impl Code {
    pub fn new() -> Self {
        let mut code = Self {
            steps: Vec::new(),
            spans: Vec::new(),
            needs_guards: Vec::new(),
            known: HashMap::new(),
        };
        code.constant(0);
        code.constant(1);
        code
    }

    fn push(&mut self, step: Step, span: Range) -> Number {
        if span.0 == span.1 && step != Step::Constant(span.0) {
            return self.constant(span.0);
        }
        *self.known.entry(step).or_insert_with(|| {
            let needs = |number: Number| self.needs_guards[number.0 as usize];
            self.needs_guards.push(match step {
                Step::Constant(_) => false,
                Step::Input(input) => input == Input::KeepsGuards,
                Step::Binary(_, a, b) => needs(a) || needs(b),
                Step::Select(truth, a, b) => needs(truth) || needs(a) || needs(b),
            });
            self.steps.push(step);
            self.spans.push(span);
            Number(self.steps.len() as u32 - 1)
        })
    }

    pub fn needs_guards(&self, number: Number) -> bool {
        self.needs_guards[number.0 as usize]
    }

    pub fn span(&self, number: Number) -> Range {
        self.spans[number.0 as usize]
    }

    pub fn value(&self, number: Number) -> Option<i128> {
        let (least, most) = self.span(number);
        (least == most).then_some(least)
    }

    pub fn constant(&mut self, value: i128) -> Number {
        match value {
            0 | 1 if self.steps.len() > 1 => Number(value as u32),
            _ => self.push(Step::Constant(value), (value, value)),
        }
    }

    pub fn input(&mut self, input: Input) -> Number {
        let most = i128::from(u64::MAX);
        let span = match input {
            Input::Value { bytes, is_signed: true, .. } => {
                (-1 << (8 * bytes - 1), (1 << (8 * bytes - 1)) - 1)
            }
            Input::Value { bytes, .. } => (0, (1 << (8 * bytes)) - 1),
            Input::Length { .. } | Input::Extent { .. } | Input::Offset(_) | Input::Tried(..) => {
                (0, most)
            }
            Input::GlobalSize(_) | Input::LeastLocalSize(_) | Input::MostLocalSize(_) => (1, most),
            Input::Flags { .. } => (0, 3),
            Input::Dimensions => (1, 3),
            Input::KeepsGuards => (0, 1),
        };
        self.push(Step::Input(input), span)
    }

    /// A number without its constant addend, and that addend.
    fn split(&self, number: Number) -> (Number, i128) {
        match self.steps[number.0 as usize] {
            Step::Constant(value) => (NO, value),
            Step::Binary(Operator::Add, base, added) => {
                self.value(added).map_or((number, 0), |added| (base, added))
            }
            _ => (number, 0),
        }
    }

    /// The span of the result of an operator that is monotonic in each operand.
    fn corners(&self, operator: Operator, a: Number, b: Number) -> Range {
        let ((a0, a1), (b0, b1)) = (self.span(a), self.span(b));
        if a0 == i128::MIN || b0 == i128::MIN || a1 == i128::MAX || b1 == i128::MAX {
            return UNBOUNDED;
        }
        match (
            operator.apply(a0, b0),
            operator.apply(a0, b1),
            operator.apply(a1, b0),
            operator.apply(a1, b1),
        ) {
            (Some(w), Some(x), Some(y), Some(z)) => {
                (w.min(x).min(y.min(z)), w.max(x).max(y.max(z)))
            }
            _ => UNBOUNDED,
        }
    }

    /// Applies the operator without rearranging its operands.
    pub fn plain(&mut self, operator: Operator, a: Number, b: Number) -> Number {
        let ((a0, a1), (b0, b1)) = (self.span(a), self.span(b));
        let span = match operator {
            _ if a0 == a1 && b0 == b1 => self.corners(operator, a, b),
            Operator::Divide | Operator::DivideDown if b0 <= 0 => (a0.min(0), a1.max(0)),
            Operator::Min => (a0.min(b0), a1.min(b1)),
            Operator::Max => (a0.max(b0), a1.max(b1)),
            Operator::AtMost => ((a1 <= b0).into(), (a0 <= b1).into()),
            Operator::And | Operator::Or | Operator::Xor => UNBOUNDED,
            _ => self.corners(operator, a, b),
        };
        self.push(Step::Binary(operator, a, b), span)
    }

    pub fn plus(&mut self, a: Number, constant: i128) -> Number {
        let constant = self.constant(constant);
        self.add(a, constant)
    }

    fn offset(&mut self, base: Number, constant: i128) -> Number {
        match (base, self.constant(constant)) {
            (only, NO) | (NO, only) => only,
            (base, constant) => self.plain(Operator::Add, base, constant),
        }
    }

    pub fn add(&mut self, a: Number, b: Number) -> Number {
        let ((x, c), (y, d)) = (self.split(a), self.split(b));
        let Some(constant) = c.checked_add(d) else { return self.plain(Operator::Add, a, b) };
        let base = match (x.min(y), x.max(y)) {
            (NO, only) => only,
            (x, y) => match (self.steps[x.0 as usize], self.steps[y.0 as usize]) {
                (_, Step::Binary(Operator::Subtract, whole, part)) if part == x => {
                    return self.plus(whole, constant);
                }
                (_, Step::Binary(Operator::Subtract, NO, part)) => {
                    self.plain(Operator::Subtract, x, part)
                }
                _ => self.plain(Operator::Add, x, y),
            },
        };
        self.offset(base, constant)
    }

    pub fn subtract(&mut self, a: Number, b: Number) -> Number {
        let ((x, c), (y, d)) = (self.split(a), self.split(b));
        let Some(constant) = c.checked_sub(d) else { return self.plain(Operator::Subtract, a, b) };
        let base = match self.steps[y.0 as usize] {
            _ if x == y => NO,
            _ if y == NO => x,
            Step::Binary(Operator::Subtract, NO, negated) => self.add(x, negated),
            _ => self.plain(Operator::Subtract, x, y),
        };
        self.plus(base, constant)
    }

    pub fn multiply(&mut self, a: Number, b: Number) -> Number {
        let (a, b) = if self.value(a).is_some() || (self.value(b).is_none() && a > b) {
            (b, a)
        } else {
            (a, b)
        };
        let ((base, added), factor) = (self.split(a), self.value(b));
        match (factor, factor.and_then(|factor| factor.checked_mul(added))) {
            (Some(0), _) => NO,
            (Some(1), _) => a,
            (Some(-1), _) => self.subtract(NO, a),
            (_, Some(added)) => {
                let product = self.plain(Operator::Multiply, base, b);
                self.plus(product, added)
            }
            _ => self.plain(Operator::Multiply, a, b),
        }
    }

    pub fn divide_down(&mut self, a: Number, b: Number) -> Number {
        let (base, added) = self.split(a);
        match (self.steps[base.0 as usize], self.value(b)) {
            (_, Some(1)) => a,
            (Step::Binary(Operator::Multiply, whole, factor), Some(divisor @ 1..))
                if factor == b =>
            {
                self.plus(whole, added.div_euclid(divisor))
            }
            _ => self.plain(Operator::DivideDown, a, b),
        }
    }

    pub fn divide(&mut self, a: Number, b: Number) -> Number {
        if self.span(a).0 >= 0 || b == YES {
            self.divide_down(a, b)
        } else {
            self.plain(Operator::Divide, a, b)
        }
    }

    /// Whether `a <= b` in every launch.
    fn is_at_most(&self, a: Number, b: Number) -> bool {
        let ((x, c), (y, d)) = (self.split(a), self.split(b));
        let has = |whole: Number, operator, part| matches!(self.steps[whole.0 as usize], Step::Binary(found, p, q) if found == operator && (p == part || q == part));
        self.span(a).1 <= self.span(b).0
            || (c <= d && (x == y || has(x, Operator::Min, y) || has(y, Operator::Max, x)))
            || has(a, Operator::Min, b)
            || has(b, Operator::Max, a)
    }

    pub fn at_most(&mut self, a: Number, b: Number) -> Number {
        let ((x, c), (y, d)) = (self.split(a), self.split(b));
        match (d.checked_sub(c), c.checked_sub(d)) {
            _ if self.is_at_most(a, b) => YES,
            _ if x == y => NO,
            (_, Some(least)) if x == NO => {
                let least = self.constant(least);
                self.plain(Operator::AtMost, least, y)
            }
            (Some(room), _) => {
                let most = self.offset(y, room);
                self.plain(Operator::AtMost, x, most)
            }
            _ => self.plain(Operator::AtMost, a, b),
        }
    }

    pub fn less(&mut self, a: Number, b: Number) -> Number {
        let above = self.plus(a, 1);
        self.at_most(above, b)
    }

    /// The lesser of two numbers. For truths, this is "and".
    pub fn min(&mut self, a: Number, b: Number) -> Number {
        match () {
            _ if a == b || self.is_at_most(a, b) => a,
            _ if self.is_at_most(b, a) => b,
            _ => self.plain(Operator::Min, a.min(b), a.max(b)),
        }
    }

    /// The greater of two numbers. For truths, this is "or".
    pub fn max(&mut self, a: Number, b: Number) -> Number {
        match () {
            _ if a == b || self.is_at_most(b, a) => a,
            _ if self.is_at_most(a, b) => b,
            _ => self.plain(Operator::Max, a.min(b), a.max(b)),
        }
    }

    pub fn all(&mut self, truths: impl IntoIterator<Item = Number>) -> Number {
        truths.into_iter().fold(YES, |all, next| self.min(all, next))
    }

    pub fn select(&mut self, truth: Number, a: Number, b: Number) -> Number {
        let (one, other) = (self.span(a), self.span(b));
        match truth {
            YES => a,
            NO => b,
            _ if a == b => a,
            _ => self.push(Step::Select(truth, a, b), (one.0.min(other.0), one.1.max(other.1))),
        }
    }

    /// Extends `values` to every number so far, for a launch with these inputs.
    pub fn evaluate(&self, values: &mut Vec<Option<i128>>, input: impl Fn(Input) -> i128) {
        for step in &self.steps[values.len()..] {
            let of = |number: Number| values[number.0 as usize];
            let value = match *step {
                Step::Constant(value) => Some(value),
                Step::Input(wanted) => Some(input(wanted)),
                Step::Binary(operator, a, b) => {
                    of(a).zip(of(b)).and_then(|(a, b)| operator.apply(a, b))
                }
                Step::Select(truth, a, b) => {
                    of(truth).and_then(|truth| of(if truth != 0 { a } else { b }))
                }
            };
            values.push(value);
        }
    }
}
