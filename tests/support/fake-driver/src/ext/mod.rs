//! The extension functions, a file for each family.

pub mod command_buffer;
pub mod forms;
pub mod semaphore;
pub mod sharing;
pub mod usm;
