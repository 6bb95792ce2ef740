//! Pragmas. Those that matter reach the parser as `_Pragma("...")`, which it reads as an attribute.

use crate::error::{Error, Result, Span};
use crate::lex::lexer::lex;
use crate::lex::token::{Symbols, Token};
use crate::parse;

pub enum Pragma {
    /// It applies to what follows, so it goes into the tokens as this text.
    Marker(String),
    /// `OPENCL EXTENSION name : enable`.
    Enable(String),
    /// The operands of `pack`.
    Pack(Vec<String>),
    /// It is advice, or no compiler knows it.
    Ignored,
}

impl Pragma {
    /// `written` follows the word `pragma`, and `expanded` is the same with its macros expanded.
    pub fn read(
        written: &[Token],
        expanded: &[Token],
        span: Span,
        symbols: &mut Symbols,
    ) -> Result<Self> {
        let spellings: Vec<String> = written.iter().map(|&token| symbols.spell(&[token])).collect();
        let words: Vec<&str> = spellings.iter().map(String::as_str).collect();
        let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        Ok(match words[..] {
            ["unroll", ..] => {
                let count =
                    parse::directive_value(expanded.get(1..).unwrap_or_default(), span, symbols);
                Self::Marker(format!("unroll {}", count.ok().flatten().unwrap_or(0)))
            }
            ["nounroll"] => Self::Marker("unroll 1".into()),
            ["OPENCL" | "STDC", "FP_CONTRACT", state] if is_plain(state) => {
                Self::Marker(format!("OPENCL FP_CONTRACT {state}"))
            }
            ["clang", "fp", "contract", "(", state @ ("on" | "off"), ")"] => {
                Self::Marker(format!("OPENCL FP_CONTRACT {}", state.to_uppercase()))
            }
            ["OPENCL", "EXTENSION", name, ":", "enable"] if is_plain(name) => {
                Self::Enable(name.into())
            }
            ["pack", ..] => {
                let operands = expanded.iter().skip(1).filter(|token| !token.is_punctuation());
                Self::Pack(operands.map(|&token| symbols.spell(&[token])).collect())
            }
            [name @ ("push_macro" | "pop_macro"), ..] => {
                return Err(Error::unsupported(span, format!("`#pragma {name}` is not supported")));
            }
            _ => Self::Ignored,
        })
    }
}

/// The tokens of `_Pragma("text")`.
pub fn marker(text: &str, span: Span, symbols: &mut Symbols) -> Vec<Token> {
    let tokens = lex(&format!("_Pragma(\"{text}\")"), span, symbols).map(|lexed| lexed.tokens);
    tokens.unwrap_or_default().into_iter().map(|token| Token { span, ..token }).collect()
}

/// The effect of `#pragma pack`.
#[derive(Clone, Default)]
pub struct PackStack {
    pub most_align: Option<u64>,
    /// The condition on which that depends, or the pragma that was not understood.
    pub undecided: Option<Span>,
    saved: Vec<Option<u64>>,
}

impl PackStack {
    pub fn obey(&mut self, operands: &[String], span: Span) {
        if operands.is_empty() {
            self.most_align = None;
        }
        for operand in operands {
            match (operand.as_str(), operand.parse::<u64>()) {
                ("push", _) => self.saved.push(self.most_align),
                ("pop", _) => self.most_align = self.saved.pop().flatten(),
                (_, Ok(bytes @ (1 | 2 | 4 | 8 | 16))) => self.most_align = Some(bytes),
                _ => self.undecided = Some(span),
            }
        }
    }
}
