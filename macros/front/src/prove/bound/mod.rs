//! Turns the claims of a trace into the arithmetic that a launch does.
//!
//! Nothing here is decided for good unless it is a constant. Each function gives numbers that the
//! launch computes, and says what they promise about any work-item for which the context is true.

mod claims;
mod defined;
mod dependence;
mod facts;
mod forms;
mod induction;
mod polynomial;
mod prover;
mod ranges;
mod relations;

pub use prover::Prover;
