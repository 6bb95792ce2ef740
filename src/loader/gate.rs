//! Version gates. A symbol in the library says nothing about the driver behind it.

use super::api;
use super::call::{Function, Raw, list_handles};
use super::reply::{self, getter, raw_query};
use super::table::Optional;
use crate::error::{Error, Result, error};
use crate::values::version::Version;
use crate::values::wire::name_bytes;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The version of the oldest platform. Whatever it has needs no further check.
static OLDEST: AtomicU32 = AtomicU32::new(0);
static SEVERAL_PLATFORMS: AtomicBool = AtomicBool::new(true);

/// A platform's handle, which is valid for as long as the process lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RawPlatform(NonNull<c_void>);

/// Something that belongs to a platform.
pub(crate) trait OnPlatform {
    fn raw_platform(&self) -> Result<RawPlatform>;

    /// Whether the platform has `version` of OpenCL.
    #[inline]
    fn platform_has(&self, version: Version) -> Result<bool> {
        Ok(all_platforms_have(version) || self.raw_platform()?.version()? >= version)
    }
}

impl OnPlatform for RawPlatform {
    fn raw_platform(&self) -> Result<RawPlatform> {
        Ok(*self)
    }
}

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

    /// Text that is no version counts as 1.0.
    pub fn version(self) -> Result<Version> {
        // SAFETY: platforms stay valid.
        let ask = unsafe { getter!(api::clGetPlatformInfo(), self.0.as_ptr()) };
        let query = raw_query!(clGetPlatformInfo, CL_PLATFORM_VERSION);
        reply::variable::<32, _>(query, ask, 1, |text| {
            Ok(Version::parse(name_bytes(text)).unwrap_or(Version::V1_0).max(Version::V1_0))
        })
    }
}

/// Notes what all platforms have. If they cannot be asked, every gate checks for itself.
///
/// # Safety
/// The table must be filled.
pub(super) unsafe fn survey_platforms() {
    // SAFETY: the table is filled.
    let platforms = unsafe { RawPlatform::all() }.unwrap_or_default();
    let versions = platforms.iter().map(|platform| platform.version().unwrap_or(Version::V1_0));
    let mut oldest = versions.min().unwrap_or(Version::V1_0);
    // Counting devices is the one hot path behind a gate; this spares it the test for a symbol.
    if api::clRetainDevice().pointer.is_none() || api::clReleaseDevice().pointer.is_none() {
        oldest = oldest.min(Version::V1_1);
    }
    OLDEST.store(oldest.as_raw(), Relaxed);
    SEVERAL_PLATFORMS.store(platforms.len() != 1, Relaxed);
}

#[inline(always)]
pub(crate) fn all_platforms_have(version: Version) -> bool {
    OLDEST.load(Relaxed) >= version.as_raw()
}

/// Whether a device could be another driver's.
#[inline]
pub(crate) fn several_platforms() -> bool {
    SEVERAL_PLATFORMS.load(Relaxed)
}

impl<F> Optional<F> {
    /// The function, if the library and the platform of `object` both have it.
    #[inline]
    pub fn on(self, object: &(impl OnPlatform + ?Sized)) -> Result<Function<F>> {
        if !all_platforms_have(self.since) {
            require(object.raw_platform()?, self.since, self.name)?;
        }
        match self.pointer {
            Some(pointer) => Ok(Function { name: self.name, pointer }),
            None => Err(missing_symbol(self.name, self.since)),
        }
    }
}

#[cold]
fn require(platform: RawPlatform, needed: Version, name: &'static str) -> Result<()> {
    let found = platform.version()?;
    if found >= needed {
        return Ok(());
    }
    let (needed, found) = (short(needed), short(found));
    Err(error!(Unsupported, "{name} needs OpenCL {needed}; the platform has {found}").in_call(name))
}

#[cold]
fn missing_symbol(name: &'static str, since: Version) -> Error {
    error!(Unsupported, "the OpenCL library lacks {name}, of OpenCL {}", short(since)).in_call(name)
}

fn short(version: Version) -> String {
    format!("{}.{}", version.major(), version.minor())
}
