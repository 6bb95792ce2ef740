//! What a build, compile or link is given, checked against what drivers survive.

use crate::error::{Result, ensure};
use crate::handle::{Context, Device};
use crate::info::device;
use crate::loader::{Raw, c_string};
use crate::workarounds::Fault;
use std::ffi::CString;

/// PoCL writes a header to a file of its name, in a folder of its cache and a buffer of fixed size.
/// rusticl crashes on an empty or a very long name.
#[inline]
pub(crate) fn header_name(name: &str) -> Result<CString> {
    const MAX_BYTES: usize = 255;
    let length = name.len();
    let valid = length <= MAX_BYTES;
    ensure!(valid, InvalidInput, "a header's name has {length} bytes; the limit is {MAX_BYTES}");
    let mut parts = name.split(['/', '\\']);
    let inside =
        !matches!(parts.clone().next_back(), Some("" | ".")) && parts.all(|part| part != "..");
    ensure!(inside, InvalidInput, "the header {name:?} must name a file, without `..`");
    c_string("a header's name", name)
}

/// The handles of `devices`, each once. Intel's runtime and PoCL 7.1 fail or hang on a repeat.
pub(crate) fn distinct(devices: &[Device]) -> Vec<Raw> {
    let first_times =
        devices.iter().enumerate().filter(|(at, device)| !devices[..*at].contains(device));
    first_times.map(|(_, device)| device.as_raw()).collect()
}

/// Intel's runtime crashes on a device that is not the context's.
pub(crate) fn ensure_members(context: &Context, devices: &[Device]) -> Result<()> {
    let members = context.devices()?;
    for device in devices.iter().filter(|device| !members.contains(device)) {
        let for_root =
            Fault::SubDeviceListedAsRoot.affects(context)? && members.contains(&root(device)?);
        ensure!(for_root, InvalidInput, "the device {} is not in {context:?}", device.label());
    }
    Ok(())
}

pub(crate) fn root(device: &Device) -> Result<Device> {
    device.capability::<device::ParentDevice>()?.map_or_else(|| device.try_clone(), |up| root(&up))
}
