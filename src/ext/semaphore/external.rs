//! Semaphores that are shared with other APIs and processes.

use super::binary::{Plan, Semaphore};
use crate::error::{Result, error};
use crate::ext::external_handle::ExternalHandle;
use crate::ext::functions::functions;
use crate::handle::{Context, Device};
use crate::info::{Param, device};
use crate::loader::{Raw, call, returned_null};
use crate::object::ListsExtensions;
use crate::values::Version;
use crate::values::khronos::SemaphoreHandleType as HandleType;
use std::ptr;

const EXTENSION: &str = "cl_khr_external_semaphore";
const CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: u64 = 0x203F;

functions! {
    Export for EXTENSION, oldest None;
    clGetSemaphoreHandleForTypeKHR(Raw, Raw, u32, usize, Raw, *mut usize) -> i32;
}

functions! {
    Reimport for "cl_khr_external_semaphore_sync_fd", oldest Some(Version::new(0, 9, 2));
    clReImportSemaphoreSyncFdKHR(Raw, *const u64, i32) -> i32;
}

fn is_fd(kind: HandleType) -> bool {
    matches!(kind, HandleType::OPAQUE_FD | HandleType::SYNC_FD)
}

/// Checks that the list which `P` asks for has `kind`.
fn ensure_listed<P>(device: &Device, kind: HandleType) -> Result<()>
where
    P: Param<Device, Value = Vec<HandleType>>,
{
    device.ensure_extension(EXTENSION)?;
    let listed = device.capability::<P>()?.contains(&kind);
    device.ensure_has(listed, &format!("{kind} in {}", P::QUERY.name()))
}

impl Semaphore {
    /// Creates a semaphore that can be [exported](Self::export) as a handle of type `kind`. Calls
    /// [`clCreateSemaphoreWithPropertiesKHR`] with `CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR`.
    ///
    /// [`clCreateSemaphoreWithPropertiesKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSemaphoreWithPropertiesKHR
    pub fn exportable(context: &Context, device: &Device, kind: HandleType) -> Result<Self> {
        let plan = Plan::new(context, device)?;
        ensure_listed::<device::SemaphoreExportHandleTypesKhr>(device, kind)?;
        // SAFETY: the device lists this kind, and the inner list is terminated.
        unsafe { plan.create(&[CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, kind.as_raw().into(), 0]) }
    }

    /// Imports the semaphore behind `handle`. Calls [`clCreateSemaphoreWithPropertiesKHR`].
    ///
    /// # Safety
    /// `handle` must be of type `kind`, and must refer to a binary semaphore that a compatible
    /// driver exported for the same physical device.
    ///
    /// [`clCreateSemaphoreWithPropertiesKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSemaphoreWithPropertiesKHR
    pub unsafe fn import(
        context: &Context,
        device: &Device,
        kind: HandleType,
        handle: &ExternalHandle,
    ) -> Result<Self> {
        let plan = Plan::new(context, device)?;
        ensure_listed::<device::SemaphoreImportHandleTypesKhr>(device, kind)?;
        // SAFETY: the device lists this kind, and the caller guarantees the handle.
        handle.import((kind, is_fd(kind)), |value| unsafe {
            plan.create(&[kind.as_raw().into(), value])
        })
    }

    /// Exports a new handle to the semaphore, which the caller owns. Calls
    /// [`clGetSemaphoreHandleForTypeKHR`].
    ///
    /// # Safety
    /// Exporting a `SYNC_FD` counts as a [`wait`](Self::wait), so it has the same requirements, and
    /// the signal must already have been enqueued. Other handle types have no requirements.
    ///
    /// [`clGetSemaphoreHandleForTypeKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetSemaphoreHandleForTypeKHR
    #[doc(alias("clGetSemaphoreHandleForTypeKHR", "getHandleForTypeKHR"))]
    pub unsafe fn export(&self, kind: HandleType) -> Result<ExternalHandle> {
        let get = Export::of(self.device())?.clGetSemaphoreHandleForTypeKHR;
        let fetch = |size, handle: Raw| {
            let device = self.device().as_raw();
            // SAFETY: both objects are alive, each use below passes room for `size` bytes, and the
            // caller guarantees the state.
            unsafe {
                call!(get, self.as_raw(), device, kind.as_raw(), size, handle, ptr::null_mut())
            }
        };
        match kind {
            #[cfg(unix)]
            HandleType::OPAQUE_FD | HandleType::SYNC_FD => {
                let mut fd = i32::MIN;
                fetch(size_of_val(&fd), (&raw mut fd).cast())?;
                match fd {
                    0.. => {
                        // SAFETY: the driver has made this descriptor for the caller.
                        Ok(ExternalHandle::Fd(unsafe { std::os::fd::FromRawFd::from_raw_fd(fd) }))
                    }
                    -1 if kind == HandleType::SYNC_FD => Ok(ExternalHandle::Signaled),
                    _ => Err(returned_null(get.name)),
                }
            }
            HandleType::OPAQUE_WIN32 | HandleType::OPAQUE_WIN32_KMT | HandleType::D3D12_FENCE => {
                let mut handle: Raw = ptr::null_mut();
                fetch(size_of_val(&handle), (&raw mut handle).cast())?;
                let exported = (!handle.is_null()).then_some(ExternalHandle::Pointer(handle));
                exported.ok_or_else(|| returned_null(get.name))
            }
            _ => Err(error!(InvalidInput, "a semaphore cannot be exported as {kind} here")),
        }
    }

    /// Replaces the semaphore's payload with that of another sync file descriptor. It needs
    /// `cl_khr_external_semaphore_sync_fd` 0.9.2. Calls [`clReImportSemaphoreSyncFdKHR`].
    ///
    /// # Safety
    /// `handle` must be a sync file descriptor. The semaphore must have been imported from one, and
    /// no command that uses the semaphore may be pending.
    ///
    /// [`clReImportSemaphoreSyncFdKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clReImportSemaphoreSyncFdKHR
    #[doc(alias = "clReImportSemaphoreSyncFdKHR")]
    pub unsafe fn reimport_sync_fd(&self, handle: &ExternalHandle) -> Result<()> {
        let again = Reimport::of(self.device())?.clReImportSemaphoreSyncFdKHR;
        // SAFETY: the semaphore is alive, and the caller guarantees the rest.
        handle.import((HandleType::SYNC_FD, true), |fd| unsafe {
            call!(again, self.as_raw(), ptr::null(), fd as i32)
        })
    }
}
