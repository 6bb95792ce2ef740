//! The preprocessor of C99, for a text whose driver is not known yet.
//!
//! `directives` reads every directive. Two policies deal with a condition that only the driver can
//! decide: `inline` reads all its branches and marks what comes from them, which is enough for
//! signatures, and `variants` follows each answer on its own.

mod cases;
mod condition;
mod directives;
mod expand;
pub mod files;
pub mod inline;
mod lines;
pub mod macros;
mod pragma;
pub mod split;
pub mod variants;
pub mod wrapper;
