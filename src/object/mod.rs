//! Constructors and methods of the objects. Nothing here enqueues a command on the program's queues.

pub(crate) mod context;
mod device;
pub(crate) mod event;
pub(crate) mod explain;
pub(crate) mod extension;
pub(crate) mod image;
mod initial_content;
pub(crate) mod kernel;
pub(crate) mod memory;
mod platform;
pub(crate) mod program;
pub(crate) mod queue;
pub(crate) mod svm;
pub(crate) mod unreported;

// Files import from here, so that each shows in one line what it takes from this layer.
#[cfg_attr(not(feature = "ext"), allow(unused_imports))]
pub(crate) use self::{
    context::builder::*, context::membership::*, event::*, extension::*, image::builder::*,
    image::image_kind::*, image::*, initial_content::*, kernel::arg::*, memory::buffer::*,
    memory::builder::*, memory::pipe::*, memory::*, svm::grain::*, svm::*,
};
