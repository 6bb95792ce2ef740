//! What the code that the macros generate calls. Not part of the API.

mod argument;
mod compare;
mod declare;
mod description;
mod functors;
mod member;
mod options;
mod safe_description;
mod safe_kernels;
mod text;

pub use crate as clhpp;
pub use crate::object::kernel::safe_arg::Argument;
pub use crate::struct_layout::{Field, Layout, Shape};
pub use argument::{ArgForParameter, SafeArgForParameter};
pub use clhpp_check as check;
pub use clhpp_macros::generate_modules;
pub use compare::difference;
pub use declare::{declaration, with_declarations};
pub use description::Description;
pub use functors::{Entry, Functors, present};
pub use member::{Member, layout_of, sum};
pub use safe_description::{Launcher, SafeDescription};
pub use safe_kernels::SafeKernels;
pub use text::Text;
