//! Extensions on the driver that `OCL_ICD_VENDORS` selects. Each test checks results where the
//! device lists the extension, and the refusal where it does not.

mod command_buffer;
mod queries;
mod rig;
mod semaphore;
mod sharing;
mod usm;
