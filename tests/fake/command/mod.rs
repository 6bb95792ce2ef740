//! What commands check, and what they do with host memory.

mod arguments;
mod bounds;
mod empty;
mod host_memory;
