//! Plain values against the device's compiler.

mod vectors;
