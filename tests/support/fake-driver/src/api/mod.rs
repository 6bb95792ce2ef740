//! The core functions, a file for each kind of object.

pub mod buffer;
pub mod context;
pub mod device;
pub mod event;
pub mod format;
pub mod image;
pub mod kernel;
pub mod program;
pub mod queue;
pub mod sampler;
pub mod svm;
