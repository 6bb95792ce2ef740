//! Asking platforms about themselves, for the layers beneath the query table.

use super::api;
use super::call::{Raw, list_handles};
use super::reply::{self, Query, getter, raw_query};
use super::table::{SINCE, SLOTS};
use crate::error::Result;
use crate::values::{NameList, Version, name_bytes, name_text};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The version that the library and all its platforms have. That much needs no further check.
static OLDEST: AtomicU32 = AtomicU32::new(0);
static SEVERAL_PLATFORMS: AtomicBool = AtomicBool::new(true);

/// A platform's handle, which is valid for as long as the process lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RawPlatform(NonNull<c_void>);

impl RawPlatform {
    /// # Safety
    /// `raw` must be a platform of the loaded library.
    pub unsafe fn new(raw: NonNull<c_void>) -> Self {
        Self(raw)
    }

    /// # Safety
    /// The library must be loaded.
    pub unsafe fn all() -> Result<Vec<Self>> {
        // SAFETY: the library is loaded, and `list_handles` passes room for what it asks for.
        let handles = list_handles("clGetPlatformIDs", -1001, |room, items, count| unsafe {
            (api::clGetPlatformIDs().pointer)(room, items, count)
        })?;
        Ok(handles.into_iter().map(Self).collect())
    }

    /// # Safety
    /// `device` must be a live device.
    pub unsafe fn of_device(device: Raw) -> Result<Self> {
        let query = raw_query!(clGetDeviceInfo, CL_DEVICE_PLATFORM);
        // SAFETY: the device is live.
        let address = reply::address(query, unsafe { getter!(api::clGetDeviceInfo(), device) })?;
        let handle = NonNull::new(std::ptr::with_exposed_provenance_mut(address));
        handle.map(Self).ok_or_else(|| query.bad_reply(format_args!("with null")))
    }

    pub fn as_non_null(self) -> NonNull<c_void> {
        self.0
    }

    pub fn as_raw(self) -> Raw {
        self.0.as_ptr()
    }

    /// The root devices of these types.
    pub fn devices(self, types: u64) -> Result<Vec<NonNull<c_void>>> {
        // SAFETY: platforms stay valid, and `list_handles` passes room for what it asks for.
        list_handles(
            "clGetDeviceIDs",
            opencl_sys::CL_DEVICE_NOT_FOUND,
            |room, items, count| unsafe {
                (api::clGetDeviceIDs().pointer)(self.as_raw(), types, room, items, count)
            },
        )
    }

    /// The types of all its devices, as bits.
    pub fn device_types(self) -> Result<u64> {
        self.devices(opencl_sys::CL_DEVICE_TYPE_ALL)?.iter().try_fold(0, |types, device| {
            // SAFETY: root devices stay alive.
            let get = unsafe { getter!(api::clGetDeviceInfo(), device.as_ptr()) };
            Ok(types | reply::fixed::<u64>(raw_query!(clGetDeviceInfo, CL_DEVICE_TYPE), get)?)
        })
    }

    pub fn name(self) -> Result<Vec<u8>> {
        self.text(raw_query!(clGetPlatformInfo, CL_PLATFORM_NAME))
    }

    /// Text that is no version counts as 1.0.
    pub fn version(self) -> Result<Version> {
        let text = self.text(raw_query!(clGetPlatformInfo, CL_PLATFORM_VERSION))?;
        Ok(Version::parse(&text).unwrap_or(Version::V1_0).max(Version::V1_0))
    }

    /// The version after "PoCL" in its own, in tenths. A device of PoCL may pass on another driver's.
    pub fn pocl_version(self) -> Result<Option<u32>> {
        let text = name_text(&self.text(raw_query!(clGetPlatformInfo, CL_PLATFORM_VERSION))?);
        let mut words =
            text.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case("pocl"));
        Ok(words.nth(1).and_then(in_tenths))
    }

    /// The version that the first device's `CL_DRIVER_VERSION` starts with, in tenths, or zero.
    pub fn driver_version(self) -> Result<u32> {
        let Some(device) = self.devices(opencl_sys::CL_DEVICE_TYPE_ALL)?.first().copied() else {
            return Ok(0);
        };
        // SAFETY: root devices stay alive.
        let get = unsafe { getter!(api::clGetDeviceInfo(), device.as_ptr()) };
        reply::variable::<32, _>(raw_query!(clGetDeviceInfo, CL_DRIVER_VERSION), get, 1, |text| {
            Ok(in_tenths(&name_text(text)).unwrap_or(0))
        })
    }

    /// The address of its dispatch table, if it lists `cl_khr_icd`. Each of its handles then points to
    /// such an address.
    pub fn dispatch_table(self) -> Option<usize> {
        let extensions = self.text(raw_query!(clGetPlatformInfo, CL_PLATFORM_EXTENSIONS)).ok()?;
        let is_icd = NameList::from(name_text(&extensions)).contains("cl_khr_icd");
        // SAFETY: the extension demands that word, and platforms stay valid.
        is_icd.then(|| unsafe { self.0.cast::<usize>().read() })
    }

    fn text(self, query: &'static Query) -> Result<Vec<u8>> {
        // SAFETY: platforms stay valid.
        let get = unsafe { getter!(api::clGetPlatformInfo(), self.as_raw()) };
        reply::variable::<32, _>(query, get, 1, |text| Ok(name_bytes(text).to_vec()))
    }
}

/// `25.1.4` gives 251. A minor number counts as 9 at most.
fn in_tenths(version: &str) -> Option<u32> {
    let mut numbers = version.split(|it: char| !it.is_ascii_digit()).map(str::parse::<u32>);
    let (major, minor) = (numbers.next()?.ok()?, numbers.next().and_then(|it| it.ok()));
    major.checked_mul(10)?.checked_add(minor.unwrap_or(0).min(9))
}

// SAFETY: the handle stays valid, and any thread may use it.
unsafe impl Send for RawPlatform {}
// SAFETY: as above.
unsafe impl Sync for RawPlatform {}

/// Notes what all `platforms` have. If the list is empty, every gate checks for itself.
pub(super) fn note_installed(platforms: &[RawPlatform]) {
    let versions = platforms.iter().map(|platform| platform.version().unwrap_or(Version::V1_0));
    OLDEST.store(versions.min().unwrap_or(Version::V1_0).min(newest_callable()).as_raw(), Relaxed);
    SEVERAL_PLATFORMS.store(platforms.len() != 1, Relaxed);
}

/// The library has every function that a version from 1.1 up to this one brought.
pub(crate) fn newest_callable() -> Version {
    let missing = SLOTS
        .iter()
        .zip(SINCE)
        .filter(|(slot, since)| slot.get().is_null() && **since > Version::V1_0);
    Version::from_raw(missing.map(|(_, since)| since.as_raw()).min().unwrap_or(u32::MAX) - 1)
}

#[inline(always)]
pub(crate) fn oldest_installed() -> Version {
    Version::from_raw(OLDEST.load(Relaxed))
}

#[inline(always)]
pub(crate) fn all_platforms_have(version: Version) -> bool {
    oldest_installed() >= version
}

/// Whether a device could be another driver's.
#[inline]
pub(crate) fn several_platforms() -> bool {
    #[cfg(feature = "testing")]
    if super::simulated::in_use() {
        return true;
    }
    SEVERAL_PLATFORMS.load(Relaxed)
}
