//! The layout of `clinfo --json`. Its values are rewritten as `--raw` prints them, so that one reader
//! serves both.
//!
//! ```text
//! { "platforms": [{ QUERY: value, ... }], "devices": [{ "online": [{ QUERY: value, ... }] }] }
//! ```
//!
//! `jsonc-parser` keeps repeated keys, of which clinfo has one "OpenCL C" for each version, and gives
//! each value's position. `serde_json` would break type inference in programs that turn this feature
//! on, since it implements `PartialEq<Value>` for numbers.

use super::report::{Entry, Report, ReportedPlatform, fault};
use crate::error::{Error, Result};
use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, parse_to_ast};

/// clinfo nests half as deep.
const MAX_DEPTH: usize = 18;

/// Where the report starts in `text`, if it is JSON.
pub(super) fn find(text: &str) -> Option<usize> {
    let starts_report = |&start: &usize| {
        let rest = text[start + 1..].trim_start();
        rest.starts_with("\"platforms\"") || rest.starts_with("\"devices\"")
    };
    text.match_indices('{').map(|(start, _)| start).find(starts_report)
}

/// Reads the report that starts at the byte `start` of `text`.
pub(super) fn read(text: &str, start: usize) -> Result<Report> {
    let json = without_build_logs(&text[start..]);
    let reader = Reader {
        first_line: 1 + text[..start].matches('\n').count(),
        line_ends: json.match_indices('\n').map(|(end, _)| end).collect(),
    };
    let json = &json[..reader.length_of_report(&json)?];
    let parsed = parse_to_ast(json, &Default::default(), &Default::default()).map_err(|error| {
        reader.fault(error.range().start, format_args!("bad JSON: {}", error.kind()))
    })?;
    reader.report(&parsed.value.expect("the text starts with a brace"))
}

/// Where its test kernel does not build, clinfo prints the log before the query that needed it. The
/// log's line ends stay, so that later lines keep their numbers.
fn without_build_logs(text: &str) -> String {
    const NEXT_QUERY: &str = ", \"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE\"";
    let mut parts = text.split("=== CL_PROGRAM_BUILD_LOG ===");
    let mut json = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (log, rest) = part.split_at(part.find(NEXT_QUERY).unwrap_or(0));
        json.extend(log.matches('\n').chain([rest]));
    }
    json
}

/// Knows the line of each position in the JSON.
struct Reader {
    first_line: usize,
    line_ends: Vec<usize>,
}

impl Reader {
    fn line(&self, position: usize) -> usize {
        self.first_line + self.line_ends.partition_point(|&end| end < position)
    }

    fn fault(&self, position: usize, what: std::fmt::Arguments<'_>) -> Error {
        fault(self.line(position), what)
    }

    /// Other text may follow the report. If the report does not end, the parser says why.
    fn length_of_report(&self, json: &str) -> Result<usize> {
        let (mut scanner, mut depth) = (Scanner::new(json, &Default::default()), 0);
        while let Ok(Some(token)) = scanner.scan() {
            match token {
                Token::OpenBrace | Token::OpenBracket if depth == MAX_DEPTH => {
                    let what = format_args!("bad JSON: it nests too deeply");
                    return Err(self.fault(scanner.token_start(), what));
                }
                Token::OpenBrace | Token::OpenBracket => depth += 1,
                Token::CloseBrace | Token::CloseBracket if depth == 1 => {
                    return Ok(scanner.token_end());
                }
                Token::CloseBrace | Token::CloseBracket => depth -= 1,
                _ => {}
            }
        }
        Ok(json.len())
    }

    fn report(&self, json: &Value<'_>) -> Result<Report> {
        let platforms = self.entries(json, "platforms")?;
        if platforms.is_empty() {
            return Ok(Report::new());
        }
        let lists = self.list(json, "devices")?;
        if lists.len() != platforms.len() {
            let what = format_args!("\"devices\" needs one item for each platform");
            return Err(self.fault(json.start(), what));
        }
        let read = |(entries, list): (Vec<Entry>, &Value<'_>)| {
            Ok(ReportedPlatform { entries, devices: self.entries(list, "online")? })
        };
        platforms.into_iter().zip(lists).map(read).collect()
    }

    fn list<'a>(&self, object: &'a Value<'a>, key: &str) -> Result<&'a [Value<'a>]> {
        match get(object, key) {
            Some(Value::Array(list)) => Ok(&list.elements),
            _ => Err(self.fault(
                object.start(),
                format_args!("this JSON has no list \"{key}\", as clinfo's has"),
            )),
        }
    }

    /// The queries of each platform or device in the list under `key`.
    fn entries(&self, object: &Value<'_>, key: &str) -> Result<Vec<Vec<Entry>>> {
        let entry = |field: &ObjectProp<'_>| Entry {
            line: self.line(field.start()),
            name: field.name.as_str().into(),
            text: to_raw(&field.value),
        };
        let read = |item: &Value<'_>| match item {
            Value::Object(queries) => Ok(queries.properties.iter().map(entry).collect()),
            _ => Err(self.fault(item.start(), format_args!("this is no object of queries"))),
        };
        self.list(object, key)?.iter().map(read).collect()
    }
}

/// clinfo pads one key with spaces.
fn get<'a>(object: &'a Value<'a>, key: &str) -> Option<&'a Value<'a>> {
    let fields = &object.as_object()?.properties;
    fields.iter().find(|field| field.name.as_str().trim() == key).map(|field| &field.value)
}

fn to_raw(value: &Value<'_>) -> String {
    match value {
        Value::StringLit(text) => text.value.trim().into(),
        Value::NumberLit(number) => number.value.into(),
        Value::BooleanLit(flag) => if flag.value { "CL_TRUE" } else { "CL_FALSE" }.into(),
        Value::NullKeyword(_) => "null".into(),
        Value::Array(list) => Vec::from_iter(list.elements.iter().map(to_raw)).join(" | "),
        Value::Object(object) => match get(value, "raw") {
            Some(Value::NumberLit(number)) => number.value.into(),
            _ => Vec::from_iter(object.properties.iter().map(named_item)).join(" "),
        },
    }
}

/// A name with its version, or one of Intel's queue families.
fn named_item(ObjectProp { name, value }: &ObjectProp<'_>) -> String {
    let Some(count) = get(value, "count") else {
        return format!("{}:{}", name.as_str(), to_raw(value));
    };
    // The second key is clinfo's spelling.
    let [properties, capabilities] = [&["properties", "proprerties"][..], &["capabilities"]]
        .map(|keys| keys.iter().find_map(|key| get(value, key)).map(to_raw).unwrap_or_default());
    format!("{}:{}:{properties}:{capabilities}", name.as_str(), to_raw(count))
}
