//! Errors and plain values.

mod errors;
