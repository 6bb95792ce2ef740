//! Removes what makes a C++ string of a kernel file. Every line keeps its number.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Symbols, Token};

const NOT_REMOVED: &str =
    "a wrapper for C++ is removed only if the file holds nothing else but comments";

/// Refuses `tokens` if they still hold the start of a raw string.
pub fn check_no_raw_string(tokens: &[Token], symbols: &Symbols) -> Result<()> {
    for pair in tokens.windows(2) {
        if pair[1].kind == Kind::Quoted
            && !pair[1].follows_space
            && symbols.word(Some(&pair[0])) == "R"
            && symbols.text(pair[1].symbol).contains('(')
        {
            let message = format!("the raw string `R\"(` is not OpenCL C; {NOT_REMOVED}");
            return Err(Error::new(pair[0].span, message));
        }
    }
    Ok(())
}

/// The error of a kernel's `header` that stands inside the parentheses of an unknown macro.
pub fn stringifier_around(header: &[Token], symbols: &Symbols) -> Option<Error> {
    let mut open = Vec::new();
    for pair in header.windows(2).take_while(|pair| pair[1].kind != Kind::Word(Word::Kernel)) {
        if pair[1].is(b'(') {
            open.push(pair[0]);
        } else if pair[1].is(b')') {
            open.pop();
        }
    }
    let name = open.first().filter(|name| name.kind == Kind::Word(Word::Name))?;
    let message = format!(
        "it stands inside `{}(...)`, which is no macro here; {NOT_REMOVED}",
        symbols.text(name.symbol)
    );
    Some(Error::new(name.span, message))
}

/// The contents of the raw strings, `R"(...)"`, that make up `text`.
pub fn without_raw_strings(text: &str) -> Option<String> {
    let mut kept = Vec::new();
    let mut rest = skip_declaration(text);
    while let Some(literal) = rest.strip_prefix("R\"") {
        let (delimiter, contents) = literal.split_once('(').filter(|(word, _)| word.len() <= 16)?;
        let (inside, after) = contents.split_once(&format!("){delimiter}\""))?;
        let start = text.len() - contents.len();
        kept.push(start..start + inside.len());
        rest = skip_separators(after);
    }
    (rest.is_empty() && !kept.is_empty()).then(|| keep(text, &kept))
}

/// The name of the macro whose calls, `NAME(...)`, make up `text`, and their arguments.
pub fn without_stringifier(text: &str) -> Option<(&str, String)> {
    let mut kept = Vec::new();
    let mut rest = skip_declaration(text);
    let name = &rest[..rest.find(|c| !is_name(c)).filter(|&length| length > 0)?];
    while let Some(call) = rest.strip_prefix(name) {
        let contents = skip_space(call).strip_prefix('(')?;
        let (start, length) = (text.len() - contents.len(), closing_parenthesis(contents)?);
        kept.push(start..start + length);
        rest = skip_separators(&contents[length + 1..]);
    }
    let holds_code = kept.iter().any(|range| text[range.clone()].contains([';', '{']));
    (rest.is_empty() && holds_code).then(|| (name, without_escaped_line_ends(&keep(text, &kept))))
}

/// A macro drops the line ends of its argument, so such a file writes `\n` around each directive.
fn without_escaped_line_ends(text: &str) -> String {
    let lines =
        text.split('\n').map(|line| line.trim().trim_start_matches("\\n").trim_end_matches("\\n"));
    lines.collect::<Vec<_>>().join("\n")
}

fn is_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Passes over comments, and over `const char *name =` or its like if that comes first.
fn skip_declaration(text: &str) -> &str {
    let text = skip_space(text);
    let after = text.trim_start_matches(|c| is_name(c) || " \t\n*:[]".contains(c));
    after.strip_prefix('=').map_or(text, skip_space)
}

fn skip_separators(text: &str) -> &str {
    let text = skip_space(text);
    text.strip_prefix([';', ',']).map_or(text, skip_space)
}

/// Passes over white space and comments.
fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, after)| after);
    }
}

/// The offset of the first `)` that closes no `(` of `text`.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let (mut rest, mut depth) = (skip_space(text), 0usize);
    loop {
        let mut characters = rest.chars();
        match characters.next()? {
            ')' if depth == 0 => return Some(text.len() - rest.len()),
            ')' => depth -= 1,
            '(' => depth += 1,
            quote @ ('"' | '\'') => {
                while let Some(next) = characters.next().filter(|&c| c != quote && c != '\n') {
                    if next == '\\' {
                        characters.next();
                    }
                }
            }
            _ => {}
        }
        rest = skip_space(characters.as_str());
    }
}

/// The `kept` parts of `text`, with only the line ends of the rest.
fn keep(text: &str, kept: &[Range<usize>]) -> String {
    let (mut result, mut end) = (String::new(), 0);
    for range in kept {
        result.extend(text[end..range.start].matches('\n'));
        result.extend([" ", &text[range.clone()]]);
        end = range.end;
    }
    result
}
