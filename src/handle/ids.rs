//! The id of each core object.

use crate::error::{Result, error};
use crate::loader::start;
use std::ffi::c_void;
use std::ptr::NonNull;

macro_rules! ids {
    ($($id:ident = $c_type:ident,)*) => {$(
        paste::paste! {
            #[doc = "A `" $c_type "` that owns no reference, so its object may already have been destroyed."]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[repr(transparent)]
            pub struct $id(pub(crate) NonNull<c_void>);
        }

        // SAFETY: an id is only a number; whatever uses the object behind it is `unsafe`.
        unsafe impl Send for $id {}
        // SAFETY: as above.
        unsafe impl Sync for $id {}

        impl $id {
            /// Wraps a C handle without owning it. It fails if `raw` is null or if the OpenCL
            /// library cannot be loaded.
            pub fn from_raw(raw: *mut c_void) -> Result<Self> {
                let null = || error!(InvalidInput, "the {} is null", stringify!($c_type));
                let raw = NonNull::new(raw).ok_or_else(null)?;
                start::ensure_loaded().map(|()| Self(raw))
            }

            /// Returns the C handle.
            #[inline]
            pub fn as_raw(self) -> *mut c_void {
                self.0.as_ptr()
            }
        }
    )*};
}

ids! {
    PlatformId = cl_platform_id,
    DeviceId = cl_device_id,
    ContextId = cl_context,
    ProgramId = cl_program,
    KernelId = cl_kernel,
    QueueId = cl_command_queue,
    MemoryId = cl_mem,
    SamplerId = cl_sampler,
    EventId = cl_event,
}
