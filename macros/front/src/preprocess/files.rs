//! Reads each file once, and remembers what messages and documentation need from it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::wrapper::without_raw_strings;
use crate::diagnostic::{Diagnostic, Help};
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::lexer::{Directive, Lexed, lex};
use crate::lex::token::{Symbol, Symbols, Token};
use crate::limits;

pub struct File {
    pub id: u32,
    pub start: Span,
    pub text: String,
    pub lexed: Lexed,
    /// The macro of an include guard that encloses the whole file.
    pub guard: Option<Symbol>,
    pub has_pragma_once: bool,
}

pub struct Files {
    pub symbols: Symbols,
    /// What messages call each file, by its number.
    pub names: Vec<String>,
    /// The files read from disk.
    pub paths: Vec<PathBuf>,
    all: HashMap<u32, Rc<File>>,
    by_path: HashMap<PathBuf, Rc<File>>,
}

impl Files {
    /// File 0 stands for the request, and has no name.
    pub fn new() -> Self {
        Self {
            symbols: Symbols::default(),
            names: vec![String::new()],
            paths: Vec::new(),
            all: HashMap::new(),
            by_path: HashMap::new(),
        }
    }

    /// Takes in text that has no file of its own.
    pub fn add(&mut self, name: &str, text: &str) -> Result<Rc<File>> {
        self.add_from_line(name, 1, text)
    }

    pub fn add_from_line(&mut self, name: &str, line: u32, text: &str) -> Result<Rc<File>> {
        let id = self.names.len() as u32;
        self.names.push(name.to_owned());
        let start = Span { file: id, line, column: 1 };
        check_size(text.len(), start)?;
        if text.contains('\0') {
            return Err(Error::new(
                start,
                "the text holds NUL bytes; if it is UTF-16, save it as UTF-8",
            ));
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = without_raw_strings(&text).unwrap_or(text);
        let lexed = lex(&text, start, &mut self.symbols)?;
        let guard = whole_file_guard(&lexed, &self.symbols);
        let mut lines = lexed.directives.iter().map(|line| &lexed.tokens[line.tokens.clone()]);
        let has_pragma_once = lines.any(|tokens| is_pragma_once(tokens, &self.symbols));
        let file = Rc::new(File { id, start, text, lexed, guard, has_pragma_once });
        self.all.insert(id, file.clone());
        Ok(file)
    }

    /// Reads the file `name` under `root`. The outer error says that there is no such file to read.
    pub fn open(&mut self, root: &Path, name: &Path) -> io::Result<Result<Rc<File>>> {
        let path = root.join(name).canonicalize()?;
        if let Some(file) = self.by_path.get(&path) {
            return Ok(Ok(file.clone()));
        }
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let name = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let start = Span { file: self.names.len() as u32, line: 1, column: 1 };
        if let Err(error) = check_size(metadata.len().try_into().unwrap_or(usize::MAX), start) {
            self.names.push(name);
            return Ok(Err(error));
        }
        let file = self.add(&name, &String::from_utf8_lossy(&std::fs::read(&path)?));
        Ok(file.inspect(|file| {
            self.paths.push(path.clone());
            self.by_path.insert(path, file.clone());
        }))
    }

    pub fn describe(&self, span: Span) -> String {
        format!("{}:{}", self.names[span.file as usize], span.line)
    }

    /// `error` for the caller, with `subject` before its cause.
    pub fn report(&self, subject: &str, error: &Error) -> Diagnostic {
        let cause: String = match &error.kind {
            ErrorKind::Undecided(condition) => format!(
                "it depends on the condition at {}, which only the driver can decide",
                self.describe(*condition)
            ),
            ErrorKind::UndeclaredType(name) => format!("the type `{name}` is not declared"),
            ErrorKind::Invalid(text)
            | ErrorKind::Unsupported(text)
            | ErrorKind::MissingInclude(text) => text.clone(),
        };
        Diagnostic {
            file: self.names[error.span.file as usize].clone(),
            line: error.span.line,
            column: error.span.column,
            message: format!("{subject}{cause}"),
            help: matches!(error.kind, ErrorKind::MissingInclude(_)).then_some(Help::Include),
            kernel: None,
        }
    }

    /// The comments directly above `span`, as written.
    pub fn comment_above(&self, span: Span) -> &str {
        let comments = self.all.get(&span.file).map_or(&[][..], |file| &file.lexed.comments);
        comments
            .binary_search_by_key(&span.line, |comment| comment.0)
            .map_or("", |index| &comments[index].1)
    }
}

pub fn check_size(bytes: usize, span: Span) -> Result<()> {
    if bytes <= limits::SOURCE_BYTES {
        return Ok(());
    }
    Err(Error::unsupported(
        span,
        format!("the source is larger than {} MiB", limits::SOURCE_BYTES >> 20),
    ))
}

pub fn is_pragma_once(directive: &[Token], symbols: &Symbols) -> bool {
    symbols.word(directive.get(1)) == "pragma" && symbols.word(directive.get(2)) == "once"
}

/// The macro's name, if the two directives are `#ifndef NAME` or its like, and `#define NAME`.
fn guard_name(test: &[Token], definition: &[Token], symbols: &Symbols) -> Option<Symbol> {
    let word = |tokens: &[Token], index: usize| symbols.word(tokens.get(index));
    let negated = word(test, 1) == "if" && test.get(2)?.is(b'!') && word(test, 3) == "defined";
    let tested = match test {
        [_, _, name] if word(test, 1) == "ifndef" => name,
        [_, _, _, _, name] | [_, _, _, _, _, name, _] if negated => name,
        _ => return None,
    };
    let defined =
        definition.get(2).filter(|name| name.is_word() && word(definition, 1) == "define")?;
    (tested.is_word() && tested.symbol == defined.symbol).then_some(defined.symbol)
}

/// As `guard_name`, but only if the macro has no value of interest and is not an extension's.
pub fn own_guard(test: &[Token], definition: &[Token], symbols: &Symbols) -> Option<Symbol> {
    guard_name(test, definition, symbols).filter(|&guard| {
        matches!(&*symbols.spell(&definition[3..]), "" | "1")
            && !symbols.text(guard).trim_start_matches("__open").starts_with("cl_")
    })
}

fn whole_file_guard(lexed: &Lexed, symbols: &Symbols) -> Option<Symbol> {
    let tokens = |directive: &Directive| &lexed.tokens[directive.tokens.clone()];
    let [first, second, .., last] = &lexed.directives[..] else { return None };
    let name = guard_name(tokens(first), tokens(second), symbols)?;
    let mut depth = 0;
    for directive in &lexed.directives[1..lexed.directives.len() - 1] {
        match symbols.word(tokens(directive).get(1)) {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" | "else" | "elif" if depth == 0 => return None,
            "endif" => depth -= 1,
            _ => {}
        }
    }
    (first.tokens.start == 0 && last.tokens.end == lexed.tokens.len()).then_some(name)
}

/// A directive after which the driver's log counts from `line` of `name`, whatever `name` holds.
pub fn line_directive(line: u32, name: &str) -> String {
    format!("#line {line} {}\n", quoted(name))
}

/// The directives that enable an extension where the device has it.
pub fn enabling(extension: &str) -> String {
    format!("#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n")
}

/// `name` as a string of C.
pub fn quoted(name: &str) -> String {
    let mut quoted = String::new();
    for character in name.chars() {
        match character {
            // A question mark could start a trigraph.
            '"' | '\\' | '?' => quoted.extend(['\\', character]),
            _ if character.is_control() => quoted.push(' '),
            _ => quoted.push(character),
        }
    }
    format!("\"{quoted}\"")
}
