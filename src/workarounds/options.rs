//! Build options, as the driver gets them.
//!
//! Drivers differ on quotes, backslashes and which options take a value, so the text is passed on as it
//! is, except to a driver that would crash on it.

use crate::error::{Result, ensure};
use crate::handle::Context;
use crate::loader::c_string;
use crate::workarounds::Fault;
use std::ffi::{CString, c_char};
use std::ptr;

/// Clang's options whose value is the next word.
const BEFORE_A_VALUE: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "-x",
    "-target",
    "-mllvm",
    "-Xclang",
];

pub(crate) struct Options(CString);

impl Options {
    pub fn new(context: &Context, options: &str) -> Result<Self> {
        let mut text = on_one_line(options.trim_start_matches('\u{feff}'));
        if Fault::OptionWithoutValue.affects(context)? {
            // In `-D -D`, the second is the value of the first.
            let words = text.split_ascii_whitespace().rev();
            let last: Vec<_> = words.take_while(|word| matches!(*word, "-D" | "-I")).collect();
            ensure!(last.len() % 2 == 0, InvalidInput, "the option {} lacks its value", last[0]);
        }
        if Fault::StrayWordInOptions.affects(context)? {
            let words = words(&text)?;
            ensure_no_stray_word(&words)?;
            if Fault::OptionSplitting.affects(context)? {
                match quoted_whole(&words) {
                    Some(rewritten) => text = rewritten,
                    None => Fault::OptionSplitting.refuse_on(context)?,
                }
            }
        }
        c_string("the options", &text).map(Self)
    }

    /// No options are passed as null, since PoCL then keeps the argument info.
    pub fn as_ptr(&self) -> *const c_char {
        if self.0.is_empty() { ptr::null() } else { self.0.as_ptr() }
    }
}

/// Turns tabs and line breaks outside double quotes into spaces. Drivers ignore what follows them.
fn on_one_line(options: &str) -> String {
    let mut quoted = false;
    let space = |c: char| {
        quoted ^= c == '"';
        if !quoted && c.is_ascii_whitespace() { ' ' } else { c }
    };
    options.trim_ascii().chars().map(space).collect()
}

/// Splits at the spaces outside double quotes, and removes the quotes. `\"` stands for a quote.
fn words(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quoted) = (Vec::new(), String::new(), false);
    let mut rest = text.chars().chain([' ']).peekable();
    while let Some(c) = rest.next() {
        match c {
            '\\' if !quoted && rest.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => quoted = !quoted,
            ' ' if !quoted => words.extend((!word.is_empty()).then(|| std::mem::take(&mut word))),
            _ => word.push(c),
        }
    }
    ensure!(!quoted, InvalidInput, "a quotation mark in the options is not closed");
    Ok(words)
}

fn ensure_no_stray_word(words: &[String]) -> Result<()> {
    let mut rest = words.iter().map(String::as_str);
    while let Some(word) = rest.next() {
        ensure!(word.len() > 1 && word.starts_with('-'), InvalidInput, "{word:?} is no option");
        if BEFORE_A_VALUE.contains(&word) {
            rest.next();
        }
    }
    Ok(())
}

/// The options for a driver that starts a new word at every quote, and reads the first two bytes of
/// each word as text. It is `None` if that driver cannot take them in any spelling.
fn quoted_whole(words: &[String]) -> Option<String> {
    let (mut rest, mut pieces) = (words.iter().map(String::as_str), Vec::new());
    while let Some(word) = rest.next() {
        let value = matches!(word, "-D" | "-U" | "-I").then(|| rest.next()).flatten();
        let piece = [word, value.unwrap_or_default()].concat();
        if piece.contains('"') || !piece.is_char_boundary(2) {
            return None;
        }
        pieces.push(if piece.contains(' ') { format!("\"{piece}\"") } else { piece });
    }
    Some(pieces.join(" "))
}
