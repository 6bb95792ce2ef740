//! The command line.

use std::ops::Range;

use safe_launches::Result;

const USAGE: &str =
    "usage: FIRST..END [--oclgrind] [--expect FILE] [--without DEFENCE,...] [--show]";

#[derive(Default)]
pub struct Options {
    pub seeds: Range<u64>,
    pub uses_oclgrind: bool,
    pub expected: Option<String>,
    pub without: Option<String>,
    pub shows: bool,
    /// Set for the child process that runs one program.
    pub is_batch: bool,
}

impl Options {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Self> {
        let seeds = words.next().ok_or(USAGE)?;
        let (first, end) = seeds.split_once("..").ok_or(USAGE)?;
        let mut options = Self { seeds: first.parse()?..end.parse()?, ..Self::default() };
        while let Some(word) = words.next() {
            match &*word {
                "--oclgrind" => options.uses_oclgrind = true,
                "--expect" => options.expected = Some(words.next().ok_or(USAGE)?),
                "--without" => options.without = Some(words.next().ok_or(USAGE)?),
                "--show" => options.shows = true,
                "--batch" => options.is_batch = true,
                _ => return Err(USAGE.into()),
            }
        }
        if options.seeds.is_empty() { Err("there are no such seeds".into()) } else { Ok(options) }
    }
}
