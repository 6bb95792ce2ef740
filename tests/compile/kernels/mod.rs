//! `kernels!` and `#[derive(KernelValue)]`.

mod other_names;
