//! Follows a kernel's body once for all work-items, with calls inlined, and notes each claim on the
//! way. Only integers and pointers are followed. Every function here gives `None` to give up.

mod builtins;
mod expressions;
mod loops;
mod memory;
mod operators;
mod statements;
mod tracer;

pub use statements::follow;
