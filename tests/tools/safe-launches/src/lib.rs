//! Runs kernels through `SafeProgram`, with launches that are written as text.

pub mod arguments;
pub mod cases;
pub mod launch;
pub mod list;
pub mod oclgrind;
pub mod random;
pub mod runner;
pub mod source;
mod values;

/// The result of a tool, whose errors are only shown.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
