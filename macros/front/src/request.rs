//! What to read.

use std::path::PathBuf;

/// Where the text is.
#[derive(Clone, Debug)]
pub enum Source {
    /// A path under the root.
    File(PathBuf),
    /// Text that has no file.
    Inline {
        /// The OpenCL C.
        text: String,
        /// What messages and the driver's log call it.
        name: String,
        /// The number of its first line.
        line: u32,
    },
}

/// A source, with everything that decides how it is read.
#[derive(Clone, Debug)]
pub struct Request {
    /// The directory to which every path is relative.
    pub root: PathBuf,
    /// The main file.
    pub source: Source,
    /// Where to look for an include, after the including file's own directory.
    pub include_directories: Vec<PathBuf>,
    /// Names of macros, and their replacements.
    pub defines: Vec<(String, String)>,
    /// The names that are not defined, whatever the driver says.
    pub undefined: Vec<String>,
    /// The structs for which the host has a type of its own.
    pub mapped: Vec<String>,
    /// Declarations by hand, which replace those in the source.
    pub declared: Vec<String>,
    /// The kernels to leave out.
    pub skipped: Vec<String>,
    /// The extensions to enable before the source, where the device has them.
    pub extensions: Vec<&'static str>,
    /// What else tells these signatures from another module's, such as the host's types.
    pub identity: String,
    /// Whether the driver's build options may define ordinary names, and so add kernels.
    pub takes_options: bool,
}

impl Request {
    /// A request with no settings.
    pub fn new(root: PathBuf, source: Source) -> Self {
        Self {
            root,
            source,
            include_directories: Vec::new(),
            defines: Vec::new(),
            undefined: Vec::new(),
            mapped: Vec::new(),
            declared: Vec::new(),
            skipped: Vec::new(),
            extensions: Vec::new(),
            identity: String::new(),
            takes_options: true,
        }
    }
}
