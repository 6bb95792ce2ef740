//! Intel's unified shared memory: `cl_intel_unified_shared_memory`. Feature `usm`.

mod allocation;
mod commands;
mod functions;
mod kernel;
mod kind;

pub use allocation::Usm;
pub use kind::{HostVisible, Kind, OnDevice, OnHost, Shared};
