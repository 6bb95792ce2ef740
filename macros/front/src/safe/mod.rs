//! From a module to its printed text: reads each variant of the source, then proves and prints each
//! different tree that a kernel has in them.

pub mod compile;
pub mod source;
