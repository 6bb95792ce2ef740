//! Buffers with a fixed address on the device, through `cl_ext_buffer_device_address`. This module
//! needs the feature `device-address`.

use super::functions::functions;
use crate::error::{Result, error};
use crate::handle::{Context, Device, Kernel};
use crate::info::mem;
use crate::loader::Raw;
use crate::object::explain::Given;
use crate::object::{ArgSlot, ArgValue, Buffer, InContext, KernelArg, MemoryBuilder, Void, fits};
use crate::values::{Version, within};
use crate::vector::KernelValue;
use bytemuck::Pod;
use std::marker::PhantomData;

const EXTENSION: &str = "cl_ext_buffer_device_address";
const CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT: u64 = 0x5000;
const CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: u32 = 0x5002;

// Before 1.0.2 the address was passed by pointer.
functions! {
    Functions for EXTENSION, oldest Some(Version::new(1, 0, 2));
    clSetKernelArgDevicePointerEXT(Raw, u32, u64) -> i32;
}

fn ensure_offered(context: &Context) -> Result<()> {
    Functions::of(&context.device_with(EXTENSION, |device| device.has_extension(EXTENSION))?)
        .map(drop)
}

/// The address of a buffer's element on one device. Its C type is `cl_mem_device_address_ext`, and
/// passing it to a kernel calls [`clSetKernelArgDevicePointerEXT`].
///
/// You can pass it to a kernel in place of a `Buffer<T>`. The driver then does not keep the buffer
/// alive, so the rules for SVM in [`Kernel::launch`] apply to that buffer.
///
/// ```
/// use clhpp::{Buffer, Context, Device};
///
/// let device = Device::get_default()?;
/// let Ok(builder) = Buffer::<u32>::addressable(Context::get_default()?) else { return Ok(()) };
/// let buffer = builder.zeroed(8)?;
/// let (first, third) = (buffer.device_address(device, 0)?, buffer.device_address(device, 2)?);
/// assert_eq!(third.as_raw() - first.as_raw(), 8);
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clSetKernelArgDevicePointerEXT`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelArgDevicePointerEXT
#[doc(alias("cl_mem_device_address_ext", "clSetKernelArgDevicePointerEXT"))]
#[derive(Clone, Copy)]
pub struct DeviceAddress<'a, T> {
    address: u64,
    functions: &'static Functions,
    buffer: PhantomData<&'a Buffer<T>>,
}

impl<T> DeviceAddress<'_, T> {
    /// Returns the address as a kernel sees it, which you can store in other buffers.
    pub fn as_raw(&self) -> u64 {
        self.address
    }
}

impl<T> std::fmt::Debug for DeviceAddress<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "DeviceAddress({:#x})", self.address)
    }
}

impl<T: Pod> Buffer<T> {
    /// Returns a builder for a buffer that has a fixed address on each device. It needs the feature
    /// `device-address`. It sets the property `CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT`.
    #[doc(alias = "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT")]
    pub fn addressable(context: &Context) -> Result<MemoryBuilder<'_, Self>> {
        ensure_offered(context)?;
        // SAFETY: a device knows this property, which refers to nothing.
        Ok(unsafe { Self::builder(context).property_list(&[CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 1]) })
    }

    /// Returns the address of element `index` on `device`. The buffer must be
    /// [addressable](Self::addressable). It needs the feature `device-address`.
    pub fn device_address(&self, device: &Device, index: usize) -> Result<DeviceAddress<'_, T>> {
        within(index, 1, self.len())?;
        let position = self.context()?.devices()?.iter().position(|known| known == device);
        let foreign =
            || error!(InvalidInput, "{} is not in the context of {self:?}", device.label());
        let (position, functions) = (position.ok_or_else(foreign)?, Functions::of(device)?);
        let hint =
            |error: crate::Error| error.about(format_args!("it needs `Buffer::addressable`"));
        let start = self.get_info::<mem::DeviceAddressExt>().map_err(hint)?.get(position).copied();
        let address = start.and_then(|start| start.checked_add((index * size_of::<T>()) as u64));
        let missing = || error!(BadReply, "{self:?} has no address on {}", device.label());
        Ok(DeviceAddress { address: address.ok_or_else(missing)?, functions, buffer: PhantomData })
    }
}

impl<T: Pod> KernelArg for DeviceAddress<'_, T> {
    #[inline]
    unsafe fn set(&self, slot: ArgSlot<'_>) -> Result<()> {
        let set = self.functions.clSetKernelArgDevicePointerEXT;
        // SAFETY: the caller guarantees that the kernel is of the buffer's context and takes a pointer.
        let status = unsafe { (set.pointer)(slot.kernel.as_raw(), slot.index, self.address) };
        slot.outcome(set.name, status, || Given::Pointer)
    }

    fn push_values<'a>(&'a self, _: &mut Vec<ArgValue<'a>>) -> Result<()> {
        Err(error!(Unsupported, "OpenCL cannot change a recorded launch to a device address"))
    }
}

fits! {
    [T: KernelValue] DeviceAddress<'_, T> => Buffer<T>;
    [T: Pod] DeviceAddress<'_, T> => Buffer<Void>;
}

impl Kernel {
    /// Tells the driver which buffers the kernel reaches through addresses stored in memory. It
    /// needs the feature `device-address`. Calls [`clSetKernelExecInfo`] with
    /// `CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT`.
    ///
    /// # Safety
    /// Each address must lie in a buffer of the kernel's context. Keep those buffers alive until
    /// the launches that follow have finished.
    ///
    /// [`clSetKernelExecInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelExecInfo
    #[doc(alias = "CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT")]
    pub unsafe fn set_device_addresses(&self, addresses: &[u64]) -> Result<()> {
        ensure_offered(&self.context()?)?;
        // SAFETY: a device knows the key, and the caller guarantees the addresses.
        unsafe { self.set_exec_info(CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, addresses) }
    }
}
