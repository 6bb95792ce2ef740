//! The id of each core object, and how it is counted.

use super::wrapper::{ClObject, Parents, Wrapper};
use super::{device_counting, owned};
use crate::error::{Result, error};
use crate::loader::call::call;
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{api, start};
use crate::values::wire::FromWire;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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

/// Makes an object hold the parent that a query names.
macro_rules! holding {
    ($parent:ident from $getter:ident, $query:ident) => {
        unsafe fn begin_ownership(self) {
            owned::begin(self.as_raw(), &|| {
                // SAFETY: the wrapper keeps the object alive, and the object its parent.
                let parent = unsafe {
                    let ask = getter!(api::$getter(), self.as_raw());
                    let address = reply::address(raw_query!($getter, $query), ask).ok()?;
                    Wrapper::retain($parent(Option::from_wire(address)?))
                };
                Some(Box::new(parent.ok()?))
            });
        }

        unsafe fn end_ownership(self) -> Parents {
            owned::end(self.as_raw())
        }
    };
}

id! {
    QueueId = cl_command_queue, "CommandQueue",
    counted_by!(clRetainCommandQueue, clReleaseCommandQueue);
    holding!(ContextId from clGetCommandQueueInfo, CL_QUEUE_CONTEXT);
}

id! {
    ProgramId = cl_program, "Program",
    counted_by!(clRetainProgram, clReleaseProgram);
    holding!(ContextId from clGetProgramInfo, CL_PROGRAM_CONTEXT);
}

id! {
    KernelId = cl_kernel, "Kernel",
    counted_by!(clRetainKernel, clReleaseKernel);
    holding!(ProgramId from clGetKernelInfo, CL_KERNEL_PROGRAM);
}

/// Root devices stay alive, so contexts hold theirs only once a device has been split.
static SUB_DEVICES_EXIST: AtomicBool = AtomicBool::new(false);

/// Called before sub-devices are handed out.
pub(crate) fn note_sub_devices() {
    SUB_DEVICES_EXIST.store(true, Relaxed);
}

id! {
    ContextId = cl_context, "Context",
    counted_by!(clRetainContext, clReleaseContext);

    #[inline]
    unsafe fn begin_ownership(self) {
        if SUB_DEVICES_EXIST.load(Relaxed) {
            // SAFETY: the wrapper keeps the context alive.
            owned::begin(self.as_raw(), &|| Some(Box::new(unsafe { devices_of(self) }.ok()?)));
        }
    }

    #[inline]
    unsafe fn end_ownership(self) -> Parents {
        if SUB_DEVICES_EXIST.load(Relaxed) { owned::end(self.as_raw()) } else { None }
    }
}

/// # Safety
/// The context must be alive.
#[cold]
unsafe fn devices_of(context: ContextId) -> Result<Vec<Wrapper<DeviceId>>> {
    let query = raw_query!(clGetContextInfo, CL_CONTEXT_DEVICES);
    // SAFETY: the context is alive.
    let ask = unsafe { getter!(api::clGetContextInfo(), context.as_raw()) };
    reply::variable::<16, _>(query, ask, size_of::<usize>(), |bytes| {
        let addresses = bytes.chunks_exact(size_of::<usize>()).map(bytemuck::pod_read_unaligned);
        // SAFETY: the context keeps its devices alive.
        let hold = |raw| unsafe { Wrapper::retain(DeviceId(raw)) };
        addresses.filter_map(Option::from_wire).map(hold).collect()
    })
}

id! { MemoryId = cl_mem, "Memory", counted_by!(clRetainMemObject, clReleaseMemObject); }
id! { SamplerId = cl_sampler, "Sampler", counted_by!(clRetainSampler, clReleaseSampler); }
id! { EventId = cl_event, "Event", counted_by!(clRetainEvent, clReleaseEvent); }
