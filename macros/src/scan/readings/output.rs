//! Collects the tokens of a reading, and obeys its pragmas.

use super::Reading;
use super::hazards::is_closed;
use crate::scan::fault::{Fault, Result};
use crate::scan::lexer::lex;
use crate::scan::token::{Kind, Place, Symbols, Token};
use crate::scan::words::Word;

#[derive(Clone, Default)]
pub struct Output {
    pub reading: Reading,
    open_braces: isize,
    saved_packings: Vec<Option<u64>>,
}

impl Output {
    /// Takes tokens from `rest` up to and with the next `_Pragma`, and gives what its string holds.
    pub fn push_up_to_pragma(
        &mut self,
        rest: &mut &[Token],
        symbols: &mut Symbols,
    ) -> Result<Option<Vec<Token>>> {
        while let [token, after @ ..] = *rest {
            *rest = after;
            match token.kind {
                Kind::Punct(b'{') => self.open_braces += 1,
                Kind::Punct(b'}') => self.open_braces -= 1,
                Kind::Punct(b'#' | b'@' | b'`' | b'\\') | Kind::Pair(b'#', _) => {
                    let message = format!("`{}` cannot stand here", symbols.spell(&[*token]));
                    return Err(Fault::new(token.place, message));
                }
                Kind::Quoted if !is_closed(symbols.text(token.symbol)) => {
                    return Err(Fault::new(token.place, "this quote is never closed"));
                }
                Kind::Word(Word::Attribute) if symbols.text(token.symbol) == "_Pragma" => {
                    let operand = symbols.spell(after.get(1..2).unwrap_or_default());
                    let text = operand.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
                    let (Some(text), [open, _, close, after @ ..]) = (text, after) else {
                        return Err(Fault::new(token.place, "`_Pragma` needs a string"));
                    };
                    if !open.is(b'(') || !close.is(b')') || text.contains(['\\', '?']) {
                        return Err(Fault::new(
                            token.place,
                            "`_Pragma` needs a plain string in parentheses",
                        ));
                    }
                    *rest = after;
                    return Ok(Some(lex(text, token.place, symbols)?.tokens));
                }
                _ => {}
            }
            self.reading.tokens.push(*token);
        }
        Ok(None)
    }

    /// Obeys a pragma, given as written and with its macros expanded, since compilers differ on which
    /// they read. Tells whether it had an effect.
    pub fn pragma(
        &mut self,
        written: &[Token],
        expanded: &[Token],
        place: Place,
        symbols: &Symbols,
    ) -> Result<bool> {
        let spellings: Vec<String> = written.iter().map(|&token| symbols.spell(&[token])).collect();
        let words: Vec<&str> = spellings.iter().map(String::as_str).collect();
        let is_inert = |token: &Token| {
            !matches!(
                token.kind,
                Kind::Word(Word::Attribute) | Kind::Quoted | Kind::Punct(b';' | b'{' | b'}')
            )
        };
        let last = self.reading.tokens.last();
        let is_between_statements =
            last.is_none_or(|last| last.is(b';') || last.is(b'{') || last.is(b'}'));
        let is_harmless = match words[..] {
            []
            | ["once"]
            | ["unroll" | "nounroll", ..]
            | ["clang", "loop", "unroll" | "unroll_count", "(", _, ")"] => true,
            // CLBlast's note to its own preprocessor, which no driver knows.
            ["promote_to_registers"]
            | ["OPENCL", "EXTENSION", _, ":", "enable" | "disable"]
            | ["OPENCL" | "STDC", "FP_CONTRACT", _] => is_between_statements,
            ["pack", "(", ref operands @ .., ")"]
                if self.open_braces == 0
                    && is_between_statements
                    && symbols.spell(written) == symbols.spell(expanded)
                    && self.pack(operands).is_some() =>
            {
                return Ok(true);
            }
            _ => false,
        };
        if is_harmless && expanded.iter().all(is_inert) {
            return Ok(false);
        }
        let message =
            format!("a safe module cannot hold `#pragma {}` here", symbols.spell(written));
        Err(Fault::new(place, message))
    }

    fn pack(&mut self, operands: &[&str]) -> Option<()> {
        let bytes = |text: &str| [1, 2, 4, 8, 16].into_iter().find(|n: &u64| n.to_string() == text);
        let present = self.reading.packings.last().and_then(|change| change.1);
        if operands.first() == Some(&"push") {
            self.saved_packings.push(present);
        }
        let most_alignment = match *operands {
            [] => None,
            ["push"] => present,
            ["pop"] => self.saved_packings.pop()?,
            [number] | ["push", ",", number] => Some(bytes(number)?),
            _ => return None,
        };
        self.reading.packings.push((self.reading.tokens.len(), most_alignment));
        Some(())
    }
}
