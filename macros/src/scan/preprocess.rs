//! Follows the directives.
//!
//! Where only the driver can decide a condition, every branch that it might take is read, and what
//! comes from them is marked with that doubt. A doubt is an error only if a signature meets it.

use super::condition::Condition;
use super::definitions::{Branch, Definition, Definitions};
use super::expand::{Expander, Fuel};
use super::expression::Integer;
use super::fault::{Fault, Result, check_nesting};
use super::files::own_guard;
use super::limits;
use super::split::{Depth, Packing, Splitter};
use super::token::{Kind, Place, Symbols, Token};
use super::words::Word;

struct Conditional {
    /// Whether the present branch is read.
    live: bool,
    /// Whether no later branch can be taken.
    settled: bool,
    /// Whether a build option could change which branch is taken.
    assumed: bool,
    /// The first of its conditions that only the driver can decide.
    undecided: Option<Place>,
    /// The present branch, if it is live and undecided.
    own_branch: Option<Branch>,
    /// The innermost undecided branch around this conditional.
    outer_branch: Option<Branch>,
    /// The number of the present branch.
    number: usize,
    /// Whether the present branch holds a kernel that only some builds have.
    holds_kernel: bool,
    depth_before: Depth,
    depth_after_first_branch: Option<Depth>,
}

impl Conditional {
    fn branch(&self) -> Option<Branch> {
        self.own_branch.or(self.outer_branch)
    }
}

pub struct Preprocessor {
    pub definitions: Definitions,
    pub splitter: Splitter,
    pub fuel: Fuel,
    conditionals: Vec<Conditional>,
    saved_packings: Vec<Option<u64>>,
    /// Whether a name that nothing defines is taken to be undefined, although an option may set it.
    assumes_undefined: bool,
    pub branches_seen: usize,
    /// Whether a branch that was skipped on that assumption holds a kernel.
    pub skipped_a_kernel: bool,
}

impl Preprocessor {
    pub fn new(assumes_undefined: bool) -> Self {
        let (definitions, splitter, conditionals, saved_packings) = Default::default();
        Self {
            definitions,
            splitter,
            fuel: Fuel(limits::EXPANSION),
            conditionals,
            saved_packings,
            assumes_undefined,
            branches_seen: 0,
            skipped_a_kernel: false,
        }
    }

    /// Reads the tokens between two directives.
    pub fn text(&mut self, tokens: &[Token], symbols: &mut Symbols) -> Result<()> {
        let (is_live, kernels_before) = (self.is_live(), self.splitter.kernels_seen);
        if is_live {
            let mut expander = Expander::new(&self.definitions, symbols, &mut self.fuel);
            expander.expand(tokens, &mut self.splitter, 0)?;
        }
        let mut open = self.conditionals.iter_mut().rev();
        if is_live && self.splitter.kernels_seen > kernels_before {
            if let Some(undecided) = open.find(|conditional| conditional.own_branch.is_some()) {
                undecided.holds_kernel = true;
            }
        } else if let Some(innermost) = open.next().filter(|last| !is_live && last.assumed)
            && tokens.iter().any(|token| token.kind == Kind::Word(Word::Kernel))
        {
            (innermost.holds_kernel, self.skipped_a_kernel) = (true, true);
        }
        Ok(())
    }

    /// The number of the present branch, if it holds a kernel that only some builds have.
    pub fn branch_with_kernel(&self) -> Option<usize> {
        self.conditionals.last().filter(|last| last.holds_kernel).map(|last| last.number)
    }

    pub fn expanded(&mut self, tokens: &[Token], symbols: &mut Symbols) -> Result<Vec<Token>> {
        let mut expanded = Vec::new();
        Expander::new(&self.definitions, symbols, &mut self.fuel).expand(
            tokens,
            &mut expanded,
            0,
        )?;
        Ok(expanded)
    }

    pub fn is_live(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.live)
    }

    /// The innermost branch around here that only the driver can decide.
    pub fn branch(&self) -> Option<Branch> {
        self.conditionals.last().and_then(Conditional::branch)
    }

    /// Obeys the directive `tokens`; `next` is the directive on the line after, if there is one.
    pub fn directive(
        &mut self,
        tokens: &[Token],
        next: &[Token],
        symbols: &mut Symbols,
    ) -> Result<()> {
        let place = tokens[0].place;
        let operands = tokens.get(2..).unwrap_or_default();
        match symbols.word(tokens.get(1)) {
            "if" | "ifdef" | "ifndef" => {
                check_nesting(self.conditionals.len(), "conditionals", place)?;
                self.conditionals.push(Conditional {
                    live: false,
                    settled: !self.is_live(),
                    assumed: self.conditionals.last().is_some_and(|outer| outer.assumed),
                    undecided: None,
                    own_branch: None,
                    outer_branch: self.branch(),
                    number: 0,
                    holds_kernel: false,
                    depth_before: self.splitter.depth,
                    depth_after_first_branch: None,
                });
                self.enter_branch(tokens, next, symbols)?;
            }
            "elif" | "else" => {
                self.leave_branch();
                self.enter_branch(tokens, next, symbols)?;
            }
            "endif" => {
                self.leave_branch();
                if let Some(depth) =
                    self.conditionals.pop().and_then(|ended| ended.depth_after_first_branch)
                {
                    self.splitter.depth = depth;
                }
            }
            _ if !self.is_live() => {}
            keyword @ ("define" | "undef") => {
                let name = operands.first().filter(|name| name.is_word());
                let name = name.ok_or_else(|| {
                    Fault::new(place, format!("this `#{keyword}` names no macro"))
                })?;
                let definition =
                    (keyword == "define").then(|| Definition::parse(&operands[1..], symbols));
                let branch = self.branch();
                self.definitions.set(name.symbol, definition.transpose()?, branch);
            }
            "error"
                if self.branch().is_none()
                    && self.conditionals.last().is_none_or(|last| !last.assumed) =>
            {
                return Err(Fault::new(place, symbols.spell(tokens)));
            }
            "pragma" if symbols.word(operands.first()) == "pack" => {
                self.pack(&operands[1..], place, symbols)
            }
            _ => {}
        }
        self.splitter.branch = self.branch();
        Ok(())
    }

    fn enter_branch(
        &mut self,
        tokens: &[Token],
        next: &[Token],
        symbols: &mut Symbols,
    ) -> Result<()> {
        self.branches_seen += 1;
        let Some(conditional) = self.conditionals.last_mut() else { return Ok(()) };
        (conditional.number, conditional.holds_kernel) = (self.branches_seen, false);
        if conditional.settled {
            return Ok(());
        }
        let (holds, assumed) = self.decide(tokens, next, symbols)?;
        let Some(conditional) = self.conditionals.last_mut() else { return Ok(()) };
        conditional.assumed |= assumed;
        conditional.live = holds != Some(false);
        conditional.settled = holds == Some(true);
        if holds.is_none() {
            conditional.undecided.get_or_insert(tokens[0].place);
        }
        let undecided = conditional.undecided.filter(|_| conditional.live);
        conditional.own_branch =
            undecided.map(|condition| Branch { number: conditional.number, condition });
        Ok(())
    }

    /// Whether the condition holds, and whether a build option could change that.
    fn decide(
        &mut self,
        tokens: &[Token],
        next: &[Token],
        symbols: &mut Symbols,
    ) -> Result<(Option<bool>, bool)> {
        // An include guard is the file's own, even if its name looks like one of the driver's.
        if let Some(guard) = own_guard(tokens, next, symbols)
            && self.definitions.status(guard).is_none()
        {
            return Ok((Some(true), false));
        }
        let keyword = symbols.word(tokens.get(1)).to_owned();
        let mut expander = Expander::new(&self.definitions, symbols, &mut self.fuel);
        let mut condition = Condition::new(&mut expander, self.assumes_undefined);
        let holds = match keyword.as_str() {
            "else" => Some(true),
            "if" | "elif" => condition.holds(&tokens[2..], tokens[0].place)?,
            _ => tokens
                .get(2)
                .and_then(|name| condition.is_defined(name))
                .map(|is| is == (keyword == "ifdef")),
        };
        Ok((holds, condition.assumed))
    }

    fn leave_branch(&mut self) {
        let Some(conditional) = self.conditionals.last_mut() else { return };
        conditional.live = false;
        // Alternatives may each open the same brace, which must count once.
        if let Some(branch) = conditional.own_branch.take() {
            self.definitions.close_branch(branch);
            conditional.depth_after_first_branch.get_or_insert(self.splitter.depth);
            self.splitter.depth = conditional.depth_before;
        }
    }

    fn pack(&mut self, operands: &[Token], place: Place, symbols: &Symbols) {
        let Packing { mut most_alignment, mut doubt } = self.splitter.packing;
        doubt = doubt.or(self.branch().map(|branch| branch.condition));
        if operands.len() <= 2 {
            most_alignment = None;
        }
        for operand in operands.iter().filter(|operand| !matches!(operand.kind, Kind::Punct(_))) {
            let text = symbols.spell(&[*operand]);
            match (text.as_str(), Integer::parse(&text).map(Integer::get)) {
                ("push", _) => self.saved_packings.push(most_alignment),
                ("pop", _) => most_alignment = self.saved_packings.pop().flatten(),
                (_, Some(bytes @ (1 | 2 | 4 | 8 | 16))) => most_alignment = Some(bytes as u64),
                _ => doubt = Some(place),
            }
        }
        self.splitter.packing = Packing { most_alignment, doubt };
    }
}
