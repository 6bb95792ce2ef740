//! Tokens, and the table that holds their spellings.

use std::collections::HashMap;
use std::rc::Rc;

use super::keywords::Word;
use crate::error::Span;

/// A spelling, as an index into [`Symbols`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word(Word),
    Number,
    /// A string or a character in quotes. The closing quote may be missing.
    Quoted,
    Punct(u8),
    /// An operator of two characters.
    Pair(u8, u8),
    /// `<<=`, `>>=` or `...`.
    Triple(u8, u8, u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The spelling, except of punctuation, which `kind` spells.
    pub symbol: Symbol,
    pub span: Span,
    /// The condition, known only to the driver, on which this token depends.
    pub undecided: Option<Span>,
    pub follows_space: bool,
    /// Set on a macro's name met inside its own expansion, which C never expands again.
    pub painted: bool,
}

impl Token {
    pub fn is(&self, punctuation: u8) -> bool {
        matches!(self.kind, Kind::Punct(byte) if byte == punctuation)
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word(_))
    }

    pub fn is_punctuation(&self) -> bool {
        matches!(self.kind, Kind::Punct(_) | Kind::Pair(..) | Kind::Triple(..))
    }
}

/// The index just past the bracket that closes the one at `open`.
pub fn group_end(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0usize;
    for (index, token) in (open..).zip(tokens.get(open..)?) {
        match token.kind {
            Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
            Kind::Punct(b')' | b']' | b'}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return (index > open).then_some(index + 1);
        }
    }
    None
}

/// Every spelling met, stored and classified once.
#[derive(Default)]
pub struct Symbols {
    by_text: HashMap<Rc<str>, (Symbol, Word)>,
    texts: Vec<Rc<str>>,
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> (Symbol, Word) {
        if let Some(&known) = self.by_text.get(text) {
            return known;
        }
        let entry = (Symbol(self.texts.len() as u32), Word::of(text));
        let text: Rc<str> = text.into();
        self.texts.push(text.clone());
        self.by_text.insert(text, entry);
        entry
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.by_text.get(text).map(|entry| entry.0)
    }

    pub fn shared(&self, symbol: Symbol) -> Rc<str> {
        self.texts[symbol.0 as usize].clone()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }

    /// The text of `token` if it is an identifier or keyword, and otherwise nothing.
    pub fn word(&self, token: Option<&Token>) -> &str {
        token.filter(|token| token.is_word()).map_or("", |token| self.text(token.symbol))
    }

    pub fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.follows_space && !text.is_empty() {
                text.push(' ');
            }
            match token.kind {
                Kind::Punct(byte) => text.push(byte.into()),
                Kind::Pair(first, second) => text.extend([char::from(first), char::from(second)]),
                Kind::Triple(a, b, c) => text.extend([a, b, c].map(char::from)),
                _ => text.push_str(self.text(token.symbol)),
            }
        }
        text
    }
}
