//! How each core object is retained and released.

use super::device_counting;
use super::ids::*;
use super::records::{parent, register};
use super::wrapper::ClObject;
use crate::error::Result;
use crate::loader::reply::{getter, raw_query};
use crate::loader::{api, call};
use crate::state::platform;
use crate::state::table::{self, Parents};
use crate::workarounds::event_queues;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether an event has come from foreign code, or a queue has been given to it. Until then, any queue
/// without a handle is known to have been released, and so flushed.
pub(crate) static ANY_FOREIGN_QUEUE: AtomicBool = AtomicBool::new(false);

macro_rules! counted {
    ($id:ident, $name:literal, $($counting:tt)*) => {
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
        counted_by!($retain, with(api::$release().pointer));
    };
    ($retain:ident, with $release:expr) => {
        #[inline]
        unsafe fn retain(self) -> Result<()> {
            // SAFETY: the caller keeps the object alive.
            unsafe { call!(api::$retain(), self.as_raw()) }
        }

        #[inline]
        unsafe fn release(self) {
            // SAFETY: the caller owns the reference.
            unsafe { $release(self.as_raw()) };
        }
    };
}

counted! {
    PlatformId, "Platform",

    #[inline]
    unsafe fn retain(self) -> Result<()> {
        Ok(())
    }

    #[inline]
    unsafe fn release(self) {}
}

counted! {
    DeviceId, "Device",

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

/// Gives an object a record in the state table, which its first wrapper fills in with `describe`.
macro_rules! recorded {
    ($($before_last_release:ident)?) => {
        unsafe fn begin_ownership(self) {
            // SAFETY: the wrapper keeps the object alive.
            register(self.as_raw(), &|| unsafe { self.describe() });
        }

        #[inline(always)]
        unsafe fn share_ownership(self) {
            table::add_owner(self.as_raw());
        }

        #[inline(always)]
        unsafe fn end_ownership(self) -> Parents {
            let parents = table::unregister(self.as_raw());
            // SAFETY: the wrapper has not released the object yet.
            $(parents.iter().for_each(|it| unsafe { self.$before_last_release(&**it) });)?
            parents
        }
    };
}

counted! { ContextId, "Context", counted_by!(clRetainContext, clReleaseContext); recorded!(); }
counted! { ProgramId, "Program", counted_by!(clRetainProgram, clReleaseProgram); recorded!(); }
counted! {
    KernelId, "Kernel",
    counted_by!(clRetainKernel, clReleaseKernel); recorded!();
}
counted! {
    QueueId, "CommandQueue",
    counted_by!(clRetainCommandQueue, clReleaseCommandQueue); recorded!(before_last_release);

    fn note_export(self) {
        ANY_FOREIGN_QUEUE.store(true, Relaxed);
    }
}

/// For an object that has no record: its context is seen only when the object is imported.
macro_rules! context_by {
    ($getter:ident, $query:ident $(, noted in $flag:ident)?) => {
        unsafe fn note_import(self) {
            $($flag.store(true, Relaxed);)?
            let query = raw_query!($getter, $query);
            // SAFETY: the caller keeps the object alive, and the query names a context.
            if unsafe { parent(ContextId, query, getter!(api::$getter(), self.as_raw())) }.is_none()
            {
                platform::note_unknown_context();
            }
        }
    };
}

counted! {
    MemoryId, "Memory",
    #[cfg(feature = "engine")]
    counted_by!(clRetainMemObject, with crate::state::releases::release);
    #[cfg(not(feature = "engine"))]
    counted_by!(clRetainMemObject, clReleaseMemObject);
    context_by!(clGetMemObjectInfo, CL_MEM_CONTEXT);
}
counted! {
    SamplerId, "Sampler",
    counted_by!(clRetainSampler, clReleaseSampler); context_by!(clGetSamplerInfo, CL_SAMPLER_CONTEXT);
}
counted! {
    EventId, "Event",
    counted_by!(clRetainEvent, clReleaseEvent); context_by!(clGetEventInfo, CL_EVENT_CONTEXT, noted in ANY_FOREIGN_QUEUE);

    #[inline(always)]
    unsafe fn begin_ownership(self) {
        // SAFETY: the wrapper keeps the event alive.
        unsafe { event_queues::hold(self.as_raw()) }
    }

    #[inline(always)]
    unsafe fn share_ownership(self) {
        // SAFETY: as above.
        unsafe { self.begin_ownership() }
    }

    #[inline(always)]
    unsafe fn end_ownership(self) -> Parents {
        event_queues::let_go(self.as_raw())
    }
}
