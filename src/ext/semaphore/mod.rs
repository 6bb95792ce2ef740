//! Semaphores, which order queues and other APIs' work. Feature `semaphore`.
//!
//! Every version of `cl_khr_semaphore` and `cl_khr_external_semaphore` is supported.

mod binary;
mod external;

pub use binary::Semaphore;
