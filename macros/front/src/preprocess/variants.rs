//! The policy for function bodies: expands the whole text once for each way in which the driver's
//! conditions may fall.
//!
//! The driver never sees this text, so it does no harm if a driver would have read it otherwise.

use std::collections::{BTreeSet, HashMap};

use super::cases::{Case, Question, simplify};
use super::condition::Condition;
use super::directives::{Conditional, Effect, Preprocessor};
use super::expand::Fuel;
use super::files::Files;
use super::lines::Lines;
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::lexer::{Lexed, lex};
use crate::lex::token::{Symbol, Symbols, Token};
use crate::limits;

/// The text as some drivers see it.
pub struct Variant {
    /// Each case lists conditions for `#if`, with the values that they have on those drivers.
    pub cases: Vec<Vec<(String, bool)>>,
    /// The text, or the error that these drivers would stop at.
    pub tokens: Result<Vec<Token>>,
}

pub struct Variants {
    /// At least one has tokens.
    pub all: Vec<Variant>,
    /// The extensions that any of them enables.
    pub extensions: BTreeSet<String>,
}

/// One way through the conditionals.
#[derive(Clone, Default)]
struct Path {
    cases: Vec<Case>,
    preprocessor: Preprocessor,
    expanded: Vec<Token>,
    /// Text that is expanded once the macros change, so that a macro's arguments may hold an `#if`.
    pending: Vec<Token>,
    /// Two paths have the same number here only if the same text and directives took effect on both.
    history: usize,
}

struct Explorer<'a> {
    symbols: &'a mut Symbols,
    fuel: Fuel,
    effects: usize,
    extensions: BTreeSet<String>,
    /// The drivers on which the build fails, and why.
    failures: Vec<(Vec<Case>, Error)>,
}

fn too_many(span: Span, limit: usize) -> Error {
    let message = format!(
        "the conditions that only the driver can decide fall in more than {limit} ways; settle some by \
         defining or undefining their names"
    );
    Error::unsupported(span, message)
}

/// `source` has its includes in place.
pub fn read(source: &str, files: &mut Files) -> Result<Variants> {
    let mut lexed: Lexed = lex(source, Span { line: 1, ..Span::REQUEST }, &mut files.symbols)?;
    let lines = Lines::new(&lexed, files);
    lexed.tokens.iter_mut().for_each(|token| token.span = lines.span(token.span));
    let mut explorer = Explorer {
        symbols: &mut files.symbols,
        fuel: Fuel(limits::VARIANT_TOKENS),
        effects: 0,
        extensions: BTreeSet::new(),
        failures: Vec::new(),
    };
    let mut distinct: Vec<Path> = Vec::new();
    for mut path in explorer.explore(&lexed)? {
        let spelling = |token: &Token| (token.kind, token.symbol);
        let is_twin = |other: &&mut Path| {
            other.expanded.len() == path.expanded.len()
                && other.expanded.iter().map(spelling).eq(path.expanded.iter().map(spelling))
        };
        match distinct.iter_mut().find(is_twin) {
            Some(twin) => twin.cases.append(&mut path.cases),
            None => distinct.push(path),
        }
        if distinct.len() > limits::VARIANTS {
            return Err(too_many(Span::REQUEST, limits::VARIANTS));
        }
    }
    let Explorer { extensions, mut failures, .. } = explorer;
    if distinct.is_empty() {
        return Err(failures.swap_remove(0).1);
    }
    let read = distinct.into_iter().map(|path| (path.cases, Ok(path.expanded)));
    let failed = failures.into_iter().map(|(cases, error)| (cases, Err(error)));
    let all = read.chain(failed).map(|(mut cases, tokens)| {
        simplify(&mut cases);
        Variant { cases: cases.iter().map(|case| case.spelled(&files.symbols)).collect(), tokens }
    });
    // The order then depends on the conditions alone, and not on how the source nests them.
    let mut all: Vec<Variant> = all.collect();
    all.sort_by(|a, b| a.cases.cmp(&b.cases));
    Ok(Variants { all, extensions })
}

impl Explorer<'_> {
    /// Takes all paths through the text in step, so that those which meet again go on as one.
    fn explore(&mut self, lexed: &Lexed) -> Result<Vec<Path>> {
        let mut paths = vec![Path { cases: vec![Case::default()], ..Path::default() }];
        let mut next_token = 0;
        for (index, directive) in lexed.directives.iter().enumerate() {
            let tokens = &lexed.tokens[directive.tokens.clone()];
            self.fuel.spend(paths.len() * tokens.len(), tokens[0].span)?;
            for mut path in std::mem::take(&mut paths) {
                self.add_text(&mut path, &lexed.tokens[next_token..directive.tokens.start])?;
                for (mut path, holds) in self.fork(path, [tokens, lexed.directive_after(index)])? {
                    let outcome = self.obey(&mut path, tokens, holds);
                    paths.extend(self.unless_failed(path, outcome)?);
                }
            }
            next_token = directive.tokens.end;
            if self.symbols.word(tokens.get(1)) == "endif" {
                paths = merged(paths);
            }
            let cases =
                paths.iter().map(|path| &path.cases).chain(self.failures.iter().map(|it| &it.0));
            if cases.map(Vec::len).sum::<usize>() > limits::CASES {
                return Err(too_many(tokens[0].span, limits::CASES));
            }
        }
        let mut finished: Vec<Path> = Vec::new();
        for mut path in paths {
            self.add_text(&mut path, &lexed.tokens[next_token..])?;
            let outcome = self.flush(&mut path);
            finished.extend(self.unless_failed(path, outcome)?);
        }
        Ok(finished)
    }

    /// Invalid text ends only the path that meets it.
    fn unless_failed(&mut self, path: Path, outcome: Result<()>) -> Result<Option<Path>> {
        match outcome {
            Ok(()) => return Ok(Some(path)),
            Err(error @ Error { kind: ErrorKind::Invalid(_), .. }) => {
                self.failures.push((path.cases, error))
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    fn note_effect(&mut self, path: &mut Path) {
        self.effects += 1;
        path.history = self.effects;
    }

    fn add_text(&mut self, path: &mut Path, tokens: &[Token]) -> Result<()> {
        if let Some(first) = tokens.first().filter(|_| path.preprocessor.is_live()) {
            self.fuel.spend(tokens.len(), first.span)?;
            self.note_effect(path);
            path.pending.extend(tokens);
        }
        Ok(())
    }

    fn flush(&mut self, path: &mut Path) -> Result<()> {
        let pending = std::mem::take(&mut path.pending);
        path.preprocessor.expand(&pending, &mut path.expanded, self.symbols, &mut self.fuel)
    }

    fn obey(&mut self, path: &mut Path, directive: &[Token], holds: bool) -> Result<()> {
        let words = [1, 2].map(|at| self.symbols.word(directive.get(at)));
        if matches!(words, ["define" | "undef", _] | ["pragma", "pack"])
            && path.preprocessor.is_live()
        {
            self.flush(path)?;
        }
        match path.preprocessor.obey(directive, Some(holds), self.symbols, &mut self.fuel)? {
            Effect::None => {}
            Effect::Changed => self.note_effect(path),
            Effect::Tokens(tokens) => self.add_text(path, &tokens)?,
            Effect::Enabled(extension) => drop(self.extensions.insert(extension)),
            Effect::Failed(error) => return Err(error),
        }
        Ok(())
    }

    /// The paths that go on from a directive, each with the value of its condition.
    fn fork(&mut self, mut path: Path, directives: [&[Token]; 2]) -> Result<Vec<(Path, bool)>> {
        let Some(condition) =
            path.preprocessor.condition(directives, true, self.symbols, &mut self.fuel)?
        else {
            return Ok(vec![(path, true)]);
        };
        let [failing, holding] = self.sort(std::mem::take(&mut path.cases), &condition)?;
        if failing.is_empty() || holding.is_empty() {
            let holds = failing.is_empty();
            return Ok(vec![(
                Path { cases: if holds { holding } else { failing }, ..path },
                holds,
            )]);
        }
        let size = path.expanded.len() + path.pending.len() + path.preprocessor.macros.size();
        self.fuel.spend(size / 8, condition.span)?;
        Ok(vec![
            (Path { cases: failing, ..path.clone() }, false),
            (Path { cases: holding, ..path }, true),
        ])
    }

    /// Splits `cases` into those in which the condition fails and those in which it holds.
    fn sort(&mut self, mut cases: Vec<Case>, condition: &Condition) -> Result<[Vec<Case>; 2]> {
        let mut sorted: [Vec<Case>; 2] = [Vec::new(), Vec::new()];
        while let Some(case) = cases.pop() {
            self.fuel.spend(condition.len() * (1 + case.answers()), condition.span)?;
            let is_defined = |name: Symbol| case.answer(Question::IsDefined(name));
            if let Some(holds) = condition.value(is_defined, self.symbols)? {
                sorted[usize::from(holds)].push(case);
                continue;
            }
            let whole = Question::Holds(self.symbols.intern(&condition.spelling(self.symbols)?).0);
            let open = condition.names(self.symbols).find(|&name| is_defined(name).is_none());
            match case.answer(whole) {
                Some(holds) => sorted[usize::from(holds)].push(case),
                None => cases.extend(case.split(open.map_or(whole, Question::IsDefined))),
            }
            if sorted[0].len() + sorted[1].len() > limits::CASES {
                return Err(too_many(condition.span, limits::CASES));
            }
        }
        Ok(sorted)
    }
}

fn merged(paths: Vec<Path>) -> Vec<Path> {
    let mut merged: Vec<Path> = Vec::new();
    let mut positions: HashMap<(usize, Vec<Conditional>), usize> = HashMap::new();
    for mut path in paths {
        let state = (path.history, path.preprocessor.conditionals.clone());
        let position = *positions.entry(state).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(twin) => twin.cases.append(&mut path.cases),
            None => merged.push(path),
        }
    }
    merged.iter_mut().for_each(|path| simplify(&mut path.cases));
    merged
}
