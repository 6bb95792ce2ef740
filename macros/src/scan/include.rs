//! Puts every included file in its place, giving one text for the driver and one list of lines for
//! the preprocessor.
//!
//! Conditions are not evaluated here: a file goes in even where the scanner will skip it, because
//! the driver may not.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::fault::{Fault, Result, check_nesting};
use super::files::{File, Files, check_size, is_pragma_once, line_directive};
use super::limits;
use super::token::{Kind, Place, Symbol, Token};

pub enum Piece {
    Text(Rc<File>, Range<usize>),
    Directive(Rc<File>, Range<usize>),
    /// An include that failed, which matters only if it is reached.
    Failed(Fault),
}

pub struct Inliner<'a> {
    files: &'a mut Files,
    root: &'a Path,
    search: &'a [PathBuf],
    pub source: String,
    pub pieces: Vec<Piece>,
    open_files: Vec<u32>,
    /// For each open branch of a conditional, a number of its own. Include guards do not count.
    branches: Vec<usize>,
    /// For each file that is read only once, the depth and number of the branch that has it.
    included: HashMap<u32, Option<(usize, usize)>>,
    undefined: HashSet<Symbol>,
    includes: usize,
}

impl<'a> Inliner<'a> {
    pub fn new(files: &'a mut Files, root: &'a Path, search: &'a [PathBuf]) -> Self {
        Self {
            files,
            root,
            search,
            source: String::new(),
            pieces: Vec::new(),
            open_files: Vec::new(),
            branches: Vec::new(),
            included: HashMap::new(),
            undefined: HashSet::new(),
            includes: 0,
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
        self.copy(file, directory)?;
        self.open_files.pop();
        if once { self.generate("#endif\n") } else { Ok(()) }
    }

    fn is_surely_included(&self, file: u32) -> bool {
        self.included.get(&file).is_some_and(|branch| {
            branch.is_none_or(|(depth, branch)| self.branches.get(depth) == Some(&branch))
        })
    }

    fn generate(&mut self, directives: &str) -> Result<()> {
        let file = self.files.add("kernels!", directives)?;
        self.source.push_str(directives);
        let pieces = file
            .lexed
            .directives
            .iter()
            .map(|line| Piece::Directive(file.clone(), line.tokens.clone()));
        self.pieces.extend(pieces);
        Ok(())
    }

    fn copy(&mut self, file: &Rc<File>, directory: &Path) -> Result<()> {
        let name = self.files.names[file.id as usize].clone();
        check_size(self.source.len() + file.text.len(), file.start)?;
        self.source.push_str(&line_directive(file.start.line, &name));
        let (mut next_token, mut next_byte) = (0, 0);
        // For each open conditional: its place, and how many includes came before it.
        let mut conditionals: Vec<(Place, usize)> = Vec::new();
        for directive in &file.lexed.directives {
            self.pieces.push(Piece::Text(file.clone(), next_token..directive.tokens.start));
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
                self.pieces.push(Piece::Directive(file.clone(), directive.tokens.clone()));
            }
            match keyword.as_str() {
                "if" | "ifdef" | "ifndef" => {
                    check_nesting(conditionals.len(), "conditionals", place)?;
                    if file.guard.is_none() || !conditionals.is_empty() {
                        self.branches.push(self.pieces.len());
                    }
                    conditionals.push((place, self.includes));
                }
                "elif" | "else" | "endif" => {
                    let stray = || Fault::new(place, format!("this `#{keyword}` has no `#if`"));
                    // The driver also skips the `#line`s of a branch that it skips.
                    renumber = conditionals.last().ok_or_else(stray)?.1 != self.includes;
                    if file.guard.is_none() || conditionals.len() > 1 {
                        self.branches.pop();
                    }
                    if keyword == "endif" {
                        conditionals.pop();
                    } else {
                        self.branches.push(self.pieces.len());
                    }
                }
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
        self.pieces.push(Piece::Text(file.clone(), next_token..file.lexed.tokens.len()));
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
        let target = self.files.symbols.spell(&tokens[2..]);
        let name = match &tokens[2..] {
            [only] if only.kind == Kind::Quoted => {
                target.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            }
            _ => target.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')),
        };
        let Some(name) = name else {
            return self.fail(
                place,
                "an `#include` must name its file in quotes, not through a macro".into(),
            );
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
        self.fail(place, format!("cannot read {target} ({}); {advice}", failures.join("; ")))
    }

    fn enter(&mut self, file: &Rc<File>, path: &Path, place: Place) -> Result<()> {
        // A file may come round once, since a condition inside it can end the cycle.
        if self.open_files.iter().filter(|&&open| open == file.id).count() < 2 {
            return self.append(file, path.parent().unwrap_or(path));
        }
        let start = self.open_files.iter().rposition(|&open| open == file.id).unwrap_or(0);
        let cycle = self.open_files[start..].iter().chain([&file.id]);
        let names: Vec<&str> = cycle.map(|&id| self.files.names[id as usize].as_str()).collect();
        self.fail(place, format!("the includes form a cycle: {}", names.join(" -> ")))
    }

    fn fail(&mut self, place: Place, message: String) -> Result<()> {
        self.source.push_str(&line_directive(place.line, &self.files.names[place.file as usize]));
        self.source
            .push_str("#error \"kernels! could not embed the file that is included here\"\n");
        self.pieces.push(Piece::Failed(Fault::new(place, message)));
        Ok(())
    }
}
