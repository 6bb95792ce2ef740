//! Macro expansion, as section 6.10.3 of C99 describes it.

use std::collections::HashMap;

use super::macros::{Macro, Macros};
use crate::error::{Error, Result, Span, check_nesting};
use crate::lex::keywords::Word;
use crate::lex::lexer::lex;
use crate::lex::token::{Kind, Symbol, Symbols, Token};

/// Receives the expanded tokens.
pub trait Sink {
    fn accept(&mut self, token: Token);

    /// Whether only the braces of what comes next are of interest.
    fn is_skipping(&self) -> bool {
        false
    }
}

impl Sink for Vec<Token> {
    fn accept(&mut self, token: Token) {
        self.push(token);
    }
}

/// How many more tokens macros may handle.
pub struct Fuel(pub usize);

impl Fuel {
    pub fn spend(&mut self, amount: usize, span: Span) -> Result<()> {
        let exhausted = || Error::unsupported(span, "the macros expand to too many tokens");
        self.0 = self.0.checked_sub(amount).ok_or_else(exhausted)?;
        Ok(())
    }
}

pub struct Expander<'a> {
    pub macros: &'a Macros,
    pub symbols: &'a mut Symbols,
    fuel: &'a mut Fuel,
    /// The macros being expanded, each with the length of `Input::pending` at which it ends.
    active: Vec<(Symbol, usize)>,
}

/// Tokens to read: first what macros have produced, last token first, then the source's.
struct Input<'a> {
    pending: Vec<Token>,
    rest: &'a [Token],
    /// How many of the active macros belong to an outer expansion.
    outer: usize,
}

impl<'a> Expander<'a> {
    pub fn new(macros: &'a Macros, symbols: &'a mut Symbols, fuel: &'a mut Fuel) -> Self {
        Self { macros, symbols, fuel, active: Vec::new() }
    }

    pub fn expand(&mut self, tokens: &[Token], sink: &mut impl Sink, depth: usize) -> Result<()> {
        let mut input = Input { pending: Vec::new(), rest: tokens, outer: self.active.len() };
        while let Some(token) = self.next(&mut input) {
            let expandable = matches!(token.kind, Kind::Word(_)) && !token.painted;
            if expandable && (self.macros.hide_braces || !sink.is_skipping()) {
                self.replace(token, &mut input, sink, depth)?;
            } else {
                sink.accept(token);
            }
        }
        Ok(())
    }

    fn next(&mut self, input: &mut Input) -> Option<Token> {
        while let [.., (_, end)] = *self.active
            && self.active.len() > input.outer
            && end >= input.pending.len()
        {
            self.active.pop();
        }
        let mut token = match (input.pending.pop(), input.rest) {
            (Some(token), _) => token,
            (None, [token, rest @ ..]) => {
                input.rest = rest;
                *token
            }
            (None, []) => return None,
        };
        if !self.active.is_empty() && token.is_word() {
            token.painted |= self.active.iter().any(|active| active.0 == token.symbol);
        }
        Some(token)
    }

    /// `name`, which the source does not define, or its value if it is `__LINE__`.
    fn unreplaced(&mut self, name: Token) -> Token {
        if self.symbols.text(name.symbol) != "__LINE__" {
            return name;
        }
        let symbol = self.symbols.intern(&name.span.line.to_string()).0;
        Token { kind: Kind::Number, symbol, ..name }
    }

    fn replace(
        &mut self,
        mut name: Token,
        input: &mut Input,
        sink: &mut impl Sink,
        depth: usize,
    ) -> Result<()> {
        let Some(status) = self.macros.status(name.symbol) else {
            sink.accept(self.unreplaced(name));
            return Ok(());
        };
        let called = input.pending.last().or(input.rest.first()).is_some_and(|next| next.is(b'('));
        let Some(definition) =
            status.definition.filter(|known| known.parameters.is_none() || called).cloned()
        else {
            sink.accept(name);
            return Ok(());
        };
        name.undecided = name.undecided.or(status.undecided);
        // A keyword that a driver's branch may have defined away is kept, and marked with that condition.
        if status.undecided.is_some() && name.kind != Kind::Word(Word::Name) {
            sink.accept(name);
            return Ok(());
        }
        check_nesting(depth.max(self.active.len()), "macros", name.span)?;
        let mut arguments = Vec::new();
        if let Some(parameters) = &definition.parameters {
            let most = if definition.variadic { parameters.len() } else { usize::MAX };
            arguments = self.arguments(&name, most, input)?;
            let given = if parameters.is_empty() && arguments[0].is_empty() {
                arguments.len() - 1
            } else {
                arguments.len()
            };
            let least = parameters.len() - usize::from(definition.variadic);
            if name.undecided.is_none() && !(least..=parameters.len()).contains(&given) {
                let name_text = self.symbols.text(name.symbol);
                let message =
                    format!("the macro `{name_text}` takes {least} arguments, not {given}");
                return Err(Error::new(name.span, message));
            }
        }
        let mut replacement = self.substitute(&definition, &arguments, name.span, depth)?;
        if let Some(first) = replacement.first_mut() {
            first.follows_space = name.follows_space;
        }
        self.active.push((name.symbol, input.pending.len()));
        for mut token in replacement.into_iter().rev() {
            token.span = name.span;
            token.undecided = token.undecided.or(name.undecided);
            input.pending.push(token);
        }
        Ok(())
    }

    /// Reads a call's arguments; commas past the `most`th belong to the last.
    fn arguments(
        &mut self,
        name: &Token,
        most: usize,
        input: &mut Input,
    ) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0usize);
        self.next(input);
        while let Some(token) = self.next(input) {
            self.fuel.spend(1, name.span)?;
            match token.kind {
                Kind::Punct(b')') if depth == 0 => {
                    arguments.push(argument);
                    return Ok(arguments);
                }
                Kind::Punct(b',') if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                Kind::Punct(b'(') => depth += 1,
                Kind::Punct(b')') => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
        let name_text = self.symbols.text(name.symbol);
        Err(Error::new(
            name.span,
            format!(
                "the arguments of `{name_text}` do not end before the next directive or the end of the file"
            ),
        ))
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        span: Span,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let position = |token: &Token| {
            definition.parameters.as_ref().filter(|_| token.is_word())?.get(&token.symbol).copied()
        };
        let argument = |position: usize| arguments.get(position).map_or(&[][..], Vec::as_slice);
        let is_paste =
            |token: Option<&Token>| matches!(token, Some(Token { kind: Kind::Pair(b'#', _), .. }));
        let mut expanded: HashMap<usize, Vec<Token>> = HashMap::new();
        let mut output: Vec<Token> = Vec::new();
        // Where the left operand of a coming `##` starts in the output.
        let mut operand_start = 0;
        let mut pasting = false;
        let mut body = definition.body.iter().peekable();
        while let Some(token) = body.next() {
            self.fuel.spend(1, span)?;
            if is_paste(Some(token)) {
                pasting = true;
                continue;
            }
            let start = output.len();
            if token.is(b'#')
                && let Some(quoted) = body.peek().and_then(|next| position(next))
            {
                body.next();
                output.push(self.quote(argument(quoted), *token, span)?);
            } else if let Some(position) = position(token) {
                if pasting || is_paste(body.peek().copied()) {
                    output.extend_from_slice(argument(position));
                } else if let Some(tokens) = expanded.get(&position) {
                    output.extend_from_slice(tokens);
                } else {
                    self.fuel.spend(argument(position).len(), span)?;
                    self.expand(argument(position), &mut output, depth + 1)?;
                    expanded.insert(position, output[start..].to_vec());
                }
                self.fuel.spend(output.len() - start, span)?;
                if let Some(first) = output.get_mut(start) {
                    first.follows_space = token.follows_space;
                }
            } else {
                output.push(*token);
            }
            if !pasting {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                let pasted = self.paste(output[start - 1], output[start], span)?;
                output.splice(start - 1..=start, pasted);
            } else if definition.variadic && operand_start < start && output[start - 1].is(b',') {
                // In GNU C, `, ## __VA_ARGS__` drops the comma before an empty list.
                output.pop();
            }
            pasting = false;
        }
        Ok(output)
    }

    /// The string that the operator `hash` makes of `tokens`.
    fn quote(&mut self, tokens: &[Token], hash: Token, span: Span) -> Result<Token> {
        let text = self.symbols.spell(tokens).replace('\\', "\\\\").replace('"', "\\\"");
        self.fuel.spend(text.len() / 4, span)?;
        let symbol = self.symbols.intern(&format!("\"{text}\"")).0;
        let undecided = tokens.iter().find_map(|token| token.undecided);
        Ok(Token { kind: Kind::Quoted, symbol, undecided, ..hash })
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Result<Vec<Token>> {
        let text = self.symbols.spell(&[left, Token { follows_space: false, ..right }]);
        self.fuel.spend(text.len(), span)?;
        let mut tokens = lex(&text, span, self.symbols)?.tokens;
        for token in &mut tokens {
            (token.undecided, token.follows_space) =
                (left.undecided.or(right.undecided), left.follows_space);
        }
        Ok(tokens)
    }
}
