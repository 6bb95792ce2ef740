//! Finds the report in a text, and reads it in the form that it has.

use super::outline::{self, Devices, Items};
use super::report::{Entry, Line, Report, excerpt, fault};
use super::{json, labelled, raw};
use crate::error::{Result, ensure, error};

/// A device takes about 20 KiB in the longest form.
const MAX_BYTES: usize = 4 << 20;

pub(super) fn read(text: &str) -> Result<Report> {
    ensure!(
        text.len() <= MAX_BYTES,
        InvalidInput,
        "the clinfo report has {} bytes, which is more than the limit of 4 MiB",
        text.len()
    );
    // A web page turns spaces into ones that do not break.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{feff}'], " ");
    let text = without_colours(&text);
    if let Some(start) = json::find(&text) {
        return json::read(&text, start);
    }
    let lines = lines(&text);
    // Text around the report may have a few lines that look like those of another form.
    let (items, needed): (Items, Devices) = [
        (labelled::amd_items(&lines), Devices::Whole),
        (labelled::plain_items(&lines), Devices::Whole),
        (raw::items(&lines), Devices::Announced),
    ]
    .into_iter()
    .max_by_key(|(items, _)| items.len())
    .expect("there are three forms");
    if items.is_empty() {
        let (number, first) = lines.first().map_or((1, ""), |line| (line.number, line.text));
        let advice = if text.contains('\0') { "; if this is UTF-16, save it as UTF-8" } else { "" };
        return Err(error!(
            InvalidInput,
            "line {number}, {}, does not start the output of `clinfo`, and no later line does{advice}",
            excerpt(first)
        ));
    }
    let report = outline::assemble(items, needed)?;
    for platform in &report {
        let mut entries = platform.entries.iter().chain(platform.devices.iter().flatten());
        entries.try_for_each(|entry| ensure_not_wrapped(entry, &lines))?;
    }
    Ok(report)
}

/// A recording of a terminal has codes such as `ESC[0m`, often just before a label.
fn without_colours(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let first = parts.next();
    let after_code = parts.map(|part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';' || c == '?');
        rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest)
    });
    first.into_iter().chain(after_code).collect()
}

/// The lines that are not empty, without the marks of a quotation or of a block of code.
fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    for (number, text) in (1..).zip(text.lines()) {
        let is_margin = |c: char| c == '`' || c.is_whitespace();
        let text =
            text.trim_start_matches(|c| c == '>' || is_margin(c)).trim_end_matches(is_margin);
        if !text.is_empty() {
            lines.push(Line { number, text, ends_paragraph: false });
        } else if let Some(last) = lines.last_mut() {
            last.ends_paragraph = true;
        }
    }
    lines
}

/// Refuses a report whose lines were wrapped, which would read as a short value followed by a driver's
/// banner. Only the list of extensions is tested: it is the longest line, and its remainder is easy to
/// recognise.
fn ensure_not_wrapped(entry: &Entry, lines: &[Line<'_>]) -> Result<()> {
    let next = lines.binary_search_by_key(&(entry.line + 1), |line| line.number);
    let Some(next) = next.ok().filter(|_| entry.name.ends_with("_EXTENSIONS")) else {
        return Ok(());
    };
    let Line { number, text, .. } = lines[next];
    let mut words = text.split_whitespace();
    // The break can be inside a name, so the first word and the last may be parts of one.
    let is_rest = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ' ')
        && !text.starts_with("CL_PLATFORM_")
        && words.next().is_some_and(|word| word.contains('_') || word == word.to_lowercase())
        && words.all(|word| word.starts_with("cl") || word == "c");
    if is_rest {
        return Err(fault(number, format_args!("{} is the rest of a wrapped line", excerpt(text))));
    }
    Ok(())
}
