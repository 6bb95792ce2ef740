//! Constructors and methods of the objects. Nothing here enqueues a command.

pub(crate) mod context;
mod device;
pub(crate) mod event;
pub(crate) mod image;
pub(crate) mod kernel;
pub(crate) mod memory;
mod platform;
pub(crate) mod program;
mod queue;
pub(crate) mod svm;
