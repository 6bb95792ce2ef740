//! Simulated machines, for testing code that reads a device's properties and decides.
//!
//! A [`Machine`] is made from the output of `clinfo`. Inside [`Machine::run`], the ordinary API sees
//! that machine's platforms and devices. No OpenCL library is needed.
//!
//! ```
//! use clhpp::{Device, info::device, testing::Machine};
//!
//! let machine = Machine::from_clinfo(
//!     "#PLATFORMS                          1
//!        CL_PLATFORM_NAME                  Acme
//!      [ACME/*]  CL_PLATFORM_NAME          Acme
//!      [ACME/*]  #DEVICES                  1
//!      [ACME/0]  CL_DEVICE_AVAILABLE       CL_TRUE
//!      [ACME/0]  CL_DEVICE_LOCAL_MEM_SIZE  49152",
//! )?;
//! let local = machine.run(|| Device::get_default()?.get_info::<device::LocalMemSize>())?;
//! assert_eq!(local, 48 << 10);
//! # Ok::<(), clhpp::Error>(())
//! ```

mod amd_labels;
mod answer;
mod clinfo_names;
mod forms;
mod json;
mod labelled;
mod machine;
mod notation;
mod outline;
mod plain_labels;
mod raw;
mod report;
mod rows;

pub use machine::{Answers, Machine};
