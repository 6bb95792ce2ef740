//! Making and draining host queues.

pub(crate) mod hint;
mod on_device;

use crate::error::{Result, ensure, error};
use crate::handle::{CommandQueue, Context, Device};
use crate::info::{Param, QueueInfo, Value, device, get};
use crate::loader::{api, call, create, getter, if_supported};
use crate::object::{ListsExtensions, ensure_same_platform};
use crate::object::{explain, unreported};
use crate::state::OnPlatform;
use crate::state::platform::waits_need_care;
use crate::values::{QueueProperties, Version};
use crate::workarounds::waits;
use hint::QueueHint;
use std::ffi::c_void;
use std::ptr::{self, NonNull};

impl CommandQueue {
    /// Creates an in-order queue for `device`. Calls [`clCreateCommandQueueWithProperties`], or
    /// [`clCreateCommandQueue`] before OpenCL 2.0.
    ///
    /// [`clCreateCommandQueueWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueueWithProperties
    /// [`clCreateCommandQueue`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueue
    #[inline]
    pub fn new(context: &Context, device: &Device) -> Result<Self> {
        Self::with_properties(context, device, QueueProperties::empty())
    }

    /// Creates a queue with profiling, out-of-order execution, or both. Calls
    /// [`clCreateCommandQueueWithProperties`], or [`clCreateCommandQueue`] before OpenCL 2.0.
    ///
    /// [`clCreateCommandQueueWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueueWithProperties
    /// [`clCreateCommandQueue`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueue
    #[doc(alias("clCreateCommandQueueWithProperties", "clCreateCommandQueue"))]
    pub fn with_properties(
        context: &Context,
        device: &Device,
        properties: QueueProperties,
    ) -> Result<Self> {
        ensure_same_platform(context, device)?;
        let list = [opencl_sys::CL_QUEUE_PROPERTIES.into(), properties.bits(), 0];
        ensure_host_properties(device, properties)?;
        let explained = |error| explain::new_queue(error, context, device);
        let (context, raw) = (context.as_raw(), device.as_raw());
        // SAFETY: both objects are alive, the list is terminated, and the queue comes with one
        // reference.
        unsafe {
            match if_supported(api::clCreateCommandQueueWithProperties().on(device))? {
                Some(new) if properties.is_empty() => create!(new, context, raw, ptr::null()),
                Some(new) => create!(new, context, raw, list.as_ptr()),
                None => create!(api::clCreateCommandQueue().on(device)?, context, raw, list[1]),
            }
            .map(|raw| Self::adopt(raw))
            .map_err(explained)
        }
    }

    /// Creates a queue with a priority, a throttle, or both. It returns
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the device lacks the extension for a hint.
    /// Calls [`clCreateCommandQueueWithProperties`].
    ///
    /// ```
    /// use clhpp::{CommandQueue, Context, Device, QueueHint, QueueProperties};
    ///
    /// let (context, device) = (Context::get_default()?, Device::get_default()?);
    /// let hints = [QueueHint::LowPriority, QueueHint::LowThrottle];
    /// let background = CommandQueue::with_hints(context, device, QueueProperties::empty(), &hints)
    ///     .or_else(|_| CommandQueue::new(context, device))?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clCreateCommandQueueWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueueWithProperties
    #[doc(alias("CL_QUEUE_PRIORITY_KHR", "CL_QUEUE_THROTTLE_KHR"))]
    #[inline]
    pub fn with_hints(
        context: &Context,
        device: &Device,
        properties: QueueProperties,
        hints: &[QueueHint],
    ) -> Result<Self> {
        if hints.is_empty() {
            return Self::with_properties(context, device, properties);
        }
        ensure_host_properties(device, properties)?;
        let mut pairs = vec![[opencl_sys::CL_QUEUE_PROPERTIES.into(), properties.bits()]];
        for hint in hints {
            let (extension, pair) = hint.property();
            let is_new = pairs.iter().all(|[key, _]| *key != pair[0]);
            ensure!(is_new, InvalidInput, "{hints:?} has two priorities or two throttles");
            device.ensure_has(device.has_extension(extension)?, extension)?;
            pairs.push(pair);
        }
        // SAFETY: the list describes a host queue, and the device has each property, which comes once.
        unsafe { Self::with_property_list(context, device, pairs.as_flattened()) }
    }

    /// Returns the queue's context, without calling the driver.
    ///
    /// ```
    /// let queue = clhpp::CommandQueue::get_default()?;
    /// let buffer = clhpp::Buffer::<f32>::zeroed(queue.context()?, 16)?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[inline]
    pub fn context(&self) -> Result<&Context> {
        // SAFETY: this is an owner of the queue, and a `Context` is a transparent wrapper.
        let held =
            unsafe { self.id().parents().map(|(context, _)| &*ptr::from_ref(context).cast()) };
        held.ok_or_else(|| error!(BadReply, "the driver did not name the context of {self:?}"))
    }

    /// Returns the queue's device, without calling the driver.
    ///
    /// ```
    /// let queue = clhpp::CommandQueue::get_default()?;
    /// let second = clhpp::CommandQueue::new(queue.context()?, queue.device()?)?;
    /// assert_eq!(second.device()?, clhpp::Device::get_default()?);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[inline]
    pub fn device(&self) -> Result<&Device> {
        // SAFETY: this is an owner of the queue, and a `Device` is a transparent wrapper.
        let held = unsafe {
            self.id()
                .parents()
                .and_then(|(_, device)| Some(&*ptr::from_ref(device.as_ref()?).cast()))
        };
        held.ok_or_else(|| error!(BadReply, "the driver did not name the device of {self:?}"))
    }

    /// Creates a queue from a list of keys and values. Leave out the terminating zero. Calls
    /// [`clCreateCommandQueueWithProperties`], or [`clCreateCommandQueueWithPropertiesKHR`] before
    /// OpenCL 2.0.
    ///
    /// # Safety
    /// The list must be well formed and describe a host queue, and the device must support each
    /// property.
    ///
    /// [`clCreateCommandQueueWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueueWithProperties
    /// [`clCreateCommandQueueWithPropertiesKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateCommandQueueWithPropertiesKHR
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

    /// Sends all enqueued commands to the device, without waiting for them. Calls [`clFlush`].
    ///
    /// [`clFlush`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clFlush
    #[doc(alias = "clFlush")]
    #[inline]
    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { call!(api::clFlush(), self.as_raw()) }
    }

    /// Blocks until all enqueued commands have completed. Calls [`clFinish`].
    ///
    /// [`clFinish`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clFinish
    #[doc(alias = "clFinish")]
    #[inline]
    pub fn finish(&self) -> Result<()> {
        #[cold]
        fn carefully(queue: &CommandQueue) -> Result<()> {
            unreported::around(queue, true, || queue.finish_quietly())
        }
        if waits_need_care() {
            return carefully(self);
        }
        // SAFETY: the queue is alive.
        unsafe { call!(api::clFinish(), self.as_raw()) }
    }

    /// Finishes, and leaves the faults of kernels for a wait of the program's to report.
    #[inline]
    pub(crate) fn finish_quietly(&self) -> Result<()> {
        waits::finish(self)
    }

    /// Turns properties on or off, and returns the previous ones. Only OpenCL 1.0 supports this.
    /// Calls [`clSetCommandQueueProperty`].
    ///
    /// # Safety
    /// No other thread may use the queue during the call.
    ///
    /// [`clSetCommandQueueProperty`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetCommandQueueProperty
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

fn ensure_host_properties(device: &Device, properties: QueueProperties) -> Result<()> {
    let on_device = QueueProperties::ON_DEVICE | QueueProperties::ON_DEVICE_DEFAULT;
    let on_host = !properties.intersects(on_device);
    ensure!(on_host, InvalidInput, "an on-device queue is made by `DeviceCommandQueue::new`");
    if !properties.is_empty() {
        let missing = properties - device.get_info::<device::QueueOnHostProperties>()?;
        device.ensure_has(missing.is_empty(), &format!("queues with {missing}"))?;
    }
    Ok(())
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
            .map_err(|error| explain::new_queue(error, context, device))
    }
}
