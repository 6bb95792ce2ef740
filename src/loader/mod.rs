//! Finding the OpenCL library, and calling it only in ways that the driver supports.

pub(crate) mod call;
pub(crate) mod callback;
pub(crate) mod library;
pub(crate) mod platform;
pub(crate) mod reply;
pub(crate) mod shim;
#[cfg(feature = "testing")]
pub(crate) mod simulated;
pub(crate) mod start;
pub(crate) mod table;

// Files import from here, so that each shows in one line what it takes from this layer.
pub(crate) use self::{call::*, callback::*, platform::*, reply::*, table::*};

/// The entry points.
pub(crate) mod api {
    #[cfg(feature = "testing")]
    pub(crate) use super::simulated::{clGetDeviceIDs, clGetDeviceInfo, clGetPlatformInfo};
    pub(crate) use super::table::functions::*;
}
