//! Expands the whole text of a safe module, once for each way in which the driver's conditions may
//! fall.
//!
//! A proof of memory safety rests on the result, so this starts again from the very text that the
//! driver gets, and refuses whatever a driver might lex or preprocess otherwise. What it assumes of
//! names, a preamble to that text makes true. What `checks` appends is not read: it holds only
//! prototypes and assertions, and first undefines each of its words that the source ever defines.

mod branching;
mod choices;
mod hazards;
mod lines;
mod names;
mod output;
mod path;

use std::collections::{HashMap, HashSet};

use super::expand::Fuel;
use super::fault::{Fault, Result};
use super::files::Files;
use super::lexer::{Lexed, lex};
use super::request::Refusal;
use super::split::Packing;
use super::token::{Place, Symbols, Token};
use super::{ORIGIN, limits, refusals};
use lines::Lines;
use names::Assumptions;
use path::Path;

pub struct Readings {
    /// The spellings of the tokens, and the names of their files.
    pub files: Files,
    /// At least one, and all different.
    pub readings: Vec<Reading>,
    /// The directives that must come before the text.
    pub preamble: String,
}

/// The text as one driver may see it after preprocessing.
#[derive(Clone, Default)]
pub struct Reading {
    /// These hold no directive, no `_Pragma` and no doubt. The driver's own macros are left as names.
    pub tokens: Vec<Token>,
    /// Each `#pragma pack`, with the index of the first token after it. None is inside braces.
    packings: Vec<(usize, Option<u64>)>,
}

impl Reading {
    /// The `#pragma pack` in force at the token with this index.
    pub fn packing_at(&self, index: usize) -> Packing {
        let earlier = &self.packings[..self.packings.partition_point(|change| change.0 <= index)];
        Packing { most_alignment: earlier.last().and_then(|change| change.1), doubt: None }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let spelling = |token: &Token| (token.kind, token.symbol);
        self.tokens.len() == other.tokens.len()
            && self.packings == other.packings
            && self.tokens.iter().map(spelling).eq(other.tokens.iter().map(spelling))
    }
}

/// What all paths through the text share.
struct Shared<'a> {
    symbols: &'a mut Symbols,
    fuel: Fuel,
    assumptions: Assumptions,
}

pub(super) fn read(source: &str) -> std::result::Result<Readings, Vec<Refusal>> {
    let mut files = Files::new();
    match read_into(source, &mut files) {
        Ok((readings, preamble)) => Ok(Readings { files, readings, preamble }),
        Err(fault) => Err(refusals(&files, &fault)),
    }
}

fn read_into(source: &str, files: &mut Files) -> Result<(Vec<Reading>, String)> {
    let mut lexed = lex(source, Place { line: 1, ..ORIGIN }, &mut files.symbols)?;
    let lines = Lines::new(&lexed, files);
    hazards::check(source, &lexed, &files.symbols)
        .map_err(|fault| Fault { place: lines.place(fault.place), ..fault })?;
    lexed.tokens.iter_mut().for_each(|token| token.place = lines.place(token.place));
    let mut shared = Shared {
        symbols: &mut files.symbols,
        fuel: Fuel(limits::READING_TOKENS),
        assumptions: Assumptions::default(),
    };
    let mut readings: Vec<Reading> = Vec::new();
    for path in follow(&lexed, &mut shared)? {
        let reading = path.finish()?;
        if !readings.iter().any(|known| known.is_same_as(&reading)) {
            readings.push(reading);
        }
        if readings.len() > limits::READINGS {
            return Err(too_many(ORIGIN, limits::READINGS));
        }
    }
    let words = readings.iter().flat_map(|reading| &reading.tokens).filter(|token| token.is_word());
    for name in words.map(|word| word.symbol).collect::<HashSet<_>>() {
        shared.assumptions.note_word(shared.symbols.text(name));
    }
    Ok((readings, shared.assumptions.preamble()))
}

fn too_many(place: Place, limit: usize) -> Fault {
    let message = format!(
        "the conditions that only the driver can decide fall in more than {limit} ways; settle some with \
         `undef NAME;`"
    );
    Fault::new(place, message)
}

/// Takes every path through the text in step, so that those which have met again can go on as one.
fn follow(lexed: &Lexed, shared: &mut Shared) -> Result<Vec<Path>> {
    let (mut paths, mut next_token) = (vec![Path::new()], 0);
    for (index, directive) in lexed.directives.iter().enumerate() {
        let tokens = &lexed.tokens[directive.tokens.clone()];
        let place = tokens[0].place;
        shared.fuel.spend(paths.len(), place)?;
        for mut path in std::mem::take(&mut paths) {
            path.text(&lexed.tokens[next_token..directive.tokens.start], shared)?;
            path.directive(lexed, index, shared, &mut paths)?;
        }
        next_token = directive.tokens.end;
        if paths.is_empty() {
            return Err(Fault::new(place, shared.symbols.spell(tokens)));
        }
        if shared.symbols.word(tokens.get(1)) == "endif" {
            paths = merged(paths);
        }
        if paths.iter().map(|path| path.cases.len()).sum::<usize>() > limits::CASES {
            return Err(too_many(place, limits::CASES));
        }
    }
    for path in &mut paths {
        path.text(&lexed.tokens[next_token..], shared)?;
    }
    Ok(paths)
}

fn merged(paths: Vec<Path>) -> Vec<Path> {
    let (mut merged, mut positions) = (Vec::<Path>::new(), HashMap::new());
    for mut path in paths {
        let position = *positions.entry(path.state()).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(twin) => twin.cases.append(&mut path.cases),
            None => merged.push(path),
        }
    }
    merged.iter_mut().for_each(|path| choices::simplify(&mut path.cases));
    merged
}
