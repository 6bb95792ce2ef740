//! What to scan, and how a refusal is reported.

use std::path::PathBuf;

#[derive(Clone)]
pub enum Source {
    /// A path under the root.
    File(PathBuf),
    /// Text that starts on line `line` of what the driver's log should call `name`.
    Inline { text: String, name: String, line: u32 },
}

#[derive(Clone)]
pub struct Request {
    /// The directory to which every path is relative.
    pub root: PathBuf,
    pub source: Source,
    pub include_directories: Vec<PathBuf>,
    /// Names and their replacements.
    pub defines: Vec<(String, String)>,
    /// The names that are not defined, whatever the driver says.
    pub undefined: Vec<String>,
    /// The C types that have Rust types.
    pub mapped: Vec<String>,
    /// Declarations by hand, which replace those in the source.
    pub declared: Vec<String>,
    /// The kernels that get no launcher.
    pub skipped: Vec<String>,
    /// Whether the kernels' bodies are to be proved, so that the text must leave no doubt.
    pub is_safe: bool,
}

impl Request {
    pub fn new(root: PathBuf, source: Source) -> Self {
        let (include_directories, defines, undefined, mapped, declared, skipped) =
            Default::default();
        Self {
            root,
            source,
            include_directories,
            defines,
            undefined,
            mapped,
            declared,
            skipped,
            is_safe: false,
        }
    }
}

#[derive(Debug)]
pub struct Refusal {
    /// The file and line, and the cause.
    pub message: String,
    pub remedy: Option<Remedy>,
}

/// What to add to `kernels!` to get past a refusal.
#[derive(Debug)]
pub enum Remedy {
    /// A Rust type for the struct of this name.
    Map(String),
    /// A declaration of `kernel`.
    Declare { kernel: String },
    /// A declaration of the struct of this name.
    DeclareType(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        match &self.remedy {
            None => Ok(()),
            Some(Remedy::Map(name)) => write!(
                f,
                "\nname a type that derives `KernelValue`, in braces after the source:\n    type {name} = YourType;"
            ),
            Some(Remedy::Declare { kernel }) => {
                let prototype = format!("kernel void {kernel}(...)");
                write!(
                    f,
                    "\ndeclare its signature by hand, in braces after the source:\n    declare {prototype:?};\n\
                     or leave it without a launcher:\n    skip {kernel};"
                )
            }
            Some(Remedy::DeclareType(name)) => write!(
                f,
                "\ndeclare it by hand, in braces after the source:\n    declare \"typedef struct {{ ... }} {name};\";"
            ),
        }
    }
}
