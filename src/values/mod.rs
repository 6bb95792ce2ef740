//! Plain values. Nothing here calls a driver.

pub(crate) mod declare;
pub(crate) mod device;
pub(crate) mod dynamic;
pub(crate) mod event;
pub(crate) mod flags;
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

// Files import from here, so that each shows in one line what it takes from this layer.
#[cfg_attr(not(feature = "ext"), allow(unused_imports))]
pub(crate) use self::{
    declare::*, device::*, dynamic::*, event::*, flags::*, format::*, geometry::*, khronos::*,
    memory::*, names::*, partition::*, program::*, range::*, status::*, vendor::*, version::*,
    wire::*,
};

/// The values of extensions, under the name by which users and the query tables know them.
pub(crate) mod ext {
    pub use super::khronos::*;
    pub use super::records::{
        Dx9SurfaceInfo, KernelAllocationIntel, PciBusInfo, QueueFamilyIntel, TopologyAmd,
    };
    pub use super::vendor::*;
}
