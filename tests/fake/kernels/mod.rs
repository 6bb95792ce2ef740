//! The code that `kernels!` generates.

mod launching;
mod safe;
