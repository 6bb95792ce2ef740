//! Safe code that does its worst. Whatever it does, it gets a right result or an error.

#![forbid(unsafe_code)]

mod case;
mod foreign;
mod images;
mod lifetimes;
mod memory;
mod programs;
mod threads;
mod values;
