//! The typed tree. The parser makes it, and signatures, analyses, the prover and the printer read it.
//!
//! Nothing in it is implicit: every conversion and every load is a node, names are resolved, and
//! constants are folded.

pub mod builtin;
pub mod layout;
pub mod node;
pub mod numeric;
pub mod operator;
pub mod types;
