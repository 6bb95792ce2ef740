//! Splits a device before OpenCL 1.2, through `cl_ext_device_fission`. This module needs the
//! feature `fission`.

use crate::error::{Result, ensure};
use crate::handle::Device;
use crate::info::device;
use crate::loader::{Raw, list_handles};
use crate::object::ListsExtensions;
use crate::values::{FissionDomain, FissionKind, Partition};

const CL_PARTITION_BY_NAMES_LIST_END_EXT: u64 = u64::MAX;

type Create = unsafe extern "system" fn(Raw, *const u64, u32, *mut Raw, *mut u32) -> i32;

/// How to split a device. From OpenCL 1.2 on, [`Partition`] offers most of the same choices.
///
/// ```
/// use clhpp::{Device, ext::fission::Fission};
///
/// match Device::get_default()?.fission(&Fission::Equally(1)) {
///     Ok(parts) => assert!(!parts.is_empty()),
///     Err(error) => assert!(error.to_string().contains("cl_ext_device_fission")),
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fission {
    /// Creates as many sub-devices as fit, each with this many compute units.
    Equally(u32),
    /// Creates one sub-device for each entry, with that many compute units.
    ByCounts(Vec<u32>),
    /// Creates one sub-device from the compute units that have these indices.
    ByNames(Vec<u32>),
    /// Creates one sub-device for each group of compute units that share this level of memory.
    ByAffinityDomain(FissionDomain),
}

impl Device {
    /// Splits the device into sub-devices. It needs the feature `fission`. Calls
    /// [`clCreateSubDevicesEXT`]. Before OpenCL 1.2, the sub-devices are counted with
    /// [`clRetainDeviceEXT`] and [`clReleaseDeviceEXT`].
    ///
    /// [`clCreateSubDevicesEXT`]: https://registry.khronos.org/OpenCL/extensions/ext/cl_ext_device_fission.txt
    /// [`clRetainDeviceEXT`]: https://registry.khronos.org/OpenCL/extensions/ext/cl_ext_device_fission.txt
    /// [`clReleaseDeviceEXT`]: https://registry.khronos.org/OpenCL/extensions/ext/cl_ext_device_fission.txt
    #[doc(alias("clCreateSubDevicesEXT", "clRetainDeviceEXT", "clReleaseDeviceEXT"))]
    pub fn fission(&self, how: &Fission) -> Result<Vec<Self>> {
        // SAFETY: that is the function's signature.
        let create =
            unsafe { self.look_up::<Create>("cl_ext_device_fission", "clCreateSubDevicesEXT") }?;
        let ended = |numbers: &[u32], end| numbers.iter().map(|&n| n.into()).chain([end]).collect();
        let (kind, values): (_, Vec<u64>) = match how {
            &Fission::Equally(units) => {
                self.ensure_fits(&Partition::Equally(units))?;
                (FissionKind::EQUALLY, vec![units.into()])
            }
            Fission::ByCounts(counts) => {
                self.ensure_fits(&Partition::ByCounts(counts.clone()))?;
                (FissionKind::BY_COUNTS, ended(counts, 0))
            }
            Fission::ByNames(names) => {
                let units = self.get_info::<device::MaxComputeUnits>()?;
                let exist = !names.is_empty() && names.iter().all(|&name| name < units);
                ensure!(exist, InvalidInput, "{names:?} is no choice among {units} compute units");
                (FissionKind::BY_NAMES, ended(names, CL_PARTITION_BY_NAMES_LIST_END_EXT))
            }
            Fission::ByAffinityDomain(domain) => {
                ensure!(domain.name().is_some(), InvalidInput, "{domain} is no affinity domain");
                (FissionKind::BY_AFFINITY_DOMAIN, vec![domain.as_raw()])
            }
        };
        let offered = self.capability::<device::PartitionTypesExt>()?.contains(&kind);
        self.ensure_has(offered, &format!("{kind} in CL_DEVICE_PARTITION_TYPES_EXT"))?;
        let list = [&[kind.as_raw()], &values[..], &[0]].concat();
        // SAFETY: the device offers this kind, the list is terminated, `list_handles` passes room for
        // what it asks for, and each sub-device comes with one reference.
        unsafe {
            let ask = |room, parts, made| {
                (create.pointer)(self.as_raw(), list.as_ptr(), room, parts, made)
            };
            Ok(list_handles(create.name, 0, ask)?.into_iter().map(|raw| Self::adopt(raw)).collect())
        }
    }
}
