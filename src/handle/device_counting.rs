//! Retaining and releasing devices, which OpenCL counts only from 1.2 on.

use crate::error::Result;
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{
    Function, Optional, Raw, RawPlatform, all_platforms_have, api, call, if_supported,
    newest_callable,
};
use crate::state::table;
use crate::values::{NameList, Version, name_text};

type Count = unsafe extern "system" fn(Raw) -> i32;

/// Calls `core`, which retains or releases, or the function `fission` of `cl_ext_device_fission`,
/// or nothing: whichever the device needs.
///
/// # Safety
/// `device` must be alive, and for a release the caller must own a reference.
#[inline(always)]
pub(super) unsafe fn count(
    device: Raw,
    core: fn() -> Optional<Count>,
    fission: &'static str,
) -> Result<()> {
    #[cfg(feature = "testing")]
    if crate::loader::simulated::is_simulated(device) {
        return Ok(());
    }
    if all_platforms_have(Version::V1_2) || table::find(device).is_some() {
        let Optional { name, pointer, .. } = core();
        // SAFETY: 1.2 is counted, and a device has a record, only if the library has both functions.
        unsafe { call!(Function { name, pointer: pointer.unwrap_unchecked() }, device) }
    } else {
        // SAFETY: the caller's promise is passed on.
        unsafe { count_beside_old_platforms(device, core, fission) }
    }
}

/// # Safety
/// As for [`count`].
#[cold]
#[inline(never)]
unsafe fn count_beside_old_platforms(
    device: Raw,
    core: fn() -> Optional<Count>,
    fission: &'static str,
) -> Result<()> {
    // SAFETY: the device is alive, and the extension's two functions have the signature of the core
    // ones.
    let find = || unsafe {
        let platform = RawPlatform::of_device(device)?;
        match if_supported(core().on(&platform))? {
            None if made_by_fission(device)? => platform.function::<Count>(fission).map(Some),
            Some(function) if newest_callable() >= Version::V1_2 && is_root(device) => {
                // A root device never goes away, so neither does its record.
                table::register(device, &|| (std::ptr::null(), None));
                Ok(Some(function))
            }
            function => Ok(function),
        }
    };
    // A release cannot report an error, and giving up leaks a sub-device, so the queries are tried twice.
    let function = find().or_else(|_| find())?;
    // SAFETY: the platform has the function, and the caller's promise is passed on.
    function.map_or(Ok(()), |function| unsafe { call!(function, device) })
}

/// # Safety
/// `device` must be alive, and have OpenCL 1.2.
unsafe fn is_root(device: Raw) -> bool {
    // SAFETY: the device is alive.
    let ask = unsafe { getter!(api::clGetDeviceInfo(), device) };
    matches!(reply::address(raw_query!(clGetDeviceInfo, CL_DEVICE_PARENT_DEVICE), ask), Ok(0))
}

/// # Safety
/// `device` must be alive.
unsafe fn made_by_fission(device: Raw) -> Result<bool> {
    // SAFETY: the device is alive.
    let ask = unsafe { getter!(api::clGetDeviceInfo(), device) };
    let query = raw_query!(clGetDeviceInfo, CL_DEVICE_EXTENSIONS);
    let extensions = reply::variable::<32, _>(query, ask, 1, |text| Ok(name_text(text)))?;
    Ok(NameList::from(extensions).contains("cl_ext_device_fission")
        && reply::address(raw_query!(clGetDeviceInfo, CL_DEVICE_PARENT_DEVICE_EXT), ask)? != 0)
}
