//! No file imports a file that imports it back, directly or through others.
//!
//! A name counts for the file that defines it, however many re-exports it passes through.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The source folder of each crate that is checked.
const CRATES: [&str; 1] = ["src"];

/// The segments of a path. That of a module starts below the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct File {
    /// What each `use` binds to a name.
    bindings: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// Whether one of them is private, and so is there for this file's own code.
    imports_by_glob: bool,
    /// The names of its items. Any name in a macro call outside a function may be one.
    defined: BTreeSet<String>,
    /// Its paths, but for those that it only re-exports.
    used: BTreeSet<Segments>,
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

impl File {
    /// `inline` counts the `mod name { .. }` around `tokens`, and `defines` is set where every
    /// name may be a definition.
    fn read(&mut self, tokens: TokenStream, top: bool, defines: bool, inline: usize) {
        let tokens = Vec::from_iter(tokens);
        let before = |at: usize, back: usize| at.checked_sub(back).map(|at| &tokens[at]);
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            match token {
                TokenTree::Group(group) if is(before(at, 2), "mod") => {
                    self.read(group.stream(), top, defines, inline + 1);
                }
                TokenTree::Group(group) => {
                    let defines = defines || (top && is(before(at, 1), "!"));
                    self.read(group.stream(), false, defines, inline);
                }
                TokenTree::Ident(word) if word == "use" && !is(tokens.get(at + 1), "<") => {
                    let len = tokens[at..].iter().take_while(|it| !is(Some(it), ";")).count();
                    let is_public = is(before(at, 1), "pub") || is(before(at, 2), "pub");
                    self.read_use(Vec::new(), &tokens[at + 1..at + len], is_public, inline);
                    at += len;
                }
                TokenTree::Ident(word) if !is(before(at, 1), ".") => {
                    let keywords =
                        ["const", "enum", "fn", "mod", "static", "struct", "trait", "type", "!"];
                    if defines || (top && keywords.iter().any(|it| is(before(at, 1), it))) {
                        self.defined.insert(word.to_string());
                    }
                    let mut path = vec![word.to_string()];
                    while let [a, b, TokenTree::Ident(next), ..] = &tokens[at + 1..]
                        && is(Some(a), ":")
                        && is(Some(b), ":")
                    {
                        path.push(next.to_string());
                        at += 3;
                    }
                    // A lone word in lower case may be a variable.
                    if path.len() > 1 || path[0].starts_with(char::is_uppercase) {
                        self.used.insert(from_file(path, inline));
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }

    fn read_use(&mut self, prefix: Segments, tree: &[TokenTree], is_public: bool, inline: usize) {
        for branch in tree.split(|token| is(Some(token), ",")) {
            let words = branch.iter().filter(|token| matches!(token, TokenTree::Ident(_)));
            let words = Vec::from_iter(words.map(TokenTree::to_string));
            let mut path = prefix.clone();
            path.extend(words.iter().take_while(|word| *word != "as").cloned());
            match branch.last() {
                Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                    self.read_use(path, &Vec::from_iter(group.stream()), is_public, inline);
                }
                Some(TokenTree::Punct(_)) => {
                    self.globs.push(from_file(path, inline));
                    self.imports_by_glob |= !is_public;
                }
                Some(TokenTree::Ident(name)) => {
                    let name =
                        if name == "self" { &path[path.len() - 2] } else { &name.to_string() };
                    self.bindings.insert(name.clone(), from_file(path.clone(), inline));
                    if !is_public {
                        self.used.insert(from_file(path, inline));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Takes out each `super` that only leaves an inline module.
fn from_file(mut path: Segments, inline: usize) -> Segments {
    path.iter_mut().take(inline).filter(|word| *word == "super").for_each(|it| *it = "self".into());
    path
}

/// Where a path leads: to the module of a file, or to an item in that file.
enum Place {
    Module(Segments),
    Item(Segments),
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, File>);

impl Crate {
    fn add(&mut self, module: Segments, source: &str) {
        self.0.entry(module).or_default().read(source.parse().unwrap(), true, false, 0);
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut inner = module.to_vec();
            inner.extend((name != "mod" && name != "lib").then(|| name.to_owned()));
            if path.is_dir() {
                self.add_folder(&path, &inner);
            } else if path.extension().is_some_and(|it| it == "rs") {
                self.add(inner, &fs::read_to_string(&path).unwrap());
            }
        }
    }

    /// `asked` holds the look-ups that are under way, since globs can form a circle.
    fn resolve(&self, from: &[String], path: &[String], asked: &[Segments]) -> Option<Place> {
        let mut module = from.to_vec();
        for segment in path {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => module.truncate(module.len().checked_sub(1)?),
                "self" => {}
                name => match self.look_up(&module, name, asked)? {
                    Place::Module(inner) => module = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Place::Module(module))
    }

    fn look_up(&self, module: &[String], name: &str, asked: &[Segments]) -> Option<Place> {
        let (file, path) = (self.0.get(module)?, [module, &[name.to_owned()]].concat());
        if self.0.contains_key(&path) {
            return Some(Place::Module(path));
        }
        if asked.contains(&path) {
            return None;
        }
        let asked = [asked, &[path]].concat();
        let own = file.defined.contains(name).then(|| Place::Item(module.to_vec()));
        // `pub(crate) use name;` exports a macro of this file.
        if let Some(target) = file.bindings.get(name).filter(|target| target.len() > 1) {
            return self.resolve(module, target, &asked);
        }
        own.or_else(|| {
            file.globs.iter().find_map(|glob| match self.resolve(module, glob, &asked)? {
                Place::Module(source) => self.look_up(&source, name, &asked),
                Place::Item(_) => None,
            })
        })
    }

    fn imports(&self, module: &Segments) -> BTreeSet<Segments> {
        let file = &self.0[module];
        let may_be_imported = |path: &&Segments| {
            path.len() > 1 || file.imports_by_glob || file.bindings.contains_key(&path[0])
        };
        let paths = file.used.iter().filter(may_be_imported);
        let sources = paths.map(|path| self.resolve(module, path, &[]));
        BTreeSet::from_iter(sources.filter_map(|place| match place? {
            Place::Item(source) => Some(source).filter(|source| source != module),
            Place::Module(_) => None,
        }))
    }

    /// Each import that is part of a circle.
    fn circular_imports(&self) -> Vec<String> {
        let imports = BTreeMap::from_iter(self.0.keys().map(|it| (it, self.imports(it))));
        let reaches = |from: &Segments, goal: &Segments| {
            let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
            while let Some(module) = next.pop() {
                next.extend(imports[module].iter().filter(|source| seen.insert(*source)));
            }
            seen.contains(goal)
        };
        let mut found = Vec::new();
        for (module, sources) in &imports {
            for source in sources.iter().filter(|source| reaches(source, module)) {
                found.push(format!("{} imports {}", module.join("/"), source.join("/")));
            }
        }
        found
    }
}

#[test]
fn no_files_import_each_other() {
    for folder in CRATES {
        let mut files = Crate::default();
        files.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[]);
        assert!(files.0.keys().any(|module| !files.imports(module).is_empty()), "{folder}");
        let circular = files.circular_imports();
        assert!(circular.is_empty(), "in {folder}:\n{}", circular.join("\n"));
    }
}

#[test]
fn a_circle_is_found_through_re_exports_globs_and_macros() {
    let mut files = Crate::default();
    files.add(vec![], "mod a; mod b; mod c; mod d; pub use a::A; pub use self::{b::*, d::D};");
    files.add(vec!["a".into()], "use crate::{b as other}; pub struct A;");
    files.add(vec!["d".into()], "use crate::A; pub struct D; mod inner { use super::D; }");
    files.add(vec!["c".into()], "use super::*; declare! { C } fn c(_: A) {}");
    files.add(vec!["b".into()], "use crate::c; pub struct B(c::C);");
    assert_eq!(files.circular_imports(), [""; 0]);
    files.add(vec!["a".into()], "fn a() -> crate::B {}");
    assert_eq!(files.circular_imports(), ["a imports b", "b imports c", "c imports a"]);
}
