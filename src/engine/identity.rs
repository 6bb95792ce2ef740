//! Names for a device that outlast the process.

use crate::error::{Error, Result, error};
use crate::handle::Device;
use crate::info::device;
use crate::values::Version;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

/// The kind of `CL_DEVICE_TOPOLOGY_AMD` that holds an address.
const AMD_PCI_EXPRESS: u32 = 1;

/// An identifier of a device that does not depend on the order in which drivers list their devices.
///
/// You can store its text form in a settings file or in `CLHPP_DEVICE`. The forms that `lspci` and
/// `nvidia-smi` print can be parsed too.
///
/// ```
/// use clhpp::{Device, engine::DeviceIdentity};
///
/// for identity in DeviceIdentity::of(Device::get_default()?)? {
///     assert_eq!(identity.to_string().parse::<DeviceIdentity>()?, identity);
/// }
/// assert_eq!("1B:00.0".parse::<DeviceIdentity>()?.to_string(), "0000:1b:00.0");
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeviceIdentity {
    /// The device's UUID, from OpenCL 3.1 or `cl_khr_device_uuid`.
    Uuid([u8; 16]),
    /// The device's PCI address, from `cl_khr_pci_bus_info` or `cl_amd_device_attribute_query`.
    Pci {
        /// The PCI domain. It is 0 with AMD's query, which reports no domain.
        domain: u32,
        /// The bus.
        bus: u32,
        /// The device on that bus.
        device: u32,
        /// The function of that device.
        function: u32,
    },
}

impl DeviceIdentity {
    /// Returns the identities that `device` reports, with the UUID first. Many CPU drivers report
    /// none.
    #[inline]
    pub fn of(device: &Device) -> Result<Vec<Self>> {
        let (extensions, mut found) = (device.get_info::<device::Extensions>()?, Vec::new());
        if extensions.contains("cl_khr_device_uuid") || device.has_version(Version::V3_1)? {
            let uuid = device.capability::<device::UuidKhr>()?;
            found.extend((uuid != [0; 16]).then_some(Self::Uuid(uuid)));
        }
        // A driver may list these extensions for a device that is on no bus, and refuse the query.
        if extensions.contains("cl_khr_pci_bus_info")
            && let Ok(pci) = device.get_info::<device::PciBusInfoKhr>()
        {
            found.push(Self::pci([pci.domain, pci.bus, pci.device, pci.function]));
        } else if extensions.contains("cl_amd_device_attribute_query")
            && let Ok(amd) = device.get_info::<device::TopologyAmd>()
            && amd.kind == AMD_PCI_EXPRESS
        {
            found.push(Self::pci([0, amd.bus, amd.device, amd.function].map(u32::from)));
        }
        Ok(found)
    }

    #[inline]
    fn pci([domain, bus, device, function]: [u32; 4]) -> Self {
        Self::Pci { domain, bus, device, function }
    }

    #[inline]
    fn parse_uuid(text: &str) -> Option<Self> {
        let digits = text.strip_prefix("gpu-").unwrap_or(text).replace('-', "");
        let number = u128::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 32)?;
        Some(Self::Uuid(number.to_be_bytes()))
    }

    #[inline]
    fn parse_pci(text: &str) -> Option<Self> {
        let (rest, function) = text.rsplit_once('.')?;
        let (rest, device) = rest.rsplit_once(':')?;
        let (domain, bus) = rest.split_once(':').unwrap_or(("0", rest));
        let hex = |digits| u32::from_str_radix(digits, 16).ok();
        Some(Self::pci([hex(domain)?, hex(bus)?, hex(device)?, hex(function)?]))
    }
}

impl Display for DeviceIdentity {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Uuid(bytes) => {
                let digits = format!("{:032x}", u128::from_be_bytes(bytes));
                [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-")
            }
            Self::Pci { domain, bus, device, function } => {
                format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}")
            }
        })
    }
}

impl FromStr for DeviceIdentity {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim().to_ascii_lowercase();
        Self::parse_uuid(&plain).or_else(|| Self::parse_pci(&plain)).ok_or_else(|| {
            error!(InvalidInput, "{text:?} is neither a UUID nor a PCI address like 0000:1b:00.0")
        })
    }
}
