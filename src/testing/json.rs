//! The layout of `clinfo --json`. Its values are rewritten as `--raw` prints them, so that one reader
//! serves both.
//!
//! ```text
//! { "platforms": [{ QUERY: value, ... }], "devices": [{ "online": [{ QUERY: value, ... }] }] }
//! ```

use super::json_syntax::{Field, Json, parse};
use super::report::{Entry, Report, ReportedPlatform, fault};
use crate::error::Result;

impl Json {
    /// clinfo pads one key with spaces.
    fn field(&self, key: &str) -> Option<&Field> {
        let Self::Object(fields) = self else { return None };
        fields.iter().find(|field| field.name.trim() == key)
    }

    fn get(&self, key: &str) -> Option<&Self> {
        self.field(key).map(|field| &field.value)
    }

    /// The list under `key`, with its line. `line` is that of this object.
    fn list(&self, key: &str, line: usize) -> Result<(&[Self], usize)> {
        match self.field(key) {
            Some(Field { value: Self::List(items), line, .. }) => Ok((items, *line)),
            _ => Err(fault(line, format_args!("this JSON has no list \"{key}\", as clinfo's has"))),
        }
    }

    fn to_raw(&self) -> String {
        let item = |Field { name, value, .. }: &Field| match value.get("count") {
            None => format!("{name}:{}", value.to_raw()),
            // One of Intel's queue families. The second key is clinfo's spelling.
            Some(count) => {
                let [properties, capabilities] =
                    [&["properties", "proprerties"][..], &["capabilities"]]
                        .map(|keys| keys.iter().find_map(|key| value.get(key)))
                        .map(|flags| flags.map(Self::to_raw).unwrap_or_default());
                format!("{name}:{}:{properties}:{capabilities}", count.to_raw())
            }
        };
        match self {
            Self::Scalar(text) => text.clone(),
            Self::List(items) => Vec::from_iter(items.iter().map(Self::to_raw)).join(" | "),
            Self::Object(fields) => match self.get("raw") {
                Some(Self::Scalar(number)) => number.clone(),
                _ => Vec::from_iter(fields.iter().map(item)).join(" "),
            },
        }
    }
}

/// Whether the first line of `text` opens a JSON object.
pub(super) fn starts_report(text: &str) -> bool {
    let opened = text.trim_start_matches([' ', '\t']).strip_prefix('{');
    opened.is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// The queries of each platform or device in a list.
fn entries((objects, line): (&[Json], usize)) -> Result<Vec<Vec<Entry>>> {
    let entry = |field: &Field| Entry {
        line: field.line,
        name: field.name.clone(),
        text: field.value.to_raw(),
    };
    let read = |object: &Json| match object {
        Json::Object(fields) => Ok(Vec::from_iter(fields.iter().map(entry))),
        _ => Err(fault(line, format_args!("an item of this list is no object of queries"))),
    };
    objects.iter().map(read).collect()
}

/// Reads the report that starts `text`, whose first line has the number `first`.
pub(super) fn read(text: &str, first: usize) -> Result<Report> {
    let json = parse(text, first)?;
    let platforms = entries(json.list("platforms", first)?)?;
    if platforms.is_empty() {
        return Ok(Report::new());
    }
    let (lists, line) = json.list("devices", first)?;
    if lists.len() != platforms.len() {
        return Err(fault(line, format_args!("\"devices\" needs one item for each platform")));
    }
    let read = |(own, list): (_, &Json)| {
        Ok(ReportedPlatform { entries: own, devices: entries(list.list("online", line)?)? })
    };
    platforms.into_iter().zip(lists).map(read).collect()
}
