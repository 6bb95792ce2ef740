//! The id of each core object, and how it is counted.

use super::wrapper::ClObject;
use super::{device_counting, owned_queues};
use crate::error::{Result, error};
use crate::loader::call::call;
use crate::loader::{api, start};
use std::ffi::c_void;
use std::ptr::NonNull;

macro_rules! id {
    ($id:ident = $c_type:ident, $name:literal, $($counting:tt)*) => {
        paste::paste! {
            #[doc = "A `" $c_type "` that owns nothing. Its object may be gone.\n\n```"]
            #[doc = "assert!(clhpp::handle::" $id "::from_raw(std::ptr::null_mut()).is_err());"]
            /// ```
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[repr(transparent)]
            pub struct $id(pub(crate) NonNull<c_void>);
        }

        // SAFETY: an id is only a number; whatever uses the object behind it is `unsafe`.
        unsafe impl Send for $id {}
        // SAFETY: as above.
        unsafe impl Sync for $id {}

        impl $id {
            /// Names a handle. It fails if that is null or the OpenCL library does not load.
            pub fn from_raw(raw: *mut c_void) -> Result<Self> {
                let null = || error!(InvalidInput, "the {} is null", stringify!($c_type));
                let raw = NonNull::new(raw).ok_or_else(null)?;
                start::ensure_loaded().map(|()| Self(raw))
            }

            /// The handle as C sees it.
            #[inline]
            pub fn as_raw(self) -> *mut c_void {
                self.0.as_ptr()
            }
        }

        // SAFETY: the driver counts references, and the specification lets any thread do so.
        unsafe impl ClObject for $id {
            const NAME: &'static str = $name;

            #[inline]
            fn as_raw(self) -> *mut c_void {
                self.0.as_ptr()
            }

            $($counting)*
        }
    };
}

macro_rules! counted_by {
    ($retain:ident, $release:ident) => {
        #[inline]
        unsafe fn retain(self) -> Result<()> {
            // SAFETY: the caller keeps the object alive.
            unsafe { call!(api::$retain(), self.as_raw()) }
        }

        #[inline]
        unsafe fn release(self) {
            // SAFETY: the caller owns the reference.
            unsafe { (api::$release().pointer)(self.as_raw()) };
        }
    };
}

id! {
    PlatformId = cl_platform_id, "Platform",

    #[inline]
    unsafe fn retain(self) -> Result<()> {
        Ok(())
    }

    #[inline]
    unsafe fn release(self) {}
}

id! {
    DeviceId = cl_device_id, "Device",

    #[inline]
    unsafe fn retain(self) -> Result<()> {
        // SAFETY: the caller keeps the device alive.
        unsafe { device_counting::count(self.as_raw(), api::clRetainDevice, "clRetainDeviceEXT") }
    }

    #[inline]
    unsafe fn release(self) {
        // SAFETY: the caller owns the reference.
        let _ = unsafe {
            device_counting::count(self.as_raw(), api::clReleaseDevice, "clReleaseDeviceEXT")
        };
    }
}

id! {
    QueueId = cl_command_queue, "CommandQueue",
    counted_by!(clRetainCommandQueue, clReleaseCommandQueue);

    unsafe fn note_ownership(self, begins: bool) {
        owned_queues::note(self.as_raw(), begins);
    }
}

id! { ContextId = cl_context, "Context", counted_by!(clRetainContext, clReleaseContext); }
id! { MemoryId = cl_mem, "Memory", counted_by!(clRetainMemObject, clReleaseMemObject); }
id! { SamplerId = cl_sampler, "Sampler", counted_by!(clRetainSampler, clReleaseSampler); }
id! { ProgramId = cl_program, "Program", counted_by!(clRetainProgram, clReleaseProgram); }
id! { KernelId = cl_kernel, "Kernel", counted_by!(clRetainKernel, clReleaseKernel); }
id! { EventId = cl_event, "Event", counted_by!(clRetainEvent, clReleaseEvent); }
