//! The scanner of `kernels!` as ordinary code, which a procedural-macro crate cannot export.

pub mod clang;
pub mod mutate;
#[allow(missing_docs, reason = "these items are private in their own crate")]
#[path = "../../../../macros/src/scan/mod.rs"]
pub mod scan;

use std::path::{Path, PathBuf};

use scan::request::{Request, Source};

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
