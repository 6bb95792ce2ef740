//! Runs the front end in the program.

use super::options::{Options, bare};
use crate::error::{Error, Result, error};
use clhpp_front::{Diagnostic, Help, Module, Request, Source};

/// One error for all `diagnostics`, with a line for each.
pub(crate) fn refusal(diagnostics: &[Diagnostic]) -> Error {
    let lines = diagnostics.iter().map(|diagnostic| match &diagnostic.help {
        Some(Help::Include) => format!("{diagnostic}; name its folder with `-I`"),
        Some(Help::Define { name, .. }) => format!("{diagnostic}; define it with `-D {name}=...`"),
        Some(Help::Decide { .. }) => format!("{diagnostic}; settle it with `-D` or `-U`"),
        Some(Help::Unchecked { branch: Some(name), .. }) => {
            format!("{diagnostic}; leave this branch out with `-U {name}`")
        }
        _ => diagnostic.to_string(),
    });
    error!(InvalidInput, "{}", Vec::from_iter(lines).join("\n"))
}

/// The request to read `text` under `options`. Paths start at the current folder.
pub(crate) fn request(text: String, options: &Options) -> Request {
    let source = Source::Inline { text, name: "<source>".into(), line: 1 };
    let mut request = Request { takes_options: false, ..Request::new(".".into(), source) };
    request.include_directories.extend(options.include_directories.iter().map(Into::into));
    for (name, value) in &options.macros {
        match value {
            Some(value) => request.defines.push((name.clone(), value.clone())),
            None => request.undefined.push(bare(name).into()),
        }
    }
    request
}

pub(crate) fn scan(request: &Request) -> Result<Module> {
    clhpp_front::scan(request).map_err(|diagnostics| refusal(&diagnostics))
}
