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
    /// The extensions to enable before the source, where the device has them.
    pub extensions: Vec<&'static str>,
    /// What else tells this module's signatures from another's, such as the types that Rust supplies.
    pub identity: String,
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
            extensions: Vec::new(),
            identity: String::new(),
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
    /// A definition of the type of this name, which `kernel` takes.
    Define { name: String, kernel: String },
    /// Whatever settles the condition on which `kernel` depends.
    Decide { kernel: String },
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
            Some(Remedy::Define { name, kernel }) => write!(
                f,
                "\nif the host picks it, list the choices after the module's name:\n    <{name}: [f32, f64]>\n\
                 or add one of these, in braces after the source:\n    define {name} = \"float\";\n    \
                 type {name} = YourStruct;\n    skip {kernel};"
            ),
            Some(remedy @ (Remedy::Declare { kernel } | Remedy::Decide { kernel })) => {
                if matches!(remedy, Remedy::Decide { .. }) {
                    f.write_str(
                        "\nsettle the condition with `undef NAME;` or `define NAME;`, or else",
                    )?;
                }
                write!(
                    f,
                    "\ndeclare its signature by hand, in braces after the source:\n    \
                     declare \"kernel void {kernel}(...)\";\nor leave it without a launcher:\n    skip {kernel};"
                )
            }
            Some(Remedy::DeclareType(name)) => write!(
                f,
                "\ndeclare it by hand, in braces after the source:\n    declare \"typedef struct {{ ... }} {name};\";"
            ),
        }
    }
}
