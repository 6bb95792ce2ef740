//! `kernels!` and `#[derive(KernelValue)]`, on a real driver.

mod alignment;
mod building;
mod cases;
mod generated;
mod generic;
mod launching;
mod names;
mod programs;
mod structs;
