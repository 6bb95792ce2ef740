//! `kernels!` and `#[derive(KernelValue)]`.

mod scanner;
