//! Splitting a device.

use crate::error::{Result, ensure};
use crate::handle::Device;
use crate::info::device;
use crate::loader::{api, list_handles};
use crate::values::Partition;
use crate::workarounds::sub_devices;

impl Device {
    /// Splits the device into sub-devices. Calls [`clCreateSubDevices`].
    ///
    /// ```
    /// use clhpp::{Device, Partition, info::device};
    ///
    /// for part in Device::get_default()?.partition(&Partition::Equally(1)).unwrap_or_default() {
    ///     assert_eq!(part.get_info::<device::MaxComputeUnits>()?, 1);
    /// }
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clCreateSubDevices`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSubDevices
    #[doc(alias("clCreateSubDevices", "createSubDevices"))]
    #[inline]
    pub fn partition(&self, partition: &Partition) -> Result<Vec<Self>> {
        let create = api::clCreateSubDevices().on(self)?;
        let kind = partition.kind();
        let offered = self.capability::<device::PartitionProperties>()?.contains(&kind);
        self.ensure_has(offered, &format!("{kind} (CL_DEVICE_PARTITION_PROPERTIES)"))?;
        self.ensure_fits(partition)?;
        let mut words = partition.to_words();
        words.push(0);
        sub_devices::once(self, partition, || {
            // SAFETY: the device offers this kind, the list is terminated, and `list_handles` passes
            // room for what it asks for.
            let handles = list_handles(create.name, 0, |room, items, count| unsafe {
                (create.pointer)(self.as_raw(), words.as_ptr(), room, items, count)
            })?;
            // SAFETY: each new sub-device comes with one reference.
            Ok(handles.into_iter().map(|raw| unsafe { Self::adopt(raw) }).collect())
        })
    }

    /// A zero would end the list early or be divided by, and a sum could wrap.
    #[inline]
    pub(crate) fn ensure_fits(&self, partition: &Partition) -> Result<()> {
        let counts = match partition {
            Partition::Equally(units) => std::slice::from_ref(units),
            Partition::ByCounts(counts) => counts,
            Partition::ByAffinityDomain(_) => return Ok(()),
            Partition::Other { kind, .. } => {
                return self.ensure_has(false, &format!("a known way to be split by {kind}"));
            }
        };
        let usable = !counts.is_empty() && !counts.contains(&0);
        ensure!(usable, InvalidInput, "each sub-device needs at least one compute unit");
        let asked: u64 = counts.iter().map(|&count| u64::from(count)).sum();
        let units = self.get_info::<device::MaxComputeUnits>()?;
        ensure!(asked <= units.into(), InvalidInput, "{asked} compute units asked of {units}");
        Ok(())
    }
}
