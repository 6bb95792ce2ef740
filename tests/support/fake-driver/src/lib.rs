//! An OpenCL driver for tests, loaded by the real ICD loader. Tests use it through the `harness` package.
//!
//! Memory objects hold bytes and commands move them, but kernels do not run. Misuse that could crash a real driver is
//! recorded as a violation and answered with an error.
//!
//! Any program can use it: set `OCL_ICD_VENDORS` to the path of `libfake_driver.so`.
//!
//! | Variable | Effect |
//! |---|---|
//! | `FAKE_DRIVER_VERSION` | The platform's version text; it then lists no extension but `cl_khr_icd` |
//! | `FAKE_DRIVER_DEVICES` | The number of devices; 1 if unset |
//! | `FAKE_DRIVER_LEAN=1` | Lean mode, for counting instructions; `src/lean.rs` describes it |
//!
//! The exported `uint64_t fake_driver_calls` counts the calls in either mode.

#![allow(non_snake_case, clippy::too_many_arguments)]

#[macro_use]
mod value;
#[macro_use]
mod entry;

mod answer;
mod api;
mod call;
mod ext;
mod icd;
mod lean;
mod ledger;
mod memory;
mod param;
mod platform;
mod raw;
mod record;
mod reply;
mod scan;
mod schedule;
pub mod spec;
mod state;
mod status;
mod work;

pub use call::Control;
pub use ledger::{Entry, Kind};
pub use platform::Platform;
pub use record::{Arg, Call};
pub use reply::Reply;
pub use state::{Callbacks, Fault, Override, Progress, Script, State};
