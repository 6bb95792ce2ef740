//! Commands, and the one mechanism that gives each its wait list and its optional event.

pub(crate) mod buffer;
pub(crate) mod common_args;
pub(crate) mod device_command;
pub(crate) mod functor;
pub(crate) mod hooks;
mod image;
pub(crate) mod launch;
pub(crate) mod map;
pub(crate) mod migrate;
mod native;
pub(crate) mod pending;
pub(crate) mod pointer;
mod rect;
pub(crate) mod safe;
pub(crate) mod scope;
pub(crate) mod submission;
pub(crate) mod svm;
pub(crate) mod svm_map;
pub(crate) mod target;
pub(crate) mod tracker;
pub(crate) mod wait_list;

// Files import from here, so that each shows in one line what it takes from this layer.
pub(crate) use self::{buffer::*, common_args::*, device_command::*, migrate::*, target::*};
