//! Constructors and methods of the objects. Nothing here enqueues a command.

pub(crate) mod arg;
pub(crate) mod buffer;
mod context;
pub(crate) mod context_builder;
mod device;
mod device_queue;
pub(crate) mod driver;
pub(crate) mod event;
mod event_watch;
mod exec_info;
pub(crate) mod future;
pub mod grain;
pub(crate) mod image;
pub(crate) mod image_builder;
pub mod image_kind;
mod kernel;
mod log_lines;
mod memory;
pub(crate) mod memory_builder;
pub(crate) mod origin;
pub(crate) mod pipe;
mod platform;
mod program;
mod program_build;
mod program_input;
mod program_lock;
mod queue;
mod sampler;
pub(crate) mod signature;
mod sub_device;
pub(crate) mod svm;
pub(crate) mod svm_ranges;
pub(crate) mod user_event;
#[cfg_attr(not(feature = "engine"), allow(dead_code))]
pub(crate) mod views;
