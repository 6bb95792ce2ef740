//! Filtering and ranking devices.

use super::device_override::Override;
use super::identity::DeviceIdentity;
use super::ranking;
use crate::error::{Result, ensure};
use crate::handle::{Device, Platform};
use crate::info::{device, platform};
use crate::values::{DeviceType, Version};
use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

/// Chooses the best device that meets your requirements, from all platforms.
///
/// Discrete GPUs rank first, then integrated GPUs, accelerators, CPUs and the rest. Emulators and
/// devices with no compiler come last. If several drivers offer one GPU, its vendor's is preferred.
/// Between platforms, more memory wins. Within one, the higher product of compute units and clock does.
///
/// The environment variable `CLHPP_DEVICE` narrows the choice further. It ignores case, and takes
/// these values:
///
/// | Value | Means |
/// |---|---|
/// | `gpu`, `cpu`, `accelerator`, `custom` | Devices of that type |
/// | `0` to `99` | The device at that position in the list of all devices, which errors print |
/// | A [`DeviceIdentity`] | That device |
/// | Other text | Devices whose name, or whose platform's name, contains that text |
///
/// ```
/// use clhpp::{Version, engine::DeviceSelector};
///
/// let device = DeviceSelector::new().min_version(Version::V1_2).min_memory(64 << 20).best()?;
///
/// let error = DeviceSelector::new().extension("cl_acme_warp_drive").best().unwrap_err();
/// assert!(error.to_string().contains("it lacks cl_acme_warp_drive"));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct DeviceSelector {
    platform: Option<Platform>,
    device_type: Option<DeviceType>,
    min_version: Option<Version>,
    extensions: Vec<String>,
    min_memory: Option<u64>,
    identity: Option<DeviceIdentity>,
    vendor: Option<String>,
    filters: Vec<Arc<Filter>>,
    rankings: Vec<Arc<Sort>>,
}

type Filter = dyn Fn(&Device) -> Result<bool> + Send + Sync;
type Sort = dyn Fn(&mut [Device]) + Send + Sync;

impl fmt::Debug for DeviceSelector {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceSelector")
            .field("platform", &self.platform)
            .field("device_type", &self.device_type)
            .field("min_version", &self.min_version)
            .field("extensions", &self.extensions)
            .field("min_memory", &self.min_memory)
            .field("identity", &self.identity)
            .field("vendor", &self.vendor)
            .finish_non_exhaustive()
    }
}

impl DeviceSelector {
    /// Creates a selector that accepts every available device.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts only the devices of `platform`.
    #[inline]
    pub fn platform(self, platform: Platform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    /// Accepts only devices of one of these types. `DEFAULT` stands for the default device of each
    /// platform.
    #[inline]
    pub fn device_type(self, types: DeviceType) -> Self {
        Self { device_type: Some(types), ..self }
    }

    /// Accepts only devices that support this OpenCL version or a later one.
    #[inline]
    pub fn min_version(self, version: Version) -> Self {
        Self { min_version: Some(version), ..self }
    }

    /// Accepts only devices that have this extension. Call it again to require several.
    #[inline]
    pub fn extension(mut self, name: &str) -> Self {
        self.extensions.push(name.into());
        self
    }

    /// Accepts only devices with at least this many bytes of global memory.
    #[inline]
    pub fn min_memory(self, bytes: u64) -> Self {
        Self { min_memory: Some(bytes), ..self }
    }

    /// Accepts only the device that has this identity.
    #[inline]
    pub fn identity(self, identity: DeviceIdentity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    /// Accepts only devices whose [`Vendor`](device::Vendor) contains `name`, ignoring case.
    /// `"AMD"` also matches "Advanced Micro Devices".
    ///
    /// ```
    /// let error = clhpp::engine::DeviceSelector::new().vendor("Acme").best().unwrap_err();
    /// assert!(error.to_string().contains("not Acme"));
    /// ```
    #[inline]
    pub fn vendor(self, name: &str) -> Self {
        Self { vendor: Some(name.into()), ..self }
    }

    /// Accepts only devices for which `accept` returns `true`. Earlier filters still apply. A
    /// device is skipped if `accept` returns an error for it.
    ///
    /// ```
    /// use clhpp::{engine::DeviceSelector, info::device};
    ///
    /// let device = DeviceSelector::new()
    ///     .filter(|device| Ok(device.get_info::<device::LocalMemSize>()? >= 16 << 10))
    ///     .best()?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    pub fn filter(
        mut self,
        accept: impl Fn(&Device) -> Result<bool> + Send + Sync + 'static,
    ) -> Self {
        self.filters.push(Arc::new(accept));
        self
    }

    /// Ranks devices with a greater key first, and those for which `key` fails last. If you call it
    /// again, the later key breaks the ties of the earlier one. The usual ranking breaks any ties
    /// that remain.
    ///
    /// ```
    /// use clhpp::{Device, engine::DeviceSelector, info::device};
    ///
    /// let roomiest = DeviceSelector::new().rank_by(Device::get_info::<device::GlobalMemSize>).best()?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    pub fn rank_by<K: Ord>(
        mut self,
        key: impl Fn(&Device) -> Result<K> + Send + Sync + 'static,
    ) -> Self {
        let sort = move |devices: &mut [Device]| {
            devices.sort_by_cached_key(|device| Reverse(key(device).ok()))
        };
        self.rankings.push(Arc::new(sort));
        self
    }

    /// Returns the best device that meets the requirements, which is the first one of
    /// [`ranked`](Self::ranked).
    #[inline]
    pub fn best(&self) -> Result<Device> {
        Ok(self.ranked()?.swap_remove(0))
    }

    /// Returns every device that meets the requirements, with the best first. A platform or device
    /// whose queries fail is skipped.
    ///
    /// # Errors
    /// It returns [`NoDevice`](crate::ErrorKind::NoDevice) if no device fits. The message lists
    /// each device and why it was rejected.
    #[inline]
    pub fn ranked(&self) -> Result<Vec<Device>> {
        let (platforms, wanted) = (Platform::all()?, Override::from_environment());
        ensure!(!platforms.is_empty(), NoDevice, "there is no OpenCL device: no driver was found");
        let (mut fitting, mut passed_over, mut index) = (Vec::new(), String::new(), 0);
        for platform in &platforms {
            let name = || platform.get_info::<platform::Name>().unwrap_or_else(|_| "?".into());
            let devices = platform.devices(DeviceType::ALL);
            if !devices.as_ref().is_ok_and(|devices| !devices.is_empty()) {
                let why = devices.as_ref().err().map_or("no device".into(), ToString::to_string);
                passed_over += &format!("\n  -: platform {}: {why}", name());
            }
            for device in devices.unwrap_or_default() {
                let mismatches = self.mismatches(index, &device, wanted.as_ref());
                match mismatches.unwrap_or_else(|error| vec![error.to_string()]).join("; ") {
                    none if none.is_empty() => fitting.push(device),
                    why => {
                        let identities = DeviceIdentity::of(&device).unwrap_or_default();
                        let ids: String = identities.iter().map(|id| format!(", {id}")).collect();
                        let (label, platform) = (device.label(), name());
                        passed_over += &format!("\n  {index}: {label} ({platform}{ids}): {why}");
                    }
                }
                index += 1;
            }
        }
        ensure!(!fitting.is_empty(), NoDevice, "no OpenCL device fits:{passed_over}");
        let mut fitting = ranking::sorted(fitting);
        // The sorts are stable, so the one that comes last counts most.
        self.rankings.iter().rev().for_each(|sort| sort(&mut fitting));
        Ok(fitting)
    }

    #[inline]
    fn mismatches(
        &self,
        index: usize,
        device: &Device,
        wanted: Option<&Override>,
    ) -> Result<Vec<String>> {
        let mut found = Vec::new();
        if !device.get_info::<device::Available>()? {
            found.push("it is not available".into());
        }
        if let Some(platform) = &self.platform
            && device.get_info::<device::Platform>()? != *platform
        {
            found.push("it is on another platform".into());
        }
        if let Some(types) = self.device_type
            && let own = device.get_info::<device::Type>()?
            && !own.intersects(types)
            && !(types.contains(DeviceType::DEFAULT) && is_default(device)?)
        {
            found.push(format!("its type is {own}, not {types}"));
        }
        if let Some(least) = self.min_version
            && let own = device.get_info::<device::Version>()?
            && !own.at_least(least)
        {
            found.push(format!("it has {own}, not {}.{}", least.major(), least.minor()));
        }
        for extension in &self.extensions {
            if !device.has_extension(extension)? {
                found.push(format!("it lacks {extension}"));
            }
        }
        if let Some(least) = self.min_memory
            && let own = device.get_info::<device::GlobalMemSize>()?
            && own < least
        {
            found.push(format!("it has {own} bytes of memory, not {least}"));
        }
        if let Some(identity) = self.identity
            && !DeviceIdentity::of(device)?.contains(&identity)
        {
            found.push(format!("it is not {identity}"));
        }
        if let Some(vendor) = &self.vendor
            && let own = device.get_info::<device::Vendor>()?
            && !is_vendor(&own, vendor)
        {
            found.push(format!("its vendor is {own}, not {vendor}"));
        }
        if let Some(wanted) = wanted {
            found.extend(wanted.mismatch(index, device)?);
        }
        // A filter may rely on the conditions before it, such as the extension of a query.
        for (number, filter) in (1..).zip(&self.filters) {
            if found.is_empty() && !filter(device)? {
                found.push(format!("filter {number} refused it"));
            }
        }
        Ok(found)
    }
}

/// No device has `DEFAULT` in its own type, so its platform is asked. If that names none, it is the first.
#[inline]
fn is_default(device: &Device) -> Result<bool> {
    let platform = device.get_info::<device::Platform>()?;
    let candidates = [platform.devices(DeviceType::DEFAULT)?, platform.devices(DeviceType::ALL)?];
    Ok(candidates.iter().flatten().next() == Some(device))
}

#[inline]
fn is_vendor(own: &str, wanted: &str) -> bool {
    let (own, wanted) = (own.to_lowercase(), wanted.trim().to_lowercase());
    own.contains(&wanted) || (wanted == "amd" && own.contains("advanced micro devices"))
}
