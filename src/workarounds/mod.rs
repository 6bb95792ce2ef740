//! The faults of drivers, and all state and code that only they need.
//!
//! Other code asks the [`table`] about a [`Fault`], or makes a one-line call into a file here. Each
//! file uses only the layers beneath its callers.

pub(crate) mod log_lines;
pub(crate) mod table;

pub(crate) use table::{BLOCKING_FAULTS, Fault};
