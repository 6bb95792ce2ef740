//! Plain values. Nothing here calls a driver.

pub(crate) mod declare;
pub(crate) mod device;
pub(crate) mod dynamic;
pub(crate) mod event;
pub(crate) mod format;
pub(crate) mod geometry;
pub(crate) mod khronos;
pub(crate) mod memory;
pub(crate) mod names;
pub(crate) mod partition;
pub(crate) mod program;
pub(crate) mod range;
pub(crate) mod records;
pub(crate) mod status;
pub(crate) mod vendor;
pub(crate) mod version;
pub(crate) mod wire;
