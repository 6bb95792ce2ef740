//! The parser's state, and how it steps through tokens.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::scope::{Entity, FileScope, Key};
use crate::error::{Error, Result, Span};
use crate::lex::token::{Kind as TokenKind, Symbol, Symbols, Token, group_end};
use crate::limits;
use crate::tree::node::{Expression, Id, Kind, Variable};
use crate::tree::types::{Qualified, Type};

pub struct Parser<'a> {
    pub symbols: &'a mut Symbols,
    pub file: &'a mut FileScope,
    pub rest: &'a [Token],
    /// Of the last token taken.
    pub span: Span,
    /// The first undecided condition among the tokens taken.
    pub undecided: Option<Span>,
    /// The undecided condition of the branch that the whole item stands in.
    pub gate: Option<Span>,
    pub is_by_hand: bool,
    /// In an `#if`, integers have 64 bits and every name is an unknown one.
    pub in_directive: bool,
    /// The open blocks of a function, innermost last.
    pub blocks: Vec<HashMap<Key, Entity>>,
    /// How deep the tree is above what is being read.
    pub depth: usize,
    /// What the function returns.
    pub result: Type,
    /// Whether there is a statement for `break` to leave, and one for `continue`.
    pub can_jump: [bool; 2],
    /// The variable whose initialiser is being read.
    pub initialising: Option<Id>,
    /// How many of the unit's functions were declared before these tokens.
    pub known_functions: usize,
}

impl<'a> Parser<'a> {
    pub fn new(
        tokens: &'a [Token],
        span: Span,
        file: &'a mut FileScope,
        symbols: &'a mut Symbols,
    ) -> Self {
        Self {
            symbols,
            file,
            rest: tokens,
            span: tokens.first().map_or(span, |first| first.span),
            undecided: None,
            gate: None,
            is_by_hand: false,
            in_directive: false,
            blocks: Vec::new(),
            depth: 0,
            result: Type::Void,
            can_jump: [false; 2],
            initialising: None,
            known_functions: usize::MAX,
        }
    }

    pub fn peek(&self) -> Option<TokenKind> {
        if let [token, ..] = self.rest { Some(token.kind) } else { None }
    }

    pub fn is_at(&self, punctuation: u8) -> bool {
        matches!(self.peek(), Some(TokenKind::Punct(next)) if next == punctuation)
    }

    /// The next token if it is a word, and otherwise nothing.
    pub fn word(&self) -> &str {
        self.symbols.word(self.rest.first())
    }

    pub fn next_span(&self) -> Span {
        self.rest.first().map_or(self.span, |next| next.span)
    }

    /// Passes over a token that has no bearing on any type.
    pub fn skip(&mut self) {
        self.rest = self.rest.get(1..).unwrap_or_default();
    }

    /// Takes a token, and gives its spelling.
    pub fn take(&mut self) -> Symbol {
        let [token, rest @ ..] = self.rest else { return Symbol::default() };
        (self.rest, self.span) = (rest, token.span);
        self.undecided = self.undecided.or(token.undecided);
        token.symbol
    }

    pub fn eat(&mut self, punctuation: u8) -> bool {
        self.is_at(punctuation).then(|| self.take()).is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.take()).is_some()
    }

    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", char::from(punctuation))))
        }
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("`;`")) }
    }

    pub fn expected(&self, what: &str) -> Error {
        let message = match self.rest.first() {
            Some(&found) => format!("expected {what}, found `{}`", self.symbols.spell(&[found])),
            None => format!("expected {what} before the end"),
        };
        Error::new(self.next_span(), message)
    }

    pub fn invalid<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::new(self.span, message))
    }

    pub fn unsupported<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Error::unsupported(self.span, message))
    }

    /// Passes over the brackets that start here, and gives what is between them.
    pub fn skip_group(&mut self) -> Result<&'a [Token]> {
        let end = group_end(self.rest, 0).ok_or_else(|| self.expected("brackets that match"))?;
        let (group, rest) = self.rest.split_at(end);
        self.rest = rest;
        Ok(&group[1..end - 1])
    }

    /// Reads all of `tokens` with `read`, and then restores the position, also after an error. If a token
    /// is undecided, its condition is blamed for the error, since several branches need not parse in
    /// sequence.
    pub fn within<T>(
        &mut self,
        tokens: &'a [Token],
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (std::mem::replace(&mut self.rest, tokens), self.undecided.take(), self.depth);
        let result = read(self).and_then(|value| self.expect_end().map(|()| value));
        let undecided = self.undecided.or(self.rest.first().and_then(|next| next.undecided));
        (self.rest, self.undecided, self.depth) = outer;
        undecided.map_or(result, |condition| Err(Error::undecided(self.span, condition)))
    }

    /// Enters one more level of nesting. The depth is limited because every later stage recurses over the tree.
    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth <= limits::TREE_DEPTH {
            return Ok(());
        }
        self.unsupported(format!(
            "statements and operators nest more than {} deep",
            limits::TREE_DEPTH
        ))
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.descend()?;
        let result = read(self);
        self.depth = depth;
        result
    }

    pub fn look_up(&self, name: Symbol, is_tag: bool) -> Option<&Entity> {
        let local = self.blocks.iter().rev().find_map(|block| block.get(&(name, is_tag)));
        local.or_else(|| self.file.get(name, is_tag))
    }

    pub fn declare(&mut self, key: Key, entity: Entity) {
        match self.blocks.last_mut() {
            Some(block) => drop(block.insert(key, entity)),
            None if self.is_by_hand => {
                self.file.entities.insert(key, entity);
                self.file.pinned.insert(key);
            }
            None => self.file.declare(key, entity, self.gate, self.span),
        }
    }

    pub fn new_id(&mut self) -> Id {
        self.file.last_id += 1;
        self.file.last_id
    }

    pub fn new_variable(&mut self, name: Rc<str>, declared: Qualified, span: Span) -> Rc<Variable> {
        Rc::new(Variable {
            id: self.new_id(),
            name,
            span,
            declared,
            constant: OnceCell::new(),
            known: Cell::new(None),
            is_address_taken: Cell::new(false),
            is_used_early: Cell::new(false),
        })
    }

    pub fn node(&mut self, ty: Type, kind: Kind) -> Expression {
        Expression { id: self.new_id(), span: self.span, ty, kind, text: None }
    }

    pub fn integer(&mut self, value: i128, ty: Type) -> Expression {
        self.node(ty, Kind::Integer(value))
    }
}
