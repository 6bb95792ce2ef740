//! The policy for signatures: puts every included file in its place, which gives one text for the
//! driver, and reads all branches that the driver may take.
//!
//! A file goes in even where the preprocessor skips it, because the driver may not. Tokens from an
//! undecided branch are marked with its condition, which is an error only if a signature holds one.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::directives::{Effect, Preprocessor};
use super::expand::Fuel;
use super::files::{File, Files, check_size, is_pragma_once, line_directive, quoted};
use super::split::{Depth, Splitter};
use super::wrapper::{check_no_raw_string, without_stringifier};
use crate::error::{Error, ErrorKind, Result, Span, check_decided, check_nesting};
use crate::lex::keywords::Word;
use crate::lex::token::{Kind, Symbol, Token};
use crate::limits;
use crate::request::Request;

/// The macro that the branch with this number defines, to show that the driver took it.
pub fn branch_marker(branch: usize) -> String {
    format!("CLHPP_BRANCH_{branch}")
}

/// What this policy keeps of an open conditional.
struct Open {
    /// Whether a build option could change which branch is taken.
    is_assumed: bool,
    /// Whether the present branch holds a kernel that only some builds have.
    holds_kernel: bool,
    depth_before: Depth,
    depth_after_first_branch: Option<Depth>,
}

pub struct Inliner<'a> {
    files: &'a mut Files,
    request: &'a Request,
    pub source: String,
    pub preprocessor: Preprocessor,
    pub splitter: Splitter,
    fuel: Fuel,
    open: Vec<Open>,
    /// Whether a name that nothing defines is taken to be undefined, although an option may set it.
    assumes_undefined: bool,
    /// Whether a branch that was skipped on that assumption holds a kernel.
    pub skipped_a_kernel: bool,
    /// The includes that failed where only the driver knows whether they are reached.
    pub warnings: Vec<Error>,
    /// Every name that some `#define` has, even in a branch that is skipped.
    pub defined: HashSet<Symbol>,
    /// The branches that end by defining their [`branch_marker`].
    pub marked: HashSet<usize>,
    open_files: Vec<u32>,
    /// For each open branch of a conditional, a number of its own. Include guards do not count.
    branches: Vec<usize>,
    /// For each file that is read only once, the depth and number of the branch that has it.
    included: HashMap<u32, Option<(usize, usize)>>,
    undefined: HashSet<Symbol>,
    includes: usize,
    branches_opened: usize,
}

impl<'a> Inliner<'a> {
    pub fn new(files: &'a mut Files, request: &'a Request, assumes_undefined: bool) -> Self {
        Self {
            files,
            request,
            source: String::new(),
            preprocessor: Preprocessor::default(),
            splitter: Splitter::default(),
            fuel: Fuel(limits::EXPANSION),
            open: Vec::new(),
            assumes_undefined,
            skipped_a_kernel: false,
            marked: HashSet::new(),
            warnings: Vec::new(),
            defined: HashSet::new(),
            open_files: Vec::new(),
            branches: Vec::new(),
            included: HashMap::new(),
            undefined: HashSet::new(),
            includes: 0,
            branches_opened: 0,
        }
    }

    /// Appends `file`, whose own includes are looked for in `directory` first.
    pub fn append(&mut self, file: &Rc<File>, directory: &Path) -> Result<()> {
        let once = file.has_pragma_once;
        if once || file.guard.is_some_and(|guard| !self.undefined.contains(&guard)) {
            if self.is_surely_included(file.id) {
                return Ok(());
            }
            self.included.insert(
                file.id,
                self.branches.last().map(|&branch| (self.branches.len() - 1, branch)),
            );
        }
        // `#pragma once` means nothing in a single text, so a guard takes its place.
        if once {
            self.generate(&format!("#ifndef CLHPP_ONCE_{0}\n#define CLHPP_ONCE_{0}\n", file.id))?;
        }
        self.open_files.push(file.id);
        let unwrapped = self.unwrapped(file)?;
        self.copy(&unwrapped, directory)?;
        self.open_files.pop();
        if once { self.generate("#endif\n") } else { Ok(()) }
    }

    /// `file` without the macro that makes a string of it for C++, if it has one.
    fn unwrapped(&mut self, file: &Rc<File>) -> Result<Rc<File>> {
        let is_macro =
            |name| self.files.symbols.find(name).is_some_and(|name| self.defined.contains(&name));
        match without_stringifier(&file.text) {
            Some((name, text)) if !is_macro(name) => {
                let name = self.files.names[file.id as usize].clone();
                self.files.add_from_line(&name, file.start.line, &text)
            }
            _ => Ok(file.clone()),
        }
    }

    /// How many times lines have been added to a file's own.
    fn insertions(&self) -> usize {
        self.includes + self.marked.len()
    }

    fn open_branch(&mut self) {
        self.branches_opened += 1;
        self.branches.push(self.branches_opened);
    }

    fn is_surely_included(&self, file: u32) -> bool {
        self.included.get(&file).is_some_and(|branch| {
            branch.is_none_or(|(depth, branch)| self.branches.get(depth) == Some(&branch))
        })
    }

    fn generate(&mut self, directives: &str) -> Result<()> {
        let file = self.files.add("", directives)?;
        self.source.push_str(directives);
        for line in &file.lexed.directives {
            let tokens = &file.lexed.tokens[line.tokens.clone()];
            self.directive([tokens, &[]])?;
        }
        Ok(())
    }

    /// Reads the tokens between two directives.
    fn text(&mut self, tokens: &[Token]) -> Result<()> {
        if !self.preprocessor.is_live() {
            if let Some(innermost) = self.open.last_mut().filter(|last| last.is_assumed)
                && tokens.iter().any(|token| token.kind == Kind::Word(Word::Kernel))
            {
                (innermost.holds_kernel, self.skipped_a_kernel) = (true, true);
            }
            return Ok(());
        }
        let (symbols, kernels_before) = (&mut self.files.symbols, self.splitter.kernels_seen);
        if self.splitter.branch.is_none() {
            check_no_raw_string(tokens, symbols)?;
        }
        self.preprocessor.expand(tokens, &mut self.splitter, symbols, &mut self.fuel)?;
        let mut conditionals = self.preprocessor.conditionals.iter();
        if self.splitter.kernels_seen > kernels_before
            && let Some(undecided) = conditionals.rposition(|it| it.undecided_branch().is_some())
        {
            self.open[undecided].holds_kernel = true;
        }
        Ok(())
    }

    /// Obeys the first of `directives`. The second is the one on the next line, if there is one.
    fn directive(&mut self, directives: [&[Token]; 2]) -> Result<()> {
        let (symbols, fuel) = (&mut self.files.symbols, &mut self.fuel);
        let condition =
            self.preprocessor.condition(directives, self.assumes_undefined, symbols, fuel)?;
        let holds: Option<bool> = match condition.as_ref().map(|it| it.value(|_| None, symbols)) {
            Some(Err(Error { kind: ErrorKind::Invalid(_), .. })) => None,
            value => value.unwrap_or(Ok(Some(true)))?,
        };
        let before = self.preprocessor.conditionals.last().copied();
        let effect = self.preprocessor.obey(directives[0], holds, symbols, fuel)?;
        let (after, depth) = (&self.preprocessor.conditionals, &mut self.splitter.depth);
        if after.len() > self.open.len() {
            let is_assumed = self.open.last().is_some_and(|outer| outer.is_assumed);
            self.open.push(Open {
                is_assumed,
                holds_kernel: false,
                depth_before: *depth,
                depth_after_first_branch: None,
            });
        } else if let Some(open) = self.open.last_mut().filter(|_| after.last() != before.as_ref())
        {
            open.holds_kernel = false;
            // Each branch may open the same brace, which must be counted only once.
            if before.is_some_and(|ended| ended.undecided_branch().is_some()) {
                open.depth_after_first_branch.get_or_insert(*depth);
                *depth = open.depth_before;
            }
            if after.len() < self.open.len() {
                *depth =
                    self.open.pop().and_then(|it| it.depth_after_first_branch).unwrap_or(*depth);
            }
        }
        if let Some((open, condition)) = self.open.last_mut().zip(condition) {
            open.is_assumed |= condition.is_assumed;
        }
        self.splitter.branch = self.preprocessor.branch();
        let is_certain =
            self.splitter.branch.is_none() && self.open.last().is_none_or(|it| !it.is_assumed);
        match effect {
            Effect::Failed(error @ Error { kind: ErrorKind::Invalid(_), .. }) if is_certain => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// The number of the present branch, if it holds a kernel that only some builds have.
    fn branch_with_kernel(&self) -> Option<usize> {
        self.open.last().filter(|last| last.holds_kernel)?;
        self.preprocessor.conditionals.last().map(|last| last.number)
    }

    fn copy(&mut self, file: &Rc<File>, directory: &Path) -> Result<()> {
        let name = self.files.names[file.id as usize].clone();
        check_size(self.source.len() + file.text.len(), file.start)?;
        self.source.push_str(&line_directive(file.start.line, &name));
        let (mut next_token, mut next_byte) = (0, 0);
        // For each open conditional: its span, and how many insertions came before it.
        let mut conditionals: Vec<(Span, usize)> = Vec::new();
        self.fuel.0 += file.text.len();
        for (index, directive) in file.lexed.directives.iter().enumerate() {
            self.text(&file.lexed.tokens[next_token..directive.tokens.start])?;
            next_token = directive.tokens.end;
            let tokens = &file.lexed.tokens[directive.tokens.clone()];
            let span = tokens[0].span;
            let end = directive.bytes.end.min(file.text.len());
            let keyword = self.files.symbols.word(tokens.get(1)).to_owned();
            let mut renumber = false;
            if keyword == "include" || is_pragma_once(tokens, &self.files.symbols) {
                self.source.extend([&file.text[next_byte..directive.bytes.start], "\n"]);
                next_byte = end;
                renumber = true;
                if keyword == "include" {
                    self.include(tokens, directory)?;
                }
            } else {
                if matches!(&*keyword, "elif" | "else" | "endif")
                    && let Some(branch) = self.branch_with_kernel()
                {
                    self.marked.insert(branch);
                    self.source.push_str(&file.text[next_byte..directive.bytes.start]);
                    self.source.extend([
                        "\n#define ",
                        &branch_marker(branch),
                        "\n",
                        &line_directive(span.line, &name),
                    ]);
                    next_byte = directive.bytes.start;
                }
                let next = file.lexed.directive_after(index);
                self.directive([tokens, next])?;
            }
            match keyword.as_str() {
                "if" | "ifdef" | "ifndef" => {
                    check_nesting(conditionals.len(), "conditionals", span)?;
                    if file.guard.is_none() || !conditionals.is_empty() {
                        self.open_branch();
                    }
                    conditionals.push((span, self.insertions()));
                }
                "elif" | "else" | "endif" => {
                    let stray = || Error::new(span, format!("this `#{keyword}` has no `#if`"));
                    // The driver also skips the `#line`s of a branch that it skips.
                    renumber = conditionals.last().ok_or_else(stray)?.1 != self.insertions();
                    if file.guard.is_none() || conditionals.len() > 1 {
                        self.branches.pop();
                    }
                    if keyword == "endif" {
                        conditionals.pop();
                    } else {
                        self.open_branch();
                    }
                }
                "define" => self.defined.extend(tokens.get(2).map(|name| name.symbol)),
                "undef" => self.undefined.extend(tokens.get(2).map(|name| name.symbol)),
                _ => {}
            }
            if renumber {
                let rest = &file.text[next_byte..end];
                self.source.extend([rest, if rest.is_empty() { "" } else { "\n" }]);
                self.source.push_str(&line_directive(directive.last_line + 1, &name));
                next_byte = (end + 1).min(file.text.len());
            }
        }
        if let Some(&(span, _)) = conditionals.last() {
            return Err(Error::new(span, "this conditional has no `#endif`"));
        }
        self.text(&file.lexed.tokens[next_token..])?;
        // The second line end is for a file that ends in a backslash.
        self.source.extend([&file.text[next_byte..], "\n\n"]);
        Ok(())
    }

    fn include(&mut self, tokens: &[Token], directory: &Path) -> Result<()> {
        let span = tokens[0].span;
        check_nesting(self.open_files.len(), "includes", span)?;
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            return Err(Error::unsupported(
                span,
                format!("there are more than {} includes", limits::INCLUDES),
            ));
        }
        let mut operand = tokens[2..].to_vec();
        if operand.first().is_some_and(Token::is_word) {
            let written = std::mem::take(&mut operand);
            if let Err(error) = self.preprocessor.expand(
                &written,
                &mut operand,
                &mut self.files.symbols,
                &mut self.fuel,
            ) {
                return self.fail(error);
            }
        }
        if let Err(error) = check_decided(operand.iter().find_map(|token| token.undecided), span) {
            return self.fail(error);
        }
        let target = self.files.symbols.spell(&operand);
        let name = match &operand[..] {
            [only] if only.kind == Kind::Quoted => {
                target.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            }
            _ => target.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')),
        };
        let Some(name) = name else {
            let message =
                format!("`#include {target}` names no file; if a macro is missing, define it");
            return self.fail(Error::new(span, message));
        };
        let name = name.replace('\\', "/");
        let search = self.request.include_directories.iter().map(PathBuf::as_path);
        let candidates: Vec<PathBuf> =
            [directory].into_iter().chain(search).map(|base| base.join(&name)).collect();
        let mut failures = Vec::new();
        for path in candidates {
            match self.files.open(&self.request.root, &path) {
                Ok(file) => return self.enter(&file?, &path, span),
                Err(error) => failures.push(format!("`{}`: {error}", path.display())),
            }
        }
        let message = format!("cannot read {target} ({})", failures.join("; "));
        self.fail(Error { span, kind: ErrorKind::MissingInclude(message) })
    }

    fn enter(&mut self, file: &Rc<File>, path: &Path, span: Span) -> Result<()> {
        // A file may be entered twice, since a condition inside it can end the cycle of includes.
        if self.open_files.iter().filter(|&&open| open == file.id).count() < 2 {
            return self.append(file, path.parent().unwrap_or(path));
        }
        let start = self.open_files.iter().rposition(|&open| open == file.id).unwrap_or(0);
        let cycle = self.open_files[start..].iter().chain([&file.id]);
        let names: Vec<&str> = cycle.map(|&id| self.files.names[id as usize].as_str()).collect();
        self.fail(Error::new(span, format!("the includes form a cycle: {}", names.join(" -> "))))
    }

    /// An include has failed, which matters only if it is reached.
    fn fail(&mut self, error: Error) -> Result<()> {
        let span = error.span;
        self.source.push_str(&line_directive(span.line, &self.files.names[span.file as usize]));
        let message = self.files.report("this file could not be embedded: ", &error).message;
        self.source.extend(["#error ", &quoted(&message), "\n"]);
        match (self.preprocessor.is_live(), self.preprocessor.branch()) {
            (true, None) => return Err(error),
            (true, Some(_)) => self.warnings.push(error),
            (false, _) => {}
        }
        Ok(())
    }
}
