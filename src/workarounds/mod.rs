//! The faults of drivers, and all state and code that only they need.
//!
//! Other code asks the [`table`] about a [`Fault`], or makes a one-line call into a file here. What
//! concerns every call is in [`calls`], and whatever must outlive its handle waits in [`later`].

pub(crate) mod alignment;
pub(crate) mod arguments;
pub(crate) mod calls;
pub(crate) mod colors;
mod compiler;
pub(crate) mod dropped_kernels;
pub(crate) mod edge_guards;
pub(crate) mod event_queues;
pub(crate) mod exit;
pub(crate) mod host_memory;
pub(crate) mod later;
pub(crate) mod launch;
pub(crate) mod local_memory;
pub(crate) mod log_lines;
mod marker;
mod memory_uses;
#[cfg(feature = "macros")]
pub(crate) mod narrow_groups;
pub(crate) mod options;
mod overlap;
#[cfg(feature = "macros")]
pub(crate) mod printed_text;
pub(crate) mod process;
pub(crate) mod profiling_times;
pub(crate) mod queues;
pub(crate) mod rectangles;
pub(crate) mod sub_buffers;
pub(crate) mod sub_devices;
pub(crate) mod table;
pub(crate) mod twins;
pub(crate) mod user_events;
pub(crate) mod waits;
#[cfg(windows)]
mod windows_exit;

pub(crate) use table::{BLOCKING_FAULTS, Fault, LAUNCH_FAULTS};
