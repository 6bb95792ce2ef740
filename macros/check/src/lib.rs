//! What the front end of `clhpp` tells its launchers about a kernel. Both depend on this crate, so
//! each of these is defined once. Use it through `clhpp`.

mod formula;
mod kernel;
pub mod protocol;

pub use formula::{Formula, Input, Item, Operation, Operator};
pub use kernel::{Check, Compiled, Form, Parameter, Passing, Refusal};
