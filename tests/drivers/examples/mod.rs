//! The examples, run as a user runs them, on whichever driver `OCL_ICD_VENDORS` selects.

mod clinfo;
mod engine;
mod pagerank;
#[cfg(target_os = "linux")]
mod remote;
mod run;
mod tile_sizes;
mod vector_add;
