//! What a report says, before its values are read as their types.

use crate::error::{Error, error};
use std::fmt;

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
