//! From the tree back to OpenCL C.
//!
//! The plain text says what the tree says. The defended text also gives every operation a meaning,
//! and checks each access that no proof covers. `prelude.cl` has the functions that it calls.

mod addresses;
mod arithmetic;
mod assignments;
mod branches;
mod builtins;
mod bytewise;
mod consecutive;
mod expressions;
mod fragment;
mod functions;
mod images;
pub mod items;
mod jumps;
mod loops;
mod places;
pub mod printer;
mod queries;
mod shortcuts;
pub mod sites;
mod statements;
mod types;
