//! The requirements that each kind of claim puts on a launch, and their messages.

use std::collections::HashSet;

use super::polynomial::{Monomial, Polynomial};
use super::traits::{UNSET_VARIABLE, VARIES};
use super::{Context, Prover, Question};
use crate::prove::check::code::{NO, Number, YES};
use crate::prove::check::interval::Interval;
use crate::prove::check::{Draft, Requirement};
use crate::prove::model::{Claim, Demand, Trace, Verb};
use crate::prove::term::{Input, Node, Operation, Term};
use crate::scan::fault::{Fault, Result};
use crate::scan::token::Place;

const UNDEFINED: &str = "could overflow or be uninitialised";

/// One part of a claim.
struct Part {
    is_met: Number,
    /// What the kernel could do, and why that is wrong. Each NUL stands for one of `shown`.
    text: [String; 2],
    shown: [Number; 2],
    /// The interval of an index that comes from data.
    data_index: Option<Interval>,
}

impl Part {
    fn new(is_met: Number, what: String, why: &str) -> Self {
        Self { is_met, text: [what, why.to_owned()], shown: [NO; 2], data_index: None }
    }
}

/// Adds what a launch must meet to `draft`.
///
/// # Errors
/// For a claim that no launch is likely to meet.
pub fn require_claims(
    trace: &Trace,
    draft: &mut Draft,
    describe: impl Fn(Place) -> String,
) -> Result<()> {
    let mut prover = Prover::new(trace, &mut draft.code);
    let (mut seen, mut samples, mut requirements) =
        (HashSet::new(), [Vec::new(), Vec::new()], Vec::new());
    seen.extend(prover.unknown_divisors().into_iter().map(|claim| (&claim.path, &claim.that)));
    for claim in trace.claims.iter().filter(|claim| !prover.is_trivial(claim)).collect::<Vec<_>>() {
        if !seen.insert((&claim.path, &claim.that)) {
            continue;
        }
        let (parts, is_unreached) = prover.parts(claim);
        if prover.is_exhausted() {
            return Err(Fault::new(claim.place, "the kernel is too large or too deep to prove"));
        }
        for part in parts.into_iter().filter(|part| part.is_met != YES && is_unreached != YES) {
            let ([what, why], shown) = (&part.text, part.shown);
            // If the launch decides whether it gets there, other launches may still be good.
            if !claim.path.iter().any(|&condition| prover.has_fixed_part(condition, 0)) {
                if prover.is_unbounded(&part, &mut samples) {
                    let what = what.replace('\0', "..");
                    return Err(Fault::new(
                        claim.place,
                        format!(
                            "it {what} with an index that comes from data, and nothing bounds it"
                        ),
                    ));
                }
                if part.is_met == NO {
                    let mut numbers = shown.iter().map(|&number| {
                        prover.code.value(number).map_or("..".into(), |value| value.to_string())
                    });
                    let is_known = shown.iter().all(|&number| prover.code.value(number).is_some());
                    let is_outside = what.contains('\0') && !is_known;
                    let text = format!(
                        "it {what}{}",
                        if is_outside { ", which is out of bounds" } else { why }
                    );
                    let pieces: Vec<&str> = text.split('\0').collect();
                    let text = pieces[1..].iter().fold(pieces[0].to_owned(), |text, piece| {
                        text + &numbers.next().unwrap_or_default() + piece
                    });
                    return Err(Fault::new(claim.place, text));
                }
            }
            let is_met = prover.code.max(is_unreached, part.is_met);
            requirements.push(Requirement {
                is_met,
                shown,
                message: format!("{what} at {}{why}", describe(claim.place)),
            });
        }
    }
    requirements.into_iter().for_each(|requirement| draft.require(requirement));
    Ok(())
}

impl Verb {
    fn word(self) -> &'static str {
        if self == Self::Read { "read" } else { "write" }
    }
}

impl Prover<'_> {
    fn is_trivial(&self, claim: &Claim) -> bool {
        match &claim.that {
            Demand::Initialised(lanes) => {
                lanes.iter().any(|&lane| !self.traits.has(lane, UNSET_VARIABLE))
            }
            Demand::Uses(..) => true,
            _ => false,
        }
    }

    fn has_fixed_part(&self, condition: Term, depth: usize) -> bool {
        match *self.node(condition) {
            _ if !self.traits.has(condition, VARIES) => true,
            Node::Not(inner) => self.has_fixed_part(inner, depth),
            Node::Both(a, b) if depth < 8 => {
                self.has_fixed_part(a, depth + 1) || self.has_fixed_part(b, depth + 1)
            }
            _ => false,
        }
    }

    /// Whether an index spans half of all `int`s in two launches with small arguments. It only decides
    /// whether to refuse now or at each launch.
    fn is_unbounded(&self, part: &Part, samples: &mut [Vec<Option<i128>>; 2]) -> bool {
        let Some(index) = part.data_index else { return false };
        [7, -7].into_iter().zip(samples).all(|(slope, values)| {
            self.code.evaluate(values, |input| match input {
                Input::Value { parameter, offset, ty } => {
                    (500 + slope * ((parameter as i128 + i128::from(offset)) % 64)).min(ty.widest().1)
                }
                Input::SizeMax => u64::MAX.into(),
                Input::Offset(_) => 0,
                Input::Dimensions | Input::Sampling { .. } => 2,
                _ => 16,
            });
            matches!((values[index.least.0 as usize], values[index.most.0 as usize]), (Some(least), Some(most)) if most.saturating_sub(least) >= 1 << 30)
        })
    }

    /// The parts of a claim, and whether no work-item gets to it.
    fn parts(&mut self, claim: &Claim) -> (Vec<Part>, Number) {
        let subjects = match &claim.that {
            Demand::Access { offset, bytes, .. } => vec![*offset, *bytes],
            Demand::Subscript { index: term, .. } | Demand::Coordinate { value: term, .. } => {
                vec![*term]
            }
            Demand::Holds(term, _) | Demand::Defined(term) | Demand::Divisor(term) => vec![*term],
            Demand::Initialised(terms) | Demand::Together { operands: terms, .. } => terms.clone(),
            Demand::Uses(..) => Vec::new(),
        };
        let unknowns = subjects.iter().fold(0, |all, &term| all | self.traits.unknowns(term));
        let (context, is_unreached) = self.enter(&claim.path, unknowns, Context::EMPTY);
        let name = |object: &usize| &self.trace.objects[*object].name;
        let parts = match &claim.that {
            &Demand::Access { verb, object, offset, bytes, align } => {
                self.access(verb, object, [offset, bytes], align, context)
            }
            Demand::Subscript { verb, object, index, length } => {
                let text = [
                    format!("could {} element \0 of an array in `{}`", verb.word(), name(object)),
                    ", but that has \0 elements".into(),
                ];
                let length = self.value_range(*length, context).least;
                self.index(*index, length, text, context)
            }
            Demand::Coordinate { verb, object, axis, value } => {
                let (parameter, letter) = (
                    self.trace.objects[*object].parameter.unwrap_or_default(),
                    ["x", "y", "z"][*axis],
                );
                let text = [
                    format!(
                        "could {} the image `{}` where {letter} is \0",
                        verb.word(),
                        name(object)
                    ),
                    format!(", but its size along {letter} is \0"),
                ];
                let length = self.code.input(Input::Extent { parameter, axis: *axis });
                self.index(*value, length, text, context)
            }
            Demand::Holds(condition, what) => {
                vec![Part::new(self.holds(*condition, context), (*what).to_owned(), "")]
            }
            Demand::Defined(term) => {
                vec![Part::new(
                    self.defined(*term, context),
                    "computes a coordinate or a size".into(),
                    &format!(" that {UNDEFINED}"),
                )]
            }
            Demand::Divisor(term) => {
                let is_met = self.can_divide_by(*term, claim, context);
                vec![Part::new(is_met, "could divide an integer by zero".into(), "")]
            }
            Demand::Initialised(lanes) => {
                let any = lanes.iter().fold(NO, |any, &lane| {
                    let is_set = self.ask(Question::Initialised, lane, context);
                    self.code.max(any, is_set)
                });
                vec![Part::new(
                    any,
                    "could test or pass a variable that is not initialised".into(),
                    "",
                )]
            }
            Demand::Together { function, operands, loops } => {
                let mut is_met = self.ask_all(Question::Uniform, operands, context);
                for path in
                    loops.iter().map(|&index| &self.trace.loops[index].back).chain([&claim.path])
                {
                    let is_uniform = self.is_path_uniform(path);
                    is_met = self.code.min(is_met, is_uniform);
                }
                vec![Part::new(
                    is_met,
                    format!("could call `{function}`"),
                    " in only some work-items of a group, or with different arguments",
                )]
            }
            Demand::Uses(..) => Vec::new(),
        };
        (parts, is_unreached)
    }

    /// Whether all work-items of a group follow the path, or none does.
    fn is_path_uniform(&mut self, path: &[Term]) -> Number {
        let (mut assumed, mut all) = ((Context::EMPTY, NO), YES);
        for &condition in path {
            let is_uniform = self.ask(Question::Uniform, condition, assumed.0);
            let is_fine = self.code.max(assumed.1, is_uniform);
            (all, assumed) = (self.code.min(all, is_fine), self.also(assumed, condition, true));
        }
        all
    }

    /// The part that says `0 <= range < length`.
    fn bounds(
        &mut self,
        range: Interval,
        length: Number,
        text: [String; 2],
        is_data: bool,
    ) -> Part {
        let (is_above, is_below) =
            (self.code.at_most(NO, range.least), self.code.less(range.most, length));
        let shown = [self.code.select(is_above, range.most, range.least), length];
        Part {
            is_met: self.code.min(is_above, is_below),
            text,
            shown,
            data_index: is_data.then_some(range),
        }
    }

    fn index(
        &mut self,
        index: Term,
        length: Number,
        text: [String; 2],
        context: Context,
    ) -> Vec<Part> {
        let (form, what) = (self.form(index), text[0].replace('\0', ".."));
        let (range, is_exact) = (self.range(&form, context), self.exact(index, context));
        self.in_order(
            Part::new(is_exact, what, &format!(" with an index that {UNDEFINED}")),
            range,
            length,
            text,
            index,
        )
    }

    /// An index that is out of bounds says more than one that overflows, unless it always overflows.
    fn in_order(
        &mut self,
        exactness: Part,
        range: Interval,
        length: Number,
        text: [String; 2],
        index: Term,
    ) -> Vec<Part> {
        let bounds = self.bounds(range, length, text, self.trace.terms.is_data(index));
        if exactness.is_met == NO { vec![exactness, bounds] } else { vec![bounds, exactness] }
    }

    /// The range of `form` in whole units.
    fn in_units(&mut self, form: &Polynomial, unit: u64, context: Context) -> Interval {
        let (units, divisor) =
            (form.part_over((Monomial::ONE, unit.into())), self.code.constant(unit.into()));
        let rest: Vec<_> =
            form.0.iter().copied().filter(|summand| summand.1 % i128::from(unit) != 0).collect();
        let (whole, bytes) = match rest[..] {
            [] | [(Monomial::ONE, _)] => (self.range(&units, context), self.fixed_range(&rest)),
            _ => (Interval::point(NO), self.range(form, context)),
        };
        let part = self.code.quotient(
            bytes,
            Interval::point(divisor),
            crate::prove::check::code::Code::divide_down,
        );
        self.code.sum(whole, part)
    }

    fn access(
        &mut self,
        verb: Verb,
        object: usize,
        [offset, bytes]: [Term; 2],
        align: u64,
        context: Context,
    ) -> Vec<Part> {
        let (object, first) = (&self.trace.objects[object], self.form(offset));
        let (what, name) = (format!("could {} `{}`", verb.word(), object.name), &object.name);
        let last =
            first.plus(1, &self.form(bytes)).and_then(|end| end.plus(-1, &Polynomial::constant(1)));
        let Some(last) = last else {
            return vec![Part::new(NO, what, " at an offset that is too complex")];
        };
        let range = Interval {
            least: self.in_units(&first, object.unit, context).least,
            most: self.in_units(&last, object.unit, context).most,
        };
        let (length, is_exact) = (
            self.value_range(object.length, context).least,
            self.ask_all(Question::Exact, &[offset, bytes], context),
        );
        let text = [
            format!("could {} `{name}[\0]`", verb.word()),
            format!(", but `{name}` has \0 elements"),
        ];
        let mut parts = self.in_order(
            Part::new(is_exact, what.clone(), &format!(" with an index that {UNDEFINED}")),
            range,
            length,
            text,
            offset,
        );
        let is_aligned = if object.is_memory_object() || object.align >= align {
            self.is_multiple(&first, align.into(), context)
        } else {
            NO
        };
        parts.push(Part::new(
            is_aligned,
            what,
            &format!(" through a pointer that is not aligned to {align} bytes"),
        ));
        parts
    }

    fn is_multiple(&mut self, form: &Polynomial, of: i128, context: Context) -> Number {
        let (mut all, divisor) = (YES, Interval::point(self.code.constant(of)));
        for (monomial, mut coefficient) in self.grouped(form) {
            let zeros: u32 = monomial
                .atoms()
                .iter()
                .map(|&atom| self.trailing_zeros(atom, &mut Vec::new()))
                .sum();
            let known = 1 << zeros.min(8);
            coefficient.iter_mut().for_each(|summand| summand.1 *= known);
            coefficient.retain(|summand| summand.1 % of != 0);
            if coefficient.is_empty() {
                continue;
            }
            // Either the coefficient is a multiple, or the whole summand is one number that is.
            let coefficient = self.fixed_range(&coefficient);
            let factor = if known == 1 {
                self.range(&Polynomial::sorted(vec![(monomial, 1)]), context)
            } else {
                Interval::point(YES)
            };
            let [one, other] = [coefficient, self.code.product(coefficient, factor)].map(|range| {
                let rest = self.code.remainder(range, divisor);
                self.code.contains(Interval::point(NO), rest)
            });
            let is_multiple = self.code.max(one, other);
            all = self.code.min(all, is_multiple);
        }
        all
    }

    /// How many of the term's lowest bits are zero, up to 8. `open` holds the terms being asked about.
    fn trailing_zeros(&mut self, term: Term, open: &mut Vec<Term>) -> u32 {
        // By induction, a variable has the zeros that its first value and its changes have.
        if open.contains(&term) {
            return 8;
        }
        open.push(term);
        let zeros = self.nested(0, |this| match *this.node(term) {
            _ if open.len() > 12 => 0,
            Node::Constant(value) => value.trailing_zeros(),
            Node::Convert(inner) | Node::Given(_, inner) => this.trailing_zeros(inner, open),
            Node::Binary(Operation::Multiply, a, b) => {
                this.trailing_zeros(a, open) + this.trailing_zeros(b, open)
            }
            Node::Binary(Operation::And, a, b) => {
                this.trailing_zeros(a, open).max(this.trailing_zeros(b, open))
            }
            Node::Binary(
                Operation::Add | Operation::Subtract | Operation::Min | Operation::Max,
                a,
                b,
            )
            | Node::Select(_, a, b) => {
                this.trailing_zeros(a, open).min(this.trailing_zeros(b, open))
            }
            Node::Carried(index) => {
                let carried = &this.trace.carried[index];
                this.trailing_zeros(carried.first, open)
                    .min(this.trailing_zeros(carried.next, open))
            }
            _ => 0,
        });
        open.pop();
        zeros.min(8)
    }
}
