//! Works out what one work-item does as far as that needs no memory, so that a launch in which it
//! surely fails can be refused.

use std::collections::HashMap;

use clhpp_check::{Input, Item, Operator};

use super::code::{Code, NO, Number, YES};
use super::integer::Integer;
use super::model::{Claim, Defence, Demand, Trace};
use super::term::{Node, Operation, Term};
use crate::error::Span;
use crate::tree::builtin::Team;

/// The most steps that are written for one kernel, and the deepest term that is followed.
const STEPS: usize = 3000;
const DEPTH: usize = 200;

/// A check that fails for the work-item which is being tried, if `fails` is true.
#[derive(Clone, PartialEq)]
pub struct Failure {
    pub fails: Number,
    pub span: Span,
    /// What the kernel could do, and why that is wrong. Each NUL stands for one of `shown`.
    pub text: [String; 2],
    pub shown: [Number; 2],
}

struct Trial<'a> {
    trace: &'a Trace,
    code: &'a mut Code,
    /// The enclosing loops, each of which is tried in its first round.
    loops: &'a [usize],
    /// Whether it is the first work-item of the tried one's group.
    is_leader: bool,
    /// Whether the numbers so far are what the printed text computes.
    is_faithful: Number,
    known: HashMap<Term, Option<Number>>,
    depth: usize,
}

/// Whether a trial can tell if the claim holds.
pub fn is_concrete(trace: &Trace, claim: &Claim) -> bool {
    failure(trace, claim, &mut Code::new()).is_some()
}

pub fn failures(trace: &Trace, code: &mut Code) -> Vec<Failure> {
    let mut all: Vec<Failure> = Vec::new();
    for claim in trace
        .claims
        .iter()
        .filter(|claim| matches!(claim.defence, Defence::Check(_) | Defence::Vote))
        .take(STEPS)
    {
        if code.steps.len() > STEPS {
            break;
        }
        let is_new =
            |new: &Failure| new.fails != NO && all.iter().all(|known| known.fails != new.fails);
        all.extend(failure(trace, claim, code).filter(is_new));
    }
    all
}

fn failure(trace: &Trace, claim: &Claim, code: &mut Code) -> Option<Failure> {
    let subject: Term = claim.that.subject()?;
    if claim.path.iter().chain([&subject]).any(|&term| trace.terms.is_data(term)) {
        return None;
    }
    let mut trial = Trial {
        trace,
        code,
        loops: &claim.loops,
        is_leader: false,
        is_faithful: YES,
        known: HashMap::new(),
        depth: 0,
    };
    let (reaches, value) = (trial.all(&claim.path)?, trial.number(subject)?);
    let name = |object: usize| &trace.objects[object].name;
    let (holds, text, shown): (Number, [String; 2], [Number; 2]) = match claim.that {
        Demand::Access { verb, object, bytes, .. } => {
            let (length, unit) = (
                trial.number(trace.objects[object].length)?,
                trial.code.constant(trace.objects[object].unit.into()),
            );
            let code = &mut *trial.code;
            let (end, is_above) =
                (code.plus(value, i128::from(bytes) - 1), code.at_most(NO, value));
            let byte = code.select(is_above, end, value);
            let (index, name) = (code.divide_down(byte, unit), name(object));
            let text = [
                format!("could {} `{name}[\0]`", verb.word()),
                format!(", but `{name}` has \0 elements"),
            ];
            (trial.is_inside(index, length), text, [index, length])
        }
        Demand::Subscript { verb, object, length, .. } => {
            let (verb, name, is_whole) = (
                verb.word(),
                name(object),
                trace.terms.value(trace.objects[object].length) == Some(length.into()),
            );
            let text = match is_whole {
                true => [
                    format!("could {verb} `{name}[\0]`"),
                    format!(", but `{name}` has \0 elements"),
                ],
                false => [
                    format!("could {verb} element \0 of an array in `{name}`"),
                    ", but that has \0 elements".into(),
                ],
            };
            let length = trial.code.constant(length.into());
            (trial.is_inside(value, length), text, [value, length])
        }
        Demand::Coordinate { verb, object, axis, .. } => {
            let (parameter, letter) = (trace.objects[object].parameter?, ["x", "y", "z"][axis]);
            let length = trial.code.input(Input::Extent { parameter, axis });
            let what =
                format!("could {} the image `{}` where {letter} is \0", verb.word(), name(object));
            (
                trial.is_inside(value, length),
                [what, format!(", but its size along {letter} is \0")],
                [value, length],
            )
        }
        Demand::Channels { object, ref function, .. } => (
            value,
            [
                format!("could call `{function}` on `{}`", name(object)),
                ", whose channels have another type".into(),
            ],
            [NO; 2],
        ),
        Demand::Uniform(_, Team::WorkGroup) => {
            (trial.is_leader, trial.known) = (true, HashMap::new());
            let (leader_reaches, other) = (trial.all(&claim.path)?, trial.number(subject)?);
            let agrees = trial.equal(value, other);
            let text = [
                "could reach a barrier in only some work-items of a group, which diverge".into(),
                String::new(),
            ];
            (trial.code.select(leader_reaches, agrees, YES), text, [NO; 2])
        }
        _ => return None,
    };
    let breaks = trial.code.subtract(YES, holds);
    Some(Failure {
        fails: trial.code.all([reaches, trial.is_faithful, breaks]),
        span: claim.span,
        text,
        shown,
    })
}

impl Trial<'_> {
    fn all(&mut self, conditions: &[Term]) -> Option<Number> {
        conditions.iter().try_fold(YES, |all, &condition| {
            let holds = self.number(condition)?;
            Some(self.code.min(all, holds))
        })
    }

    fn is_inside(&mut self, index: Number, length: Number) -> Number {
        let both = [self.code.at_most(NO, index), self.code.less(index, length)];
        self.code.all(both)
    }

    fn equal(&mut self, a: Number, b: Number) -> Number {
        let both = [self.code.at_most(a, b), self.code.at_most(b, a)];
        self.code.all(both)
    }

    /// `value`, brought into `least..=most` by a multiple of that range's size.
    fn wrap(&mut self, value: Number, (least, most): (i128, i128)) -> Number {
        let code = &mut *self.code;
        if least <= code.span(value).0 && code.span(value).1 <= most {
            return value;
        }
        let (size, raised) = (code.constant(most - least + 1), code.plus(value, -least));
        let turns = code.divide_down(raised, size);
        let excess = code.multiply(turns, size);
        code.subtract(value, excess)
    }

    fn number(&mut self, term: Term) -> Option<Number> {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        self.depth += 1;
        let number = (self.depth < DEPTH).then(|| self.unwrapped(term)).flatten();
        self.depth -= 1;
        let number = match self.trace.terms.ty(term) {
            ty @ Integer::Of(_)
                if matches!(self.trace.terms.node(term), Node::Binary(..) | Node::Convert(_)) =>
            {
                number.map(|number| self.wrap(number, ty.range()))
            }
            _ => number,
        };
        self.known.insert(term, number);
        number
    }

    fn unwrapped(&mut self, term: Term) -> Option<Number> {
        Some(match *self.trace.terms.node(term) {
            Node::Constant(value) => self.code.constant(value),
            Node::Input(input) => self.code.input(input),
            Node::Query(Item::LocalId, _) if self.is_leader => NO,
            Node::Query(Item::GlobalId, axis) if self.is_leader => {
                let [global, local] = [Item::GlobalId, Item::LocalId]
                    .map(|id| self.code.input(Input::Tried(id, axis)));
                self.code.subtract(global, local)
            }
            Node::Query(item, axis) => self.code.input(Input::Tried(item, axis)),
            Node::Convert(inner) | Node::Given(_, inner) => self.number(inner)?,
            Node::Carried(index) if self.loops.contains(&self.trace.carried[index].in_loop) => {
                self.number(self.trace.carried[index].first)?
            }
            Node::Not(inner) => self.number(inner).map(|holds| self.code.subtract(YES, holds))?,
            Node::Both(a, b) => self.all(&[a, b])?,
            Node::Less(a, b) => {
                self.number(a).zip(self.number(b)).map(|(a, b)| self.code.less(a, b))?
            }
            Node::Equal(a, b) => {
                self.number(a).zip(self.number(b)).map(|(a, b)| self.equal(a, b))?
            }
            Node::Select(truth, a, b) => {
                let (truth, a, b) = (self.number(truth)?, self.number(a)?, self.number(b)?);
                self.code.select(truth, a, b)
            }
            Node::Power(count, shifted) => {
                let count = self
                    .number(count)
                    .map(|count| self.wrap(count, (0, i128::from(shifted.bits()) - 1)))?;
                self.code.plain(Operator::Power, count, NO)
            }
            Node::Binary(operation, a, b) => {
                self.number(a).zip(self.number(b)).map(|(a, b)| self.binary(operation, a, b))?
            }
            _ => return None,
        })
    }

    fn binary(&mut self, operation: Operation, a: Number, b: Number) -> Number {
        let code = &mut *self.code;
        match operation {
            Operation::Add => code.add(a, b),
            Operation::Subtract => code.subtract(a, b),
            Operation::Multiply => code.multiply(a, b),
            Operation::ShiftDown => code.divide_down(a, b),
            Operation::And => code.plain(Operator::And, a, b),
            Operation::Or => code.plain(Operator::Or, a, b),
            Operation::Xor => code.plain(Operator::Xor, a, b),
            Operation::Min => code.min(a, b),
            Operation::Max => code.max(a, b),
            Operation::Divide | Operation::Remainder => {
                let (is_positive, quotient) = (code.less(NO, b), code.divide(a, b));
                self.is_faithful = code.min(self.is_faithful, is_positive);
                let whole = code.multiply(quotient, b);
                if operation == Operation::Divide { quotient } else { code.subtract(a, whole) }
            }
        }
    }
}
