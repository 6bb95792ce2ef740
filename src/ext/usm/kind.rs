//! The three kinds of allocation, as types.

use crate::handle::Device;
use crate::info::{Param, device};
use crate::values::{UsmCapabilities, UsmType};

pub(super) mod private {
    use super::*;

    pub trait Sealed {
        /// The query that says what a device can do with this kind.
        type Capabilities: Param<Device, Value = UsmCapabilities>;
        /// The execution info that lets a kernel reach all memory of this kind.
        const INDIRECT_ACCESS: u32;
    }
}

/// Where a [`Usm`](super::Usm) lives: [`OnHost`], [`OnDevice`] or [`Shared`].
pub trait Kind: private::Sealed + 'static {
    /// The constant that OpenCL uses for this kind.
    const TYPE: UsmType;
}

/// A [`Kind`] that the host can access directly, as a slice.
pub trait HostVisible: Kind {}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident: $type:ident, $capabilities:ident, $indirect:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl Kind for $name {
            const TYPE: UsmType = UsmType::$type;
        }

        impl private::Sealed for $name {
            type Capabilities = device::$capabilities;
            const INDIRECT_ACCESS: u32 = $indirect;
        }
    )*};
}

kinds! {
    /// Host memory that every device of the context accesses in place. It is allocated by
    /// [`clHostMemAllocINTEL`].
    ///
    /// [`clHostMemAllocINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clHostMemAllocINTEL")]
    OnHost: HOST, HostMemCapabilitiesIntel, 0x4200;
    /// The memory of one device, which the host can access only by copying. It is allocated by
    /// [`clDeviceMemAllocINTEL`].
    ///
    /// [`clDeviceMemAllocINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clDeviceMemAllocINTEL")]
    OnDevice: DEVICE, DeviceMemCapabilitiesIntel, 0x4201;
    /// Memory that migrates automatically between the host and one device. It is allocated by
    /// [`clSharedMemAllocINTEL`].
    ///
    /// [`clSharedMemAllocINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clSharedMemAllocINTEL")]
    Shared: SHARED, SingleDeviceSharedMemCapabilitiesIntel, 0x4202;
}

impl HostVisible for OnHost {}
impl HostVisible for Shared {}
