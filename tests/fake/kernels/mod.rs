//! The code that `kernels!` generates.

mod launching;
