//! What the tests and the tools of the front end share.

pub mod clang;
pub mod mutate;

use std::path::{Path, PathBuf};

use clhpp_front::{Diagnostic, Kernel, Module, Request, Safe, Source};

/// Proves and prints every kernel of `module`.
pub fn compile_all(module: &Module) -> Result<Safe, Vec<Diagnostic>> {
    clhpp_front::compile(module, &all_kernels(module))
}

/// For each kernel, the size of its proof and what it checks as it runs.
pub fn summary(safe: &Safe) -> String {
    let each = safe.compiled.checks.iter().zip(&safe.checked_accesses).map(|(check, accesses)| {
        let lines: String = accesses.iter().map(|access| format!("    {access}\n")).collect();
        format!("{}: a proof of {} steps\n{lines}", check.kernel, check.proof.steps())
    });
    each.collect()
}

/// The kernels of `module`, as the front end takes them.
pub fn all_kernels(module: &Module) -> Vec<&Kernel> {
    module.kernels.iter().collect()
}

/// The kernel files of the macro's tests.
pub fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../support/kernels")
}

/// A request for `text`, called `test.cl`, that finds its includes among [`samples`].
pub fn inline(text: &str) -> Request {
    Request::new(samples(), Source::Inline { text: text.into(), name: "test.cl".into(), line: 1 })
}

/// A request for the file at `path`, with the `-D`, `-U` and `-I` among a compiler's `options`.
pub fn with_options(path: PathBuf, options: impl IntoIterator<Item = String>) -> Request {
    let mut request = Request::new(".".into(), Source::File(path));
    for option in options {
        match option.split_at_checked(2) {
            Some(("-D", definition)) => {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                request.defines.push((name.into(), value.into()));
            }
            Some(("-U", name)) => request.undefined.push(name.into()),
            Some(("-I", folder)) => request.include_directories.push(folder.into()),
            _ => {}
        }
    }
    request
}

/// Every `.cl` or `.opencl` file at or under each of `paths`, sorted.
pub fn kernel_files(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let (mut pending, mut files) = (Vec::from_iter(paths), Vec::new());
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => {
                pending.extend(entries.map(|entry| entry.expect("a directory entry").path()))
            }
            Err(_)
                if path
                    .extension()
                    .is_some_and(|extension| extension == "cl" || extension == "opencl") =>
            {
                files.push(path)
            }
            Err(_) => {}
        }
    }
    files.sort();
    files
}
