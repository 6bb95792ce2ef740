//! Puts every included file in its place, giving one text for the driver, and takes the
//! preprocessor through that text.
//!
//! A file goes in even where the preprocessor skips it, because the driver may not.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::checks::branch_marker;
use super::fault::{Fault, Result, check_decided, check_nesting};
use super::files::{File, Files, check_size, is_pragma_once, line_directive, quoted};
use super::limits;
use super::preprocess::Preprocessor;
use super::token::{Kind, Place, Symbol, Token};
use super::wrapper::{check_no_raw_string, without_stringifier};

pub struct Inliner<'a> {
    files: &'a mut Files,
    root: &'a Path,
    search: &'a [PathBuf],
    pub source: String,
    pub preprocessor: Preprocessor,
    /// The includes that failed where only the driver knows whether they are reached.
    pub warnings: Vec<Fault>,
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
    pub fn new(
        files: &'a mut Files,
        root: &'a Path,
        search: &'a [PathBuf],
        preprocessor: Preprocessor,
    ) -> Self {
        Self {
            files,
            root,
            search,
            source: String::new(),
            preprocessor,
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
        let file = self.files.add("kernels!", directives)?;
        self.source.push_str(directives);
        for line in &file.lexed.directives {
            let tokens = &file.lexed.tokens[line.tokens.clone()];
            self.preprocessor.directive(tokens, &[], &mut self.files.symbols)?;
        }
        Ok(())
    }

    fn text(&mut self, tokens: &[Token]) -> Result<()> {
        if self.preprocessor.is_live() && self.preprocessor.branch().is_none() {
            check_no_raw_string(tokens, &self.files.symbols)?;
        }
        self.preprocessor.text(tokens, &mut self.files.symbols)
    }

    fn copy(&mut self, file: &Rc<File>, directory: &Path) -> Result<()> {
        let name = self.files.names[file.id as usize].clone();
        check_size(self.source.len() + file.text.len(), file.start)?;
        self.source.push_str(&line_directive(file.start.line, &name));
        let (mut next_token, mut next_byte) = (0, 0);
        // For each open conditional: its place, and how many insertions came before it.
        let mut conditionals: Vec<(Place, usize)> = Vec::new();
        self.preprocessor.fuel.0 += file.text.len();
        for (index, directive) in file.lexed.directives.iter().enumerate() {
            self.text(&file.lexed.tokens[next_token..directive.tokens.start])?;
            next_token = directive.tokens.end;
            let tokens = &file.lexed.tokens[directive.tokens.clone()];
            let place = tokens[0].place;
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
                    && let Some(branch) = self.preprocessor.branch_with_kernel()
                {
                    self.marked.insert(branch);
                    self.source.push_str(&file.text[next_byte..directive.bytes.start]);
                    self.source.extend([
                        "\n#define ",
                        &branch_marker(branch),
                        "\n",
                        &line_directive(place.line, &name),
                    ]);
                    next_byte = directive.bytes.start;
                }
                let next = file.lexed.directive_after(index);
                self.preprocessor.directive(tokens, next, &mut self.files.symbols)?;
            }
            match keyword.as_str() {
                "if" | "ifdef" | "ifndef" => {
                    check_nesting(conditionals.len(), "conditionals", place)?;
                    if file.guard.is_none() || !conditionals.is_empty() {
                        self.open_branch();
                    }
                    conditionals.push((place, self.insertions()));
                }
                "elif" | "else" | "endif" => {
                    let stray = || Fault::new(place, format!("this `#{keyword}` has no `#if`"));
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
        if let Some(&(place, _)) = conditionals.last() {
            return Err(Fault::new(place, "this conditional has no `#endif`"));
        }
        self.text(&file.lexed.tokens[next_token..])?;
        // The second line end is for a file that ends in a backslash.
        self.source.extend([&file.text[next_byte..], "\n\n"]);
        Ok(())
    }

    fn include(&mut self, tokens: &[Token], directory: &Path) -> Result<()> {
        let place = tokens[0].place;
        check_nesting(self.open_files.len(), "includes", place)?;
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            return Err(Fault::new(
                place,
                format!("there are more than {} includes", limits::INCLUDES),
            ));
        }
        let mut operand = tokens[2..].to_vec();
        if operand.first().is_some_and(Token::is_word) {
            operand = match self.preprocessor.expanded(&operand, &mut self.files.symbols) {
                Ok(expanded) => expanded,
                Err(fault) => return self.fail(fault),
            };
        }
        if let Err(fault) = check_decided(operand.iter().find_map(|token| token.doubt), place) {
            return self.fail(fault);
        }
        let target = self.files.symbols.spell(&operand);
        let name = match &operand[..] {
            [only] if only.kind == Kind::Quoted => {
                target.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            }
            _ => target.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')),
        };
        let Some(name) = name else {
            let message = format!(
                "`#include {target}` names no file; if a macro is missing, add `define NAME = \"...\";`"
            );
            return self.fail(Fault::new(place, message));
        };
        let name = name.replace('\\', "/");
        let search = self.search.iter().map(PathBuf::as_path);
        let candidates: Vec<PathBuf> =
            [directory].into_iter().chain(search).map(|base| base.join(&name)).collect();
        let mut failures = Vec::new();
        for path in candidates {
            match self.files.open(self.root, &path) {
                Ok(file) => return self.enter(&file?, &path, place),
                Err(error) => failures.push(format!("`{}`: {}", path.display(), error.kind())),
            }
        }
        let advice = "to search another directory, add `include \"directory\";` to `kernels!`";
        self.fail(Fault::new(
            place,
            format!("cannot read {target} ({}); {advice}", failures.join("; ")),
        ))
    }

    fn enter(&mut self, file: &Rc<File>, path: &Path, place: Place) -> Result<()> {
        // A file may come round once, since a condition inside it can end the cycle.
        if self.open_files.iter().filter(|&&open| open == file.id).count() < 2 {
            return self.append(file, path.parent().unwrap_or(path));
        }
        let start = self.open_files.iter().rposition(|&open| open == file.id).unwrap_or(0);
        let cycle = self.open_files[start..].iter().chain([&file.id]);
        let names: Vec<&str> = cycle.map(|&id| self.files.names[id as usize].as_str()).collect();
        self.fail(Fault::new(place, format!("the includes form a cycle: {}", names.join(" -> "))))
    }

    /// An include has failed, which matters only if it is reached.
    fn fail(&mut self, fault: Fault) -> Result<()> {
        let place = fault.place;
        self.source.push_str(&line_directive(place.line, &self.files.names[place.file as usize]));
        let message = format!("kernels! could not embed this file: {}", self.files.explain(&fault));
        self.source.extend(["#error ", &quoted(&message), "\n"]);
        match (self.preprocessor.is_live(), self.preprocessor.branch()) {
            (true, None) => return Err(fault),
            (true, Some(_)) => self.warnings.push(fault),
            (false, _) => {}
        }
        Ok(())
    }
}
