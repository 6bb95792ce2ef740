//! `kernels!` and `#[derive(KernelValue)]`, on a real driver.

mod alignment;
mod building;
mod launching;
mod names;
mod structs;
