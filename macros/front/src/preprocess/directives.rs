//! Obeys directives, and expands the text between them. The caller says whether each condition holds.

use super::condition::Condition;
use super::expand::{Expander, Fuel, Sink};
use super::files::own_guard;
use super::macros::{Macro, Macros};
use super::pragma::{PackStack, Pragma, marker};
use crate::error::{Error, Result, Span, check_nesting};
use crate::lex::item::Branch;
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Symbols, Token};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Conditional {
    /// Whether the present branch is read.
    is_live: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
    has_else: bool,
    /// The first of its conditions that only the driver can decide.
    undecided: Option<Span>,
    /// The number of the present branch.
    pub number: usize,
}

impl Conditional {
    /// The present branch, if it is read although the driver may skip it.
    pub fn undecided_branch(&self) -> Option<Branch> {
        self.undecided
            .filter(|_| self.is_live)
            .map(|condition| Branch { number: self.number, condition })
    }
}

/// What a directive did that its reader may need to know.
pub enum Effect {
    None,
    /// It changed the macros, or the packing of structs.
    Changed,
    /// These tokens take its place.
    Tokens(Vec<Token>),
    /// It enabled this extension.
    Enabled(String),
    /// It is an `#error`, or no directive of OpenCL C.
    Failed(Error),
}

/// The state of the preprocessor at one point of the text.
#[derive(Clone, Default)]
pub struct Preprocessor {
    pub macros: Macros,
    pub conditionals: Vec<Conditional>,
    pub branches_seen: usize,
    packing: PackStack,
}

/// Marks each struct with the `#pragma pack` that is in force.
struct Packer<'a, S> {
    sink: &'a mut S,
    marker: Vec<Token>,
}

impl<S: Sink> Sink for Packer<'_, S> {
    fn accept(&mut self, token: Token) {
        self.sink.accept(token);
        if matches!(token.kind, Kind::Word(Word::Struct | Word::Union)) {
            self.marker.iter().for_each(|&own| self.sink.accept(Token { span: token.span, ..own }));
        }
    }

    fn is_skipping(&self) -> bool {
        self.sink.is_skipping()
    }
}

impl Preprocessor {
    pub fn is_live(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_live)
    }

    /// The innermost branch around here that only the driver can decide.
    pub fn branch(&self) -> Option<Branch> {
        self.conditionals.iter().rev().find_map(Conditional::undecided_branch)
    }

    pub fn expand(
        &self,
        tokens: &[Token],
        sink: &mut impl Sink,
        symbols: &mut Symbols,
        fuel: &mut Fuel,
    ) -> Result<()> {
        let PackStack { most_align, undecided, .. } = self.packing;
        if most_align.is_none() && undecided.is_none() {
            return Expander::new(&self.macros, symbols, fuel).expand(tokens, sink, 0);
        }
        let mut marker =
            marker(&format!("packed to {}", most_align.unwrap_or(0)), Span::REQUEST, symbols);
        marker.iter_mut().for_each(|token| token.undecided = undecided);
        Expander::new(&self.macros, symbols, fuel).expand(tokens, &mut Packer { sink, marker }, 0)
    }

    /// The condition that must be decided before `directive` is obeyed, if it has one that counts.
    /// `next` is the directive on the line after it.
    pub fn condition(
        &self,
        [directive, next]: [&[Token]; 2],
        may_assume: bool,
        symbols: &mut Symbols,
        fuel: &mut Fuel,
    ) -> Result<Option<Condition>> {
        let counts = match symbols.word(directive.get(1)) {
            "if" | "ifdef" | "ifndef" => self.is_live(),
            "elif" => self.conditionals.last().is_some_and(|last| !last.is_settled),
            _ => false,
        };
        // An include guard is the file's own, even if its name looks like one of the driver's.
        let is_guard =
            own_guard(directive, next, symbols).is_some_and(|it| self.macros.status(it).is_none());
        if !counts || is_guard {
            return Ok(None);
        }
        Condition::read(directive, &mut Expander::new(&self.macros, symbols, fuel), may_assume)
            .map(Some)
    }

    /// `holds` is the value of the directive's condition, `None` if its branch is to be read as
    /// undecided, and true if it has no condition.
    pub fn obey(
        &mut self,
        directive: &[Token],
        holds: Option<bool>,
        symbols: &mut Symbols,
        fuel: &mut Fuel,
    ) -> Result<Effect> {
        let (span, operands) = (directive[0].span, directive.get(2..).unwrap_or_default());
        match symbols.word(directive.get(1)) {
            "if" | "ifdef" | "ifndef" => {
                check_nesting(self.conditionals.len(), "conditionals", span)?;
                let is_settled = !self.is_live();
                let outer = Conditional {
                    is_live: false,
                    is_settled,
                    has_else: false,
                    undecided: None,
                    number: 0,
                };
                self.enter_branch(outer, holds, span);
            }
            keyword @ ("elif" | "else" | "endif") => {
                let stray = || {
                    Error::new(
                        span,
                        format!("this `#{keyword}` has no `#if`, or follows an `#else`"),
                    )
                };
                let ended =
                    self.conditionals.pop().filter(|last| !last.has_else || keyword == "endif");
                let ended: Conditional = ended.ok_or_else(stray)?;
                ended
                    .undecided_branch()
                    .into_iter()
                    .for_each(|branch| self.macros.close_branch(branch));
                if keyword != "endif" {
                    self.enter_branch(
                        Conditional { has_else: keyword == "else", ..ended },
                        holds,
                        span,
                    );
                }
            }
            _ if !self.is_live() || directive.len() == 1 => {}
            keyword @ ("define" | "undef") => {
                let nameless = || Error::new(span, format!("this `#{keyword}` names no macro"));
                let name = operands.first().filter(|name| name.is_word()).ok_or_else(nameless)?;
                let definition =
                    (keyword == "define").then(|| Macro::parse(&operands[1..], symbols));
                self.macros.set(name.symbol, definition.transpose()?, self.branch());
                return Ok(Effect::Changed);
            }
            "pragma" => return self.pragma(operands, span, symbols, fuel),
            "line" | "warning" => {}
            "error" => return Ok(Effect::Failed(Error::new(span, symbols.spell(directive)))),
            _ => {
                let message = format!("`{}` is not supported", symbols.spell(directive));
                return Ok(Effect::Failed(Error::unsupported(span, message)));
            }
        }
        Ok(Effect::None)
    }

    fn enter_branch(&mut self, mut conditional: Conditional, holds: Option<bool>, span: Span) {
        self.branches_seen += 1;
        conditional.number = self.branches_seen;
        conditional.is_live = !conditional.is_settled && holds != Some(false);
        if conditional.is_live && holds.is_none() {
            conditional.undecided.get_or_insert(span);
        }
        conditional.is_settled |= holds == Some(true);
        self.conditionals.push(conditional);
    }

    fn pragma(
        &mut self,
        written: &[Token],
        span: Span,
        symbols: &mut Symbols,
        fuel: &mut Fuel,
    ) -> Result<Effect> {
        let mut expanded: Vec<Token> = Vec::new();
        Expander::new(&self.macros, symbols, fuel).expand(written, &mut expanded, 0)?;
        Ok(match Pragma::read(written, &expanded, span, symbols) {
            Ok(Pragma::Marker(text)) => Effect::Tokens(marker(&text, span, symbols)),
            Ok(Pragma::Enable(extension)) => Effect::Enabled(extension),
            Ok(Pragma::Pack(operands)) => {
                self.packing.undecided =
                    self.packing.undecided.or(self.branch().map(|it| it.condition));
                self.packing.obey(&operands, span);
                Effect::Changed
            }
            Ok(Pragma::Ignored) => Effect::None,
            Err(error) => Effect::Failed(error),
        })
    }
}
