//! Lists of launches of other projects' kernels, as in the folder `lists`.
//!
//! A line `file PATH... [-DNAME=VALUE]...` makes one source of these files. Each line after it has a
//! kernel's name and a [launch](crate::launch). A line that starts with `#` is a comment.

use std::path::Path;

use crate::Result;
use crate::source::Source;

/// One source of a list.
pub struct Entry<'a> {
    /// The words after `file`.
    pub files: &'a str,
    /// Each kernel's name, and its launch.
    pub launches: Vec<(&'a str, &'a str)>,
}

/// The entries of `list`.
pub fn entries(list: &str) -> Result<Vec<Entry<'_>>> {
    let mut entries: Vec<Entry> = Vec::new();
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    for (name, rest) in lines.filter_map(|line| line.split_once(' ')) {
        match name {
            "file" => entries.push(Entry { files: rest, launches: Vec::new() }),
            _ => entries.last_mut().ok_or("a list starts with `file`")?.launches.push((name, rest)),
        }
    }
    Ok(entries)
}

impl Entry<'_> {
    /// Reads its files from under `folder`.
    pub fn read(&self, folder: &Path) -> Result<Source> {
        let mut source = Source::new("");
        for word in self.files.split_whitespace() {
            if word.starts_with('-') {
                source.options.push(word.into());
                continue;
            }
            let path = folder.join(word);
            let text = std::fs::read_to_string(&path)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            // Some projects wrap each file in a raw string of C++.
            let lines = text.lines().filter(|line| !["R\"(", ")\""].contains(&line.trim()));
            source.text.extend(lines.flat_map(|line| [line, "\n"]));
            source.options.push(format!("-I{}", path.parent().unwrap_or(folder).display()));
        }
        Ok(source)
    }
}
