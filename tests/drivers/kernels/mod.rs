//! `kernels!` and `#[derive(KernelValue)]`, on a real driver.

mod building;
mod launching;
mod names;
mod structs;
