//! Telling the drivers apart that crash or go wrong on valid calls.

use crate::error::{Result, ensure};
use crate::handle::objects::{Context, Device};
use crate::info::{device, platform};

/// Whose driver it is, with its major version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Pocl(u32),
    Rusticl(u32),
    Nvidia,
    Other,
}

impl Driver {
    #[inline]
    pub fn of(device: &Device) -> Result<Self> {
        let known = match &*device.get_info::<device::Platform>()?.get_info::<platform::Name>()? {
            "Portable Computing Language" => Self::Pocl,
            "rusticl" => Self::Rusticl,
            "NVIDIA CUDA" => return Ok(Self::Nvidia),
            _ => return Ok(Self::Other),
        };
        let version = device.get_info::<device::DriverVersion>()?;
        Ok(known(version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0)))
    }

    /// PoCL 3.1 has faults that 7.1 has not.
    #[inline]
    pub fn is_old_pocl(self) -> bool {
        matches!(self, Self::Pocl(..7))
    }

    /// The faults that are known are those of 580.
    #[inline]
    pub fn is_nvidia(self) -> bool {
        self == Self::Nvidia
    }

    /// The faults that are known are those of 22.3.
    #[inline]
    pub fn is_old_rusticl(self) -> bool {
        matches!(self, Self::Rusticl(..=22))
    }
}

impl Context {
    #[inline]
    pub(crate) fn driver(&self) -> Result<Driver> {
        Driver::of(&self.devices()?[0])
    }

    /// Refuses what a `faulty` driver cannot be trusted with.
    #[inline]
    pub(crate) fn ensure_works(&self, faulty: fn(Driver) -> bool, fault: &str) -> Result<()> {
        ensure!(!faulty(self.driver()?), Unsupported, "this version of the driver {fault}");
        Ok(())
    }
}
