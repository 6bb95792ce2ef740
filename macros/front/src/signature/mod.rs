//! Reads the signatures of a source's kernels, and skips all bodies.

mod checks;
mod kernels;
pub mod model;
pub mod parameters;
pub mod scan;
