//! Giving the same sub-devices for the same partition, so that a loop does not leak them.
//!
//! Under `Fault::SubDeviceFreedEarly` none may be released: any event of its queue still reads it, and
//! nothing tells when the last has gone. Under `Fault::SubDeviceLeaks` a release frees nothing.

use super::Fault;
use crate::error::Result;
use crate::handle::Device;
use crate::loader::lock;
use crate::values::Partition;
use std::sync::Mutex;

/// Each parent with a partition of it, and the parts.
static MADE: Mutex<Vec<(Device, Partition, Vec<Device>)>> = Mutex::new(Vec::new());

/// Returns what `create` makes, which is this `partition` of `parent`.
#[inline]
pub(crate) fn once(
    parent: &Device,
    partition: &Partition,
    create: impl FnOnce() -> Result<Vec<Device>>,
) -> Result<Vec<Device>> {
    if !Fault::SubDeviceFreedEarly.affects(parent)? && !Fault::SubDeviceLeaks.affects(parent)? {
        return create();
    }
    let mut made = lock(&MADE);
    let known = made.iter().position(|(device, how, _)| device == parent && how == partition);
    if known.is_none() {
        made.push((parent.try_clone()?, partition.clone(), create()?));
    }
    made[known.unwrap_or(made.len() - 1)].2.iter().map(Device::try_clone).collect()
}
