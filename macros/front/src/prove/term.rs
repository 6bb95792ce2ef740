//! The values of a kernel, as expressions over its arguments, its range and what it loads.
//!
//! A term means exactly what the printed text computes. Equal expressions are one term, and constants are folded.

use std::collections::HashMap;

use clhpp_check::{Input, Item};

use super::integer::Integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// Division by a [`Node::Power`], rounded down.
    ShiftDown,
    And,
    Or,
    Xor,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i128),
    Input(Input),
    Query(Item, usize),
    Binary(Operation, Term, Term),
    /// Two to the power of a count that shifts a value of this type.
    Power(Term, Integer),
    Convert(Term),
    /// The second term, of which nothing is known unless the first holds.
    Given(Term, Term),
    Less(Term, Term),
    Equal(Term, Term),
    Not(Term),
    /// The second condition is evaluated only if the first holds.
    Both(Term, Term),
    Select(Term, Term, Term),
    /// A pointer: an index into the objects, and an offset in bytes.
    Address(usize, Term),
    /// Any value of its type, such as one from memory. Two uses of it need not be equal.
    Unknown,
    /// What a variable holds at the top of a loop: an index into the carried variables.
    Carried(usize),
    /// How many times this loop has gone round.
    Iteration(usize),
}

impl Node {
    pub fn operands(&self) -> Vec<Term> {
        match *self {
            Self::Power(a, _) | Self::Convert(a) | Self::Not(a) | Self::Address(_, a) => vec![a],
            Self::Binary(_, a, b) | Self::Given(a, b) | Self::Both(a, b) => vec![a, b],
            Self::Less(a, b) | Self::Equal(a, b) => vec![a, b],
            Self::Select(a, b, c) => vec![a, b, c],
            _ => Vec::new(),
        }
    }
}

struct Entry {
    node: Node,
    /// `None` for pointers.
    ty: Option<Integer>,
    /// The newest of the unique terms that it contains.
    newest: Term,
    is_data: bool,
}

pub struct Terms {
    entries: Vec<Entry>,
    known: HashMap<(Node, Option<Integer>), Term>,
}

pub const FALSE: Term = Term(0);
pub const TRUE: Term = Term(1);

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self { entries: Vec::new(), known: HashMap::new() };
        terms.constant(0, Integer::BOOL);
        terms.constant(1, Integer::BOOL);
        terms
    }

    /// The term that will be made next.
    pub fn next(&self) -> Term {
        Term(self.entries.len() as u32)
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.entries[term.0 as usize].node
    }

    pub fn integer(&self, term: Term) -> Option<Integer> {
        self.entries[term.0 as usize].ty
    }

    pub fn ty(&self, term: Term) -> Integer {
        self.integer(term).unwrap_or(Integer::Exact)
    }

    /// Whether it is computed from something unknown. No bound rests on such a term.
    pub fn is_data(&self, term: Term) -> bool {
        self.entries[term.0 as usize].is_data
    }

    /// Whether it is computed only from what existed before `start` was made.
    pub fn is_older(&self, term: Term, start: Term) -> bool {
        self.entries[term.0 as usize].newest < start
    }

    pub fn value(&self, term: Term) -> Option<i128> {
        if let Node::Constant(value) = self.node(term) { Some(*value) } else { None }
    }

    /// A term that equals no other.
    pub fn unique(&mut self, node: Node, ty: Option<Integer>, is_data: bool) -> Term {
        let term = self.next();
        self.entries.push(Entry { node, ty, newest: term, is_data });
        term
    }

    /// Any value of the type. Each unknown condition is a distinct term, because a join selects by its conditions.
    pub fn unknown(&mut self, ty: Option<Integer>) -> Term {
        if ty == Some(Integer::BOOL) {
            self.unique(Node::Unknown, ty, true)
        } else {
            self.make(Node::Unknown, ty)
        }
    }

    fn is_unknown(&self, term: Term) -> bool {
        *self.node(term) == Node::Unknown
    }

    /// Returns `term`, or a fresh unknown if it is unknown, so that two unknowns cannot cancel in a sum.
    pub fn distinct(&mut self, term: Term) -> Term {
        if self.is_unknown(term) {
            self.unique(Node::Unknown, self.integer(term), true)
        } else {
            term
        }
    }

    pub fn make(&mut self, node: Node, ty: Option<Integer>) -> Term {
        // All unknowns of a type share one term but may differ in value, so a term made from one is never shared.
        let (key, operands) = ((node, ty), node.operands());
        let is_shared =
            !operands.iter().any(|&it| self.is_unknown(it) && self.ty(it) != Integer::BOOL);
        if let Some(&known) = self.known.get(&key).filter(|_| is_shared) {
            return known;
        }
        let (term, mut is_data) = (self.next(), node == Node::Unknown);
        let mut newest: Term = if is_shared { FALSE } else { term };
        for operand in operands {
            let entry = &self.entries[operand.0 as usize];
            (newest, is_data) = (newest.max(entry.newest), is_data || entry.is_data);
        }
        self.entries.push(Entry { node, ty, newest, is_data });
        self.known.insert(key, term);
        term
    }

    pub fn constant(&mut self, value: i128, ty: Integer) -> Term {
        self.make(Node::Constant(value), Some(ty))
    }

    pub fn exact(&mut self, value: impl Into<i128>) -> Term {
        self.constant(value.into(), Integer::Exact)
    }

    pub fn convert(&mut self, term: Term, ty: Integer) -> Term {
        match *self.node(term) {
            _ if self.integer(term) == Some(ty) => term,
            _ if ty == Integer::BOOL => self.truth(term),
            _ if self.ty(term) == Integer::BOOL => {
                let (one, zero) = (self.constant(1, ty), self.constant(0, ty));
                self.select(term, one, zero)
            }
            Node::Unknown => self.unknown(Some(ty)),
            Node::Constant(value) if ty.wrap(value).is_some() => {
                self.constant(ty.wrap(value).unwrap_or(value), ty)
            }
            Node::Select(condition, a, b) if self.value(a).and(self.value(b)).is_some() => {
                let (a, b) = (self.convert(a, ty), self.convert(b, ty));
                self.select(condition, a, b)
            }
            _ => self.make(Node::Convert(term), Some(ty)),
        }
    }

    /// The result has the type of `a`.
    pub fn binary(&mut self, operation: Operation, a: Term, b: Term) -> Term {
        use Operation::*;
        let ty = self.ty(a);
        if let (Some(x), Some(y)) = (self.value(a), self.value(b)) {
            let result = match operation {
                Add => x.checked_add(y),
                Subtract => x.checked_sub(y),
                Multiply => x.checked_mul(y),
                Divide => x.checked_div(y),
                Remainder => x.checked_rem(y).filter(|_| y != -1),
                ShiftDown => x.checked_div_euclid(y),
                And => Some(x & y),
                Or => Some(x | y),
                Xor => Some(x ^ y),
                Min => Some(x.min(y)),
                Max => Some(x.max(y)),
            };
            if let Some(value) = result
                .filter(|&value| ty.wraps() || ty.holds(value))
                .and_then(|value| ty.wrap(value))
            {
                return self.constant(value, ty);
            }
        }
        match (operation, self.value(a), self.value(b)) {
            (Add | Subtract, _, Some(0)) | (Multiply | Divide | ShiftDown, _, Some(1)) => return a,
            (Add, Some(0), _) => return b,
            _ => {}
        }
        // `(x < w) & (y < h)` is a guard too.
        if let (And | Or, Some(left), Some(right)) =
            (operation, self.as_condition(a), self.as_condition(b))
        {
            let both =
                if operation == And { self.both(left, right) } else { self.either(left, right) };
            return self.convert(both, ty);
        }
        if self.is_data(a) || self.is_data(b) {
            // Sums and products of data are kept only to show what they are multiples of.
            if !matches!(operation, Add | Subtract | Multiply)
                || (self.is_unknown(a) && self.is_unknown(b))
            {
                return self.unknown(Some(ty));
            }
            let node = Node::Binary(operation, self.distinct(a), self.distinct(b));
            return self.make(node, Some(ty));
        }
        if operation == Remainder {
            // Create the quotient too, because the prover relates a remainder to it.
            self.make(Node::Binary(Divide, a, b), Some(ty));
        }
        self.make(Node::Binary(operation, a, b), Some(ty))
    }

    /// The term for `node`, if the kernel computes it.
    pub fn find(&self, node: Node, ty: Integer) -> Option<Term> {
        self.known.get(&(node, Some(ty))).copied()
    }

    fn as_condition(&self, term: Term) -> Option<Term> {
        match *self.node(term) {
            Node::Select(condition, a, b)
                if (self.value(a), self.value(b)) == (Some(1), Some(0)) =>
            {
                Some(condition)
            }
            _ => None,
        }
    }

    pub fn power(&mut self, count: Term, shifted: Integer) -> Term {
        match self.value(count) {
            Some(count) => self.exact(1_i128 << count.rem_euclid(shifted.bits().into())),
            None => self.make(Node::Power(count, shifted), Some(Integer::Exact)),
        }
    }

    pub fn given(&mut self, condition: Term, term: Term) -> Term {
        if condition == TRUE {
            term
        } else {
            let term = self.distinct(term);
            self.make(Node::Given(condition, term), self.integer(term))
        }
    }

    pub fn select(&mut self, condition: Term, a: Term, b: Term) -> Term {
        match (condition, *self.node(condition)) {
            (TRUE, _) => a,
            (FALSE, _) => b,
            _ if a == b => a,
            _ if self.ty(a) == Integer::BOOL => {
                let otherwise = self.not(condition);
                match (a, b) {
                    (TRUE, _) => self.either(condition, b),
                    (_, TRUE) => self.either(otherwise, a),
                    (FALSE, _) => self.both(otherwise, b),
                    (_, FALSE) => self.both(condition, a),
                    _ => self.make(Node::Select(condition, a, b), Some(Integer::BOOL)),
                }
            }
            (_, Node::Less(x, y)) if (x, y) == (a, b) => self.binary(Operation::Min, a, b),
            (_, Node::Less(x, y)) if (x, y) == (b, a) => self.binary(Operation::Max, a, b),
            _ => match (self.node(a), self.node(b)) {
                (&Node::Address(one, a), &Node::Address(other, b)) if one == other => {
                    let offset = self.select(condition, a, b);
                    self.make(Node::Address(one, offset), None)
                }
                _ if self.integer(a).is_some() && (self.is_unknown(a) || self.is_unknown(b)) => {
                    self.unknown(self.integer(a))
                }
                _ => self.make(Node::Select(condition, a, b), self.integer(a)),
            },
        }
    }

    /// Whether an integer is not zero.
    pub fn truth(&mut self, term: Term) -> Term {
        match *self.node(term) {
            _ if self.ty(term) == Integer::BOOL => term,
            Node::Select(condition, a, b) if self.value(a).and(self.value(b)).is_some() => {
                let (a, b) = (self.truth(a), self.truth(b));
                self.select(condition, a, b)
            }
            _ => {
                let zero = self.constant(0, self.ty(term));
                let is_zero = self.equal(term, zero);
                self.not(is_zero)
            }
        }
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        match (self.value(a), self.value(b), *self.node(a)) {
            (Some(x), Some(y), _) => Term((x < y).into()),
            (_, Some(_), Node::Select(condition, x, y))
                if self.value(x).and(self.value(y)).is_some() =>
            {
                let (x, y) = (self.less(x, b), self.less(y, b));
                self.select(condition, x, y)
            }
            _ if self.is_data(a) || self.is_data(b) => self.unknown(Some(Integer::BOOL)),
            _ => self.make(Node::Less(a, b), Some(Integer::BOOL)),
        }
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let greater = self.less(b, a);
        self.not(greater)
    }

    /// Whether `least <= term <= most`.
    pub fn within(&mut self, term: Term, least: Term, most: Term) -> Term {
        let (above, below) = (self.at_most(least, term), self.at_most(term, most));
        self.both(above, below)
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        match (self.value(a), self.value(b)) {
            (Some(x), Some(y)) => Term((x == y).into()),
            _ if self.is_data(a) || self.is_data(b) => self.unknown(Some(Integer::BOOL)),
            _ => self.make(Node::Equal(a, b), Some(Integer::BOOL)),
        }
    }

    pub fn not(&mut self, condition: Term) -> Term {
        match *self.node(condition) {
            Node::Constant(value) => Term((value == 0).into()),
            Node::Not(inner) => inner,
            _ => self.make(Node::Not(condition), Some(Integer::BOOL)),
        }
    }

    pub fn both(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, only) | (only, TRUE) => only,
            _ if *self.node(a) == Node::Not(b) || *self.node(b) == Node::Not(a) => FALSE,
            _ => self.make(Node::Both(a, b), Some(Integer::BOOL)),
        }
    }

    pub fn either(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (self.not(a), self.not(b));
        let neither = self.both(a, b);
        self.not(neither)
    }

    pub fn all(&mut self, conditions: &[Term]) -> Term {
        conditions.iter().fold(TRUE, |all, &next| self.both(all, next))
    }
}
