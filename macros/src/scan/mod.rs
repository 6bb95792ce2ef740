//! Reads the signatures of kernels from OpenCL C source.
//!
//! The stages are `lexer`, `include`, `preprocess`, `split`, `parse`, `signature` and `checks`. This
//! module uses the standard library alone, so that `tests/tools/scanner` can compile it as ordinary code.

mod checks;
mod condition;
mod cursor;
mod definitions;
mod expand;
mod expression;
mod fault;
mod files;
mod include;
mod kernels;
mod layout;
mod lexer;
pub mod limits;
pub mod model;
mod parse;
mod preprocess;
pub mod request;
mod resolve;
mod signature;
mod split;
mod syntax;
mod token;
pub mod words;

use std::path::Path;

use definitions::Definitions;
use expand::Sink;
use fault::{Fault, Result};
use files::Files;
use include::Inliner;
use model::Module;
use request::{Refusal, Request, Source};
use split::{Splitter, Statement};
use token::Place;

/// Scans the source that `request` names.
///
/// # Errors
///
/// One refusal for each kernel whose signature cannot be decided, or one for the source as a whole.
pub fn scan(request: &Request) -> std::result::Result<Module, Vec<Refusal>> {
    let mut files = Files::default();
    files.names.push("kernels!".into());
    let (mut source, statements, definitions) = read_source(request, &mut files)
        .map_err(|fault| vec![kernels::refusal(&files, "", &fault, None)])?;
    let declared = read_declarations(request, &mut files)
        .map_err(|fault| vec![kernels::refusal(&files, "", &fault, None)])?;
    let kernels::Found { kernels, mappings, records } =
        kernels::find(&statements, &declared, request, &files, ORIGIN)?;
    let is_macro =
        |word: &str| files.symbols.find(word).and_then(|name| definitions.status(name)).is_some();
    source += &checks::checks(&kernels, &records, is_macro);
    Ok(Module { source, files: files.paths, kernels, mappings, records })
}

/// The place of whatever is written in the macro's input itself.
const ORIGIN: Place = Place { file: 0, line: 0 };

fn read_source(
    request: &Request,
    files: &mut Files,
) -> Result<(String, Vec<Statement>, Definitions)> {
    let defines = request
        .defines
        .iter()
        .map(|(name, value)| define(name, value, files))
        .collect::<Result<String>>()?;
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
    if !request.defines.is_empty() {
        inliner.append(&defines, directory)?;
    }
    inliner.append(&main, directory)?;
    let Inliner { source, pieces, .. } = inliner;
    let (statements, definitions) =
        preprocess::preprocess(&pieces, &mut files.symbols, limits::EXPANSION + source.len())?;
    Ok((source, statements, definitions))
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
