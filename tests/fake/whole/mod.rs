//! Tests across all layers: cost, threads, each call failing in turn, and `exceptions`.

mod cost;
#[cfg(feature = "exceptions")]
mod exceptions;
mod failures;
mod threads;
mod workloads;
