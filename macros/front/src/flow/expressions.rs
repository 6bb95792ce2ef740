//! Follows expressions for the analysis of pointers: what each may point into, and what it depends on.

use super::pointers::{Analysis, foreign_pointer, refuse_union};
use super::value::{
    CAST, DATA, FLIPPED, FROM_TEST, INTERIOR, MOVED, Target, VARYING, Value, as_flipped, as_test,
    operated,
};
use crate::error::{Error, Result};
use crate::limits;
use crate::tree::builtin::{Builtin, Team};
use crate::tree::node::{Expression, Kind, Verb};
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

/// Whether `place` is an element that may lie outside its array, since nothing checks an address.
fn may_leave_array(place: &Expression) -> bool {
    let Kind::Index(operands) = &place.kind else { return false };
    let is_inside =
        |length: u64| operands[1].integer().is_some_and(|at| (0..length.into()).contains(&at));
    matches!(operands[0].ty, Type::Array(_, length) if !is_inside(length))
}

/// Whether a compiler may see that it has only two values.
fn is_one_bit(value: &Expression) -> bool {
    match &value.kind {
        Kind::Binary(Operator::And | Operator::Remainder | Operator::ShiftRight, both) => {
            both.iter().any(|it| matches!(it.integer(), Some(1 | 2 | 31 | 63)))
        }
        Kind::Binary(operator, _) => operator.is_comparison(),
        _ => value.ty == Type::BOOL,
    }
}

/// Whether it is a choice, a built-in function or a unary operator that an optimiser may turn into `^`.
fn may_flip(value: &Expression) -> bool {
    match &value.kind {
        Kind::Builtin(builtin, ..) => *builtin != Builtin::Identity,
        Kind::Convert(_) => value.ty.size() < 4,
        _ => matches!(value.kind, Kind::Conditional(_) | Kind::Negate(_) | Kind::Complement(_)),
    }
}

/// What the size of a type is a multiple of in the printed text, where pointers are wider.
fn printed_step(ty: &Type) -> u64 {
    if ty.has_pointers() { ty.align() } else { ty.size() }
}

impl Analysis<'_> {
    /// The address of a place.
    fn place(&mut self, place: &Expression) -> Result<Value> {
        Ok(match &place.kind {
            Kind::Variable(variable) => self.variable(variable),
            Kind::Index(operands) => {
                let [base, index] = &**operands;
                let pointer =
                    if base.ty.is_array() { self.place(base)? } else { self.value(base)? };
                self.facts.varying.extend((pointer.flags & VARYING != 0).then_some(base.id));
                let taint = self.indexed(index)?;
                let is_stray = !base.ty.is_array()
                    && pointer.flags & INTERIOR != 0
                    && index.integer() != Some(0);
                let step = printed_step(&place.ty)
                    .wrapping_mul(index.integer().map_or(1, |index| index as u64));
                pointer.moved(step).with(taint | if is_stray { CAST } else { 0 })
            }
            Kind::Member(whole, index) => {
                let offset = whole.ty.layout().map_or(0, |layout| {
                    let member = &layout.members[*index];
                    if layout.has_pointers { member.align } else { member.offset }
                });
                let is_union = matches!(&whole.ty, Type::Record(record) if record.is_union);
                self.place(whole)?.moved(offset).with(if is_union { CAST } else { 0 })
            }
            _ => self.place(place.whole().unwrap_or(place))?,
        })
    }

    /// The address of `place`, and what an access to it may load.
    fn reach(&mut self, place: &Expression, verb: Verb) -> Result<(Value, Value)> {
        if place.ty.has_pointers() && place.space() != Space::Private {
            return Err(foreign_pointer(place.span));
        }
        let (site, address) = (place.without_lanes(), self.place(place)?);
        let loaded = self.access(site, &address, &site.ty, verb);
        Ok((address, loaded))
    }

    /// The taint of a condition, which is noted for the printer.
    pub(super) fn tested(&mut self, expression: &Expression) -> Result<u8> {
        let taint = self.value(expression)?.taint();
        self.facts.varying.extend((taint & VARYING != 0).then_some(expression.id));
        Ok(taint & !FLIPPED)
    }

    /// The same for an index, or a number that is added to a pointer.
    fn indexed(&mut self, index: &Expression) -> Result<u8> {
        let taint = self.value(index)?.taint();
        self.facts.varying.extend((taint & VARYING != 0).then_some(index.id));
        self.facts.flipped_indices.extend((taint & FLIPPED != 0).then_some(index.id));
        Ok(taint & !FLIPPED)
    }

    fn value(&mut self, expression: &Expression) -> Result<Value> {
        *self.steps += 1;
        if *self.steps > limits::FLOW_STEPS {
            return Err(Error::unsupported(expression.span, "the source is too large to analyse"));
        }
        refuse_union(&expression.ty, expression.span)?;
        if expression.ty.size() > limits::PRIVATE_BYTES {
            let message = format!(
                "this value takes more than {} KiB of private memory",
                limits::PRIVATE_BYTES >> 10
            );
            return Err(Error::unsupported(expression.span, message));
        }
        let mut value: Value = match &expression.kind {
            Kind::Integer(_) | Kind::Literal(_) => return Ok(Value::PLAIN),
            Kind::Load(place) => self.reach(place, Verb::Read)?.1,
            Kind::Address(place) => self.address(place)?,
            Kind::Lend { pointer, verb, .. } => {
                let (address, ty) = (
                    self.value(pointer)?,
                    expression.ty.pointee().map_or(Type::Void, |to| to.ty.clone()),
                );
                // An access of a whole vector may reach past the member that the pointer points to.
                let address =
                    if address.flags & INTERIOR != 0 { address.with(CAST) } else { address };
                let loaded = self.access(expression, &address, &ty, *verb);
                if *verb != Verb::Read {
                    self.store(&address, Value::PLAIN.with(VARYING | DATA), expression.span)?;
                }
                loaded
            }
            Kind::Assign(assignment) => {
                let is_update: bool = assignment.update.is_some();
                let mut value: Value = match is_update && expression.ty.pointee().is_some() {
                    true => Value::PLAIN.with(self.indexed(&assignment.value)?),
                    false => self.value(&assignment.value)?,
                };
                let (address, old) = self.reach(
                    &assignment.target,
                    if is_update { Verb::Update } else { Verb::Write },
                )?;
                self.facts
                    .varying
                    .extend((value.flags & VARYING != 0).then_some(assignment.value.id));
                if let Some((operator, _)) = &assignment.update {
                    value = match expression.ty.pointee() {
                        Some(_) => {
                            self.advance(old, &expression.ty, &assignment.value).with(value.flags)
                        }
                        None => Value::PLAIN.with(operated(*operator, old.taint(), value.taint())),
                    };
                }
                // A store that fails leaves its place as it was, or changes the array's first element.
                let stored =
                    value.clone().with(if assignment.target.can_stray() { DATA } else { 0 });
                self.store(&address, stored, expression.span).map(|()| value)?
            }
            Kind::Binary(Operator::LogicalAnd | Operator::LogicalOr, _) | Kind::Conditional(_) => {
                let operands = expression.operands();
                let taint = self.tested(operands[0])?;
                self.framed(expression.id, taint, [false; 2], |this| this.joined(&operands[1..]))?
                    .with(taint)
            }
            Kind::Binary(_, operands) if expression.ty.pointee().is_some() => {
                let (pointer, count) = (self.value(&operands[0])?, self.indexed(&operands[1])?);
                self.advance(pointer, &expression.ty, &operands[1]).with(count)
            }
            Kind::Binary(operator, both) if both[0].ty.numeric().is_some() => {
                let (left, right) = (self.value(&both[0])?, self.value(&both[1])?);
                Value::PLAIN.with(operated(*operator, left.flags, right.flags))
            }
            Kind::Convert(operand) if operand.ty.pointee().is_some() => {
                self.cast(operand, expression)?
            }
            Kind::Call(function, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| self.value(argument)).collect::<Result<_>>()?;
                self.call(*function, arguments)?
            }
            Kind::Builtin(builtin, ..) => self.builtin(*builtin, expression)?,
            _ => {
                let all = self.joined(&expression.operands())?;
                // Which of two objects lies first may differ among work-items, and so may a private address.
                let orders_objects = matches!(&expression.kind, Kind::Binary(operator, both) if all.targets.len() > 1
                    || (!matches!(operator, Operator::Equal | Operator::NotEqual)
                        && both[0].ty.pointee().is_some_and(|to| to.space == Space::Private)));
                all.with(if orders_objects { VARYING } else { 0 })
            }
        };
        if value.flags & VARYING != 0 && expression.scales_integer() {
            self.facts.varying_products.insert(expression.id);
        }
        if may_flip(expression) {
            value.flags = as_flipped(value.flags);
        }
        if is_one_bit(expression) {
            value.flags = as_test(value.flags);
        }
        self.tests_seen += usize::from(value.flags & FROM_TEST != 0);
        let has_targets = expression.ty.has_pointers() || matches!(expression.ty, Type::Object(_));
        Ok(if has_targets { value } else { Value::PLAIN.with(value.taint()) })
    }

    fn address(&mut self, place: &Expression) -> Result<Value> {
        let parts = || std::iter::successors(Some(place), |it| it.whole());
        if place.ty.has_pointers() && parts().any(Expression::is_packed) {
            let message = "a pointer cannot point to a packed member that holds pointers";
            return Err(Error::unsupported(place.span, message));
        }
        let mut address: Value = self.place(place)?;
        for (flag, holds) in [
            (MOVED, !matches!(place.kind, Kind::Variable(_))),
            (INTERIOR, parts().any(|it| matches!(it.kind, Kind::Member(..)))),
            // In an object that holds pointers, the address becomes null once its work-item has had a fault.
            (VARYING, place.root().ty.has_pointers() && place.can_stray()),
        ] {
            address.flags |= if holds { flag } else { 0 };
        }
        let sees_others = address.flags & INTERIOR != 0 && parts().any(may_leave_array);
        Ok(address.with(if sees_others { CAST } else { 0 }))
    }

    /// A conversion of a pointer. It is judged here, since a struct may be completed after the cast.
    fn cast(&mut self, pointer: &Expression, cast: &Expression) -> Result<Value> {
        let value: Value = self.value(pointer)?;
        let Some((from, to)) = pointer.ty.pointee().zip(cast.ty.pointee()) else {
            return Ok(value.with(if cast.ty == Type::ULONG { VARYING } else { 0 }));
        };
        if to.space == Space::Private
            && pointer.ty != cast.ty
            && (from.ty.has_pointers() || to.ty.has_pointers())
        {
            return Err(Error::unsupported(
                cast.span,
                "a pointer to memory that holds pointers cannot be cast",
            ));
        }
        let is_same = match value.flags & INTERIOR {
            0 => from.ty.innermost() == to.ty.innermost(),
            _ => from.ty == to.ty,
        };
        Ok(value.with(if is_same { 0 } else { CAST }))
    }

    pub(super) fn joined(&mut self, expressions: &[&Expression]) -> Result<Value> {
        expressions.iter().try_fold(Value::PLAIN, |mut all, expression| {
            all.join(&self.value(expression)?);
            Ok(all)
        })
    }

    /// `value` of type `ty`, after `count` was added to it.
    fn advance(&self, value: Value, ty: &Type, count: &Expression) -> Value {
        let Some(target) = ty.pointee() else { return value };
        let factor = match &count.kind {
            Kind::Binary(Operator::Multiply, factors) => factors[1].integer(),
            _ => count.integer(),
        };
        let flags = MOVED | if value.flags & INTERIOR != 0 { CAST } else { 0 };
        value
            .moved(printed_step(&target.ty).wrapping_mul(factor.map_or(1, |factor| factor as u64)))
            .with(flags)
    }

    fn builtin(&mut self, builtin: Builtin, call: &Expression) -> Result<Value> {
        let operands = call.operands();
        if let Kind::Builtin(_, name, _) = &call.kind {
            self.facts.needs_hidden_arguments |=
                &**name == "printf" || name.starts_with("get_image_channel");
            self.facts.may_call_loops |= !builtin.is_straight(name);
        }
        let mut all: Value = self.joined(&operands)?;
        if let Builtin::ReadImage | Builtin::WriteImage = builtin {
            for target in self.value(operands[0])?.targets {
                let Target::Argument(index) = target else { continue };
                let used = &mut self.facts.uses[index];
                *if builtin == Builtin::ReadImage { &mut used.reads } else { &mut used.writes } =
                    true;
            }
        }
        all.flags = match builtin {
            Builtin::Identity | Builtin::Effect => all.flags | VARYING,
            Builtin::Atomic | Builtin::ReadImage => all.flags | VARYING | DATA,
            Builtin::Collective(Team::WorkGroup) if !matches!(&call.kind, Kind::Builtin(_, name, _) if name.contains("scan")) =>
            {
                // The later arguments of a broadcast say whose value it gives.
                all.flags & !VARYING | self.joined(operands.get(1..).unwrap_or_default())?.flags
            }
            Builtin::Collective(_) => all.flags | VARYING,
            _ => all.flags,
        };
        Ok(all)
    }
}
