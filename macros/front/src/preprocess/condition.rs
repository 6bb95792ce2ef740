//! The condition of an `#if`, which may ask questions that only the driver can answer.

use super::expand::Expander;
use crate::error::{Error, Result, Span};
use crate::lex::keywords::{Word, driver_may_define};
use crate::lex::token::{Kind, Symbol, Symbols, Token, group_end};
use crate::parse;

#[derive(Clone, Copy)]
enum Atom {
    /// A number or an operator.
    Known(Token),
    /// `defined NAME`, of a name that the driver may define.
    IsDefined(Token),
    /// The value of such a name, or of a call such as `__has_extension(x)` that the token spells.
    ValueOf(Token),
}

/// A condition with its macros expanded.
pub struct Condition {
    atoms: Vec<Atom>,
    pub span: Span,
    /// Whether a name was taken as undefined that a build option could yet define.
    pub is_assumed: bool,
    /// Whether ordinary names may be taken as undefined.
    may_assume: bool,
}

fn truth(holds: bool, at: Token, symbols: &mut Symbols) -> Token {
    Token { kind: Kind::Number, symbol: symbols.intern(if holds { "1" } else { "0" }).0, ..at }
}

impl Condition {
    /// Reads a whole `#if`, `#elif`, `#ifdef` or `#ifndef`.
    pub fn read(directive: &[Token], expander: &mut Expander, may_assume: bool) -> Result<Self> {
        let (hash, operands) = (directive[0], &directive[2..]);
        let mut this = Self { atoms: Vec::new(), span: hash.span, is_assumed: false, may_assume };
        match expander.symbols.word(directive.get(1)) {
            "ifdef" => this.push_defined(operands.first(), expander)?,
            "ifndef" => {
                this.atoms.push(Atom::Known(Token { kind: Kind::Punct(b'!'), ..hash }));
                this.push_defined(operands.first(), expander)?;
            }
            _ => this.push_expression(operands, expander)?,
        }
        Ok(this)
    }

    /// `None` if only the driver knows.
    fn is_defined(&mut self, name: &Token, expander: &Expander) -> Option<bool> {
        if let Some(status) = expander.macros.status(name.symbol) {
            return status.undecided.is_none().then_some(status.definition.is_some());
        }
        match expander.symbols.text(name.symbol) {
            "__OPENCL_VERSION__" | "__FILE__" | "__LINE__" => Some(true),
            text if driver_may_define(text) || (!self.may_assume && !text.starts_with('_')) => None,
            _ => {
                self.is_assumed = true;
                Some(false)
            }
        }
    }

    fn push_defined(&mut self, name: Option<&Token>, expander: &mut Expander) -> Result<()> {
        let nameless = || Error::new(self.span, "this condition names no macro");
        let name: Token = *name.filter(|name| name.is_word()).ok_or_else(nameless)?;
        let atom = match self.is_defined(&name, expander) {
            Some(holds) => Atom::Known(truth(holds, name, expander.symbols)),
            None => Atom::IsDefined(name),
        };
        self.atoms.push(atom);
        Ok(())
    }

    fn push_expression(&mut self, operands: &[Token], expander: &mut Expander) -> Result<()> {
        // The operand of `defined` is not expanded.
        let mut tokens: Vec<Token> = operands.to_vec();
        for at in
            (0..tokens.len()).filter(|&at| expander.symbols.word(operands.get(at)) == "defined")
        {
            let name = at + 1 + usize::from(operands.get(at + 1).is_some_and(|next| next.is(b'(')));
            tokens.get_mut(name).into_iter().for_each(|name| name.painted = true);
        }
        let mut expanded: Vec<Token> = Vec::new();
        expander.expand(&tokens, &mut expanded, 0)?;
        let mut at = 0;
        while let Some(&token) = expanded.get(at) {
            let is_call = token.is_word() && expanded.get(at + 1).is_some_and(|next| next.is(b'('));
            let end = if is_call {
                group_end(&expanded, at + 1).unwrap_or(expanded.len())
            } else {
                at + 1
            };
            let text = expander.symbols.word(Some(&token));
            let atom = match token.kind {
                Kind::Word(_) if text == "defined" => {
                    self.push_defined(expanded.get(at + 1 + usize::from(is_call)), expander)?;
                    at = end + usize::from(!is_call);
                    continue;
                }
                Kind::Word(_) if is_call => {
                    let symbol =
                        expander.symbols.intern(&expander.symbols.spell(&expanded[at..end])).0;
                    Atom::ValueOf(Token { symbol, ..token })
                }
                _ if token.undecided.is_some() && !token.is(b'(') && !token.is(b')') => {
                    Atom::ValueOf(token)
                }
                Kind::Word(_) if matches!(text, "true" | "false") => {
                    Atom::Known(truth(text == "true", token, expander.symbols))
                }
                Kind::Word(_) => match self.is_defined(&token, expander) {
                    Some(is) if !is || expander.macros.status(token.symbol).is_some() => {
                        Atom::Known(truth(false, token, expander.symbols))
                    }
                    _ => Atom::ValueOf(token),
                },
                _ => Atom::Known(token),
            };
            self.atoms.push(atom);
            at = end;
        }
        Ok(())
    }

    /// The names of which it asks whether the driver defines them.
    pub fn names<'a>(&'a self, symbols: &'a Symbols) -> impl Iterator<Item = Symbol> + 'a {
        self.atoms.iter().filter_map(|atom| match atom {
            Atom::IsDefined(name) => Some(name.symbol),
            Atom::ValueOf(name) => {
                let text = symbols.text(name.symbol);
                (!text.contains('(') && text != "__OPENCL_VERSION__").then_some(name.symbol)
            }
            Atom::Known(_) => None,
        })
    }

    pub fn len(&self) -> usize {
        self.atoms.len()
    }

    /// Whether it holds, as far as that follows from what `is_defined` knows of the driver's names.
    pub fn value(
        &self,
        is_defined: impl Fn(Symbol) -> Option<bool>,
        symbols: &mut Symbols,
    ) -> Result<Option<bool>> {
        let mut token = |atom: &Atom| match *atom {
            Atom::Known(token) => token,
            Atom::IsDefined(name) | Atom::ValueOf(name) => match (is_defined(name.symbol), atom) {
                (Some(is), Atom::IsDefined(_)) | (Some(is @ false), _) => truth(is, name, symbols),
                _ => Token {
                    kind: Kind::Word(Word::Name),
                    symbol: symbols.intern("unknown").0,
                    ..name
                },
            },
        };
        let tokens: Vec<Token> = self.atoms.iter().map(&mut token).collect();
        Ok(parse::directive_value(&tokens, self.span, symbols)?.map(|value| value != 0))
    }

    /// The condition for the driver to evaluate. It names only the driver's own macros.
    pub fn spelling(&self, symbols: &Symbols) -> Result<String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_() ".contains(c);
        let each = self.atoms.iter().map(|atom| match atom {
            Atom::Known(token) => Ok(symbols.spell(&[*token])),
            Atom::IsDefined(name) => Ok(format!("defined({})", symbols.text(name.symbol))),
            Atom::ValueOf(name) => match symbols.text(name.symbol) {
                text if text.chars().all(is_plain) && text.starts_with(|c| c != ' ') => {
                    Ok(text.to_owned())
                }
                text => Err(Error::unsupported(
                    self.span,
                    format!("`{text}` cannot stand in a condition"),
                )),
            },
        });
        Ok(each.collect::<Result<Vec<String>>>()?.join(" "))
    }
}
