//! JSON, with repeated keys and the line of each.
//!
//! `serde_json` is not used because its `PartialEq` impls for numbers break type inference in every
//! crate that links it, which a feature of this crate must not do.

use super::report::{excerpt, fault};
use crate::error::{Error, Result};

/// clinfo nests half as deep.
const MAX_DEPTH: usize = 18;

pub(super) enum Json {
    /// A string without its quotes and padding, an integer, `CL_TRUE` or `CL_FALSE`.
    Scalar(String),
    List(Vec<Json>),
    /// Keys can repeat: clinfo has "OpenCL C" once for each version.
    Object(Vec<Field>),
}

pub(super) struct Field {
    pub line: usize,
    pub name: String,
    pub value: Json,
}

/// Reads the value that starts `text`, whose first line has the number `first`.
pub(super) fn parse(text: &str, first: usize) -> Result<Json> {
    Parser { rest: text, line: first }.value(0)
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Parser<'a> {
    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.line += taken.matches('\n').count();
        taken
    }

    fn accept(&mut self, token: char) -> bool {
        self.take_while(char::is_whitespace);
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> Error {
        let found = excerpt(self.rest.lines().next().unwrap_or_default());
        fault(self.line, format_args!("bad JSON: expected {what}, but found {found}"))
    }

    fn expect(&mut self, token: char) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn value(&mut self, depth: usize) -> Result<Json> {
        if depth > MAX_DEPTH {
            Err(self.expected("less nesting"))
        } else if self.accept('[') {
            self.items(']', |parser| parser.value(depth + 1)).map(Json::List)
        } else if self.accept('{') {
            let field = |parser: &mut Self| {
                let (name, line) = (parser.string()?, parser.line);
                parser.expect(':')?;
                Ok(Field { line, name, value: parser.value(depth + 1)? })
            };
            self.items('}', field).map(Json::Object)
        } else if self.rest.starts_with('"') {
            Ok(Json::Scalar(self.string()?.trim().into()))
        } else {
            let not_a_value = self.rest;
            Ok(Json::Scalar(match self.take_while(|c| c.is_ascii_alphanumeric() || c == '-') {
                "true" => "CL_TRUE".into(),
                "false" => "CL_FALSE".into(),
                number if number.parse::<i128>().is_ok() => number.into(),
                _ => return Err(Self { rest: not_a_value, ..*self }.expected("a value")),
            }))
        }
    }

    fn items<T>(&mut self, end: char, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn string(&mut self) -> Result<String> {
        self.expect('"')?;
        let mut units = Vec::new();
        loop {
            units.extend(self.take_while(|c| !['"', '\\', '\n'].contains(&c)).encode_utf16());
            if let Some(rest) = self.rest.strip_prefix('"') {
                self.rest = rest;
                return Ok(String::from_utf16_lossy(&units));
            }
            let (unit, rest) =
                escape(self.rest).ok_or_else(|| self.expected("the rest of a string"))?;
            units.push(unit);
            self.rest = rest;
        }
    }
}

/// The UTF-16 unit of the escape that starts `text`, and what follows it.
fn escape(text: &str) -> Option<(u16, &str)> {
    let (letter, rest) = text.strip_prefix('\\')?.split_at_checked(1)?;
    if letter == "u" {
        let (digits, rest) = rest.split_at_checked(4)?;
        return Some((u16::from_str_radix(digits, 16).ok()?, rest));
    }
    Some((b"\"\\/\x08\x0C\n\r\t"["\"\\/bfnrt".find(letter)?].into(), rest))
}
