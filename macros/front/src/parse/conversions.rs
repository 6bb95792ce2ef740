//! Conversions, casts and vector literals.

use super::literals::float_value;
use super::parser::Parser;
use crate::error::Result;
use crate::tree::builtin::Sampler;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::operator::Operator;
use crate::tree::types::{Space, Type};

pub fn is_null(value: &Expression) -> bool {
    matches!((&value.kind, &value.ty), (Kind::Integer(0), _) | (Kind::Zero, Type::Pointer(_)))
}

impl Parser<'_> {
    pub fn zero(&mut self, ty: Type) -> Expression {
        let kind = if ty.integer().is_some() { Kind::Integer(0) } else { Kind::Zero };
        self.node(ty, kind)
    }

    /// Converts as an assignment does, where `true` becomes a vector of -1.
    pub fn convert_assigned(&mut self, value: Expression, to: &Type) -> Result<Expression> {
        let is_splat = value.ty == Type::BOOL && to.numeric().is_some_and(|it| it.lanes > 1);
        let value = if is_splat { self.prefix(b'-', value)? } else { value };
        self.convert(value, to)
    }

    /// Converts as an operator does.
    pub fn convert(&mut self, value: Expression, to: &Type) -> Result<Expression> {
        match (&value.ty, to) {
            (from, _) if from == to => return Ok(value),
            (Type::Invalid(error), _) | (_, Type::Invalid(error)) => return Err((**error).clone()),
            (&Type::Number(from), &Type::Number(to)) if from.lanes == 1 => {
                return self.convert_scalar(value, from.scalar, to);
            }
            (_, Type::Pointer(_)) if is_null(&value) => return Ok(self.zero(to.clone())),
            (Type::Pointer(from), Type::Pointer(target)) => {
                // Only the generic address space, which has no keyword, accepts pointers from other spaces.
                if from.space != target.space
                    && (target.space != Space::Private || from.space == Space::Constant)
                {
                    return self.unsupported(format!(
                        "a `{}` cannot become a `{}`",
                        value.ty.describe(),
                        to.describe()
                    ));
                }
            }
            (Type::Pointer(_), _) if *to == Type::BOOL => {}
            (_, Type::Object(_)) if *to == Type::SAMPLER && value.integer().is_some() => {
                return Ok(
                    self.node(Type::SAMPLER, Kind::Sampler(Sampler(value.integer().unwrap_or(0))))
                );
            }
            (Type::Void, _) if matches!(value.kind, Kind::Literal(_)) => {
                return self
                    .unsupported("a string can only be passed to `printf`, or fill an array");
            }
            (from, _) => {
                return self.invalid(format!(
                    "a `{}` cannot become a `{}`",
                    from.describe(),
                    to.describe()
                ));
            }
        }
        Ok(self.node(to.clone(), Kind::Convert(Box::new(value))))
    }

    fn convert_scalar(
        &mut self,
        value: Expression,
        from: Scalar,
        to: Numeric,
    ) -> Result<Expression> {
        let ty = Type::Number(to);
        if to.lanes > 1 {
            let lane = self.convert(value, &Type::Number(to.component()))?;
            return Ok(self.node(ty, Kind::Convert(Box::new(lane))));
        }
        let (least, most) = if to.scalar.is_integer() { to.scalar.range() } else { (0, 0) };
        let constant: Option<i128> = match value.integer() {
            _ if !to.scalar.is_integer() => None,
            Some(integer) => Some(to.scalar.wrap(integer)),
            None if to.scalar == Scalar::Bool || from.is_integer() => None,
            // Like the printed text, `as` saturates and makes 0 of NaN.
            None => {
                let [single, double] = [Scalar::Float, Scalar::Double]
                    .map(|it| Some((float_value(&value, it)? as i128).clamp(least, most)));
                single.filter(|_| single == double)
            }
        };
        let kind = constant.map_or_else(|| Kind::Convert(Box::new(value)), Kind::Integer);
        Ok(self.node(ty, kind))
    }

    /// Converts as a cast does.
    pub fn cast_value(&mut self, value: Expression, to: &Type) -> Result<Expression> {
        match (&value.ty, to) {
            (_, Type::Void) => Ok(self.node(Type::Void, Kind::Convert(Box::new(value)))),
            (Type::Pointer(_), _) if to.integer().is_some() && *to != Type::BOOL => {
                let address = self.node(Type::ULONG, Kind::Convert(Box::new(value)));
                self.convert(address, to)
            }
            // The qualifiers may differ.
            (Type::Pointer(_), _) if value.ty == *to && !is_null(&value) => {
                Ok(self.node(to.clone(), Kind::Convert(Box::new(value))))
            }
            (Type::Number(_), Type::Pointer(_)) if !is_null(&value) => self
                .unsupported("an integer cannot become a pointer, since that would have no bounds"),
            _ => self.convert_assigned(value, to),
        }
    }

    /// Converts to a type of as many lanes, or widens a scalar.
    pub fn convert_to(&mut self, value: Expression, to: Numeric) -> Result<Expression> {
        self.convert(value, &Type::Number(to))
    }

    /// The value of type `ty` that has `parts` end to end, or the one part in every lane.
    pub fn vector(&mut self, ty: &Type, mut parts: Vec<Expression>) -> Result<Expression> {
        let Some(whole) = ty.numeric().filter(|_| parts.len() != 1) else {
            return match parts.pop().filter(|_| parts.is_empty()) {
                Some(only) => self.convert(only, ty),
                None => self.invalid("this initialiser has too many values"),
            };
        };
        let (mut converted, mut count): (Vec<Expression>, usize) = (Vec::new(), 0);
        for part in parts {
            let lanes = part.ty.numeric().map_or(1, |numeric| numeric.lanes);
            converted.push(self.convert_to(part, Numeric { lanes, ..whole })?);
            count += lanes;
        }
        if count != whole.lanes {
            return self.invalid(format!(
                "`{}` has {} lanes, not {count}",
                whole.name(),
                whole.lanes
            ));
        }
        Ok(self.node(ty.clone(), Kind::Vector(converted)))
    }

    /// `pointer` moved by `count` times `factor` elements.
    pub fn offset(
        &mut self,
        pointer: Expression,
        count: Expression,
        factor: u64,
    ) -> Result<Expression> {
        let mut count = self.convert(count, &Type::ULONG)?;
        if factor != 1 {
            let factor = self.integer(factor.into(), Type::ULONG);
            count = self.binary(Operator::Multiply, count, factor)?;
        }
        if count.integer() == Some(0) {
            Ok(pointer)
        } else {
            self.binary(Operator::Add, pointer, count)
        }
    }
}
