//! Interval arithmetic, in which a launch computes the ends of each interval.
//!
//! Each rule promises only that the result's interval holds its value if the operands' intervals hold
//! theirs. In code that no work-item reaches, an interval may be empty, and results computed from it mean
//! nothing.

use clhpp_check::Operator;

use super::code::{Code, NO, Number, YES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub least: Number,
    pub most: Number,
}

impl Interval {
    pub const fn point(number: Number) -> Self {
        Self { least: number, most: number }
    }
}

impl Code {
    pub fn between(&mut self, (least, most): (i128, i128)) -> Interval {
        Interval { least: self.constant(least), most: self.constant(most) }
    }

    pub fn sum(&mut self, a: Interval, b: Interval) -> Interval {
        Interval { least: self.add(a.least, b.least), most: self.add(a.most, b.most) }
    }

    pub fn difference(&mut self, a: Interval, b: Interval) -> Interval {
        Interval { least: self.subtract(a.least, b.most), most: self.subtract(a.most, b.least) }
    }

    fn is_natural(&self, a: Interval) -> bool {
        self.span(a.least).0 >= 0
    }

    /// The hull of an operator that is monotonic in each operand.
    fn at_corners(
        &mut self,
        a: Interval,
        b: Interval,
        operator: fn(&mut Self, Number, Number) -> Number,
    ) -> Interval {
        let [w, x, y, z] =
            [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)]
                .map(|(a, b)| operator(self, a, b));
        let (least, most) = ([self.min(w, x), self.min(y, z)], [self.max(w, x), self.max(y, z)]);
        Interval { least: self.min(least[0], least[1]), most: self.max(most[0], most[1]) }
    }

    pub fn product(&mut self, a: Interval, b: Interval) -> Interval {
        let keeps_order = |one: Interval, other| {
            self.is_natural(one) && (one.least == one.most || self.is_natural(other))
        };
        if keeps_order(a, b) || keeps_order(b, a) {
            return Interval {
                least: self.multiply(a.least, b.least),
                most: self.multiply(a.most, b.most),
            };
        }
        match (self.value(a.least), self.value(b.least)) {
            (Some(..0), _) if a.least == a.most => Interval {
                least: self.multiply(a.least, b.most),
                most: self.multiply(a.least, b.least),
            },
            (_, Some(..0)) if b.least == b.most => self.product(b, a),
            _ => self.at_corners(a, b, Self::multiply),
        }
    }

    /// For a positive divisor. `divide` says how to round.
    pub fn quotient(
        &mut self,
        a: Interval,
        b: Interval,
        divide: fn(&mut Self, Number, Number) -> Number,
    ) -> Interval {
        if b.least == b.most || self.is_natural(a) {
            return Interval {
                least: divide(self, a.least, b.most),
                most: divide(self, a.most, b.least),
            };
        }
        self.at_corners(a, b, divide)
    }

    /// The whole numbers whose product with some number of `b`, which is positive, is in `a`.
    pub fn factor(&mut self, a: Interval, b: Interval) -> Interval {
        // Rounding up is rounding down from one less, plus one.
        let lowered = Interval { least: self.plus(a.least, -1), ..a };
        let down = self.quotient(lowered, b, Self::divide_down);
        Interval { least: self.plus(down.least, 1), ..down }
    }

    /// C's remainder, for a positive divisor.
    pub fn remainder(&mut self, a: Interval, b: Interval) -> Interval {
        let most = self.plus(b.most, -1);
        let least = self.subtract(NO, most);
        let wide = Interval { least: self.min(a.least, NO), most: self.max(a.most, NO) };
        let wide = self.meet(wide, Interval { least, most });
        // With one quotient throughout, the remainder rises with the dividend.
        let quotient = self.quotient(a, b, Self::divide);
        let (is_one, taken) =
            (self.is_point(quotient), self.product(Interval::point(quotient.least), b));
        let narrow = self.difference(a, taken);
        let narrow = self.meet(narrow, wide);
        self.choose(is_one, narrow, wide)
    }

    /// `&`, `|` or `^`, whose result is otherwise anywhere in `whole`.
    pub fn bitwise(
        &mut self,
        operator: Operator,
        a: Interval,
        b: Interval,
        whole: Interval,
    ) -> Interval {
        let naturals = [a, b].map(|operand| self.at_most(NO, operand.least));
        let wide = if operator == Operator::And {
            let [one, other] = [(naturals[0], a), (naturals[1], b)].map(|(is_natural, operand)| {
                self.choose(is_natural, Interval { least: NO, most: operand.most }, whole)
            });
            self.meet(one, other)
        } else {
            let (greater, sum) = (self.max(a.most, b.most), self.add(a.most, b.most));
            let (cover, are_natural) =
                (self.plain(Operator::Smear, greater, NO), self.all(naturals));
            let least = if operator == Operator::Or { self.max(a.least, b.least) } else { NO };
            let narrow = Interval { least, most: self.min(cover, sum) };
            self.choose(are_natural, narrow, whole)
        };
        if a.least != a.most || b.least != b.most {
            return wide;
        }
        // Clamping to `whole` does not change the value, but gives later steps a known span.
        let exact = Interval::point(self.plain(operator, a.least, b.least));
        let (least, most) = (self.max(exact.least, whole.least), whole.most);
        Interval::point(self.min(least, most))
    }

    pub fn meet(&mut self, a: Interval, b: Interval) -> Interval {
        Interval { least: self.max(a.least, b.least), most: self.min(a.most, b.most) }
    }

    pub fn hull(&mut self, a: Interval, b: Interval) -> Interval {
        Interval { least: self.min(a.least, b.least), most: self.max(a.most, b.most) }
    }

    /// The hull of those of two alternatives that are not ruled out.
    pub fn hull_of_possible(
        &mut self,
        (a, not_a): (Interval, Number),
        (b, not_b): (Interval, Number),
    ) -> Interval {
        let (a, b) = (self.choose(not_a, b, a), self.choose(not_b, a, b));
        self.hull(a, b)
    }

    pub fn choose(&mut self, truth: Number, a: Interval, b: Interval) -> Interval {
        Interval {
            least: self.select(truth, a.least, b.least),
            most: self.select(truth, a.most, b.most),
        }
    }

    pub fn contains(&mut self, outer: Interval, inner: Interval) -> Number {
        let (above, below) =
            (self.at_most(outer.least, inner.least), self.at_most(inner.most, outer.most));
        self.min(above, below)
    }

    pub fn is_empty(&mut self, a: Interval) -> Number {
        self.less(a.most, a.least)
    }

    /// Whether it holds at most one number.
    pub fn is_point(&mut self, a: Interval) -> Number {
        self.at_most(a.most, a.least)
    }

    pub fn is_positive(&mut self, a: Interval) -> Number {
        self.at_most(YES, a.least)
    }
}
