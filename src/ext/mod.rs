//! Extensions.
//!
//! Their queries are in [`info`](crate::info) with the core ones, and the types of the answers are
//! here. Both are always there. Their calls are in one module per family, behind a feature.

pub use crate::values::khronos::*;
pub use crate::values::records::{
    Dx9SurfaceInfo, KernelAllocationIntel, PciBusInfo, QueueFamilyIntel, TopologyAmd,
};
pub use crate::values::vendor::*;
