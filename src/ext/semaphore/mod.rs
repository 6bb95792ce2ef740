//! Semaphores, which order work between queues and other APIs. This module needs the feature
//! `semaphore`.
//!
//! Every version of `cl_khr_semaphore` and `cl_khr_external_semaphore` is supported.

mod binary;
mod external;

pub use binary::Semaphore;
