//! `against_clang FOLDER LIST [BLOCKS.rs]`: holds the front end against Clang on projects under `FOLDER`.
//! It compares signatures, counts the kernels that a safe module takes, and has Clang compile the printed texts.
//!
//! Each line of `LIST` is a kernel file or a folder of them, then `-D`, `-U` and `-I` options, and `+FILE` for
//! each file that the project puts before it. `CLANG` names the compiler. The `kernels!` blocks of the
//! files that go through are written to `BLOCKS.rs`, for rustc to check. Exits with 1 on a disagreement.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clhpp_check::protocol::{
    HIDE_IDS, HIDE_UNIFORM_LOOPS, LOSES_GUARDS, WANTED_PREFIX, WATCH_LOOPS,
};
use clhpp_front::{Data, Kernel, Module, Passing, Request, Safe, Source, Space, scan};
use scanner::clang::{self, Signature};

#[derive(Default, Debug)]
struct Counts {
    files_that_clang_refuses: usize,
    kernels: usize,
    /// Those whose signatures are read.
    unedited: usize,
    /// Those that compile in a safe module.
    safe: usize,
    /// Those that check nothing as they run, if a launch meets their proof.
    proved: usize,
    disagreements: usize,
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
        .inspect_err(|all| println!("refused {path} ({} kernels): {}", expected.len(), all[0]))
        .ok()?;
    let mut disagree = |what: String| {
        println!("DISAGREES {path}: {what}");
        counts.disagreements += 1;
    };
    clang::check(&module.source, &[]).map_err(&mut disagree).ok()?;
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
    let mut kernels = scanner::all_kernels(&module);
    kernels.retain(|kernel| expected.contains_key(&kernel.name));
    if let Some(safe) = compile_most(&module, &mut kernels, unit) {
        check_printed(&module, &kernels, &safe).unwrap_or_else(disagree);
        counts.safe += kernels.len();
        counts.proved += safe.checked_accesses.iter().filter(|it| it.is_empty()).count();
    }
    Some(request)
}

/// Leaves in `kernels` those that a safe module takes.
fn compile_most(module: &Module, kernels: &mut Vec<&Kernel>, unit: &Unit) -> Option<Safe> {
    while !kernels.is_empty() {
        let before = kernels.len();
        let refusals = match clhpp_front::compile(module, kernels) {
            Ok(safe) => return Some(safe),
            Err(refusals) => refusals,
        };
        for refusal in refusals {
            println!("not safe {}: {refusal}", unit.path().display());
            kernels
                .retain(|kernel| !refusal.message.contains(&format!("kernel `{}`", kernel.name)));
        }
        if kernels.len() == before {
            break;
        }
    }
    None
}

/// Clang must compile each printed text, and the plain one must be printed as itself.
fn check_printed(module: &Module, kernels: &[&Kernel], safe: &Safe) -> Result<(), String> {
    let plain = clhpp_front::print(module, kernels).map_err(|all| all[0].to_string())?;
    clang::check(&plain, &[]).map_err(|error| format!("the plain text: {error}"))?;
    let again = scan(&scanner::inline(&plain)).and_then(|module| {
        let find = |it: &&Kernel| module.kernels.iter().find(|kernel| kernel.name == it.name);
        clhpp_front::print(&module, &Vec::from_iter(kernels.iter().filter_map(find)))
    });
    let again = again.map_err(|all| format!("the plain text, read again: {}", all[0]))?;
    if clang::preprocessed(&again) != clang::preprocessed(&plain) {
        return Err("the plain text changes when it is read again".into());
    }
    clang::check(&safe.compiled.text, &[]).map_err(|error| format!("the safe text: {error}"))?;
    let wanted = kernels.iter().map(|kernel| format!("-D{WANTED_PREFIX}{}", kernel.name));
    let options = wanted.chain(
        [HIDE_IDS, HIDE_UNIFORM_LOOPS, LOSES_GUARDS, WATCH_LOOPS].map(|name| format!("-D{name}")),
    );
    clang::check(&safe.compiled.checked_text, &Vec::from_iter(options))
        .map_err(|error| format!("the checked text: {error}"))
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
