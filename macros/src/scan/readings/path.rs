//! One way through the conditionals of a text.

use super::branching::Condition;
use super::choices::{Case, Question};
use super::names::{is_never_definable, is_the_drivers, may_be_built_on};
use super::output::Output;
use super::{Reading, Shared, lines};
use crate::scan::ORIGIN;
use crate::scan::definitions::{Definition, Definitions};
use crate::scan::expand::Expander;
use crate::scan::fault::{Fault, Result, check_nesting};
use crate::scan::files::own_guard;
use crate::scan::lexer::Lexed;
use crate::scan::token::{Kind, Token};
use crate::scan::words::{Word, driver_may_define};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Branch {
    Taken,
    /// Skipped, and a later branch may yet be taken.
    Waiting,
    /// Skipped, as is every later branch.
    Done,
}

#[derive(Clone)]
pub struct Path {
    /// The drivers that come this way.
    pub cases: Vec<Case>,
    pub definitions: Definitions,
    output: Output,
    /// The present branch of each open conditional, and whether it is the `#else`.
    branches: Vec<(Branch, bool)>,
    /// Two paths have the same number here only if the same text and directives took effect on both.
    history: usize,
    /// Whether a `#line` was skipped, and none obeyed since.
    lines_are_unsure: bool,
    /// The `history` at the last `#undef` of a macro on which the driver's may be built.
    pub drivers_history: usize,
}

impl Path {
    pub fn new() -> Self {
        let (definitions, output, branches) = Default::default();
        Self {
            cases: vec![Case::default()],
            definitions,
            output,
            branches,
            history: 0,
            lines_are_unsure: false,
            drivers_history: 0,
        }
    }

    /// Paths in the same state differ only in their cases.
    pub fn state(&self) -> (usize, bool, Vec<(Branch, bool)>) {
        (self.history, self.lines_are_unsure, self.branches.clone())
    }

    /// Fuel only ever falls, so what is left of it is a number that no other step has.
    fn record_effect(&mut self, at: &Token, shared: &mut Shared) -> Result<()> {
        shared.fuel.spend(1, at.place)?;
        self.history = shared.fuel.0 + 1;
        Ok(())
    }

    fn is_live(&self) -> bool {
        self.branches.last().is_none_or(|last| last.0 == Branch::Taken)
    }

    pub fn finish(self) -> Result<Reading> {
        if self.branches.is_empty() {
            Ok(self.output.reading)
        } else {
            Err(Fault::new(ORIGIN, "a conditional has no `#endif`"))
        }
    }

    pub fn expanded(&self, tokens: &[Token], shared: &mut Shared) -> Result<Vec<Token>> {
        let mut expanded = Vec::with_capacity(tokens.len());
        let mut expander = Expander::new(&self.definitions, shared.symbols, &mut shared.fuel);
        (expander.is_strict, expander.lines_are_unsure) = (true, self.lines_are_unsure);
        expander.expand(tokens, &mut expanded, 0)?;
        for name in std::mem::take(&mut expander.pasted_names) {
            let text = shared.symbols.text(name.symbol);
            if driver_may_define(text) && (!text.starts_with('_') || may_be_built_on(text)) {
                let message =
                    format!("`##` is applied to `{text}`, which the driver may expand first");
                return Err(Fault::new(name.place, message));
            } else if name.kind == Kind::Word(Word::Name) {
                shared.assumptions.take_as_undefined(text);
            }
        }
        Ok(expanded)
    }

    /// Reads the tokens between two directives.
    pub fn text(&mut self, tokens: &[Token], shared: &mut Shared) -> Result<()> {
        let Some(first) = tokens.first().filter(|_| self.is_live()) else { return Ok(()) };
        if let Some(last) = self.output.reading.tokens.last()
            && first.is(b'(')
            && last.is_word()
            && self.definitions.is_function_like(last.symbol)
        {
            return Err(Fault::new(
                last.place,
                "a directive stands between a macro and its arguments",
            ));
        }
        self.record_effect(first, shared)?;
        shared.fuel.spend(tokens.len(), first.place)?;
        let expanded = self.expanded(tokens, shared)?;
        self.refuse_freed_names(&expanded, shared)?;
        let mut rest = &expanded[..];
        while let Some(operands) = self.output.push_up_to_pragma(&mut rest, shared.symbols)? {
            self.pragma(&operands, first, shared)?;
        }
        Ok(())
    }

    /// After `#undef SCHAR_MAX`, a declaration of that name would change the driver's `CHAR_MAX`.
    fn refuse_freed_names(&self, tokens: &[Token], shared: &Shared) -> Result<()> {
        let freed = tokens.iter().find(|token| {
            token.is_word()
                && self.definitions.status(token.symbol).is_some()
                && may_be_built_on(shared.symbols.text(token.symbol))
        });
        freed.map_or(Ok(()), |name| {
            let text = shared.symbols.text(name.symbol);
            let message = format!("`{text}` is reserved for the driver, whose macros may use it");
            Err(Fault::new(name.place, message))
        })
    }

    /// Obeys a pragma, and tells whether it had an effect.
    fn pragma(&mut self, operands: &[Token], at: &Token, shared: &mut Shared) -> Result<bool> {
        let expanded = self.expanded(operands, shared)?;
        let place = operands.first().unwrap_or(at).place;
        self.output.pragma(operands, &expanded, place, shared.symbols)
    }

    /// Obeys directive number `index`, and adds to `paths` those that go on from it.
    pub fn directive(
        mut self,
        lexed: &Lexed,
        index: usize,
        shared: &mut Shared,
        paths: &mut Vec<Self>,
    ) -> Result<()> {
        let tokens = &lexed.tokens[lexed.directives[index].tokens.clone()];
        let place = tokens[0].place;
        let keyword = shared.symbols.word(tokens.get(1)).to_owned();
        let stray =
            || Fault::new(place, format!("this `#{keyword}` has no `#if`, or follows an `#else`"));
        match keyword.as_str() {
            "if" | "ifdef" | "ifndef" => {
                check_nesting(self.branches.len(), "conditionals", place)?;
                if self.is_live() {
                    self.note_guard(lexed, index, shared);
                    self.branches.push((Branch::Waiting, false));
                    return self.fork(tokens, index, shared, paths);
                }
                self.branches.push((Branch::Done, false));
            }
            "elif" | "else" => {
                let last = self.branches.last_mut().filter(|last| !last.1).ok_or_else(stray)?;
                match (last.0, keyword == "else") {
                    (Branch::Waiting, false) => return self.fork(tokens, index, shared, paths),
                    (Branch::Waiting, true) => *last = (Branch::Taken, true),
                    (_, is_else) => *last = (Branch::Done, is_else),
                }
            }
            "endif" => drop(self.branches.pop().ok_or_else(stray)?),
            "line" if !self.is_live() => self.lines_are_unsure = true,
            _ if !self.is_live() || tokens.len() == 1 => {}
            "line" if lines::parse(tokens, shared.symbols).is_some() => {
                self.lines_are_unsure = false
            }
            "define" | "undef" => self.define(tokens, keyword == "define", shared)?,
            "pragma" => {
                if self.pragma(&tokens[2..], &tokens[0], shared)? {
                    self.record_effect(&tokens[0], shared)?;
                }
            }
            "warning" => {}
            // The build fails on the drivers that come here.
            "error" => return Ok(()),
            _ => {
                let message =
                    format!("a safe module cannot hold `{}`", shared.symbols.spell(tokens));
                return Err(Fault::new(place, message));
            }
        }
        paths.push(self);
        Ok(())
    }

    /// An include guard is the file's own, even if its name looks like one of the driver's.
    fn note_guard(&self, lexed: &Lexed, index: usize, shared: &mut Shared) {
        let test = &lexed.tokens[lexed.directives[index].tokens.clone()];
        if let Some(guard) = own_guard(test, lexed.directive_after(index), shared.symbols)
            && shared.symbols.word(lexed.directive_after(index + 1).get(1)) != "endif"
            && is_the_drivers(shared.symbols.text(guard))
            && self.definitions.status(guard).is_none()
        {
            shared.assumptions.take_as_guard(shared.symbols.text(guard));
        }
    }

    fn fork(
        mut self,
        tokens: &[Token],
        index: usize,
        shared: &mut Shared,
        paths: &mut Vec<Self>,
    ) -> Result<()> {
        let condition = Condition::read(tokens, index, &self, shared)?;
        let [failing, holding] = condition.sort(std::mem::take(&mut self.cases), shared)?;
        if holding.is_empty() {
            paths.push(Self { cases: failing, ..self });
            return Ok(());
        }
        if !failing.is_empty() {
            let size = self.output.reading.tokens.len() + self.definitions.size();
            shared.fuel.spend(size / 8, tokens[0].place)?;
            paths.push(Self { cases: failing, ..self.clone() });
        }
        self.branches.pop();
        self.branches.push((Branch::Taken, false));
        paths.push(Self { cases: holding, ..self });
        Ok(())
    }

    fn define(&mut self, tokens: &[Token], has_body: bool, shared: &mut Shared) -> Result<()> {
        let place = tokens[0].place;
        let name = tokens.get(2).filter(|name| name.is_word());
        let name = name.ok_or_else(|| Fault::new(place, "this directive names no macro"))?.symbol;
        let text = shared.symbols.text(name);
        let is_known_free = shared.assumptions.is_guard(text)
            || self
                .cases
                .iter()
                .all(|case| case.answer(Question::IsDefined(name.0)) == Some(false));
        if (has_body && may_be_built_on(text) && !is_known_free) || is_never_definable(text) {
            let message = format!(
                "a safe module cannot redefine `{text}`, which the driver's own macros may use"
            );
            return Err(Fault::new(place, message));
        }
        shared.fuel.spend(tokens.len(), place)?;
        let definition =
            has_body.then(|| Definition::parse(&tokens[3..], shared.symbols)).transpose()?;
        if definition.as_ref().is_some_and(|definition| !definition.is_standard(shared.symbols)) {
            return Err(Fault::new(
                place,
                "this macro uses `#`, `##` or `__VA_OPT__` as C99 does not allow",
            ));
        }
        self.definitions.set(name, definition, None);
        self.record_effect(&tokens[0], shared)?;
        if !has_body && may_be_built_on(shared.symbols.text(name)) {
            self.drivers_history = self.history;
        }
        Ok(())
    }
}
