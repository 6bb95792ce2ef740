//! Sorts drivers by whether a condition holds for them.

use super::choices::{Case, Question};
use super::names::is_the_drivers;
use super::path::Path;
use super::{Shared, too_many};
use crate::scan::expression::{Integer, Term, evaluate_strictly};
use crate::scan::fault::{Fault, Result};
use crate::scan::limits;
use crate::scan::token::{Kind, Place, Symbol, Token, group_end};

#[derive(Clone, Copy)]
enum Atom {
    Known(Term),
    /// `defined NAME`, of a name that the driver may define.
    IsDefined(Symbol),
    /// The value of such a name.
    ValueOf(Symbol),
}

/// A condition with its macros expanded.
pub struct Condition {
    atoms: Vec<Atom>,
    /// Two conditions with the same spelling have the same value.
    spelling: String,
    place: Place,
}

fn truth(holds: bool) -> Term {
    Term::Value(Some(Integer::signed(holds.into())))
}

impl Condition {
    /// Reads the `#if`, `#elif`, `#ifdef` or `#ifndef` in `tokens`, which is directive number `index`.
    pub fn read(tokens: &[Token], index: usize, path: &Path, shared: &mut Shared) -> Result<Self> {
        let spelling = format!("@{} ", path.drivers_history);
        let mut condition = Self { atoms: Vec::new(), spelling, place: tokens[0].place };
        let mut rest = &tokens[2..];
        match shared.symbols.word(tokens.get(1)) {
            "ifdef" => condition.push_defined(rest.first(), path, shared)?,
            "ifndef" => {
                condition.atoms.push(Atom::Known(Term::Operator(Kind::Punct(b'!'))));
                condition.push_defined(rest.first(), path, shared)?;
            }
            // Each stretch between two `defined`s is expanded alone, so none is a macro's argument.
            _ => loop {
                let is_defined = |token| shared.symbols.word(Some(token)) == "defined";
                let (plain, after) =
                    rest.split_at(rest.iter().position(is_defined).unwrap_or(rest.len()));
                let expanded = path.expanded(plain, shared)?;
                // Compilers differ on whether they expand the operand of `__has_builtin` and its like.
                if expanded
                    .iter()
                    .any(|token| shared.symbols.word(Some(token)).starts_with("__has_"))
                    && shared.symbols.spell(&expanded) != shared.symbols.spell(plain)
                {
                    condition.spelling += &format!("#{index} ");
                }
                condition.push_expanded(&expanded, path, shared)?;
                let name;
                (name, rest) = match after {
                    [] => break,
                    [_, open, name, close, rest @ ..] if open.is(b'(') && close.is(b')') => {
                        (Some(name), rest)
                    }
                    [_, rest @ ..] => (rest.first(), rest.get(1..).unwrap_or_default()),
                };
                condition.push_defined(name, path, shared)?;
            },
        }
        Ok(condition)
    }

    fn push_defined(
        &mut self,
        name: Option<&Token>,
        path: &Path,
        shared: &mut Shared,
    ) -> Result<()> {
        let Some(name) = name.filter(|name| name.is_word()) else {
            return Err(Fault::new(self.place, "this condition names no macro"));
        };
        let text = shared.symbols.text(name.symbol);
        let known = match path.definitions.status(name.symbol) {
            Some(status) => Some(status.definition.is_some()),
            None if matches!(text, "__OPENCL_VERSION__" | "__FILE__" | "__LINE__") => Some(true),
            None if is_the_drivers(text) && !shared.assumptions.is_guard(text) => None,
            None => {
                shared.assumptions.take_as_undefined(text);
                Some(false)
            }
        };
        self.spelling += &format!("defined({text}: {known:?}) ");
        self.atoms.push(known.map_or(Atom::IsDefined(name.symbol), |is| Atom::Known(truth(is))));
        Ok(())
    }

    fn push_expanded(&mut self, tokens: &[Token], path: &Path, shared: &mut Shared) -> Result<()> {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            at += 1;
            let text = shared.symbols.spell(&[*token]);
            let refused =
                |why: &str| Fault::new(self.place, format!("`{text}` in a condition {why}"));
            let atom = match token.kind {
                _ if token.is_punctuation() => Atom::Known(Term::Operator(token.kind)),
                Kind::Number => {
                    let value =
                        Integer::parse(&text).ok_or_else(|| refused("is no integer of 64 bits"))?;
                    Atom::Known(Term::Value(Some(value)))
                }
                Kind::Quoted => return Err(refused("has a value that depends on the compiler")),
                _ if text == "defined" => return Err(refused("must not come from a macro")),
                _ if text == "__COUNTER__" => return Err(refused("is not standard")),
                _ if tokens.get(at).is_some_and(|next| next.is(b'(')) => {
                    // After `__has_include(<`, a compiler sees no comments.
                    let end = group_end(tokens, at).filter(|&end| {
                        end == at + 3
                            && text.starts_with("__has_")
                            && !tokens[at + 1].is_punctuation()
                    });
                    at = end.ok_or_else(|| refused("is no macro with parameters"))?;
                    self.spelling += &shared.symbols.spell(&tokens[at - 3..at]);
                    Atom::Known(Term::Value(None))
                }
                _ if text == "false" => Atom::Known(truth(false)),
                _ if text == "true"
                    || text == "__OPENCL_VERSION__"
                        && path.definitions.status(token.symbol).is_none() =>
                {
                    Atom::Known(Term::Value(None))
                }
                _ if path.definitions.status(token.symbol).is_some() => {
                    self.spelling += "own:";
                    Atom::Known(truth(false))
                }
                _ if is_the_drivers(&text) => Atom::ValueOf(token.symbol),
                _ => {
                    shared.assumptions.take_as_undefined(&text);
                    Atom::Known(truth(false))
                }
            };
            self.spelling.extend([&text, " "]);
            self.atoms.push(atom);
        }
        Ok(())
    }

    /// Splits `cases` into those in which the condition fails and those in which it holds.
    pub fn sort(&self, mut cases: Vec<Case>, shared: &mut Shared) -> Result<[Vec<Case>; 2]> {
        let whole = Question::Holds(shared.symbols.intern(&self.spelling).0.0);
        let mut sorted = [Vec::new(), Vec::new()];
        while let Some(case) = cases.pop() {
            shared.fuel.spend(self.atoms.len() * (1 + case.answers()), self.place)?;
            let mut open = None;
            let mut ask = |name: Symbol| {
                let question = Question::IsDefined(name.0);
                let answer = case.answer(question);
                open = open.or(answer.is_none().then_some(question));
                answer
            };
            let terms = self.atoms.iter().map(|&atom| match atom {
                Atom::Known(term) => term,
                Atom::IsDefined(name) => ask(name).map_or(Term::Value(None), truth),
                Atom::ValueOf(name) if ask(name) == Some(false) => truth(false),
                Atom::ValueOf(_) => Term::Value(None),
            });
            let value = evaluate_strictly(&terms.collect::<Vec<_>>(), self.place)?;
            match value.map(|value| value.get() != 0).or(case.answer(whole)) {
                Some(holds) => sorted[usize::from(holds)].push(case),
                None => cases.extend(case.split(open.unwrap_or(whole))),
            }
            if sorted[0].len() + sorted[1].len() > limits::CASES {
                return Err(too_many(self.place, limits::CASES));
            }
        }
        Ok(sorted)
    }
}
