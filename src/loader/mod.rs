//! Finding the OpenCL library, and calling it only in ways that the driver supports.

pub(crate) mod call;
pub(crate) mod callback;
pub(crate) mod library;
pub(crate) mod platform;
pub(crate) mod reply;
pub(crate) mod start;
pub(crate) mod table;

pub(crate) use table::functions as api;
