//! The core of the crate on the fake driver.
//!
//! A test of a known kind of fault starts with that kind's name, such as `old_driver` or
//! `odd_sizes`. A test of one driver's departure from the specification starts with the driver's.

#![cfg(target_os = "linux")]

mod arguments;
mod bounds;
mod callbacks;
mod cost;
mod empty;
mod errors;
#[cfg(feature = "exceptions")]
mod exceptions;
mod failures;
mod handles;
mod host_memory;
mod loader;
mod model;
mod old_drivers;
mod platforms;
mod programs;
mod properties;
mod queries;
mod replies;
mod rig;
mod stand_in;
mod tables;
mod threads;
mod workloads;
