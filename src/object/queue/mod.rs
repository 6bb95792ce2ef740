//! Making and draining host queues.

mod on_device;

use crate::error::{Result, ensure};
use crate::faults::Fault;
use crate::handle::{CommandQueue, Context, Device, Event};
use crate::info::{Param, QueueInfo, Value, device, get};
use crate::loader::{api, call, create, getter, if_supported, returned_null};
use crate::object::{ListsExtensions, ensure_same_platform};
use crate::state::OnPlatform;
use crate::values::{QueueProperties, Version};
use std::ffi::c_void;
use std::ptr::NonNull;

impl CommandQueue {
    /// An in-order queue.
    #[inline]
    pub fn new(context: &Context, device: &Device) -> Result<Self> {
        Self::with_properties(context, device, QueueProperties::empty())
    }

    /// A queue that profiles, runs out of order, or both.
    /// C: `clCreateCommandQueueWithProperties`, or `clCreateCommandQueue` before 2.0.
    #[doc(alias("clCreateCommandQueueWithProperties", "clCreateCommandQueue"))]
    #[inline]
    pub fn with_properties(
        context: &Context,
        device: &Device,
        properties: QueueProperties,
    ) -> Result<Self> {
        let on_device = QueueProperties::ON_DEVICE | QueueProperties::ON_DEVICE_DEFAULT;
        let on_host = !properties.intersects(on_device);
        ensure!(on_host, InvalidInput, "an on-device queue is made by `DeviceCommandQueue::new`");
        ensure_same_platform(context, device)?;
        let list = [opencl_sys::CL_QUEUE_PROPERTIES.into(), properties.bits(), 0];
        if !properties.is_empty() {
            let missing = properties - device.get_info::<device::QueueOnHostProperties>()?;
            device.ensure_has(missing.is_empty(), &format!("queues with {missing}"))?;
        }
        let (context, raw) = (context.as_raw(), device.as_raw());
        // SAFETY: both objects are alive, the list is terminated, and the queue comes with one
        // reference.
        unsafe {
            match if_supported(api::clCreateCommandQueueWithProperties().on(device))? {
                Some(new) if properties.is_empty() => create!(new, context, raw, std::ptr::null()),
                Some(new) => create!(new, context, raw, list.as_ptr()),
                None => create!(api::clCreateCommandQueue().on(device)?, context, raw, list[1]),
            }
            .map(|raw| Self::adopt(raw))
        }
    }

    /// A queue from keys and values, such as priority hints, without the final zero.
    /// C: `clCreateCommandQueueWithProperties`, or `clCreateCommandQueueWithPropertiesKHR` before 2.0.
    ///
    /// # Safety
    /// The list must be well formed and describe a host queue, and the device must support each property.
    #[doc(alias = "clCreateCommandQueueWithPropertiesKHR")]
    #[inline]
    pub unsafe fn with_property_list(
        context: &Context,
        device: &Device,
        properties: &[u64],
    ) -> Result<Self> {
        // SAFETY: the caller guarantees the list, and the queue comes with one reference.
        unsafe { create_queue(context, device, properties).map(|raw| Self::adopt(raw)) }
    }

    /// Asks a query of [`info::queue`](crate::info::queue). C: `clGetCommandQueueInfo`.
    #[doc(alias = "clGetCommandQueueInfo")]
    #[inline]
    pub fn get_info<P: Param<CommandQueue>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetCommandQueueInfo(), self.as_raw())) }
    }

    /// Like [`get_info`](Self::get_info), for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: QueueInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetCommandQueueInfo(), self.as_raw())) }
    }

    /// Sends what is queued to the device. C: `clFlush`.
    #[doc(alias = "clFlush")]
    #[inline]
    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { call!(api::clFlush(), self.as_raw()) }
    }

    /// Waits for all that is queued. C: `clFinish`.
    #[doc(alias = "clFinish")]
    #[inline]
    pub fn finish(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { call!(api::clFinish(), self.as_raw()) }?;
        if Fault::BlockingCallReturnsEarly.is_in_use() { self.finish_flushed() } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn finish_flushed(&self) -> Result<()> {
        if !Fault::BlockingCallReturnsEarly.affects(self)? {
            return Ok(());
        }
        let (enqueue, mut raw) =
            (api::clEnqueueMarkerWithWaitList().on(self)?, std::ptr::null_mut());
        // SAFETY: the queue is alive, and there is room for the event, which comes with one reference.
        let marker = unsafe {
            call!(enqueue, self.as_raw(), 0, std::ptr::null(), &mut raw)?;
            Event::adopt(NonNull::new(raw).ok_or_else(|| returned_null(enqueue.name))?)
        };
        marker.wait()
    }

    /// Turns properties on or off, and returns the old ones. Only OpenCL 1.0 has it.
    /// C: `clSetCommandQueueProperty`.
    ///
    /// # Safety
    /// No other thread may use the queue meanwhile.
    #[doc(alias = "clSetCommandQueueProperty")]
    #[deprecated = "OpenCL 1.1 removed it; use `CommandQueue::with_properties`"]
    #[inline]
    pub unsafe fn set_properties(
        &self,
        properties: QueueProperties,
        enable: bool,
    ) -> Result<QueueProperties> {
        let removed = self.platform_has(Version::V1_1)?;
        ensure!(!removed, Unsupported, "clSetCommandQueueProperty exists only in OpenCL 1.0");
        let (set, mut old) = (api::clSetCommandQueueProperty().on(self)?, 0);
        // SAFETY: the queue is alive, and the caller keeps other threads away.
        unsafe { call!(set, self.as_raw(), properties.bits(), enable.into(), &mut old) }?;
        Ok(QueueProperties::from_bits_retain(old))
    }
}

/// # Safety
/// The device must support each property.
#[inline]
pub(crate) unsafe fn create_queue(
    context: &Context,
    device: &Device,
    properties: &[u64],
) -> Result<NonNull<c_void>> {
    ensure_same_platform(context, device)?;
    let core = api::clCreateCommandQueueWithProperties().on(device);
    let list = [properties, &[0]].concat();
    // SAFETY: the two functions have one signature, the objects are alive, the list is terminated.
    unsafe {
        let name = "clCreateCommandQueueWithPropertiesKHR";
        let new = device.core_or_extension(core, "cl_khr_create_command_queue", name)?;
        create!(new, context.as_raw(), device.as_raw(), list.as_ptr())
    }
}
