//! Reads the `-D` options of a build.

use crate::error::Result;
use crate::handle::objects::Program;
use crate::info::{build, program};
use crate::safe_launch::options::words;

/// The options that `program` was built with, for each of its devices that says.
#[inline]
pub(super) fn options_of(program: &Program) -> Result<Vec<String>> {
    let devices = program.get_info::<program::Devices>()?;
    Ok(devices
        .iter()
        .filter_map(|device| program.get_build_info::<build::Options>(device).ok())
        .collect())
}

/// The name and the value of each macro that `options` define.
#[inline]
pub(super) fn definitions(options: &str) -> Vec<(String, String)> {
    let (mut words, mut definitions) = (words(options), Vec::new());
    while let Some(word) = words.next() {
        let definition = match word.strip_prefix("-D") {
            Some("") => words.next().unwrap_or_default(),
            Some(definition) => definition.to_owned(),
            None => continue,
        };
        let (name, value) = definition.split_once('=').unwrap_or((&definition, "1"));
        definitions.push((name.to_owned(), value.to_owned()));
    }
    definitions
}
