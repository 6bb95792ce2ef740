//! The crate on the fake driver.
//!
//! A test of a known kind of fault starts with that kind's name, such as `old_driver` or
//! `odd_sizes`. A test of one driver's departure from the specification starts with the driver's.

#![cfg(target_os = "linux")]

mod command;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "ext")]
mod ext;
mod faults;
mod handle;
mod info;
#[cfg(feature = "macros")]
mod kernels;
mod loader;
mod object;
mod rig;
#[cfg(feature = "testing")]
mod testing;
mod values;
mod whole;
