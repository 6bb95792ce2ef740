//! What the launchers of a `safe mod` do at run time. The macro works out each kernel's [`Check`];
//! `macros/src/prove/README.md` says why passing it makes a launch safe.

mod argument;
mod check;
mod description;
mod kernel;
mod limits;
mod options;

pub use argument::{Argument, SafeArgFor};
pub use check::Machine;
pub use description::{Check, Use};
pub use kernel::ProvedKernel;
pub(crate) use kernel::is_absent;
pub use options::safe_options;
