//! What the code that the macros generate calls. Not part of the API.

mod compare;
mod declare;
mod member;
mod text;

pub use crate::safe_launch::{Argument, Check, Machine, ProvedKernel, Use, safe_options};
pub use crate::struct_layout::{Field, Layout, Shape};
pub use compare::difference;
pub use declare::{declaration, with_declarations};
pub use member::{Member, layout_of};
pub use text::Text;
