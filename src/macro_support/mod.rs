//! What the code that the macros generate calls. Not part of the API.

mod argument;
mod compare;
mod declare;
mod description;
mod functors;
mod member;
mod options;
mod text;

pub use crate::safe_launch::{Argument, Check, Machine, ProvedKernel, Use, safe_options};
pub use crate::struct_layout::{Field, Layout, Shape};
pub use argument::{ArgForParameter, SafeArgForParameter};
pub use compare::difference;
pub use declare::{declaration, with_declarations};
pub use description::Description;
pub(crate) use functors::is_absent;
pub use functors::{Entry, Functors, companion, present};
pub use member::{Member, layout_of, sum};
pub use text::Text;
