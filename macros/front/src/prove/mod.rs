//! Finds the checks that a launch can do without. `README.md` says why its answers are right.
//!
//! `trace` follows a kernel and notes claims, `bound` turns each into arithmetic for the launch, and
//! `verdict` decides which of them a launch is to test. The prover may give up at any point, which
//! costs time and never safety.

mod bound;
pub mod code;
pub mod encode;
mod integer;
mod interval;
mod model;
mod term;
mod trace;
pub mod trial;
pub mod verdict;
