//! Intel's unified shared memory (USM), through `cl_intel_unified_shared_memory`. This module needs
//! the feature `usm`.

mod allocation;
mod commands;
mod functions;
mod kernel;
mod kind;

pub use allocation::Usm;
pub use kind::{HostVisible, Kind, OnDevice, OnHost, Shared};
