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
use model::Module;
use readings::Readings;
use request::{Refusal, Request, Source};
use split::{Splitter, Statement};
use token::{Place, Symbol};

/// Scans the source that `request` names.
///
/// # Errors
///
/// One refusal for each kernel whose signature cannot be decided, or one for the source as a whole.
pub fn scan(request: &Request) -> std::result::Result<Module, Vec<Refusal>> {
    let mut files = Files::new();
    let text = read_source(request, &mut files).map_err(|fault| refusals(&files, &fault))?;
    let declared =
        read_declarations(request, &mut files).map_err(|fault| refusals(&files, &fault))?;
    let kernels::Found { kernels, mappings, records } =
        kernels::find(&text.statements, &declared, request, &files, ORIGIN)?;
    let is_macro =
        |word: &str| files.symbols.find(word).is_some_and(|name| text.macros.contains(&name));
    let readings = request.is_safe.then(|| readings::read(&text.source)).transpose()?;
    let preamble = readings.as_ref().map_or("", |readings| &readings.preamble);
    let source = [preamble, &text.source, &checks::checks(&kernels, &records, is_macro)].concat();
    let warnings = text
        .warnings
        .iter()
        .map(|fault| kernels::refusal(&files, "", fault, None).message)
        .collect();
    Ok(Module { source, files: files.paths, kernels, mappings, records, warnings, readings })
}

/// Every text that a driver may make of the source that `request` names. [`scan`] gives the same for
/// a safe module, together with the text for the driver.
///
/// # Errors
///
/// If a driver might lex or preprocess the source otherwise.
pub fn readings(request: &Request) -> std::result::Result<Readings, Vec<Refusal>> {
    let mut files = Files::new();
    let text = read_source(request, &mut files).map_err(|fault| refusals(&files, &fault))?;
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
    statements: Vec<Statement>,
    /// The names that may be macros at its end.
    macros: HashSet<Symbol>,
    warnings: Vec<Fault>,
}

fn read_source(request: &Request, files: &mut Files) -> Result<Text> {
    let mut defines: String =
        request.undefined.iter().map(|name| format!("#undef {name}\n")).collect();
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
    let mut inliner = Inliner::new(files, &request.root, &request.include_directories);
    if !defines.text.is_empty() {
        inliner.append(&defines, directory)?;
    }
    inliner.append(&main, directory)?;
    let Inliner { source, preprocessor, warnings, defined: mut macros, .. } = inliner;
    // A proof cannot rest on this pass, which decides some conditions by their look.
    macros.retain(|&name| request.is_safe || preprocessor.definitions.status(name).is_some());
    Ok(Text { source, statements: preprocessor.splitter.finish(), macros, warnings })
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

fn read_declarations(request: &Request, files: &mut Files) -> Result<Vec<Statement>> {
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
