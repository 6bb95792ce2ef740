//! The crate on a real driver: whichever `OCL_ICD_VENDORS` selects.

mod command;
#[cfg(feature = "engine")]
mod engine;
mod examples;
#[cfg(feature = "ext")]
mod ext;
mod faults;
mod handle;
mod info;
#[cfg(feature = "macros")]
mod kernels;
mod misuse;
mod object;
mod rig;
#[cfg(feature = "macros")]
mod safe_launch;
#[cfg(feature = "testing")]
mod testing;
mod values;
