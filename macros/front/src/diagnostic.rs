//! Errors as callers get them.

use std::fmt;

/// Why a source, or one of its kernels, is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The name of the file. It is empty if the request itself is wrong.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The byte in the line, from 1. For a token that a macro made, this is where the macro is used.
    pub column: u32,
    /// The cause, in words.
    pub message: String,
    /// How to get past it.
    pub help: Option<Help>,
    /// The kernel that [`compile`](crate::compile) refused, if the others do not share the cause.
    pub kernel: Option<String>,
}

/// A change to the request that would get past a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Help {
    /// Define the type `name`, which `kernel` takes.
    Define { name: String, kernel: String },
    /// Settle the condition on which the signature of `kernel` depends.
    Decide { kernel: String },
    /// Declare `kernel` by hand.
    Declare { kernel: String },
    /// Declare the struct of this name by hand.
    DeclareType(String),
    /// Name another folder to search for includes.
    Include,
    /// Leave `kernel` unchecked, or undefine the macro `branch`, under which alone it is refused.
    Unchecked { kernel: String, branch: Option<String> },
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(f, "{}:{}: ", self.file, self.line)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
