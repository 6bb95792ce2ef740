//! What the code that the macros generate calls. Not part of the API.

mod argument;
mod compare;
mod declare;
mod description;
mod functors;
mod member;
mod options;
mod text;

pub use crate as clhpp;
pub use crate::safe_launch::{Argument, Check, Machine, ProvedKernel, Use, safe_options};
pub use crate::struct_layout::{Field, Layout, Shape};
pub use argument::{ArgForParameter, SafeArgForParameter};
pub use clhpp_macros::generate_modules;
pub use compare::difference;
pub use declare::{declaration, with_declarations};
pub use description::Description;
pub use functors::{Entry, Functors, present};
pub use member::{Member, layout_of, sum};
pub use text::Text;
