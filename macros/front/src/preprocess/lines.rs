//! Maps the lines of the driver's text back to files, by its `#line` directives.

use std::collections::HashMap;

use super::files::Files;
use crate::error::Span;
use crate::lex::lexer::Lexed;
use crate::lex::token::{Kind, Symbols, Token};

/// The first line after each `#line`, and the place that it stands for.
pub struct Lines(Vec<(u32, Span)>);

/// The number and the file's name, if `tokens` are a `#line` that needs no macro.
fn parse(tokens: &[Token], symbols: &Symbols) -> Option<(u32, Option<String>)> {
    let [_, keyword, number, name @ ..] = tokens else { return None };
    if symbols.word(Some(keyword)) != "line" || number.kind != Kind::Number {
        return None;
    }
    let number = symbols.text(number.symbol).parse::<i32>().ok()?.try_into().ok()?;
    match name {
        [] => Some((number, None)),
        [name] if name.kind == Kind::Quoted => {
            let escaped = symbols.text(name.symbol).strip_prefix('"')?.strip_suffix('"')?;
            let parts: Vec<String> =
                escaped.split("\\\\").map(|part| part.replace('\\', "")).collect();
            Some((number, Some(parts.join("\\"))))
        }
        _ => None,
    }
}

impl Lines {
    /// Adds the names that the directives give to `files`.
    pub fn new(lexed: &Lexed, files: &mut Files) -> Self {
        let (mut starts, mut numbers, mut file) = (Vec::new(), HashMap::new(), 0);
        for directive in &lexed.directives {
            let Some((line, name)) = parse(&lexed.tokens[directive.tokens.clone()], &files.symbols)
            else {
                continue;
            };
            if let Some(name) = name {
                file = *numbers.entry(name).or_insert_with_key(|name| {
                    files.names.push(name.clone());
                    files.names.len() as u32 - 1
                });
            }
            starts.push((directive.last_line + 1, Span { file, line, column: 1 }));
        }
        Self(starts)
    }

    pub fn span(&self, in_text: Span) -> Span {
        match self.0[..self.0.partition_point(|start| start.0 <= in_text.line)].last() {
            Some(&(first, start)) => {
                Span { file: start.file, line: start.line + (in_text.line - first), ..in_text }
            }
            None => in_text,
        }
    }
}
