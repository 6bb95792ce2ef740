//! From a request to its signatures.

use std::collections::HashSet;
use std::path::Path;

use super::checks::{checks, fingerprint};
use super::kernels::{Found, find};
use super::model::{Data, Gate, Kernel, Module};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result, Span};
use crate::lex::item::Item;
use crate::lex::lexer::lex;
use crate::lex::token::Symbol;
use crate::preprocess::files::{Files, enabling};
use crate::preprocess::inline::Inliner;
use crate::preprocess::split::Splitter;
use crate::request::{Request, Source};

/// The source with its includes in place, and what the preprocessor found in it.
struct Text {
    source: String,
    items: Vec<Item>,
    /// The branches that define their marker.
    marked: HashSet<usize>,
    branches_seen: usize,
    skipped_a_kernel: bool,
    /// The names that may be macros at its end.
    macros: HashSet<Symbol>,
    warnings: Vec<Error>,
}

pub fn scan(request: &Request) -> std::result::Result<Module, Vec<Diagnostic>> {
    let (files, text, Found { mut kernels, signatures, refusals }) = read_kernels(request, true)?;
    if !refusals.is_empty() {
        return Err(refusals);
    }
    if text.skipped_a_kernel && request.takes_options && !kernels.is_empty() {
        add_kernels_of_options(request, &text, &mut kernels);
    }
    let mut module = Module {
        source: text.source,
        checks_length: 0,
        fingerprint: String::new(),
        files: files.paths.clone(),
        kernels,
        mappings: signatures.mappings,
        records: signatures.records,
        warnings: text.warnings.iter().map(|error| files.report("", error)).collect(),
    };
    module.fingerprint = fingerprint(&module, &request.identity);
    let is_macro =
        |word: &str| files.symbols.find(word).is_some_and(|name| text.macros.contains(&name));
    let checks = checks(&module, &module.fingerprint, is_macro);
    module.checks_length = checks.len();
    module.source += &checks;
    Ok(module)
}

fn read_kernels(
    request: &Request,
    assumes_undefined: bool,
) -> std::result::Result<(Files, Text, Found), Vec<Diagnostic>> {
    let mut files = Files::new();
    let read = read_source(request, &mut files, assumes_undefined)
        .and_then(|text| Ok((text, read_declarations(request, &mut files)?)));
    let (text, declared) = read.map_err(|error| vec![files.report("", &error)])?;
    let found = find(&text.items, &declared, request, &mut files)?;
    Ok((files, text, found))
}

/// Adds the kernels that exist only if a build option, or a driver, defines some ordinary name. Each
/// must have the same built-in types whichever names are defined.
fn add_kernels_of_options(request: &Request, text: &Text, kernels: &mut Vec<Kernel>) {
    let Ok((_, other, found)) = read_kernels(request, false) else { return };
    let known: HashSet<String> = kernels.iter().map(|kernel| kernel.name.clone()).collect();
    let is_plain = |data| matches!(data, Data::Numeric(numeric) if !numeric.is_half());
    let added = found.kernels.into_iter().filter(|kernel| {
        let is_marked =
            |gate: &Gate| gate.branches.iter().all(|branch| text.marked.contains(branch));
        other.branches_seen == text.branches_seen
            && !known.contains(&kernel.name)
            && kernel.gate.as_ref().is_some_and(is_marked)
            && kernel.data().all(is_plain)
    });
    kernels.extend(added);
}

fn read_source(request: &Request, files: &mut Files, assumes_undefined: bool) -> Result<Text> {
    let mut defines = String::new();
    for name in &request.undefined {
        defines += &directive("undef", name, "", files)?;
    }
    defines.extend(request.extensions.iter().map(|extension| enabling(extension)));
    for (name, value) in &request.defines {
        defines += &directive("define", name, value, files)?;
    }
    let defines = files.add("the defines", &defines)?;
    let (main, directory) = match &request.source {
        Source::File(path) => {
            let unreadable = |error: std::io::Error| {
                let (path, root) = (path.display(), request.root.display());
                Error::new(
                    Span::REQUEST,
                    format!("cannot read `{path}`, relative to `{root}`: {error}"),
                )
            };
            (files.open(&request.root, path).map_err(unreadable)??, path.parent().unwrap_or(path))
        }
        Source::Inline { text, name, line } => {
            (files.add_from_line(name, *line, text)?, Path::new(""))
        }
    };
    let mut inliner = Inliner::new(files, request, assumes_undefined);
    if !defines.text.is_empty() {
        inliner.append(&defines, directory)?;
    }
    inliner.append(&main, directory)?;
    let Inliner {
        source,
        preprocessor,
        splitter,
        warnings,
        defined: mut macros,
        marked,
        skipped_a_kernel,
        ..
    } = inliner;
    macros.retain(|&name| preprocessor.macros.status(name).is_some());
    let branches_seen = preprocessor.branches_seen;
    Ok(Text {
        source,
        items: splitter.finish(),
        marked,
        branches_seen,
        skipped_a_kernel,
        macros,
        warnings,
    })
}

/// A `#define` or an `#undef`, unless the name or the value could reach past the line's end.
fn directive(keyword: &str, name: &str, value: &str, files: &mut Files) -> Result<String> {
    if !name.chars().all(|c| c.is_alphanumeric() || "_(), .".contains(c)) {
        return Err(Error::new(Span::REQUEST, format!("{name:?} cannot be the name of a macro")));
    }
    let continues = value.trim_end().ends_with('\\') || value.contains("??/");
    if continues
        || value.contains(|c: char| c.is_control() && c != '\t')
        || lex(value, Span::REQUEST, &mut files.symbols).is_err()
    {
        let message = format!(
            "the value of `{name}` must be one line, with no open comment and no backslash at its end"
        );
        return Err(Error::new(Span::REQUEST, message));
    }
    Ok(format!("#{keyword} {name}{}{value}\n", if keyword == "define" { " " } else { "" }))
}

fn read_declarations(request: &Request, files: &mut Files) -> Result<Vec<Item>> {
    let mut all: Vec<Item> = Vec::new();
    for text in &request.declared {
        let file = files.add("declare", text)?;
        let items = Splitter::split(&file.lexed.tokens, false);
        if items.is_empty() || !file.lexed.directives.is_empty() {
            let message =
                format!("{text:?} must declare a `kernel` or a type, and hold no directive");
            return Err(Error::new(Span::REQUEST, message));
        }
        all.extend(items);
    }
    Ok(all)
}
