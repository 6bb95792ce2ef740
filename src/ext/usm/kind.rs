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
    /// Its type in the API.
    const TYPE: UsmType;
}

/// A [`Kind`] that the host uses as a slice.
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
    /// Host memory that every device of the context reaches in place. C: `clHostMemAllocINTEL`.
    #[doc(alias = "clHostMemAllocINTEL")]
    OnHost: HOST, HostMemCapabilitiesIntel, 0x4200;
    /// One device's memory, which the host reaches by copies. C: `clDeviceMemAllocINTEL`.
    #[doc(alias = "clDeviceMemAllocINTEL")]
    OnDevice: DEVICE, DeviceMemCapabilitiesIntel, 0x4201;
    /// Memory that moves between the host and one device by itself. C: `clSharedMemAllocINTEL`.
    #[doc(alias = "clSharedMemAllocINTEL")]
    Shared: SHARED, SingleDeviceSharedMemCapabilitiesIntel, 0x4202;
}

impl HostVisible for OnHost {}
impl HostVisible for Shared {}
