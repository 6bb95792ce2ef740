//! What went wrong, and where.

use crate::limits;

pub type Result<T> = std::result::Result<T, Error>;

/// Where a token starts. The file is an index into the list of files that were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl Span {
    /// Stands for the request itself, which is in no file.
    pub const REQUEST: Self = Self { file: 0, line: 0, column: 0 };

    pub fn is_on_line_of(self, other: Self) -> bool {
        (self.file, self.line) == (other.file, other.line)
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub span: Span,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug)]
pub enum ErrorKind {
    /// The source is not valid OpenCL C.
    Invalid(String),
    /// The source may be valid, but it has no safe meaning or it passes a limit.
    Unsupported(String),
    /// Something depends on the condition at this span, which only the driver can decide.
    Undecided(Span),
    /// The source does not declare the type of this name.
    UndeclaredType(String),
    /// An included file was not found. The text says where it was looked for.
    MissingInclude(String),
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, kind: ErrorKind::Invalid(message.into()) }
    }

    pub fn unsupported(span: Span, message: impl Into<String>) -> Self {
        Self { span, kind: ErrorKind::Unsupported(message.into()) }
    }

    pub fn undecided(span: Span, condition: Span) -> Self {
        Self { span, kind: ErrorKind::Undecided(condition) }
    }
}

/// Refuses `things` once they are `depth` levels deep.
pub fn check_nesting(depth: usize, things: &str, span: Span) -> Result<()> {
    if depth < limits::NESTING {
        return Ok(());
    }
    Err(Error::unsupported(span, format!("{things} nest more than {} deep", limits::NESTING)))
}

/// Refuses what is at `span` if it rests on a condition that only the driver can decide.
pub fn check_decided(undecided: Option<Span>, span: Span) -> Result<()> {
    undecided.map_or(Ok(()), |condition| Err(Error::undecided(span, condition)))
}
