//! What a report says, before its values are read as their types.

use crate::error::{Error, error};
use opencl_sys::CL_INVALID_VALUE;
use std::fmt;

/// A line that is not empty, without its margins.
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// Whether an empty line follows.
    pub ends_paragraph: bool,
}

/// One query of one platform or device.
pub(super) struct Entry {
    pub line: usize,
    /// The query's C name.
    pub name: String,
    /// The value, as `clinfo --raw` prints it.
    pub text: String,
}

#[derive(Default)]
pub(super) struct ReportedPlatform {
    pub entries: Vec<Entry>,
    pub devices: Vec<Vec<Entry>>,
}

pub(super) type Report = Vec<ReportedPlatform>;

/// The status in `<function:line: get NAME : error -30>`.
pub(super) fn failure(text: &str) -> Option<i32> {
    let message = text.strip_prefix('<')?.strip_suffix('>')?;
    if message.contains(": size mismatch") {
        return Some(CL_INVALID_VALUE);
    }
    message.rsplit_once(": error ")?.1.parse().ok().filter(|&status| status != 0)
}

pub(super) fn fault(line: usize, what: fmt::Arguments<'_>) -> Error {
    error!(InvalidInput, "line {line} of the clinfo report: {what}")
}

/// The start of `text` in quotes, for a message.
pub(super) fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
