//! Turns the claims of a trace into the arithmetic that a launch does.
//!
//! Only constants are decided here. Each function returns numbers that the launch computes, and its comment
//! says what they promise about any work-item for which the context is true.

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
