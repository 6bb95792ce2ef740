//! Macro expansion, as section 6.10.3 of C99 describes it.

use super::definitions::{Definition, Definitions};
use super::fault::{Fault, Result, check_nesting};
use super::lexer::lex;
use super::token::{Kind, Place, Symbol, Symbols, Token};
use super::words::Word;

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

pub struct Expander<'a> {
    pub definitions: Definitions,
    pub symbols: &'a mut Symbols,
    /// The macros being expanded, each with the length of `Input::pending` at which it ends.
    active: Vec<(Symbol, usize)>,
    /// How many more tokens macros may handle.
    fuel: usize,
}

/// Tokens to read: first what macros have produced, last token first, then the source's.
struct Input<'a> {
    pending: Vec<Token>,
    rest: &'a [Token],
    /// How many of the active macros belong to an outer expansion.
    outer: usize,
}

impl<'a> Expander<'a> {
    pub fn new(symbols: &'a mut Symbols, fuel: usize) -> Self {
        Self { definitions: Definitions::default(), symbols, active: Vec::new(), fuel }
    }

    pub fn expand(&mut self, tokens: &[Token], sink: &mut impl Sink, depth: usize) -> Result<()> {
        let mut input = Input { pending: Vec::new(), rest: tokens, outer: self.active.len() };
        while let Some(token) = self.next(&mut input) {
            let expandable = matches!(token.kind, Kind::Word(_)) && !token.painted;
            if expandable && (self.definitions.hide_braces || !sink.is_skipping()) {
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

    fn spend(&mut self, amount: usize, place: Place) -> Result<()> {
        let exhausted = || Fault::new(place, "the macros expand to too many tokens");
        self.fuel = self.fuel.checked_sub(amount).ok_or_else(exhausted)?;
        Ok(())
    }

    fn replace(
        &mut self,
        mut name: Token,
        input: &mut Input,
        sink: &mut impl Sink,
        depth: usize,
    ) -> Result<()> {
        let Some(status) = self.definitions.status(name.symbol) else {
            sink.accept(name);
            return Ok(());
        };
        let called = input.pending.last().or(input.rest.first()).is_some_and(|next| next.is(b'('));
        let Some(definition) =
            status.definition.filter(|known| known.parameters.is_none() || called).cloned()
        else {
            sink.accept(name);
            return Ok(());
        };
        name.doubt = name.doubt.or(status.doubt);
        // A keyword that may have been defined away must still be seen, with its doubt.
        if status.doubt.is_some() && name.kind != Kind::Word(Word::Name) {
            sink.accept(name);
            return Ok(());
        }
        check_nesting(depth.max(self.active.len()), "macros", name.place)?;
        let mut arguments = Vec::new();
        if let Some(parameters) = &definition.parameters {
            let most = if definition.variadic { parameters.len() } else { usize::MAX };
            arguments = self.arguments(&name, most, input)?;
            name.maker = name.maker.or(Some(name.symbol));
        }
        let mut replacement = self.substitute(&definition, &arguments, name.place, depth)?;
        if let Some(first) = replacement.first_mut() {
            first.follows_space = name.follows_space;
        }
        self.active.push((name.symbol, input.pending.len()));
        for mut token in replacement.into_iter().rev() {
            token.place = name.place;
            token.doubt = token.doubt.or(name.doubt);
            token.maker = name.maker.or(token.maker);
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
            self.spend(1, name.place)?;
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
        Err(Fault::new(
            name.place,
            format!(
                "the arguments of `{name_text}` do not end before the next directive or the end of the file"
            ),
        ))
    }

    fn substitute(
        &mut self,
        definition: &Definition,
        arguments: &[Vec<Token>],
        place: Place,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let argument = |token: &Token| {
            let position =
                *definition.parameters.as_ref().filter(|_| token.is_word())?.get(&token.symbol)?;
            Some(arguments.get(position).map_or(&[][..], Vec::as_slice))
        };
        let is_paste =
            |token: Option<&Token>| matches!(token, Some(Token { kind: Kind::Pair(b'#', _), .. }));
        let mut output: Vec<Token> = Vec::new();
        // Where the left operand of a coming `##` starts in the output.
        let mut operand_start = 0;
        let mut pasting = false;
        let mut body = definition.body.iter().peekable();
        while let Some(token) = body.next() {
            self.spend(1, place)?;
            if is_paste(Some(token)) {
                pasting = true;
                continue;
            }
            let start = output.len();
            if token.is(b'#') && body.next_if(|next| argument(next).is_some()).is_some() {
                // No signature depends on what a string holds.
                output.push(Token {
                    kind: Kind::Quoted,
                    symbol: self.symbols.intern("\"\"").0,
                    ..*token
                });
            } else if let Some(tokens) = argument(token) {
                self.spend(tokens.len(), place)?;
                if pasting || is_paste(body.peek().copied()) {
                    output.extend_from_slice(tokens);
                } else {
                    self.expand(tokens, &mut output, depth + 1)?;
                }
            } else {
                output.push(*token);
            }
            if !pasting {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                let pasted = self.paste(output[start - 1], output[start], place)?;
                output.splice(start - 1..=start, pasted);
            }
            pasting = false;
        }
        Ok(output)
    }

    fn paste(&mut self, left: Token, right: Token, place: Place) -> Result<Vec<Token>> {
        let text = self.symbols.spell(&[left, Token { follows_space: false, ..right }]);
        self.spend(text.len(), place)?;
        let lexed = lex(&text, place, self.symbols)
            .map_err(|_| Fault::new(place, "`##` makes no token here"))?;
        Ok(lexed
            .tokens
            .iter()
            .map(|token| Token { doubt: left.doubt.or(right.doubt), ..*token })
            .collect())
    }
}
