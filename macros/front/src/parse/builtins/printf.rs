//! `printf`, whose format decides the types of its arguments.

use super::call::{Call, Found};
use crate::error::Result;
use crate::parse::literals::decode_string;
use crate::parse::parser::Parser;
use crate::tree::builtin::Builtin;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::{Numeric, Scalar};
use crate::tree::types::Type;

/// Drivers format into buffers of a fixed size, so a width or a precision has at most this many digits.
const DIGITS: usize = 2;
/// PoCL's buffer for the digits of an integer is this long.
const PRECISION: usize = 64;

fn string(value: &Expression) -> Option<&str> {
    if let (Kind::Literal(text), Type::Void) = (&value.kind, &value.ty) { Some(text) } else { None }
}

/// The digits with which `text` starts, and the rest.
fn digits(text: &str) -> Option<(&str, &str)> {
    let count = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    (count <= DIGITS).then(|| text.split_at(count))
}

/// The type that a conversion takes, where `void` stands for a string, and its length. It starts after `%`.
fn conversion(text: &str) -> Option<(Type, usize)> {
    let rest = digits(text.trim_start_matches(['-', '+', ' ', '#', '0']))?.1;
    let rest = rest.strip_prefix('.').map_or(Some(("", rest)), digits)?.1;
    let (lanes, rest) = rest.strip_prefix('v').map_or(Some(("", rest)), digits)?;
    let (size, rest) = rest.split_at(rest.len() - rest.trim_start_matches(['h', 'l']).len());
    let name = match (rest.chars().next()?, size, lanes.is_empty()) {
        ('s', "", true) => return Some((Type::Void, text.len() - rest.len() + 1)),
        ('c', "", true) | ('d' | 'i' | 'o' | 'u' | 'x' | 'X', "" | "h" | "hh", true) => "int",
        ('d' | 'i' | 'o' | 'u' | 'x' | 'X', ..) => {
            [("hh", "char"), ("h", "short"), ("hl", "int"), ("l", "long")]
                .iter()
                .find(|it| it.0 == size)?
                .1
        }
        ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A', "" | "l", true) => "float",
        ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A', _, false) => {
            [("h", "half"), ("hl", "float"), ("l", "double")].iter().find(|it| it.0 == size)?.1
        }
        _ => return None,
    };
    Some((Type::Number(Numeric::named(&format!("{name}{lanes}"))?), text.len() - rest.len() + 1))
}

impl Parser<'_> {
    pub(super) fn printf(&mut self, call: &mut Call) -> Found {
        if &*call.name != "printf" {
            return Ok(None);
        }
        let Some(format) = call.arguments.first().and_then(string) else {
            return self.invalid("the format of `printf` must be a string literal");
        };
        let format = String::from_utf8_lossy(&decode_string(format, self.span)?).into_owned();
        let mut given = std::mem::take(&mut call.arguments).into_iter();
        let (mut arguments, mut rest): (Vec<Expression>, &str) =
            (given.next().into_iter().collect(), &format);
        while let Some((_, after)) = rest.split_once('%') {
            if let Some(after) = after.strip_prefix('%') {
                rest = after;
                continue;
            }
            let Some((ty, length)) = conversion(after) else {
                let start: String =
                    after.chars().take_while(|c| c.is_ascii_graphic()).take(8).collect();
                return self.invalid(format!("`printf` has no conversion `%{start}`"));
            };
            let spelling;
            (spelling, rest) = after.split_at(length);
            let precision =
                spelling.split_once('.').and_then(|(_, rest)| digits(rest)?.0.parse().ok());
            if precision.is_some_and(|it: usize| it > PRECISION) {
                return self
                    .unsupported(format!("`%{spelling}` has a precision above {PRECISION}"));
            }
            let Some(argument) = given.next() else {
                return self.invalid(format!("`printf` has no argument for `%{spelling}`"));
            };
            arguments.push(self.formatted(argument, &ty, spelling)?);
        }
        if given.next().is_some() {
            return self.invalid("`printf` has more arguments than its format has conversions");
        }
        Ok(Some(self.node(Type::INT, Kind::Builtin(Builtin::Effect, call.name.clone(), arguments))))
    }

    /// An integer takes the width that the format says. Any other difference is an error.
    fn formatted(&mut self, argument: Expression, ty: &Type, spelling: &str) -> Result<Expression> {
        match (argument.ty.numeric(), ty.numeric()) {
            (None, None) if string(&argument).is_some() => Ok(argument),
            (Some(own), Some(wanted))
                if own.lanes == wanted.lanes
                    && own.scalar.is_integer() == wanted.scalar.is_integer() =>
            {
                match own.lanes {
                    1 if own.scalar <= Scalar::Half => self.convert(argument, ty),
                    lanes if lanes == 1 || own.size() == wanted.size() => Ok(argument),
                    _ => self
                        .invalid(format!("`%{spelling}` of `printf` takes a `{}`", wanted.name())),
                }
            }
            _ => self.invalid(format!(
                "`%{spelling}` of `printf` cannot take a `{}`",
                argument.ty.describe()
            )),
        }
    }
}
