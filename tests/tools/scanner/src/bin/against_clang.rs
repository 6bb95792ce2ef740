//! `against_clang FOLDER LIST [BLOCKS.rs]`: holds the scanner against Clang on projects under `FOLDER`.
//!
//! Each line of `LIST` is a kernel file or a folder of them, then `-D`, `-U` and `-I` options, and `+FILE` for
//! each file that the project puts before it. `CLANG` names the compiler. The `kernels!` blocks of the
//! files that go through are written to `BLOCKS.rs`, for rustc to check. Exits with 1 on a disagreement.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use scanner::clang::{self, Signature};
use scanner::scan::model::{Data, Kernel, Passing};
use scanner::scan::request::{Request, Source};
use scanner::scan::words::Space;
use scanner::scan::{readings, scan};

#[derive(Default, Debug)]
struct Counts {
    files_that_clang_refuses: usize,
    kernels: usize,
    unedited: usize,
    disagreements: usize,
    files_read_strictly: usize,
    files_refused_strictly: usize,
}

/// The files of one program, and its options.
struct Unit<'a> {
    files: Vec<PathBuf>,
    options: &'a [String],
}

impl Unit<'_> {
    fn path(&self) -> &Path {
        &self.files[self.files.len() - 1]
    }

    fn request(&self) -> Request {
        let request = scanner::with_options(self.path().into(), self.options.to_vec());
        if self.files.len() == 1 {
            return request;
        }
        let text = self.files.iter().map(|file| format!("#include {file:?}\n")).collect();
        Request { source: Source::Inline { text, name: "parts".into(), line: 1 }, ..request }
    }

    /// The files end to end, unwrapped by other means than the scanner's.
    fn text(&self) -> String {
        let each = self.files.iter().map(|file| {
            let text = String::from_utf8_lossy(&std::fs::read(file).expect("a readable file"))
                .into_owned();
            match text.split_once("STRINGIFY(") {
                Some((before, inside)) if before.trim().len() < 3 => {
                    inside[..inside.rfind(')').unwrap_or(0)].replace("\\n", "\n")
                }
                _ => format!("\n{text}").replace("\nR\"(", "\n").replace("\n)\"", "\n"),
            }
        });
        each.collect::<Vec<_>>().join("\n")
    }
}

fn agrees(kernel: &Kernel, signature: &Signature) -> bool {
    let mut pairs = kernel.parameters.iter().zip(signature);
    kernel.parameters.len() == signature.len()
        && pairs.all(|(ours, theirs)| {
            let (space, data) = match ours.passing {
                Passing::Value(data) => (0, Some(data)),
                Passing::Pointer(Space::Global, data) => (1, data),
                Passing::Pointer(Space::Constant, data) => (2, data),
                Passing::Pointer(_, data) => (3, data),
                Passing::Pipe(_) | Passing::Object(_) => (theirs.space, None),
            };
            // Clang confirms the other types when it compiles the declarations at the source's end.
            let is_same_type = match data {
                Some(Data::Numeric(numeric)) => {
                    [&*numeric.name(), "bool"].contains(&&*theirs.element())
                }
                _ => true,
            };
            ours.name.as_ref().is_none_or(|name| *name == theirs.name)
                && space == theirs.space
                && is_same_type
        })
}

/// Gives the request if every kernel goes through.
fn compare(unit: &Unit, counts: &mut Counts) -> Option<Request> {
    let (path, request) = (unit.path().display(), unit.request());
    let beside = format!("-I{}", unit.path().parent()?.display());
    let expected = match clang::signatures(&unit.text(), &[unit.options, &[beside]].concat()) {
        Ok(expected) => Some(expected).filter(|kernels| !kernels.is_empty())?,
        Err(error) => {
            println!("clang refuses {path}: {error}");
            counts.files_that_clang_refuses += 1;
            return None;
        }
    };
    counts.kernels += expected.len();
    let module = scan(&request)
        .inspect_err(|all| {
            println!("refused {path} ({} kernels): {}", expected.len(), all[0].message)
        })
        .ok()?;
    let mut disagree = |what: String| {
        println!("DISAGREES {path}: {what}");
        counts.disagreements += 1;
    };
    clang::check(&module.source).map_err(&mut disagree).ok()?;
    for kernel in &module.kernels {
        match expected.get(&kernel.name) {
            Some(signature) if agrees(kernel, signature) => counts.unedited += 1,
            None if kernel.gate.is_some() => {}
            other => disagree(format!("{} is {other:?}", kernel.prototype(true))),
        }
    }
    for missed in
        expected.keys().filter(|name| module.kernels.iter().all(|kernel| kernel.name != **name))
    {
        disagree(format!("the scanner missed {missed}"));
    }
    match readings(&request) {
        Ok(all) => {
            let text = &module.source[..module.source.len() - module.checks_length];
            if !clang::is_among(&all, text) {
                disagree("Clang's preprocessor gives none of the readings".into());
            }
            counts.files_read_strictly += 1;
        }
        Err(refusals) => {
            println!("not strictly {path}: {}", refusals[0].message);
            counts.files_refused_strictly += 1;
        }
    }
    Some(request)
}

fn block(request: &Request, number: usize) -> String {
    let whole = |path: &Path| std::path::absolute(path).expect("a working directory");
    let source = match &request.source {
        Source::File(path) => format!("{:?}", whole(path)),
        Source::Inline { text, .. } => format!("inline {text:?}"),
    };
    let folders =
        request.include_directories.iter().map(|folder| whole(folder)).chain([whole(".".as_ref())]);
    let includes = folders.map(|folder| format!("include {folder:?}; "));
    let defines =
        request.defines.iter().map(|(name, value)| format!("define {name} = {value:?}; "));
    let defines = defines.chain(request.undefined.iter().map(|name| format!("undef {name}; ")));
    format!(
        "clhpp::kernels! {{ pub mod m{number} = {source} {{ {} }} }}\n",
        String::from_iter(includes.chain(defines))
    )
}

fn main() -> std::io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, list, blocks_path @ ..] = &arguments[..] else {
        panic!("usage: against_clang FOLDER LIST [BLOCKS.rs]")
    };
    let (list, blocks_path) =
        (std::fs::read_to_string(list)?, blocks_path.first().map(std::path::absolute).transpose()?);
    std::env::set_current_dir(folder)?;
    let (mut projects, mut blocks) = (BTreeMap::<&str, Counts>::new(), Vec::new());
    for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (path, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (before, options): (Vec<_>, Vec<_>) =
            rest.split_whitespace().map(String::from).partition(|word| word.starts_with('+'));
        let counts = projects.entry(path.split('/').next().unwrap_or(path)).or_default();
        for file in scanner::kernel_files([path.into()]) {
            let files = before.iter().map(|word| PathBuf::from(&word[1..])).chain([file]).collect();
            let request = compare(&Unit { files, options: &options }, counts);
            blocks.extend(request.map(|request| block(&request, blocks.len())));
        }
    }
    projects.iter().for_each(|(name, counts)| println!("{name}: {counts:?}"));
    blocks_path.map(|path| std::fs::write(path, blocks.concat())).transpose()?;
    Ok(ExitCode::from(u8::from(projects.values().any(|counts| counts.disagreements > 0))))
}
