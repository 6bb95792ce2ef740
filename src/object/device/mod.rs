//! What a device is and has.

mod partition;

use crate::error::{Result, ensure};
use crate::handle::{Device, Platform};
use crate::info::{DeviceInfo, Param, Value, device, get, platform};
use crate::loader::{api, call, getter};
use crate::values::{DeviceType, Status, Version};
use std::time::Duration;

impl Device {
    /// Returns the devices of this type on every platform. A platform that fails is skipped, and
    /// its error is returned only if no other platform has a device. Calls [`clGetDeviceIDs`].
    ///
    /// [`clGetDeviceIDs`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceIDs
    pub fn all(device_type: DeviceType) -> Result<Vec<Self>> {
        let (mut devices, mut first_error) = (Vec::new(), None);
        for platform in Platform::all()? {
            match platform.devices(device_type) {
                Ok(found) => devices.extend(found),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.filter(|_| devices.is_empty()).map_or(Ok(devices), Err)
    }

    /// Returns the result of the query `P`, one of those in [`info::device`](crate::info::device).
    /// Calls [`clGetDeviceInfo`].
    ///
    /// [`clGetDeviceInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceInfo
    #[doc(alias = "clGetDeviceInfo")]
    #[inline]
    pub fn get_info<P: Param<Device>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetDeviceInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: DeviceInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetDeviceInfo(), self.as_raw())) }
    }

    /// Returns whether the device lists the extension `name`. The whole name must match.
    pub fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(self.get_info::<device::Extensions>()?.contains(name))
    }

    /// Returns the version of an extension, or `None` if the device lacks it or reports no
    /// versions.
    #[inline]
    pub fn extension_version(&self, name: &str) -> Result<Option<Version>> {
        let versions = self.capability::<device::ExtensionsWithVersion>()?;
        Ok(versions.iter().find(|listed| listed.name() == name).map(|listed| listed.version()))
    }

    /// Returns the host's clock, as the device's driver reads it. Calls [`clGetHostTimer`].
    ///
    /// [`clGetHostTimer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetHostTimer
    #[doc(alias = "clGetHostTimer")]
    #[inline]
    pub fn host_timer(&self) -> Result<Duration> {
        let (read, mut host) = (api::clGetHostTimer().on(self)?, 0);
        self.ensure_timers()?;
        // SAFETY: the device is alive and has timers.
        unsafe { call!(read, self.as_raw(), &mut host) }?;
        Ok(Duration::from_nanos(host))
    }

    /// Returns the device's clock and the host's clock, in that order, read at the same instant.
    /// Calls [`clGetDeviceAndHostTimer`].
    ///
    /// [`clGetDeviceAndHostTimer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceAndHostTimer
    #[doc(alias = "clGetDeviceAndHostTimer")]
    #[inline]
    pub fn device_and_host_timer(&self) -> Result<(Duration, Duration)> {
        let (read, mut device, mut host) = (api::clGetDeviceAndHostTimer().on(self)?, 0, 0);
        self.ensure_timers()?;
        // SAFETY: the device is alive and has timers.
        unsafe { call!(read, self.as_raw(), &mut device, &mut host) }?;
        Ok((Duration::from_nanos(device), Duration::from_nanos(host)))
    }

    fn ensure_timers(&self) -> Result<()> {
        let platform = self.get_info::<device::Platform>()?;
        let resolution = platform.get_info::<platform::HostTimerResolution>()?;
        self.ensure_has(resolution > 0, "timers (CL_PLATFORM_HOST_TIMER_RESOLUTION)")
    }

    /// The name, for messages.
    pub(crate) fn label(&self) -> String {
        self.get_info::<device::Name>().unwrap_or_else(|_| format!("{self:?}"))
    }

    /// The answer to `P`, or its empty value from a device that does not know the query.
    pub(crate) fn capability<P: Param<Self, Value: Default>>(&self) -> Result<P::Value> {
        match self.get_info::<P>() {
            Err(error) if error.status() == Some(Status::INVALID_VALUE) => Ok(Default::default()),
            other => other,
        }
    }

    /// Whether the device itself has `version`. It can be older than its platform.
    #[inline]
    pub(crate) fn has_version(&self, version: Version) -> Result<bool> {
        Ok(self.get_info::<device::Version>()?.at_least(version))
    }

    pub(crate) fn ensure_has(&self, present: bool, what: &str) -> Result<()> {
        ensure!(present, Unsupported, "the device {} lacks {what}", self.label());
        Ok(())
    }
}
