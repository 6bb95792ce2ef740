//! One table for each getter. A row is the only place where its query is known.

pub mod arg;
pub mod build;
pub mod command_buffer;
pub mod context;
pub mod device;
pub mod event;
pub mod gl_context;
pub mod gl_texture;
pub mod image;
pub mod image_requirements;
pub mod kernel;
pub mod loader;
pub mod mem;
pub mod mutable_command;
pub mod pipe;
pub mod platform;
pub mod profiling;
pub mod program;
pub mod queue;
pub mod sampler;
pub mod semaphore;
pub mod sub_group;
pub mod usm;
pub mod work_group;
