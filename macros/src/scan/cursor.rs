//! Steps through the tokens of a declaration, noting what they depend on.

use super::fault::{Fault, Result};
use super::syntax::Attributes;
use super::token::{Kind, Place, Symbol, Symbols, Token, group_end};
use super::words::Word;

pub struct Cursor<'a> {
    pub rest: &'a [Token],
    pub symbols: &'a Symbols,
    /// The place of the last token taken.
    pub place: Place,
    /// The first undecided condition among the tokens taken.
    pub doubt: Option<Place>,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<Kind> {
        if let [token, ..] = self.rest { Some(token.kind) } else { None }
    }

    /// Passes over a token that has no bearing on any type.
    pub fn skip(&mut self) {
        self.rest = self.rest.get(1..).unwrap_or_default();
    }

    /// Takes a token, and gives its spelling.
    pub fn take(&mut self) -> Symbol {
        let [token, rest @ ..] = self.rest else { return Symbol::default() };
        (self.rest, self.place) = (rest, token.place);
        self.doubt = self.doubt.or(token.doubt);
        token.symbol
    }

    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = matches!(self.peek(), Some(Kind::Punct(next)) if next == punctuation);
        if found {
            self.take();
        }
        found
    }

    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", char::from(punctuation))))
        }
    }

    pub fn expected(&self, what: &str) -> Fault {
        match self.rest.first() {
            Some(&found) => Fault::new(
                found.place,
                format!("expected {what}, found `{}`", self.symbols.spell(&[found])),
            ),
            None => Fault::new(self.place, format!("expected {what} before the declaration's end")),
        }
    }

    /// Passes over the brackets that start here, and gives what is between them.
    pub fn skip_group(&mut self) -> Result<&'a [Token]> {
        let end = group_end(self.rest, 0).ok_or_else(|| self.expected("brackets that match"))?;
        let (group, rest) = self.rest.split_at(end);
        self.rest = rest;
        Ok(&group[1..end - 1])
    }

    /// Passes over any attributes, adding those that affect a type to `attributes`.
    pub fn attributes(&mut self, attributes: &mut Attributes) -> Result<()> {
        while let Some(Kind::Word(Word::Attribute)) = self.peek() {
            self.skip();
            let list = self.skip_group()?;
            let mut at = 1;
            while let Some(name) = list.get(at) {
                let has_operand = list.get(at + 1).is_some_and(|next| next.is(b'('));
                let end = if has_operand {
                    group_end(list, at + 1).unwrap_or(list.len())
                } else {
                    at + 1
                };
                let operand = &list[at + 1..end];
                at = end;
                match self.symbols.word(Some(name)).trim_matches('_') {
                    "packed" => attributes.packed = true,
                    "aligned" => attributes.alignments.push(operand.to_vec()),
                    "ext_vector_type" | "vector_size" | "mode" | "address_space" => {
                        attributes.retyping = Some(name.symbol)
                    }
                    _ => continue,
                }
                attributes.doubt = attributes.doubt.or(name.doubt);
            }
        }
        Ok(())
    }
}
