//! Elements, members and lanes, their addresses, and assignments to them.

use std::rc::Rc;

use super::parser::Parser;
use crate::error::Result;
use crate::tree::node::{Assignment, Expression, Kind};
use crate::tree::numeric::Numeric;
use crate::tree::operator::Operator;
use crate::tree::types::{Qualified, Space, Type};

/// The lanes that a member such as `xy`, `s01` or `hi` names, of a vector that has `count`.
fn swizzle(name: &str, count: usize) -> Option<Vec<usize>> {
    let half = count.next_power_of_two() / 2;
    let letters = |alphabet: &str| {
        name.chars().map(|letter| alphabet.find(letter)).collect::<Option<Vec<usize>>>()
    };
    let lanes: Vec<usize> = match (name, name.strip_prefix(['s', 'S'])) {
        ("lo", _) => (0..half).collect(),
        ("hi", _) => (half..2 * half).collect(),
        ("even", _) => (0..half).map(|lane| 2 * lane).collect(),
        ("odd", _) => (0..half).map(|lane| 2 * lane + 1).collect(),
        (_, Some(digits)) => {
            digits.chars().map(|digit| Some(digit.to_digit(16)? as usize)).collect::<Option<_>>()?
        }
        _ => letters("xyzw").or_else(|| letters("rgba"))?,
    };
    let is_vector = matches!(lanes.len(), 1..=4 | 8 | 16);
    (count > 1 && is_vector && lanes.iter().all(|&lane| lane < count)).then_some(lanes)
}

/// The indices that lead to the member `name`, through anonymous members.
pub fn member_path(ty: &Type, name: &str) -> Option<Vec<usize>> {
    ty.layout()?.members.iter().enumerate().find_map(|(index, member)| match &member.name {
        Some(own) => (&**own == name).then(|| vec![index]),
        None => member_path(&member.declared.ty, name).map(|rest| [vec![index], rest].concat()),
    })
}

impl Parser<'_> {
    /// Loads from a place, or takes the address of an array's first element.
    pub fn value(&mut self, expression: Expression) -> Result<Expression> {
        match (&expression.ty, &expression.kind) {
            (Type::Array(element, _), _) if expression.is_place() => {
                let target = Qualified { ty: (**element).clone(), ..expression.qualified() };
                Ok(self.address_as(expression, target))
            }
            (Type::Array(..), _) => {
                self.unsupported("an array in a temporary value is not supported")
            }
            _ if !expression.is_place() => Ok(expression),
            (ty, Kind::Variable(variable)) if variable.known.get().is_some() => {
                Ok(self.integer(variable.known.get().unwrap_or(0), ty.clone()))
            }
            (ty, _) => Ok(self.node(ty.clone(), Kind::Load(Box::new(expression)))),
        }
    }

    fn address_as(&mut self, place: Expression, target: Qualified) -> Expression {
        if let Kind::Variable(variable) = &place.root().kind {
            variable.is_address_taken.set(true);
        }
        self.node(Type::pointer_to(target), Kind::Address(Box::new(place)))
    }

    pub fn address(&mut self, place: Expression) -> Result<Expression> {
        if !place.is_place()
            || matches!(place.ty, Type::Object(_))
            || matches!(place.kind, Kind::Lanes(..))
        {
            return self.invalid("this has no address");
        }
        let target = place.qualified();
        Ok(self.address_as(place, target))
    }

    pub fn index(&mut self, base: Expression, index: Expression) -> Result<Expression> {
        if let Some(vector) = base.ty.numeric().filter(|numeric| numeric.lanes > 1) {
            return self.vector_element(base, vector, index);
        }
        // An array without a length ends a struct, and goes on as far as the object does.
        let base = if matches!(base.ty, Type::Array(_, 1..)) && base.is_place() {
            base
        } else {
            self.value(base)?
        };
        let (element, Some(ty)): (Type, _) = (
            match &base.ty {
                Type::Array(element, _) => (**element).clone(),
                Type::Pointer(target) => target.ty.clone(),
                _ if index.ty.pointee().is_some() => return self.index(index, base),
                other => {
                    return self.invalid(format!("`{}` is no pointer or array", other.describe()));
                }
            },
            index.ty.integer(),
        ) else {
            return self.invalid("an index must be an integer");
        };
        element.require_complete(self.span)?;
        let index = self.convert(index, &Type::scalar(ty.promoted()))?;
        Ok(self.node(element, Kind::Index(Box::new([base, index]))))
    }

    /// Clang lets a vector be indexed as an array of its lanes.
    fn vector_element(
        &mut self,
        vector: Expression,
        ty: Numeric,
        index: Expression,
    ) -> Result<Expression> {
        let lane = Type::Number(ty.component());
        if let Some(at) =
            index.integer().and_then(|at| usize::try_from(at).ok()).filter(|&at| at < ty.lanes)
        {
            return Ok(self.select_lanes(vector, ty, vec![at]));
        }
        let lanes =
            Qualified { ty: Type::Array(Rc::new(lane), ty.lanes as u64), ..vector.qualified() };
        let (pointer, zero) = (self.address(vector)?, self.integer(0, Type::INT));
        let pointer = self.cast_value(pointer, &Type::pointer_to(lanes))?;
        let array = self.index(pointer, zero)?;
        self.index(array, index)
    }

    /// Lanes of lanes become lanes of the whole vector.
    fn select_lanes(&mut self, vector: Expression, ty: Numeric, lanes: Vec<usize>) -> Expression {
        let ty = Type::Number(Numeric { lanes: lanes.len(), ..ty });
        let kind = match vector.kind {
            Kind::Lanes(whole, outer) => {
                Kind::Lanes(whole, lanes.iter().map(|&lane| outer[lane]).collect())
            }
            _ => Kind::Lanes(Box::new(vector), lanes),
        };
        self.node(ty, kind)
    }

    pub fn member(&mut self, mut whole: Expression, name: &str) -> Result<Expression> {
        if let Some((vector, lanes)) =
            whole.ty.numeric().and_then(|it| Some((it, swizzle(name, it.lanes)?)))
        {
            return Ok(self.select_lanes(whole, vector, lanes));
        }
        whole.ty.require_complete(self.span)?;
        let Some(path) = member_path(&whole.ty, name) else {
            return self.invalid(format!("`{}` has no member `{name}`", whole.ty.describe()));
        };
        if !whole.is_place() && whole.ty.has_union() && whole.ty.has_padding() {
            return self.unsupported("store this union in a variable before taking its member");
        }
        for index in path {
            let ty = whole
                .ty
                .layout()
                .map_or(Type::Void, |layout| layout.members[index].declared.ty.clone());
            whole = self.node(ty, Kind::Member(Box::new(whole), index));
        }
        Ok(whole)
    }

    pub fn increment(
        &mut self,
        target: Expression,
        sign: u8,
        yields_old: bool,
    ) -> Result<Expression> {
        let one = self.integer(1, Type::INT);
        self.assign(target, Operator::spelled(&[sign]), one, yields_old)
    }

    pub fn assign(
        &mut self,
        target: Expression,
        operator: Option<Operator>,
        value: Expression,
        yields_old: bool,
    ) -> Result<Expression> {
        let ty: Type = target.ty.clone();
        if !target.is_place() || matches!(ty, Type::Array(..) | Type::Object(_)) {
            return self.invalid("this cannot be assigned to");
        }
        if target.space() == Space::Constant || target.qualified().is_const {
            return self.invalid("this is constant, and cannot be assigned to");
        }
        if let Kind::Lanes(_, lanes) = &target.kind
            && (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at]))
        {
            return self.invalid("a lane cannot be assigned twice");
        }
        let (update, value) = match operator {
            None => (None, self.convert_assigned(value, &ty)?),
            Some(operator) => {
                let (operation, value) = self.right_operand(operator, &ty, value)?;
                let lanes = |ty: &Type| ty.numeric().map(|numeric| numeric.lanes);
                if lanes(&operation) != lanes(&ty) {
                    return self.invalid(format!(
                        "`{}` cannot take a `{}`",
                        ty.describe(),
                        operation.describe()
                    ));
                }
                (Some((operator, operation)), value)
            }
        };
        let span = target.span;
        let assignment = Assignment { target, update, value, yields_old };
        Ok(Expression { span, ..self.node(ty, Kind::Assign(Box::new(assignment))) })
    }
}
