//! Ownership of handles, and raw handles to and from other libraries.

mod clblast;
mod orphans;
mod with_opencl3;
