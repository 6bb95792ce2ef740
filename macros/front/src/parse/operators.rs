//! The types of operators' operands and results. Constants are folded here.

use super::conversions::is_null;
use super::parser::Parser;
use crate::error::Result;
use crate::tree::builtin::Builtin;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::operator::Operator::{self, *};
use crate::tree::types::{Qualified, Space, Type};

/// The type to which an operator converts two numbers.
pub fn common(left: &Type, right: &Type) -> Option<Numeric> {
    let (a, b) = (left.numeric()?, right.numeric()?);
    let widens = |scalar: Numeric, vector: Numeric| {
        scalar.scalar.is_integer() || !vector.scalar.is_integer()
    };
    match (a.lanes, b.lanes) {
        (1, 1) => Some(Numeric::of(a.scalar.common(b.scalar))),
        (1, _) => widens(a, b).then_some(b),
        (_, 1) => widens(b, a).then_some(a),
        _ => (a == b).then_some(a),
    }
}

fn lanes(value: &Expression) -> usize {
    value.ty.numeric().map_or(1, |numeric| numeric.lanes)
}

impl Parser<'_> {
    fn mismatch<T>(&self, operator: &str, left: &Type, right: &Type) -> Result<T> {
        for ty in [left, right] {
            if let Type::Invalid(error) = ty {
                return Err((**error).clone());
            }
        }
        self.invalid(format!(
            "`{operator}` cannot take a `{}` and a `{}`",
            left.describe(),
            right.describe()
        ))
    }

    /// `+`, `-`, `~` or `!`.
    pub fn prefix(&mut self, sign: u8, operand: Expression) -> Result<Expression> {
        let zero = self.integer(0, Type::INT);
        if sign == b'!' {
            return self.binary(Equal, operand, zero);
        }
        let Some(ty) =
            common(&operand.ty, &operand.ty).filter(|ty| sign != b'~' || ty.scalar.is_integer())
        else {
            return self.invalid(format!(
                "`{}` cannot take a `{}`",
                char::from(sign),
                operand.ty.describe()
            ));
        };
        let operand = self.convert_to(operand, ty)?;
        let kind = match (sign, operand.integer()) {
            (b'+', _) => return Ok(operand),
            (b'-', _) if ty.scalar.is_integer() => return self.binary(Subtract, zero, operand),
            (b'-', _) => Kind::Negate(Box::new(operand)),
            (_, Some(value)) => Kind::Integer(ty.scalar.wrap(!value)),
            (_, None) => Kind::Complement(Box::new(operand)),
        };
        Ok(self.node(Type::Number(ty), kind))
    }

    /// The type to which `operator` converts a left operand of type `left`, and its converted right one.
    pub fn right_operand(
        &mut self,
        operator: Operator,
        left: &Type,
        right: Expression,
    ) -> Result<(Type, Expression)> {
        let is_whole = |ty: &Type| ty.numeric().is_some_and(|numeric| numeric.scalar.is_integer());
        let (operation, own): (Type, Type) =
            match (left, right.ty.integer(), common(left, &right.ty)) {
                (Type::Pointer(target), Some(count), _) if matches!(operator, Add | Subtract) => {
                    if target.ty != Type::Void {
                        target.ty.require_complete(self.span)?;
                    }
                    (left.clone(), Type::scalar(count.promoted()))
                }
                (&Type::Number(shifted), count, _)
                    if operator.is_shift() && is_whole(left) && is_whole(&right.ty) =>
                {
                    match (shifted.lanes, count) {
                        (1, Some(count)) => (
                            Type::scalar(shifted.scalar.promoted()),
                            Type::scalar(count.promoted()),
                        ),
                        (_, Some(_)) => (left.clone(), left.clone()),
                        (count, None) if count == lanes(&right) => (left.clone(), right.ty.clone()),
                        _ => return self.mismatch(operator.spelling(), left, &right.ty),
                    }
                }
                (.., Some(ty))
                    if ty.scalar.is_integer()
                        || operator.is_comparison()
                        || matches!(operator, Add | Subtract | Multiply | Divide) =>
                {
                    (Type::Number(ty), Type::Number(ty))
                }
                _ => return self.mismatch(operator.spelling(), left, &right.ty),
            };
        Ok((operation, self.convert(right, &own)?))
    }

    pub fn binary(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
    ) -> Result<Expression> {
        match (operator, left.ty.pointee().is_some(), right.ty.pointee().is_some()) {
            (LogicalAnd | LogicalOr, ..) => return self.logical(operator, left, right),
            (Add, false, true) => return self.binary(Add, right, left),
            (Subtract, true, true) => return self.on_pointers(operator, left, right, Type::LONG),
            (_, true, _) | (_, _, true) if operator.is_comparison() => {
                return self.on_pointers(operator, left, right, Type::INT);
            }
            _ => {}
        }
        let (operation, right) = self.right_operand(operator, &left.ty, right)?;
        let left = self.convert(left, &operation)?;
        let ty: Type = match operation.numeric() {
            Some(_) if operator.is_comparison() && self.in_directive => Type::LONG,
            Some(compared) if operator.is_comparison() => Type::Number(compared.truth()),
            _ => operation.clone(),
        };
        let folded = match (operation.integer(), left.integer(), right.integer()) {
            (Some(scalar), Some(a), Some(b)) => operator.apply(scalar, a, b),
            _ => None,
        };
        Ok(self.node(
            ty,
            folded.map_or_else(|| Kind::Binary(operator, Box::new([left, right])), Kind::Integer),
        ))
    }

    /// The pointer type that two operands have in common.
    fn common_pointer(&self, operator: &str, a: &Expression, b: &Expression) -> Result<Type> {
        match (a.ty.pointee(), b.ty.pointee()) {
            (Some(_), _) if is_null(b) => Ok(a.ty.clone()),
            (_, Some(_)) if is_null(a) => Ok(b.ty.clone()),
            (Some(one), Some(other)) => Ok(Type::pointer_to(Qualified {
                ty: if one.ty == other.ty { one.ty.clone() } else { Type::Void },
                space: if one.space == other.space { one.space } else { Space::Private },
                is_volatile: one.is_volatile || other.is_volatile,
                ..one.clone()
            })),
            _ => self.mismatch(operator, &a.ty, &b.ty),
        }
    }

    fn on_pointers(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
        result: Type,
    ) -> Result<Expression> {
        let ty = self.common_pointer(operator.spelling(), &left, &right)?;
        let operands = [self.convert(left, &ty)?, self.convert(right, &ty)?];
        Ok(self.node(result, Kind::Binary(operator, Box::new(operands))))
    }

    fn logical(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
    ) -> Result<Expression> {
        if lanes(&left) > 1 || lanes(&right) > 1 {
            // With a vector, both operands are evaluated.
            let Some(ty) = common(&left.ty, &right.ty) else {
                return self.mismatch(operator.spelling(), &left.ty, &right.ty);
            };
            let [left, right] = [left, right].map(|operand| {
                let (operand, zero) = (self.convert_to(operand, ty)?, self.integer(0, Type::INT));
                self.binary(NotEqual, operand, zero)
            });
            return self.binary(if operator == LogicalAnd { And } else { Or }, left?, right?);
        }
        let (left, right) = (self.convert(left, &Type::BOOL)?, self.convert(right, &Type::BOOL)?);
        let settling = i128::from(operator == LogicalOr);
        let kind = match (left.integer(), right.integer()) {
            (Some(a), _) if a == settling => Kind::Integer(a),
            (Some(_), Some(b)) => Kind::Integer(b),
            // In a directive, the left operand has no effects to keep.
            (_, Some(b)) if b == settling && self.in_directive => Kind::Integer(b),
            _ => Kind::Binary(operator, Box::new([left, right])),
        };
        Ok(self.node(if self.in_directive { Type::LONG } else { Type::INT }, kind))
    }

    /// `condition ? chosen : other`
    pub fn choose(
        &mut self,
        condition: Expression,
        chosen: Expression,
        other: Expression,
    ) -> Result<Expression> {
        let ty: Type = match common(&chosen.ty, &other.ty) {
            Some(ty) => Type::Number(Numeric { lanes: ty.lanes.max(lanes(&condition)), ..ty }),
            None if chosen.ty.pointee().or(other.ty.pointee()).is_some() => {
                self.common_pointer("?:", &chosen, &other)?
            }
            None if chosen.ty == Type::Void && matches!(chosen.kind, Kind::Literal(_)) => {
                return self.unsupported("`?:` cannot choose a string");
            }
            None if chosen.ty == other.ty && !matches!(chosen.ty, Type::Object(_)) => {
                chosen.ty.clone()
            }
            None if chosen.ty == other.ty => {
                return self.unsupported("`?:` cannot choose an image or a sampler");
            }
            None => return self.mismatch("?:", &chosen.ty, &other.ty),
        };
        if let (Some(mask), Some(mut result)) =
            (condition.ty.numeric().filter(|it| it.lanes > 1), ty.numeric())
        {
            // Scalars take the width of the condition's lanes.
            let is_settled = result.size() == mask.size() && result.scalar != Scalar::Unsuffixed;
            if lanes(&chosen) == 1 && lanes(&other) == 1 && !is_settled {
                let floats = [Scalar::Half, Scalar::Half, Scalar::Float, Scalar::Double];
                let float = floats[mask.scalar.size().ilog2() as usize];
                result.scalar = if result.scalar.is_integer() { mask.scalar } else { float };
            }
            if !mask.scalar.is_integer()
                || mask.lanes != result.lanes
                || mask.size() != result.size()
            {
                return self.mismatch("?:", &condition.ty, &ty);
            }
            let arguments =
                vec![self.convert_to(other, result)?, self.convert_to(chosen, result)?, condition];
            return Ok(self.node(
                Type::Number(result),
                Kind::Builtin(Builtin::Pure, "select".into(), arguments),
            ));
        }
        let operands = [
            self.convert(condition, &Type::BOOL)?,
            self.convert(chosen, &ty)?,
            self.convert(other, &ty)?,
        ];
        let constant =
            operands[0].integer().and_then(|holds| operands[2 - holds as usize].integer());
        Ok(self.node(
            ty,
            constant.map_or_else(|| Kind::Conditional(Box::new(operands)), Kind::Integer),
        ))
    }
}
