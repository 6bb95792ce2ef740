//! Code that must not compile.
//!
//! Each `.rs` file in a folder that has no `mod.rs` is a case, and is compiled as a library that
//! depends on `clhpp`, with all features, and on `bytemuck`. A comment marks each line that must
//! have an error:
//!
//! ```text
//! kernel.set_arg(0, true); //~ E0277 `bool` cannot be a kernel argument
//! clhpp::kernels! { mod a = 1; }
//! //~^ error expected a path ... or `inline`
//! //~| the source in quotes
//! ```
//!
//! Each `^` moves the mark up by a line, and `|` continues it. The first word is the error's code,
//! or `error` if it has none. The rest must be in the message or its notes, and ` ... ` stands for
//! any text. Quote only this crate's words and names, since the compiler's own change between
//! versions. An error without a mark fails the test too.
//!
//! `CLHPP_TEST_CASE=TEXT` runs the cases whose paths hold `TEXT`.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// An error that the compiler gave, or that a mark expects.
#[derive(Debug)]
struct Diagnostic {
    line: usize,
    code: String,
    text: String,
}

impl Diagnostic {
    fn fits(&self, mark: &Self) -> bool {
        let mut rest = self.text.as_str();
        let mut finds = |part| rest.split_once(part).map(|(_, after)| rest = after).is_some();
        (self.line, &self.code) == (mark.line, &mark.code)
            && mark.text.split(" ... ").all(&mut finds)
    }
}

fn marks(source: &str) -> Vec<Diagnostic> {
    let mut marks = Vec::<Diagnostic>::new();
    for (index, line) in source.lines().enumerate() {
        if let Some((_, more)) = line.split_once("//~| ") {
            marks.last_mut().expect("a mark before `//~|`").text += &format!(" ... {more}");
        } else if let Some((_, comment)) = line.split_once("//~") {
            let words = comment.trim_start_matches('^');
            let (code, text) = words.trim().split_once(' ').unwrap_or((words.trim(), ""));
            let line = index + 1 - (comment.len() - words.len());
            marks.push(Diagnostic { line, code: code.into(), text: text.into() });
        }
    }
    marks
}

fn json_lines(bytes: &[u8]) -> impl Iterator<Item = Value> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The compiler's arguments that name the libraries. Cargo has usually built them for this test.
pub fn libraries() -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["test", "--no-run", "--test=compile", "--all-features"]);
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let output =
        cargo.arg("--message-format=json").arg("--target-dir").arg(target).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut arguments = vec![format!("-Ldependency={}", target.join("debug/deps").display())];
    for artifact in json_lines(&output.stdout) {
        if let Some(name @ ("clhpp" | "bytemuck")) = artifact["target"]["name"].as_str() {
            let file = artifact["filenames"][0].as_str();
            arguments.extend(file.map(|file| format!("--extern={name}={file}")));
        }
    }
    arguments
}

/// The line of `case` that `span` points to, perhaps through macros.
fn line_in(case: &Path, span: &Value) -> Option<usize> {
    match Path::new(span["file_name"].as_str()?) == case {
        true => Some(span["line_start"].as_u64()? as usize),
        false => line_in(case, &span["expansion"]["span"]),
    }
}

fn errors(case: &Path, libraries: &[String]) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(ROOT).env("CARGO_MANIFEST_DIR", ROOT).arg(case).args(libraries);
    // Some assertions on constants are evaluated only as code is generated.
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=obj", "--error-format=json"]);
    let output = rustc.arg("--out-dir").arg(folder.path()).output().unwrap();
    let error = |error: Value| {
        let primary = items(&error["spans"]).find(|span| span["is_primary"] == true);
        let notes = items(&error["children"]).map(|note| &note["message"]);
        let labels = items(&error["spans"]).map(|span| &span["label"]);
        let texts = [&error["message"]].into_iter().chain(labels).chain(notes);
        Diagnostic {
            line: primary.and_then(|span| line_in(case, span)).unwrap_or(0),
            code: error["code"]["code"].as_str().unwrap_or("error").into(),
            text: Vec::from_iter(texts.filter_map(Value::as_str)).join("\n"),
        }
    };
    let all = json_lines(&output.stderr).filter(|it| it["level"] == "error").map(error);
    all.filter(|error| !error.text.starts_with("aborting due to")).collect()
}

/// What is wrong, if the errors and the marks do not pair up.
fn differences(marks: Vec<Diagnostic>, mut errors: Vec<Diagnostic>) -> Vec<String> {
    let mut found = Vec::from_iter(marks.is_empty().then(|| "0: no line is marked".into()));
    for mark in marks {
        match errors.iter().position(|error| error.fits(&mark)) {
            Some(index) => drop(errors.remove(index)),
            None => found.push(format!("{}: missing: {} {}", mark.line, mark.code, mark.text)),
        }
    }
    found.extend(
        errors.iter().map(|it| format!("{}: not marked: {} {}", it.line, it.code, it.text)),
    );
    found
}

/// The cases under `folder`. Paths are relative to the crate, as a user's are.
fn cases(folder: &Path) -> Vec<PathBuf> {
    let here = Path::new(ROOT).join(folder);
    let holds_cases = !here.join("mod.rs").exists() && !here.join("main.rs").exists();
    let mut found = Vec::new();
    for entry in fs::read_dir(here).unwrap().map(Result::unwrap) {
        let path = folder.join(entry.file_name());
        if entry.path().is_dir() {
            found.extend(cases(&path));
        } else if holds_cases && path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
    found
}

#[test]
fn each_case_has_the_marked_errors_and_no_others() {
    let (mut cases, libraries) = (cases(Path::new("tests/compile")), libraries());
    let chosen = env::var("CLHPP_TEST_CASE").unwrap_or_default();
    cases.retain(|case| case.to_string_lossy().contains(&chosen));
    assert!(!cases.is_empty(), "no case was found");
    let mut report = String::new();
    for case in cases {
        let marks = marks(&fs::read_to_string(Path::new(ROOT).join(&case)).unwrap());
        for difference in differences(marks, errors(&case, &libraries)) {
            report += &format!("{}:{difference}\n\n", case.display());
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn a_mark_fits_only_its_own_line_code_and_words() {
    let count = |source| {
        let error = Diagnostic { line: 1, code: "E0277".into(), text: "one two three".into() };
        differences(marks(source), vec![error]).len()
    };
    assert_eq!(["//~ E0277", "//~ E0277 one ... three", "\n//~^ E0277 two"].map(count), [0; 3]);
    assert_eq!(
        ["", "//~ E0308", "//~ E0277 one\n//~| four", "//~ E0277 three ... one", "\n//~ E0277"]
            .map(count),
        [2; 5]
    );
    assert_eq!(count("//~ E0277\n//~^ E0277"), 1);
}
