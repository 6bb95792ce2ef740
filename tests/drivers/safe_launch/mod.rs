//! `safe mod`, as a program that forbids `unsafe` uses it.

mod arguments;
mod building;
mod cases;
mod launching;
