//! `safe mod`, as a program that forbids `unsafe` uses it.

mod arguments;
mod building;
mod cases;
mod faults;
#[cfg(feature = "jit")]
mod jit;
mod launching;
mod limits;
#[cfg(feature = "command-buffer")]
mod recording;
