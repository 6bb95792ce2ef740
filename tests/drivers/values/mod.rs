//! Plain values against the device's compiler.

mod ecosystem;
mod vectors;
