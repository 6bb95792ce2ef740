//! Queues that kernels fill.

use super::create_queue;
use crate::error::Result;
use crate::handle::{CommandQueue, Context, Device, DeviceCommandQueue};
use crate::info::{Param, QueueInfo, Value, device, get, queue};
use crate::loader::{api, call, getter};
use crate::values::Version;
use crate::values::device::{DeviceEnqueueCapabilities as Capabilities, QueueProperties};

impl DeviceCommandQueue {
    /// Creates an on-device queue of `size` bytes, or of the device's preferred size for `None`.
    /// `ON_DEVICE` and `OUT_OF_ORDER` are always set. Add `ON_DEVICE_DEFAULT` to create the queue
    /// that `get_default_queue()` returns in a kernel. Calls
    /// [`clCreateCommandQueueWithProperties`].
    ///
    /// [`clCreateCommandQueueWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueueWithProperties
    #[inline]
    pub fn new(
        context: &Context,
        device: &Device,
        properties: QueueProperties,
        size: Option<u32>,
    ) -> Result<Self> {
        ensure_capability(device, Capabilities::SUPPORTED)?;
        let properties = properties | QueueProperties::ON_DEVICE | QueueProperties::OUT_OF_ORDER;
        let mut list = vec![[opencl_sys::CL_QUEUE_PROPERTIES.into(), properties.bits()]];
        list.extend(size.map(|size| [opencl_sys::CL_QUEUE_SIZE.into(), size.into()]));
        // SAFETY: the device has on-device queues, and the queue comes with one reference.
        unsafe { create_queue(context, device, list.as_flattened()).map(|raw| Self::adopt(raw)) }
    }

    /// Returns the result of the query `P`, one of those in [`info::queue`](crate::info::queue).
    /// Calls [`clGetCommandQueueInfo`].
    ///
    /// [`clGetCommandQueueInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetCommandQueueInfo
    #[doc(alias = "clGetCommandQueueInfo")]
    #[inline]
    pub fn get_info<P: Param<CommandQueue>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetCommandQueueInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: QueueInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetCommandQueueInfo(), self.as_raw())) }
    }

    /// Makes this the default queue of its device. Calls [`clSetDefaultDeviceCommandQueue`].
    ///
    /// [`clSetDefaultDeviceCommandQueue`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetDefaultDeviceCommandQueue
    #[doc(alias = "clSetDefaultDeviceCommandQueue")]
    #[inline]
    pub fn update_default(&self) -> Result<()> {
        let context = self.get_info::<queue::Context>()?;
        let device = self.get_info::<queue::Device>()?;
        let set = api::clSetDefaultDeviceCommandQueue().on(&device)?;
        ensure_capability(&device, Capabilities::REPLACEABLE_DEFAULT)?;
        // SAFETY: the three objects are alive and belong together.
        unsafe { call!(set, context.as_raw(), device.as_raw(), self.as_raw()) }
    }
}

/// OpenCL 2 demands all of them, and 3.0 made them optional.
#[inline]
fn ensure_capability(device: &Device, needed: Capabilities) -> Result<()> {
    let present = match device.has_version(Version::V3_0)? {
        true => device.capability::<device::DeviceEnqueueCapabilities>()?.contains(needed),
        false => device.has_version(Version::V2_0)?,
    };
    let what = format!("on-device queues ({needed} in CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)");
    device.ensure_has(present, &what)
}
