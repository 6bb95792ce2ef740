//! Launching kernels from safe code. The front end prints each kernel, and describes it with a
//! [`Check`](clhpp_check::Check); `macros/front/README.md` says why following that is safe.

mod argument;
pub(crate) mod build;
mod copies;
mod evaluator;
mod faults;
mod inputs;
#[cfg(feature = "jit")]
pub(crate) mod jit;
pub(crate) mod kernel;
mod limits;
mod loaded;
pub(crate) mod options;
mod overlap;
#[cfg(feature = "jit")]
pub(crate) mod program;
mod proof;
mod residue;

pub use argument::SafeArgFor;
