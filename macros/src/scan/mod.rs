//! Reads the signatures of kernels from OpenCL C source.
//!
//! The stages are `wrapper`, `lexer`, `include`, `preprocess`, `split`, `parse`, `signature` and
//! `checks`. For a safe module, `readings` then expands the whole text strictly. This module uses the
//! standard library alone, so that `tests/scanner` can compile it as ordinary code.

mod checks;
mod condition;
pub mod cursor;
mod definitions;
mod expand;
pub mod expression;
pub mod fault;
pub mod files;
mod gated;
mod include;
mod kernels;
pub mod layout;
mod lexer;
pub mod limits;
pub mod model;
pub mod parse;
mod preprocess;
pub mod readings;
pub mod request;
pub mod resolve;
mod signature;
pub mod split;
pub mod syntax;
pub mod token;
pub mod words;
mod wrapper;

use std::collections::HashSet;
use std::path::Path;

use expand::Sink;
use fault::{Fault, Result};
use files::Files;
use include::Inliner;
use kernels::Found;
use model::{Data, Gate, Kernel, Module};
use preprocess::Preprocessor;
use readings::Readings;
use request::{Refusal, Request, Source};
use split::{Placed, Splitter};
use token::{Place, Symbol};

/// Scans the source that `request` names.
///
/// # Errors
///
/// One refusal for each kernel whose signature cannot be decided, or one for the source as a whole.
pub fn scan(request: &Request) -> std::result::Result<Module, Vec<Refusal>> {
    let (files, mut text, mut found) = read_kernels(request, true)?;
    if !found.refusals.is_empty() {
        return Err(found.refusals);
    }
    if text.skipped_a_kernel && !request.is_safe && !found.kernels.is_empty() {
        add_kernels_of_options(request, &text, &mut found.kernels);
    }
    let is_macro =
        |word: &str| files.symbols.find(word).is_some_and(|name| text.macros.contains(&name));
    let fingerprint = checks::fingerprint(&found, &request.identity);
    let checks = checks::checks(&found, &fingerprint, is_macro);
    let readings = request.is_safe.then(|| readings::read(&text.source)).transpose()?;
    text.source.insert_str(0, readings.as_ref().map_or("", |readings| &readings.preamble));
    let warnings = text
        .warnings
        .iter()
        .map(|fault| kernels::refusal(&files, "", fault, None).message)
        .collect();
    Ok(Module {
        source: text.source + &checks,
        checks_length: checks.len(),
        fingerprint,
        files: files.paths,
        kernels: found.kernels,
        mappings: found.mappings,
        records: found.records,
        warnings,
        readings,
    })
}

fn read_kernels(
    request: &Request,
    assumes_undefined: bool,
) -> std::result::Result<(Files, Text, Found), Vec<Refusal>> {
    let mut files = Files::new();
    let text = read_source(request, &mut files, assumes_undefined)
        .map_err(|fault| refusals(&files, &fault))?;
    let declared =
        read_declarations(request, &mut files).map_err(|fault| refusals(&files, &fault))?;
    let found = kernels::find(&text.statements, &declared, request, &files, ORIGIN)?;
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
    for mut kernel in added {
        kernel.gate.iter_mut().for_each(|gate| gate.needs_option = true);
        kernels.push(kernel);
    }
}

/// Every text that a driver may make of the source that `request` names. [`scan`] gives the same for
/// a safe module, together with the text for the driver.
///
/// # Errors
///
/// If a driver might lex or preprocess the source otherwise.
pub fn readings(request: &Request) -> std::result::Result<Readings, Vec<Refusal>> {
    let mut files = Files::new();
    let text = read_source(request, &mut files, true).map_err(|fault| refusals(&files, &fault))?;
    readings::read(&text.source)
}

fn refusals(files: &Files, fault: &Fault) -> Vec<Refusal> {
    vec![kernels::refusal(files, "", fault, None)]
}

/// The place of whatever is written in the macro's input itself.
const ORIGIN: Place = Place { file: 0, line: 0 };

/// The source with its includes in place, and what the preprocessor found in it.
struct Text {
    source: String,
    statements: Vec<Placed>,
    /// The branches that define their marker.
    marked: HashSet<usize>,
    branches_seen: usize,
    skipped_a_kernel: bool,
    /// The names that may be macros at its end.
    macros: HashSet<Symbol>,
    warnings: Vec<Fault>,
}

fn read_source(request: &Request, files: &mut Files, assumes_undefined: bool) -> Result<Text> {
    let mut defines: String =
        request.undefined.iter().map(|name| format!("#undef {name}\n")).collect();
    defines.extend(request.extensions.iter().map(|extension| checks::enabling(extension)));
    for (name, value) in &request.defines {
        defines += &define(name, value, files)?;
    }
    let defines = files.add("the defines of kernels!", &defines)?;
    let (main, directory) = match &request.source {
        Source::File(path) => {
            let unreadable = |error: std::io::Error| {
                Fault::new(
                    ORIGIN,
                    format!(
                        "cannot read `{}`, relative to Cargo.toml: {}",
                        path.display(),
                        error.kind()
                    ),
                )
            };
            (files.open(&request.root, path).map_err(unreadable)??, path.parent().unwrap_or(path))
        }
        Source::Inline { text, name, line } => {
            (files.add_from_line(name, *line, text)?, Path::new(""))
        }
    };
    let mut inliner = Inliner::new(
        files,
        &request.root,
        &request.include_directories,
        Preprocessor::new(assumes_undefined),
    );
    if !defines.text.is_empty() {
        inliner.append(&defines, directory)?;
    }
    inliner.append(&main, directory)?;
    let Inliner { source, preprocessor, warnings, defined: mut macros, marked, .. } = inliner;
    // A proof cannot rest on this pass, which decides some conditions by their look.
    macros.retain(|&name| request.is_safe || preprocessor.definitions.status(name).is_some());
    let Preprocessor { splitter, branches_seen, skipped_a_kernel, .. } = preprocessor;
    Ok(Text {
        source,
        statements: splitter.finish(),
        marked,
        branches_seen,
        skipped_a_kernel,
        macros,
        warnings,
    })
}

/// A `#define` line, unless the value could reach past the line's end.
fn define(name: &str, value: &str, files: &mut Files) -> Result<String> {
    let continues = value.trim_end().ends_with('\\') || value.contains("??/");
    if continues
        || value.contains(|c: char| c.is_control() && c != '\t')
        || lexer::lex(value, ORIGIN, &mut files.symbols).is_err()
    {
        let message = format!(
            "the value of `{name}` must be one line, with no open comment and no backslash at its end"
        );
        return Err(Fault::new(ORIGIN, message));
    }
    Ok(format!("#define {name} {value}\n"))
}

fn read_declarations(request: &Request, files: &mut Files) -> Result<Vec<Placed>> {
    let mut statements = Vec::new();
    for text in &request.declared {
        let file = files.add("declare", text)?;
        let mut splitter = Splitter::default();
        file.lexed.tokens.iter().for_each(|&token| splitter.accept(token));
        let found = splitter.finish();
        if found.is_empty() || !file.lexed.directives.is_empty() {
            let message =
                format!("{text:?} must declare a `kernel` or a type, and hold no directive");
            return Err(Fault::new(ORIGIN, message));
        }
        statements.extend(found);
    }
    Ok(statements)
}
