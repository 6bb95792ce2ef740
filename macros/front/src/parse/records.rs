//! Structs, unions and enums.

use std::cell::RefCell;
use std::rc::Rc;

use super::declarations::invalid_type;
use super::parser::Parser;
use super::scope::Entity;
use crate::error::{Error, Result, check_decided, check_nesting};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Symbol, Token, group_end};
use crate::tree::layout::{Unplaced, lay_out};
use crate::tree::node::Attributes;
use crate::tree::numeric::Scalar;
use crate::tree::types::{Qualified, Record, Type};

impl<'a> Parser<'a> {
    /// Reads `struct`, `union` or `enum`, with its tag and its members.
    pub fn tagged_type(&mut self, keyword: Word) -> Result<Qualified> {
        let word = self.take();
        let (span, mut attributes) = (self.span, Attributes::default());
        check_nesting(self.depth, "structs", span)?;
        self.attributes(&mut attributes)?;
        let tag: Option<Symbol> = matches!(self.peek(), Some(Kind::Word(_))).then(|| self.take());
        let spelling =
            tag.map(|tag| format!("{} {}", self.symbols.text(word), self.symbols.text(tag)).into());
        let named =
            |ty: Type| Qualified { spelling, is_enum: keyword == Word::Enum, ..Qualified::new(ty) };
        if !self.is_at(b'{') {
            let tag = tag.ok_or_else(|| self.expected("a name or `{`"))?;
            return Ok(named(match self.look_up(tag, true) {
                Some(Entity::Type(known)) => known.ty.clone(),
                Some(Entity::Invalid(error)) => invalid_type(error.clone()),
                _ if keyword == Word::Enum => return self.invalid("this enum is not defined"),
                _ => Type::Record(self.new_record(keyword, Some(tag))),
            }));
        }
        let body = self.skip_group()?;
        if keyword == Word::Enum {
            let scalar = self.enumerators(body);
            self.attributes(&mut attributes)?;
            let is_plain =
                !attributes.packing.is_packed && attributes.packing.least_align.is_none();
            let misfit =
                || invalid_type(Error::unsupported(span, "this enum is not laid out as an `int`"));
            let declared = named(scalar.filter(|_| is_plain).map_or_else(misfit, Type::scalar));
            tag.into_iter()
                .for_each(|tag| self.declare((tag, true), Entity::Type(declared.clone())));
            return Ok(declared);
        }
        let record = self.record_to_define(keyword, tag);
        // An error among the members matters only where the type is needed.
        let members = self.within(body, |this| this.nested(Self::members));
        let layout = self.attributes(&mut attributes).and_then(|()| {
            check_decided(self.undecided, span)?;
            lay_out(record.is_union, members?, attributes.packing, span)
        });
        record.definition.replace(Some(layout.map(Rc::new)));
        Ok(named(Type::Record(record)))
    }

    fn new_record(&mut self, keyword: Word, tag: Option<Symbol>) -> Rc<Record> {
        let name: Option<Rc<str>> = tag.map(|tag| self.symbols.shared(tag));
        let record = Rc::new(Record {
            is_union: keyword == Word::Union,
            tag: name,
            definition: RefCell::new(None),
        });
        self.file.unit.records.push(record.clone());
        if let Some(tag) = tag {
            self.declare((tag, true), Entity::Type(Qualified::new(Type::Record(record.clone()))));
        }
        record
    }

    /// The record that earlier declarations of `tag` in this scope name, if it has no members yet.
    fn record_to_define(&mut self, keyword: Word, tag: Option<Symbol>) -> Rc<Record> {
        let scope = self.blocks.last().unwrap_or(&self.file.entities);
        let Some(Entity::Type(Qualified { ty: Type::Record(known), .. })) =
            tag.and_then(|tag| scope.get(&(tag, true)))
        else {
            return self.new_record(keyword, tag);
        };
        let known: Rc<Record> = known.clone();
        if known.definition.borrow().is_none() && known.is_union == (keyword == Word::Union) {
            // A stand-in, so that a definition among its own members does not take it too.
            known.definition.replace(Some(Err(Error::new(self.span, "this type contains itself"))));
            return known;
        }
        let is_pinned = tag.is_some_and(|tag| self.file.pinned.contains(&(tag, true)));
        if let Some(condition) = self.gate.filter(|_| !is_pinned) {
            known.definition.replace(Some(Err(Error::undecided(self.span, condition))));
        }
        self.new_record(keyword, tag)
    }

    fn members(&mut self) -> Result<Vec<Unplaced>> {
        let mut members: Vec<Unplaced> = Vec::new();
        while !self.rest.is_empty() {
            if self.eat(b';') {
                continue;
            }
            let specified = self.specifiers()?;
            loop {
                let member = self.declarator(specified.clone())?;
                if matches!(member.declared.ty, Type::Array(_, 0)) || member.parameters.is_some() {
                    return self.invalid("a length or an alignment is left open");
                }
                let name: Option<Rc<str>> = member.name.map(|name| self.symbols.shared(name));
                // Without a name, only a struct or union that has no tag is a member.
                if name.is_some()
                    || (member.declared.spelling.is_none() && member.declared.ty.layout().is_some())
                {
                    members.push(Unplaced {
                        name,
                        declared: member.declared,
                        packing: member.attributes.packing,
                    });
                }
                if !self.eat(b',') {
                    break;
                }
            }
            if self.eat(b':') {
                return self.invalid("OpenCL C has no bit-fields");
            }
            if !self.rest.is_empty() {
                self.expect(b';')?;
            }
        }
        Ok(members)
    }

    /// Declares the constants, and gives the enum's type as Clang chooses it, if that has 32 bits.
    fn enumerators(&mut self, mut body: &'a [Token]) -> Option<Scalar> {
        let (mut next, mut values): (Result<i128>, Vec<i128>) = (Ok(0), Vec::new());
        while let [name, ..] = body {
            let mut end = 0;
            while body.get(end).is_some_and(|token| !token.is(b',')) {
                end = if body[end].is(b'(') {
                    group_end(body, end).unwrap_or(body.len())
                } else {
                    end + 1
                };
            }
            let value: Result<i128> = self.within(&body[..end], |this| {
                this.take();
                if this.eat(b'=') { this.constant() } else { next.clone() }
            });
            let value = check_decided(self.undecided, name.span).and(value);
            let entity = match &value {
                Ok(value) => {
                    let ty = [Scalar::Int, Scalar::UInt, Scalar::Long]
                        .into_iter()
                        .find(|ty| ty.holds(*value));
                    Entity::Constant(
                        self.integer(*value, Type::scalar(ty.unwrap_or(Scalar::ULong))),
                    )
                }
                Err(error) => Entity::Invalid(error.clone()),
            };
            if name.is_word() {
                self.declare((name.symbol, false), entity);
            }
            values.extend(value.as_ref().ok());
            next = value.map(|value| value + 1);
            body = body.get(end + 1..).unwrap_or_default();
        }
        [Scalar::UInt, Scalar::Int]
            .into_iter()
            .find(|ty| values.iter().all(|&value| ty.holds(value)))
    }
}
