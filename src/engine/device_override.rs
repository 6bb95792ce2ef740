//! The meaning of `CLHPP_DEVICE`.

use super::identity::DeviceIdentity;
use crate::error::Result;
use crate::handle::Device;
use crate::info::{device, platform};
use crate::values::DeviceType;

/// The variable's value, trimmed and not empty.
pub(super) struct Override(String);

impl Override {
    #[inline]
    pub fn from_environment() -> Option<Self> {
        let text = std::env::var_os("CLHPP_DEVICE")?.to_string_lossy().trim().to_owned();
        (!text.is_empty()).then_some(Self(text))
    }

    /// Why the device at `index` of all platforms' devices is not the one meant, if it is not.
    #[inline]
    pub fn mismatch(&self, index: usize, device: &Device) -> Result<Option<String>> {
        Ok((!self.means(index, device)?).then(|| format!("CLHPP_DEVICE is {:?}", self.0)))
    }

    #[inline]
    fn means(&self, index: usize, device: &Device) -> Result<bool> {
        let wanted = self.0.to_lowercase();
        let is = |kind| Ok(device.get_info::<device::Type>()?.contains(kind));
        match wanted.as_str() {
            "gpu" => return is(DeviceType::GPU),
            "cpu" => return is(DeviceType::CPU),
            "accelerator" => return is(DeviceType::ACCELERATOR),
            "custom" => return is(DeviceType::CUSTOM),
            _ => {}
        }
        // A longer number is part of a name, as in "4090".
        if let Ok(position @ ..100) = wanted.parse::<usize>() {
            return Ok(position == index);
        }
        if let Ok(identity) = wanted.parse() {
            return Ok(DeviceIdentity::of(device)?.contains(&identity));
        }
        let platform = device.get_info::<device::Platform>()?;
        let names = [device.get_info::<device::Name>()?, platform.get_info::<platform::Name>()?];
        Ok(names.iter().any(|name| name.to_lowercase().contains(&wanted)))
    }
}
