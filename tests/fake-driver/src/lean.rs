//! Lean mode.
