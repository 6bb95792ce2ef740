//! Initialisers, with designators and omitted braces.

use std::collections::BTreeMap;

use super::parser::Parser;
use super::places::member_path;
use crate::error::Result;
use crate::lex::token::Kind as TokenKind;
use crate::tree::layout::check_size;
use crate::tree::node::{Expression, Kind};
use crate::tree::numeric::Scalar;
use crate::tree::types::Type;

/// The type of element or member number `index`, if there is one.
fn part(whole: &Type, index: usize) -> Option<Type> {
    match whole {
        Type::Array(element, length) => {
            ((index as u64) < *length || *length == 0).then(|| (**element).clone())
        }
        _ => Some(whole.layout()?.members.get(index)?.declared.ty.clone()),
    }
}

fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Array(..) | Type::Record(_))
}

/// How the values of an array or a struct begin.
enum Start {
    Brace,
    Value,
    /// With the rest of a designator. It holds the values that earlier ones gave.
    Designator(Vec<(usize, Expression)>),
}

impl Parser<'_> {
    /// Gives an open array its length.
    pub fn initialiser(&mut self, ty: &mut Type) -> Result<Expression> {
        let mut value = if self.is_at(b'{') || !is_aggregate(ty) || self.is_at_string(ty) {
            self.part_initialiser(ty, &mut None)?
        } else {
            let value = self.assignment()?;
            self.convert(value, ty)?
        };
        if let (Type::Array(_, length @ 0), Kind::Aggregate(items)) = (&mut *ty, &value.kind) {
            *length = items.last().map_or(0, |last| last.0 as u64 + 1);
            check_size(ty.size(), self.span)?;
            value.ty = ty.clone();
        }
        Ok(value)
    }

    fn is_at_string(&self, ty: &Type) -> bool {
        matches!(ty, Type::Array(element, _) if matches!(element.integer(), Some(Scalar::Char | Scalar::UChar)))
            && self.rest.first().is_some_and(|next| {
                next.kind == TokenKind::Quoted && self.symbols.text(next.symbol).starts_with('"')
            })
    }

    /// `pending` is an expression that was read before it was known which part it is for.
    fn part_initialiser(
        &mut self,
        ty: &Type,
        pending: &mut Option<Expression>,
    ) -> Result<Expression> {
        if pending.is_none() && self.is_at_string(ty) {
            let bytes: Vec<u8> = self.quoted_bytes()?;
            let mut items: Vec<(usize, Expression)> = Vec::new();
            for (index, byte) in bytes.into_iter().chain([0]).enumerate() {
                let byte = self.integer(byte.into(), Type::INT);
                items.extend(
                    part(ty, index)
                        .map(|ty| self.convert(byte, &ty))
                        .transpose()?
                        .map(|it| (index, it)),
                );
            }
            return Ok(self.node(ty.clone(), Kind::Aggregate(items)));
        }
        if pending.is_none() && self.eat(b'{') {
            let value = self.nested(|this| {
                if is_aggregate(ty) {
                    this.parts(ty, &mut None, Start::Brace)
                } else {
                    this.lanes(ty)
                }
            })?;
            self.eat(b',');
            return self.expect(b'}').map(|()| value);
        }
        let value: Expression = pending.take().map_or_else(|| self.assignment(), Ok)?;
        if is_aggregate(ty) && value.ty != *ty {
            return self.nested(|this| this.parts(ty, &mut Some(value), Start::Value));
        }
        self.convert_assigned(value, ty)
    }

    /// What braces hold for a scalar or a vector.
    fn lanes(&mut self, ty: &Type) -> Result<Expression> {
        let mut parts: Vec<Expression> = Vec::new();
        while !self.is_at(b'}') {
            parts.push(if self.is_at(b'{') {
                self.part_initialiser(ty, &mut None)?
            } else {
                self.assignment()?
            });
            if !self.eat(b',') {
                break;
            }
        }
        if parts.is_empty() { Ok(self.zero(ty.clone())) } else { self.vector(ty, parts) }
    }

    /// Without braces of its own, it ends once it is full or a designator comes.
    fn parts(
        &mut self,
        ty: &Type,
        pending: &mut Option<Expression>,
        start: Start,
    ) -> Result<Expression> {
        let is_union = matches!(ty, Type::Record(record) if record.is_union);
        let (has_braces, mut may_designate) =
            (matches!(start, Start::Brace), !matches!(start, Start::Value));
        let mut items: BTreeMap<usize, Expression> = match start {
            Start::Designator(earlier) => earlier.into_iter().collect(),
            _ => BTreeMap::new(),
        };
        let mut index: usize = 0;
        while pending.is_some() || !self.is_at(b'}') {
            let designated: Option<usize> = if may_designate { self.designator(ty)? } else { None };
            (index, may_designate) = (designated.unwrap_or(index), has_braces);
            let earlier: Option<Kind> = items.remove(&index).map(|it| it.kind);
            let Some(own) = part(ty, index).filter(|_| !is_union || items.is_empty()) else {
                return self.invalid("this initialiser has too many values");
            };
            let value: Expression = match (designated.is_none() || self.eat(b'='), earlier) {
                (true, _) => self.part_initialiser(&own, pending)?,
                (_, earlier) => self.nested(|this| this.inner_parts(&own, earlier))?,
            };
            items.insert(index, value);
            index += 1;
            let is_over = matches!(self.rest, [_, next, ..] if matches!(next.kind, TokenKind::Punct(b'}' | b'.' | b'[')));
            if (!has_braces && (is_over || is_union || part(ty, index).is_none()))
                || !self.eat(b',')
            {
                break;
            }
        }
        let is_zero = |item: &Expression| matches!(item.kind, Kind::Zero | Kind::Integer(0));
        if items.values().all(is_zero) && !matches!(ty, Type::Array(_, 0)) {
            return Ok(self.zero(ty.clone()));
        }
        Ok(self.node(ty.clone(), Kind::Aggregate(items.into_iter().collect())))
    }

    /// The parts of `ty` from where the rest of a designator points. `earlier` is its value so far.
    fn inner_parts(&mut self, ty: &Type, earlier: Option<Kind>) -> Result<Expression> {
        let earlier: Vec<(usize, Expression)> = match earlier {
            _ if !self.is_at(b'.') && !self.is_at(b'[') => return Err(self.expected("`=`")),
            None | Some(Kind::Zero) => Vec::new(),
            Some(Kind::Aggregate(items)) => items,
            Some(_) => return self.unsupported("this designator names a part of an earlier value"),
        };
        self.parts(ty, &mut None, Start::Designator(earlier))
    }

    /// The part that a designator names. For a member of an anonymous part, the name is left to be read again.
    fn designator(&mut self, ty: &Type) -> Result<Option<usize>> {
        let start = self.rest;
        let index: Option<usize> = if self.eat(b'[') {
            let index = self.constant()?;
            self.expect(b']')?;
            u32::try_from(index).ok().filter(|_| ty.is_array()).map(|index| index as usize)
        } else if self.eat(b'.') {
            let symbol = self.take();
            let path: Vec<usize> = member_path(ty, self.symbols.text(symbol)).unwrap_or_default();
            self.rest = if path.len() > 1 { start } else { self.rest };
            path.first().copied()
        } else {
            return Ok(None);
        };
        match index {
            Some(_) => Ok(index),
            None => self.invalid(format!("this designator names no part of a `{}`", ty.describe())),
        }
    }
}
