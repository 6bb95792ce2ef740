//! Calls of the source's own functions, which take precedence over built-in ones of the same name.

use super::parser::Parser;
use super::scope::Entity;
use crate::error::Result;
use crate::lex::token::Symbol;
use crate::tree::node::{Expression, Function, Kind};
use crate::tree::numeric::Scalar;
use crate::tree::types::{Qualified, Space, Type};

/// What tells overloads apart besides the types of their parameters.
pub fn qualifiers(parameter: &Qualified) -> (Option<[bool; 2]>, Option<&'static str>) {
    let pointee = parameter.ty.pointee().map(|to| [to.is_const, to.is_volatile]);
    (pointee, parameter.access.filter(|&access| access != "read_only"))
}

/// Whether an image has the access that `parameter` asks for. Any other argument has.
fn has_access(argument: &Expression, parameter: &Qualified) -> bool {
    let (Kind::Load(image), Type::Object(_)) = (&argument.kind, &argument.ty) else { return true };
    qualifiers(&image.qualified()) == qualifiers(parameter)
}

/// How far an argument is from a parameter: 0 if it fits, 1 for a promotion, and more for a conversion.
fn distance(argument: &Type, parameter: &Type) -> Option<usize> {
    Some(match (argument, parameter) {
        (Type::Pointer(from), Type::Pointer(to)) if argument == parameter => {
            let change =
                |from: bool, to: bool| if from && !to { 3 } else { usize::from(from != to) };
            change(from.is_const, to.is_const) + change(from.is_volatile, to.is_volatile)
        }
        _ if argument == parameter => 0,
        (Type::Number(from), Type::Number(to)) if from.lanes == 1 => match (from.scalar, to.scalar)
        {
            _ if to.lanes > 1 => 3,
            (Scalar::Unsuffixed, Scalar::Double) => 0,
            (Scalar::Float, Scalar::Double) | (Scalar::Unsuffixed, Scalar::Float) => 1,
            (from, to) if from.promoted() == to => 1,
            _ => 2,
        },
        (Type::Pointer(from), Type::Pointer(to))
            if from.space == to.space || to.space == Space::Private =>
        {
            if from.ty == to.ty {
                1
            } else {
                2
            }
        }
        (Type::Number(_), Type::Pointer(_) | Type::Object(_)) => 3,
        _ => return None,
    })
}

/// Whether the call of a built-in function is further from `arguments` than `cost`.
fn fits_worse(call: &Expression, arguments: &[Expression], cost: usize) -> bool {
    let Kind::Builtin(_, _, converted) = &call.kind else { return false };
    let each = arguments.iter().zip(converted).filter_map(|(from, to)| distance(&from.ty, &to.ty));
    each.sum::<usize>() > cost
}

impl Parser<'_> {
    pub fn call(&mut self, name: Symbol, arguments: Vec<Expression>) -> Result<Expression> {
        let text = self.symbols.shared(name);
        let is_overload = |index: usize| self.file.unit.functions[index].attributes.is_overloadable;
        let overloads: Vec<usize> = match self.look_up(name, false) {
            // The overload that could not be read may be the one that is meant.
            Some(Entity::Functions(all))
                if is_overload(all[0]) && self.file.failure(name).is_some() =>
            {
                return Err(self.undeclared(name, ""));
            }
            Some(Entity::Functions(all)) => all
                .iter()
                .copied()
                .filter(|&it| it < self.known_functions || !is_overload(it))
                .collect(),
            Some(Entity::Invalid(error)) => return Err(error.clone()),
            Some(_) => return self.invalid(format!("`{text}` is not a function")),
            // The source's own function of this name could not be read.
            None if self.file.failure(name).is_some() => return Err(self.undeclared(name, "")),
            None => Vec::new(),
        };
        let cost = |function: &Function| -> Option<usize> {
            let pairs = arguments.iter().zip(&function.parameters);
            let each = pairs.map(|(argument, parameter)| {
                distance(&argument.ty, &parameter.declared.ty)
                    .filter(|_| has_access(argument, &parameter.declared))
            });
            each.sum::<Option<usize>>().filter(|_| function.parameters.len() == arguments.len())
        };
        let functions = &self.file.unit.functions;
        let best =
            overloads.iter().filter_map(|&index| Some((cost(&functions[index])?, index))).min();
        // The built-in function wins over a mere prototype, and may win over an overload that is not an
        // exact match.
        let is_own = best.is_some_and(|(cost, index)| {
            self.file.is_defined(index)
                && (cost == 0 || !functions[index].attributes.is_overloadable)
        });
        let own_cost: Option<usize> = best.filter(|it| self.file.is_defined(it.1)).map(|it| it.0);
        let spare: Vec<Expression> =
            if overloads.is_empty() { Vec::new() } else { arguments.clone() };
        let arguments: Vec<Expression> = match is_own {
            true => arguments,
            false => match self.builtin(&text, arguments).transpose() {
                Some(Ok(call)) if own_cost.is_some_and(|own| fits_worse(&call, &spare, own)) => {
                    spare
                }
                Some(call) if call.is_ok() || best.is_none() => return call,
                _ => spare,
            },
        };
        let Some(index) = best.map(|best| best.1).or(overloads.first().copied()) else {
            return Err(self.undeclared(name, "the function "));
        };
        self.call_function(index, arguments)
    }

    pub fn call_function(
        &mut self,
        index: usize,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let Function { name, parameters, result, .. } = &self.file.unit.functions[index];
        if arguments.len() != parameters.len() {
            return self.invalid(format!(
                "`{name}` takes {} arguments, not {}",
                parameters.len(),
                arguments.len()
            ));
        }
        let (parameters, result) = (parameters.clone(), result.clone());
        let each = arguments
            .into_iter()
            .zip(parameters)
            .map(|(argument, parameter)| self.convert_assigned(argument, &parameter.declared.ty));
        let arguments = each.collect::<Result<Vec<Expression>>>()?;
        Ok(self.node(result, Kind::Call(index, arguments)))
    }
}
