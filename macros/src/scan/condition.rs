//! Decides the condition of an `#if`, or finds that only the driver can.

use super::expand::Expander;
use super::expression::{Integer, Term, Value, evaluate};
use super::fault::Result;
use super::token::{Kind, Place, Token, group_end};
use super::words::driver_may_define;

/// Evaluates one condition.
pub struct Condition<'a, 'b> {
    expander: &'a mut Expander<'b>,
    /// Whether a name was taken as undefined that a build option could yet define.
    pub assumed: bool,
    may_assume: bool,
}

impl<'a, 'b> Condition<'a, 'b> {
    pub fn new(expander: &'a mut Expander<'b>, may_assume: bool) -> Self {
        Self { expander, assumed: false, may_assume }
    }

    pub fn is_defined(&mut self, name: &Token) -> Option<bool> {
        if !name.is_word() {
            return None;
        }
        if let Some(status) = self.expander.definitions.status(name.symbol) {
            return status.doubt.is_none().then_some(status.definition.is_some());
        }
        match self.expander.symbols.text(name.symbol) {
            "__OPENCL_VERSION__" | "__FILE__" | "__LINE__" => Some(true),
            text if driver_may_define(text) => None,
            text if !self.may_assume && !text.starts_with('_') => None,
            _ => {
                self.assumed = true;
                Some(false)
            }
        }
    }

    pub fn holds(&mut self, tokens: &[Token], place: Place) -> Result<Option<bool>> {
        let tokens = self.replace_defined(tokens, place);
        let mut expanded = Vec::new();
        self.expander.expand(&tokens, &mut expanded, 0)?;
        let mut terms = Vec::new();
        let mut at = 0;
        while let Some(token) = expanded.get(at) {
            at += 1;
            terms.push(match token.kind {
                // A question to the compiler, such as `__has_extension(x)`.
                Kind::Word(_) if expanded.get(at).is_some_and(|next| next.is(b'(')) => {
                    at = group_end(&expanded, at).unwrap_or(expanded.len());
                    Term::Value(None)
                }
                _ if token.is_punctuation()
                    && (token.doubt.is_none() || token.is(b'(') || token.is(b')')) =>
                {
                    Term::Operator(token.kind)
                }
                _ if token.doubt.is_some() => Term::Value(None),
                Kind::Word(_) => Term::Value(self.leftover_name(token)),
                _ => Term::Value(Integer::parse(self.expander.symbols.text(token.symbol))),
            });
        }
        Ok(evaluate(&terms, place)?.map(|value| value.get() != 0))
    }

    fn leftover_name(&mut self, name: &Token) -> Value {
        if self.expander.symbols.text(name.symbol) == "true" {
            return Some(Integer::signed(1));
        }
        let own = self.expander.definitions.status(name.symbol).is_some();
        self.is_defined(name).filter(|&defined| own || !defined).map(|_| Integer::signed(0))
    }

    fn replace_defined(&mut self, mut tokens: &[Token], place: Place) -> Vec<Token> {
        let mut replaced = Vec::new();
        while let [first, rest @ ..] = tokens {
            let name;
            (name, tokens) = match rest {
                _ if self.expander.symbols.word(Some(first)) != "defined" => (None, rest),
                [open, name, close, rest @ ..] if open.is(b'(') && close.is(b')') => {
                    (Some(name), rest)
                }
                [name, rest @ ..] => (Some(name), rest),
                [] => (None, rest),
            };
            replaced.push(name.map_or(*first, |name| {
                let defined = self.is_defined(name);
                let symbol =
                    self.expander.symbols.intern(if defined == Some(true) { "1" } else { "0" }).0;
                Token {
                    kind: Kind::Number,
                    symbol,
                    doubt: defined.is_none().then_some(place),
                    ..*first
                }
            }));
        }
        replaced
    }
}
