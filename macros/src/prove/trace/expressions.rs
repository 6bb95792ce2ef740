//! Expressions: what each names, and in which order its operands may be evaluated.

use std::ops::Range;

use super::declarations::Declared;
use super::memory::Location;
use super::{Tracer, Value};
use crate::prove::integer::{self, Integer};
use crate::prove::syntax::{Expression, Form, Operator};
use crate::prove::term::{Node, Term};
use crate::prove::types::{Scalar, Type};
use crate::scan::fault::Result;
use crate::scan::token::Symbol;

const UNSEQUENCED: &str =
    "one operand changes a variable that another uses, and C leaves their order open";

enum Operand {
    Location(Location),
    Value(Value),
}

fn overlap(some: &[Range<usize>], others: &[Range<usize>]) -> bool {
    some.iter().any(|one| others.iter().any(|other| one.start < other.end && other.start < one.end))
}

/// The lanes that a member such as `xy`, `s01` or `hi` names, of a vector that has `count`.
fn swizzle(name: &str, count: usize) -> Option<Vec<usize>> {
    let half = count.next_power_of_two() / 2;
    let letters = |alphabet: &str| {
        name.chars().map(|letter| alphabet.find(letter)).collect::<Option<Vec<_>>>()
    };
    let lanes = match name {
        "lo" => (0..half).collect(),
        "hi" => (half..2 * half).collect(),
        "even" => (0..half).map(|lane| 2 * lane).collect(),
        "odd" => (0..half).map(|lane| 2 * lane + 1).collect(),
        _ => match name.strip_prefix(['s', 'S']) {
            Some(digits) => digits
                .chars()
                .map(|digit| Some(digit.to_digit(16)? as usize))
                .collect::<Option<_>>()?,
            None => letters("xyzw").or_else(|| letters("rgba"))?,
        },
    };
    (count > 1 && !lanes.is_empty() && lanes.iter().all(|&lane| lane < count)).then_some(lanes)
}

impl Tracer<'_> {
    /// Evaluates `count` operands, and refuses them if their order could matter.
    pub(super) fn in_any_order<T>(
        &mut self,
        count: usize,
        mut evaluate: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (first_read, first_write) = (self.reads.len(), self.writes.len());
        let mut results = Vec::with_capacity(count);
        for index in 0..count {
            let (read, write) = (self.reads.len(), self.writes.len());
            results.push(evaluate(self, index)?);
            let (earlier, own) = self.writes[first_write..].split_at(write - first_write);
            self.steps +=
                (earlier.len() + own.len()) * (self.reads.len() - first_read + own.len()) / 256;
            if overlap(own, earlier)
                || overlap(own, &self.reads[first_read..read])
                || overlap(earlier, &self.reads[read..])
            {
                return self.refuse(UNSEQUENCED);
            }
        }
        Ok(results)
    }

    pub(super) fn values(&mut self, expressions: &[Expression]) -> Result<Vec<Value>> {
        self.in_any_order(expressions.len(), |this, index| this.value(&expressions[index]))
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Result<Value> {
        let operand = self.operand(expression)?;
        self.rvalue(operand)
    }

    pub(super) fn integer(&mut self, expression: &Expression) -> Result<Term> {
        match self.value(expression)? {
            Value { ty: Type::Number(Scalar::Integer(_), 1), parts } => Ok(parts[0]),
            _ => self.refuse("this must be an integer"),
        }
    }

    pub(super) fn condition(&mut self, expression: &Expression) -> Result<Term> {
        let value = self.value(expression)?;
        self.truth(value)
    }

    fn rvalue(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Value(Value { ty: Type::Array(..), .. }) => {
                self.refuse("an array in a temporary value is not understood")
            }
            Operand::Value(value) => Ok(value),
            Operand::Location(Location { ty: Type::Array(element, _), pointer, .. }) => {
                Ok(Value::one(Type::Pointer(element, None), pointer))
            }
            Operand::Location(location) => self.load(&location),
        }
    }

    fn location(&self, operand: Operand) -> Result<Location> {
        match operand {
            Operand::Location(location) => Ok(location),
            Operand::Value(_) => self.refuse("this must be a variable, or memory"),
        }
    }

    fn operand(&mut self, expression: &Expression) -> Result<Operand> {
        self.place = expression.place;
        let operand = self.nested(|this| match &expression.form {
            Form::Name(name) => this.name(*name),
            Form::Group(items) => {
                let (last, others) = (&items[items.len() - 1], &items[..items.len() - 1]);
                others.iter().try_for_each(|item| this.value(item).map(drop))?;
                if others.is_empty() {
                    this.operand(last)
                } else {
                    this.value(last).map(Operand::Value)
                }
            }
            Form::Prefix("*", pointer) => {
                let pointer = this.value(pointer)?;
                let location = this.pointee(pointer)?;
                this.refuse_stray_struct(&location).map(|()| Operand::Location(location))
            }
            Form::Index(operands) => this.index(operands).map(Operand::Location),
            Form::Member(whole, name) => this.member(whole, *name),
            _ => this.computed(expression).map(Operand::Value),
        })?;
        self.place = expression.place;
        Ok(operand)
    }

    fn computed(&mut self, expression: &Expression) -> Result<Value> {
        match &expression.form {
            Form::Literal(text) => match (integer::literal(self.text(*text)), self.text(*text)) {
                (Some((value, ty)), _) => {
                    Ok(Value::one(Type::integer(ty), self.terms().constant(value, ty)))
                }
                (None, text) if integer::is_float_literal(text) => {
                    let ty = Type::float(text.ends_with(['f', 'F', 'h', 'H']));
                    let value = text.trim_end_matches(char::is_alphabetic).parse().ok();
                    Ok(Value::one(ty, self.float(&[], value)))
                }
                (None, text) => self.refuse(format!("the constant {text} is not understood")),
            },
            Form::Prefix(operator @ ("++" | "--"), target) | Form::Postfix(operator, target) => {
                let (target, one) = (self.operand(target)?, self.terms().constant(1, Integer::Int));
                let [old, new] = self.update(
                    &self.location(target)?,
                    &operator[..1],
                    Value::one(Type::INT, one),
                )?;
                Ok(if let Form::Postfix(..) = expression.form { old } else { new })
            }
            Form::Prefix("&", target) => {
                match self.operand(target).and_then(|target| self.location(target))? {
                    Location { ty: Type::Pointer(..) | Type::Image(_) | Type::Sampler, .. }
                    | Location { lanes: Some(_), .. } => self.refuse(
                        "the address of a pointer, an image, a sampler or a lane is not understood",
                    ),
                    Location { ty, pointer, .. } => {
                        Ok(Value::one(Type::Pointer(ty.into(), None), pointer))
                    }
                }
            }
            Form::Prefix(operator, operand) => {
                self.value(operand).and_then(|operand| self.unary(operator, operand))
            }
            Form::Binary(operator @ ("&&" | "||"), operands) => self.logical(operator, operands),
            Form::Binary(operator, operands) => {
                let mut values = self.values(&**operands)?;
                self.binary(operator, values.remove(0), values.remove(0))
            }
            Form::Assign(operator, operands) => self.assign(*operator, operands),
            Form::Conditional(operands) => self.conditional(operands),
            Form::Call(name, arguments) => {
                let outer = self.frame.enter(expression);
                let result = self.call(*name, arguments);
                self.frame.leave(outer);
                result
            }
            Form::Cast(declaration, operand) => {
                self.declared(declaration).and_then(|declared| self.cast(operand, &declared.ty))
            }
            Form::SizeOfType(declaration) => {
                self.declared(declaration).and_then(|declared| self.size_of(&declared.ty))
            }
            Form::SizeOf(operand) => {
                // The operand is not evaluated.
                let before = (self.state.clone(), self.trace.claims.len(), self.trace.stores.len());
                let operand = self.operand(operand)?;
                self.state = before.0;
                self.trace.claims.truncate(before.1);
                self.trace.stores.truncate(before.2);
                self.size_of(&self.location(operand)?.value_type())
            }
            _ => self.refuse("these braces are not understood"),
        }
    }

    fn size_of(&mut self, ty: &Type) -> Result<Value> {
        if !ty.is_portable() || *ty == Type::Void {
            return self.refuse("the size of this type depends on the device");
        }
        Ok(Value::one(
            Type::integer(Integer::Size),
            self.terms().constant(ty.size().into(), Integer::Size),
        ))
    }

    fn name(&mut self, name: Symbol) -> Result<Operand> {
        let local = self.names.iter().rfind(|known| known.0 == name).map(|known| known.1);
        if let Some(object) = local.map_or_else(|| self.global(name), |object| Ok(Some(object)))? {
            return Ok(Operand::Location(self.whole(object)));
        }
        let text = self.unit.symbols.text(name);
        let value = self.enum_constant(name)?.or_else(|| self.predefined(text));
        value.map_or_else(
            || self.refuse(format!("the name `{text}` is not understood")),
            |value| Ok(Operand::Value(value)),
        )
    }

    fn pointee(&self, pointer: Value) -> Result<Location> {
        match pointer.ty {
            Type::Pointer(target, _) if *target != Type::Void => {
                Ok(Location::new(pointer.parts[0], (*target).clone()))
            }
            _ => self.refuse("this must be a pointer to data"),
        }
    }

    fn index(&mut self, operands: &[Expression; 2]) -> Result<Location> {
        let (mut subscripts, mut length) = (Vec::new(), None);
        let mut values = self.in_any_order(2, |this, index| {
            let operand = this.operand(&operands[index])?;
            if let Operand::Location(Location { ty: array @ Type::Array(_, count), pointer, subscripts: outer, .. }) = &operand {
                // The bounds of a whole variable are claimed anyway.
                let is_whole = matches!(this.trace.terms.node(*pointer), Node::Address(object, _) if this.slots[*object].ty == *array);
                (subscripts, length) = (outer.clone(), (!is_whole).then_some((1 - index, *count)));
            }
            this.rvalue(operand)
        })?;
        subscripts.extend(
            length.and_then(|(index, length)| Some((*values[index].parts.first()?, length))),
        );
        let pointer = self.binary("+", values.remove(0), values.remove(0))?;
        let location = Location { subscripts, ..self.pointee(pointer)? };
        if length.is_none() {
            self.refuse_stray_struct(&location)?;
        }
        Ok(location)
    }

    fn member(&mut self, whole: &Expression, name: Symbol) -> Result<Operand> {
        let (node, whole, text) = (whole, self.operand(whole)?, self.unit.symbols.text(name));
        if let Operand::Value(Value { ty: ty @ Type::Record(_), .. }) = &whole {
            self.frame.add_value(node, &Declared::private(ty.clone()));
        }
        let ty = match &whole {
            Operand::Location(location) => location.value_type(),
            Operand::Value(value) => value.ty.clone(),
        };
        let field = if let Type::Record(record) = &ty {
            record.members.iter().find(|member| member.0 == name)
        } else {
            None
        };
        Ok(match (whole, &ty, field, swizzle(text, ty.lanes())) {
            (Operand::Location(whole), _, Some((_, offset, ty)), _) => {
                let offset = self.terms().exact(*offset);
                Operand::Location(Location {
                    pointer: self.advance(whole.pointer, offset, 1)?,
                    ty: ty.clone(),
                    ..whole
                })
            }
            (Operand::Value(whole), _, Some((_, _, member)), _) if ty.is_bytes() => {
                Operand::Value(self.unknown(member.clone(), &whole.parts))
            }
            (Operand::Value(whole), _, Some((_, offset, member)), _) => {
                let inside =
                    ty.leaves().into_iter().zip(whole.parts).filter(|(leaf, _)| {
                        (*offset..offset + member.size()).contains(&leaf.offset)
                    });
                Operand::Value(Value {
                    ty: member.clone(),
                    parts: inside.map(|(_, part)| part).collect(),
                })
            }
            (Operand::Location(whole), _, _, Some(lanes)) => {
                let lanes = lanes
                    .iter()
                    .map(|&lane| whole.lanes.as_ref().map_or(lane, |outer| outer[lane]))
                    .collect();
                Operand::Location(Location { lanes: Some(lanes), ..whole })
            }
            (Operand::Value(whole), Type::Number(scalar, _), _, Some(lanes)) => {
                Operand::Value(Value {
                    ty: Type::Number(*scalar, lanes.len()),
                    parts: lanes.iter().map(|&lane| whole.parts[lane]).collect(),
                })
            }
            _ => return self.refuse(format!("the member `{text}` is not understood")),
        })
    }

    /// Applies an operator to what is at `target`, and gives the old value and the new.
    fn update(&mut self, target: &Location, operator: &str, operand: Value) -> Result<[Value; 2]> {
        let old = self.load(target)?;
        let new = self.binary(operator, old.clone(), operand)?;
        let new = self.convert(new, &old.ty)?;
        self.store(target, &new)?;
        Ok([old, new])
    }

    fn assign(&mut self, operator: Option<Operator>, operands: &[Expression; 2]) -> Result<Value> {
        let (place, first_write) = (self.place, self.writes.len());
        let mut both = self.in_any_order(2, |this, index| match index {
            0 => this.operand(&operands[0]),
            _ => this.value(&operands[1]).map(Operand::Value),
        })?;
        let (target, value, write) =
            (self.location(both.remove(0))?, self.rvalue(both.remove(0))?, self.writes.len());
        self.place = place;
        let new = match operator {
            Some(operator) => self.update(&target, operator, value).map(|[_, new]| new)?,
            None => {
                let value = self.convert(value, &target.value_type())?;
                self.store(&target, &value).map(|()| value)?
            }
        };
        if overlap(&self.writes[write..], &self.writes[first_write..write]) {
            return self.refuse(UNSEQUENCED);
        }
        Ok(new)
    }

    fn cast(&mut self, operand: &Expression, ty: &Type) -> Result<Value> {
        let mut first = operand;
        while let Form::Member(inner, _) | Form::Postfix(_, inner) = &first.form {
            first = inner;
        }
        match (&operand.form, ty) {
            (Form::Braces(_), _) => {
                self.frame.add_value(operand, &Declared::private(ty.clone()));
                self.initial_value(operand, ty)
            }
            (Form::Group(items), &Type::Number(scalar, lanes @ 2..)) => {
                let mut parts = Vec::new();
                for item in self.values(items)? {
                    if items.len() == 1 && item.ty.lanes() == 1 {
                        return self.convert(item, ty);
                    }
                    let ty = Type::Number(scalar, item.ty.lanes());
                    parts.extend(self.convert(item, &ty)?.parts);
                }
                match parts.len() {
                    count if count == lanes => Ok(Value { ty: ty.clone(), parts }),
                    count => self.refuse(format!("this vector has {lanes} lanes, not {count}")),
                }
            }
            // Compilers differ on whether the member is taken before or after the cast.
            _ if ty.lanes() > 1 && matches!(first.form, Form::Group(_)) => {
                self.refuse("put this vector in parentheses before taking its lanes")
            }
            _ => self.value(operand).and_then(|value| self.convert(value, ty)),
        }
    }
}
