//! Imports memory from Vulkan, other APIs and the operating system's drivers, through
//! `cl_khr_external_memory`. This module needs the feature `external-memory`.

use super::acquire::{self, Acquired};
use super::external_handle::ExternalHandle;
use crate::command::Enqueue;
use crate::error::{Result, ensure};
use crate::handle::{Context, Device, Memory};
use crate::info::device;
use crate::loader::{api, create};
use crate::object::{Buffer, Image, ImageKind, ListsExtensions, describe, ensure_plain};
use crate::values::{ImageFormat, MemFlags, MemoryHandleType, bytes};
use bytemuck::Pod;
use std::ffi::c_void;
use std::ptr::{self, NonNull};

const EXTENSION: &str = "cl_khr_external_memory";
const CL_MEM_DEVICE_HANDLE_LIST_KHR: u64 = 0x2051;

/// A builder for a buffer or an image that uses memory exported by another API.
///
/// ```
/// use clhpp::ext::external_memory::{self, Import};
/// use clhpp::ext::{ExternalHandle, MemoryHandleType};
/// use clhpp::{CommandQueue, Context};
///
/// /// # Safety
/// /// `memory` must be Vulkan's export of 256 written floats, which nothing else is using.
/// unsafe fn floats(memory: &ExternalHandle) -> clhpp::Result<Vec<f32>> {
///     let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
///     let buffer = unsafe { Import::new(context, MemoryHandleType::OPAQUE_FD, memory).buffer(256) }?;
///     let _held = unsafe { external_memory::acquire(queue, &[&buffer]) }?;
///     buffer.read_to_vec(queue)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Import<'a> {
    context: &'a Context,
    kind: MemoryHandleType,
    handle: &'a ExternalHandle,
    flags: MemFlags,
    devices: &'a [Device],
    pitches: [usize; 2],
}

impl<'a> Import<'a> {
    /// Starts to import the memory behind `handle`, whose handle type is `kind`.
    pub fn new(context: &'a Context, kind: MemoryHandleType, handle: &'a ExternalHandle) -> Self {
        Self { context, kind, handle, flags: MemFlags::empty(), devices: &[], pitches: [0; 2] }
    }

    /// Sets the access flags.
    pub fn flags(self, flags: MemFlags) -> Self {
        Self { flags, ..self }
    }

    /// Imports the memory only for these devices of the context. It sets the property
    /// `CL_MEM_DEVICE_HANDLE_LIST_KHR`.
    #[doc(alias = "CL_MEM_DEVICE_HANDLE_LIST_KHR")]
    pub fn devices(self, devices: &'a [Device]) -> Self {
        Self { devices, ..self }
    }

    /// Sets the row pitch and the slice pitch, in bytes, of an image with a linear layout.
    pub fn byte_pitches(self, row: usize, slice: usize) -> Self {
        Self { pitches: [row, slice], ..self }
    }

    /// Creates a buffer over the first `len` elements of the memory. Calls
    /// [`clCreateBufferWithProperties`].
    ///
    /// # Safety
    /// - The handle must be of the kind that you stated, and must refer to enough memory, which the
    ///   devices can use.
    /// - Commands may use the result and its clones only while it is [acquired](acquire).
    /// - The host must not read contents that have never been written.
    ///
    /// [`clCreateBufferWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBufferWithProperties
    pub unsafe fn buffer<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let size = bytes(len, size_of::<T>())?;
        ensure!(size > 0, InvalidInput, "an OpenCL buffer cannot be empty");
        let (list, context) = (self.device_list()?, self.context.as_raw());
        let new = api::clCreateBufferWithProperties().on(self.context)?;
        let passed = if self.describes_itself() { 0 } else { size };
        // SAFETY: `import` passes a terminated list, and the caller guarantees the handle in it.
        let memory = unsafe {
            self.import(&list, |list| {
                create!(new, context, list, self.flags.bits(), passed, ptr::null_mut())
            })
        }?;
        let whole = Buffer::<u8>::try_from(memory)?;
        let found = whole.len();
        ensure!(size <= found, InvalidInput, "the imported memory has {found} bytes, not {size}");
        let rights = whole.rights();
        Ok(Buffer::with_len(whole.into(), len, rights))
    }

    /// Creates an image over the memory. Calls [`clCreateImageWithProperties`].
    ///
    /// # Safety
    /// Meet the requirements of [`buffer`](Self::buffer). The format, size and pitches must also
    /// match those that the exporting API used. Do not transfer or map an image with a planar
    /// format.
    ///
    /// [`clCreateImageWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImageWithProperties
    pub unsafe fn image<K: ImageKind>(
        &self,
        format: ImageFormat,
        size: K::Coords,
    ) -> Result<Image<K>> {
        let mut description = describe::<K>(size)?;
        [description.image_row_pitch, description.image_slice_pitch] = self.pitches;
        let (list, context, flags) =
            (self.device_list()?, self.context.as_raw(), self.flags.bits());
        self.context.ensure_images()?;
        let new = api::clCreateImageWithProperties().on(self.context)?;
        let passed = match self.describes_itself() {
            true => (ptr::null(), ptr::null()),
            false => (&raw const format, &raw const description),
        };
        // SAFETY: `import` passes a terminated list, and the caller guarantees the handle in it.
        let image = Image::<K>::try_from(unsafe {
            self.import(&list, |list| {
                create!(new, context, list, flags, passed.0, passed.1, ptr::null_mut())
            })
        }?)?;
        let (found, asked) = ((image.size(), image.format()), (size, format));
        ensure!(found == asked, InvalidInput, "the imported image is {found:?}, not {asked:?}");
        Ok(image)
    }

    /// Whether the driver takes the size and the format from the handle, and refuses to be told them.
    fn describes_itself(&self) -> bool {
        self.kind == MemoryHandleType::ANDROID_HARDWARE_BUFFER
    }

    /// Checks the flags and the devices, and gives the property that names the devices, if any.
    fn device_list(&self) -> Result<Vec<u64>> {
        ensure_plain(self.flags)?;
        let all = self.context.devices()?;
        for device in if self.devices.is_empty() { &all } else { self.devices } {
            let context = self.context;
            ensure!(all.contains(device), InvalidInput, "{} is not in {context:?}", device.label());
            device.ensure_extension(EXTENSION)?;
            let kinds = device.capability::<device::ExternalMemoryImportHandleTypesKhr>()?;
            let what =
                format!("{} in CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", self.kind);
            device.ensure_has(kinds.contains(&self.kind), &what)?;
        }
        let handles = self.devices.iter().map(|device| device.as_raw().expose_provenance() as u64);
        let list = [CL_MEM_DEVICE_HANDLE_LIST_KHR].into_iter().chain(handles).chain([0]);
        Ok(if self.devices.is_empty() { Vec::new() } else { list.collect() })
    }

    /// # Safety
    /// What `create` returns must be a memory object with one reference.
    unsafe fn import(
        &self,
        device_list: &[u64],
        create: impl FnOnce(*const u64) -> Result<NonNull<c_void>>,
    ) -> Result<Memory> {
        let is_fd = matches!(self.kind, MemoryHandleType::OPAQUE_FD | MemoryHandleType::DMA_BUF);
        let raw = self.handle.import((self.kind, is_fd), |value| {
            create([&[self.kind.as_raw().into(), value], device_list, &[0]].concat().as_ptr())
        })?;
        // SAFETY: the caller's promise is passed on.
        Ok(unsafe { Memory::adopt(raw) })
    }
}

/// Acquires imported objects from their other users, so that commands can use them. Calls
/// [`clEnqueueAcquireExternalMemObjectsKHR`]. Releasing the result calls
/// [`clEnqueueReleaseExternalMemObjectsKHR`].
///
/// # Safety
/// Each object must have been imported for the queue's device, and must not be acquired already.
/// Its other users must have finished with it when the command runs, which a semaphore can ensure.
/// They must not use it again until the release command completes.
///
/// [`clEnqueueAcquireExternalMemObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueAcquireExternalMemObjectsKHR
/// [`clEnqueueReleaseExternalMemObjectsKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReleaseExternalMemObjectsKHR
#[doc(alias("clEnqueueAcquireExternalMemObjectsKHR", "clEnqueueReleaseExternalMemObjectsKHR"))]
pub unsafe fn acquire<Q: Enqueue>(queue: Q, objects: &[&Memory]) -> Result<Acquired<Q::Output>> {
    // SAFETY: both functions have the signature of `AcquireOrRelease`, and the caller guarantees the rest.
    unsafe {
        acquire::acquire(queue, objects, |device| {
            let take = device.look_up(EXTENSION, "clEnqueueAcquireExternalMemObjectsKHR")?;
            Ok([take, device.look_up(EXTENSION, "clEnqueueReleaseExternalMemObjectsKHR")?])
        })
    }
}
