//! What the families of built-in functions share.

use std::rc::Rc;

use crate::error::Result;
use crate::parse::parser::Parser;
use crate::tree::builtin::Builtin;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::Numeric;
use crate::tree::types::Type;

/// A call whose function is being looked for.
pub struct Call {
    pub name: Rc<str>,
    pub arguments: Vec<Expression>,
}

impl Call {
    /// The type of an argument, if it is a scalar or a vector.
    pub fn numeric(&self, index: usize) -> Option<Numeric> {
        self.arguments.get(index)?.ty.numeric()
    }
}

/// `None` if the function is not of this family.
pub type Found = Result<Option<Expression>>;

pub fn without_rounding(name: &str) -> &str {
    ["_rte", "_rtz", "_rtp", "_rtn"].iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name)
}

impl Parser<'_> {
    pub fn builtin(&mut self, name: &Rc<str>, arguments: Vec<Expression>) -> Found {
        let mut call = Call { name: name.clone(), arguments };
        let families: [fn(&mut Self, &mut Call) -> Found; 8] = [
            Self::work_item,
            Self::conversion,
            Self::integer_function,
            Self::float_function,
            Self::memory_function,
            Self::image_function,
            Self::team_function,
            Self::printf,
        ];
        families.into_iter().find_map(|family| family(self, &mut call).transpose()).transpose()
    }

    pub(super) fn misuse<T>(&self, call: &Call) -> Result<T> {
        let types: Vec<String> =
            call.arguments.iter().map(|argument| argument.ty.describe()).collect();
        self.invalid(format!("`{}` cannot take ({})", call.name, types.join(", ")))
    }

    /// The arguments, converted to `types`.
    pub(super) fn take_arguments(
        &mut self,
        call: &mut Call,
        types: &[Type],
    ) -> Result<Vec<Expression>> {
        let fits = |(argument, ty): (&Expression, &Type)| {
            argument.ty == *ty || argument.ty.numeric().is_some_and(|numeric| numeric.lanes == 1)
        };
        if call.arguments.len() != types.len() || !call.arguments.iter().zip(types).all(fits) {
            return self.misuse(call);
        }
        call.arguments
            .drain(..)
            .zip(types)
            .map(|(argument, ty)| self.convert(argument, ty))
            .collect()
    }

    pub(super) fn finish(
        &mut self,
        call: &mut Call,
        builtin: Builtin,
        parameters: &[Type],
        result: Type,
    ) -> Found {
        let arguments = self.take_arguments(call, parameters)?;
        Ok(Some(self.node(result, Kind::Builtin(builtin, call.name.clone(), arguments))))
    }

    pub(super) fn pure(
        &mut self,
        call: &mut Call,
        parameters: &[Numeric],
        result: Numeric,
    ) -> Found {
        let parameters: Vec<Type> =
            parameters.iter().map(|&numeric| Type::Number(numeric)).collect();
        self.finish(call, Builtin::Pure, &parameters, Type::Number(result))
    }

    /// Evaluates the arguments, and does nothing with them.
    pub(super) fn ignore(&mut self, call: &mut Call) -> Found {
        let mut items: Vec<Expression> = std::mem::take(&mut call.arguments);
        items.push(self.integer(0, Type::INT));
        let all = self.node(Type::INT, Kind::Comma(items));
        self.cast_value(all, &Type::Void).map(Some)
    }
}
