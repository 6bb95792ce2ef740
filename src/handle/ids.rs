//! The id of each core object, and how it is counted.

use super::device_counting;
use super::wrapper::{ClObject, Wrapper};
use crate::error::{Result, error};
use crate::faults::Fault;
use crate::loader::reply::{self, Getter, Query, getter, raw_query};
use crate::loader::{Raw, RawPlatform, api, call, start};
use crate::state::platform::{self, PlatformState};
use crate::state::table::{self, Parents, Record};
use crate::state::{dropped_kernels, exit, in_flight, sleep};
use crate::values::{FromWire, Version};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

macro_rules! id {
    ($id:ident = $c_type:ident, $name:literal, $($counting:tt)*) => {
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
    ($retain:ident, $release:ident $(, through $hook:path)?) => {
        #[inline]
        unsafe fn retain(self) -> Result<()> {
            // SAFETY: the caller keeps the object alive.
            unsafe { call!(api::$retain(), self.as_raw()) }
        }

        #[inline]
        unsafe fn release(self) {
            // SAFETY: the caller owns the reference.
            let release = |raw| _ = unsafe { (api::$release().pointer)(raw) };
            $(
                #[cfg(feature = "engine")]
                let release = |raw| $hook(raw, release);
            )?
            release(self.as_raw());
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
            $(parents.iter().for_each(|_| unsafe { self.$before_last_release() });)?
            parents
        }
    };
}

id! { ContextId = cl_context, "Context", counted_by!(clRetainContext, clReleaseContext); recorded!(); }
id! { ProgramId = cl_program, "Program", counted_by!(clRetainProgram, clReleaseProgram); recorded!(); }
id! {
    KernelId = cl_kernel, "Kernel",
    counted_by!(clRetainKernel, clReleaseKernel); recorded!(before_last_release);
}
id! {
    QueueId = cl_command_queue, "CommandQueue",
    counted_by!(clRetainCommandQueue, clReleaseCommandQueue); recorded!(before_last_release);
}

/// For an object that has no record: its context is seen only when the object is imported.
macro_rules! context_by {
    ($getter:ident, $query:ident) => {
        unsafe fn note_import(self) {
            let query = raw_query!($getter, $query);
            // SAFETY: the caller keeps the object alive, and the query names a context.
            if unsafe { parent(ContextId, query, getter!(api::$getter(), self.as_raw())) }.is_none()
            {
                platform::note_unknown_context();
            }
        }
    };
}

id! {
    MemoryId = cl_mem, "Memory",
    counted_by!(clRetainMemObject, clReleaseMemObject, through crate::state::releases::release);
    context_by!(clGetMemObjectInfo, CL_MEM_CONTEXT);
}
id! {
    SamplerId = cl_sampler, "Sampler",
    counted_by!(clRetainSampler, clReleaseSampler); context_by!(clGetSamplerInfo, CL_SAMPLER_CONTEXT);
}
id! {
    EventId = cl_event, "Event",
    counted_by!(clRetainEvent, clReleaseEvent); context_by!(clGetEventInfo, CL_EVENT_CONTEXT);

    #[inline(always)]
    unsafe fn begin_ownership(self) {
        if Fault::EventsNeedTheirQueue.is_in_use() {
            // SAFETY: the wrapper keeps the event alive.
            unsafe { self.hold_queue() }
        }
    }

    #[inline(always)]
    unsafe fn share_ownership(self) {
        // SAFETY: as above.
        unsafe { self.begin_ownership() }
    }

    #[inline(always)]
    unsafe fn end_ownership(self) -> Parents {
        #[cold]
        fn unregister(event: Raw) -> Parents {
            table::unregister(event)
        }
        if Fault::EventsNeedTheirQueue.is_in_use() { unregister(self.as_raw()) } else { None }
    }
}

/// An object's platform, and the parents that it keeps alive: a driver may refuse or free one that the
/// program has released. `None` if a query fails; the object then works while its parents have handles.
type Description = Option<(Option<&'static PlatformState>, Box<dyn std::any::Any + Send>)>;

fn register(object: Raw, describe: &dyn Fn() -> Description) {
    table::register(object, &|| match describe().unzip() {
        (Some(Some(platform)), parents) => (std::ptr::from_ref(platform).cast(), parents),
        (_, parents) => {
            platform::note_unknown_context();
            (std::ptr::null(), parents)
        }
    });
}

/// A reference to the object that `query` names.
///
/// # Safety
/// `get` must ask a live object, which keeps the answer alive, and `id` must be of the answer's kind.
unsafe fn parent<T: ClObject>(
    id: fn(NonNull<c_void>) -> T,
    query: &'static Query,
    get: impl Getter,
) -> Option<Wrapper<T>> {
    let raw = Option::from_wire(reply::address(query, get).ok()?)?;
    // SAFETY: the child keeps its parent alive.
    unsafe { Wrapper::retain(id(raw)) }.ok()
}

/// What a context's record keeps.
pub(crate) struct ContextParts {
    pub spare_queues: Vec<SpareQueue>,
    _devices: Vec<Wrapper<DeviceId>>,
}

/// A queue of the crate's own. It has no record, which would keep its context's record alive for ever.
pub(crate) struct SpareQueue(Raw);

// SAFETY: any thread may use and release a queue.
unsafe impl Send for SpareQueue {}

impl SpareQueue {
    /// # Safety
    /// The caller must own a reference to the queue, and gives it up.
    pub unsafe fn new(raw: Raw) -> Self {
        Self(raw)
    }

    pub fn as_raw(&self) -> Raw {
        self.0
    }
}

impl Drop for SpareQueue {
    fn drop(&mut self) {
        // SAFETY: this is the reference that `new` took over.
        unsafe { (api::clReleaseCommandQueue().pointer)(self.0) };
    }
}

impl ContextId {
    /// # Safety
    /// The context must be alive.
    unsafe fn describe(self) -> Description {
        let query = raw_query!(clGetContextInfo, CL_CONTEXT_DEVICES);
        // SAFETY: the context is alive, and keeps its devices alive.
        unsafe {
            let get = getter!(api::clGetContextInfo(), self.as_raw());
            let devices: Vec<_> = reply::variable::<16, _>(query, get, size_of::<Raw>(), |bytes| {
                let addresses =
                    bytes.chunks_exact(size_of::<Raw>()).map(bytemuck::pod_read_unaligned);
                addresses
                    .filter_map(Option::from_wire)
                    .map(|raw| Wrapper::retain(DeviceId(raw)))
                    .collect()
            })
            .ok()?;
            let platform =
                PlatformState::of(RawPlatform::of_device(devices.first()?.as_raw()).ok()?).ok()?;
            platform.note_context(self.as_raw());
            exit::install();
            Some((
                Some(platform),
                Box::new(ContextParts { spare_queues: Vec::new(), _devices: devices }),
            ))
        }
    }
}

type QueueParents = (Wrapper<ContextId>, Option<Wrapper<DeviceId>>);

impl QueueId {
    /// The context and the device that the queue holds.
    ///
    /// # Safety
    /// The caller must own a reference to the queue for `'a`.
    #[inline]
    pub(crate) unsafe fn parents<'a>(self) -> Option<&'a QueueParents> {
        // SAFETY: the caller is an owner for that long.
        unsafe { table::parents(self.as_raw()) }
    }

    /// # Safety
    /// The queue must be alive.
    unsafe fn describe(self) -> Description {
        // SAFETY: the queue is alive, and these queries name a context and a device.
        let (context, device) = unsafe {
            let get = getter!(api::clGetCommandQueueInfo(), self.as_raw());
            let context =
                parent(ContextId, raw_query!(clGetCommandQueueInfo, CL_QUEUE_CONTEXT), get)?;
            (context, parent(DeviceId, raw_query!(clGetCommandQueueInfo, CL_QUEUE_DEVICE), get))
        };
        let platform = platform::of(context.as_raw());
        let is_tracked = |it: &PlatformState| in_flight::FAULTS.iter().any(|&fault| it.has(fault));
        if platform.is_some_and(|it| is_tracked(it) && it.version >= Version::V1_2) {
            // SAFETY: `before_last_release` tells when the queue goes.
            unsafe { in_flight::add_queue(self.as_raw()) };
            exit::install();
        }
        // SAFETY: the queue is alive.
        if unsafe { self.is_out_of_order_on(platform, Fault::OutOfOrderWait) } {
            platform::note_out_of_order_queue();
        }
        Some((platform, Box::<QueueParents>::new((context, device))))
    }

    /// # Safety
    /// The queue must be alive.
    #[cold]
    unsafe fn before_last_release(self) {
        if in_flight::FAULTS.iter().any(|fault| fault.is_in_use()) {
            in_flight::queue_dropped(self.as_raw());
        }
        if Fault::BusyOutOfOrderQueue.is_in_use() {
            // SAFETY: the queue is alive.
            unsafe { self.finish_if_it_must_be_idle() };
        }
        if Fault::ReleaseDoesNotFlush.is_in_use() {
            // SAFETY: the queue is alive.
            let _ = unsafe { call!(api::clFlush(), self.as_raw()) };
        }
    }

    /// # Safety
    /// The queue must be alive.
    unsafe fn finish_if_it_must_be_idle(self) {
        // SAFETY: the queue is alive.
        let get = unsafe { getter!(api::clGetCommandQueueInfo(), self.as_raw()) };
        // The queue has left the table by now, but its parents still hold its context.
        let context = reply::address(raw_query!(clGetCommandQueueInfo, CL_QUEUE_CONTEXT), get);
        let platform =
            context.ok().and_then(|it| platform::of(std::ptr::without_provenance_mut(it)));
        // SAFETY: the queue is alive, and its version is checked.
        unsafe {
            if self.is_out_of_order_on(platform, Fault::BusyOutOfOrderQueue) {
                sleep::retire(self.as_raw());
            }
        }
    }

    /// Whether this queue is out of order, and its `platform` has `fault` and OpenCL 1.2.
    ///
    /// # Safety
    /// The queue must be alive.
    unsafe fn is_out_of_order_on(self, platform: Option<&PlatformState>, fault: Fault) -> bool {
        // SAFETY: the queue is alive.
        let get = unsafe { getter!(api::clGetCommandQueueInfo(), self.as_raw()) };
        platform.is_some_and(|it| it.has(fault) && it.version >= Version::V1_2)
            && reply::fixed(raw_query!(clGetCommandQueueInfo, CL_QUEUE_PROPERTIES), get).is_ok_and(
                |bits: u64| bits & opencl_sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
            )
    }
}

impl EventId {
    /// Keeps the event's queue alive for as long as the event has wrappers.
    ///
    /// # Safety
    /// The event must be alive.
    #[cold]
    unsafe fn hold_queue(self) {
        /// A reference that is no owner, so that the program's last handle still flushes the queue.
        struct Held(QueueId);

        impl Drop for Held {
            fn drop(&mut self) {
                // SAFETY: this is the reference that was taken for it.
                unsafe { self.0.release() }
            }
        }
        table::register(self.as_raw(), &|| {
            let query = raw_query!(clGetEventInfo, CL_EVENT_COMMAND_QUEUE);
            // SAFETY: the event is alive.
            let get = unsafe { getter!(api::clGetEventInfo(), self.as_raw()) };
            let queue = reply::address(query, get).ok().and_then(Option::from_wire).map(QueueId);
            // SAFETY: a queue that has an owner is alive.
            let retain = |id: &QueueId| table::if_owned(id.as_raw(), |_| unsafe { id.retain() });
            let held = queue.filter(|id| matches!(retain(id), Some(Ok(())))).map(Held);
            (std::ptr::null(), Some(Box::new(held)))
        });
    }
}

/// What a program keeps for as long as it has an owner.
pub(crate) struct ProgramParts {
    /// The text that it was built from, if the cache loaded it. A binary need not show that.
    #[cfg_attr(not(any(feature = "cache", feature = "macros")), allow(dead_code))]
    pub cached_source: Option<String>,
    _context: Wrapper<ContextId>,
}

impl ProgramId {
    /// # Safety
    /// The program must be alive.
    unsafe fn describe(self) -> Description {
        let query = raw_query!(clGetProgramInfo, CL_PROGRAM_CONTEXT);
        // SAFETY: the program is alive, and the query names a context.
        let context =
            unsafe { parent(ContextId, query, getter!(api::clGetProgramInfo(), self.as_raw())) }?;
        let platform = platform::of(context.as_raw());
        Some((platform, Box::new(ProgramParts { cached_source: None, _context: context })))
    }
}

impl KernelId {
    /// # Safety
    /// The kernel must be alive.
    unsafe fn describe(self) -> Description {
        /// Counts a kernel in its program's record.
        struct Counted(&'static Record, #[expect(dead_code)] Wrapper<ProgramId>);

        impl Drop for Counted {
            fn drop(&mut self) {
                self.0.kernels.fetch_sub(1, Relaxed);
            }
        }
        let query = raw_query!(clGetKernelInfo, CL_KERNEL_PROGRAM);
        // SAFETY: the kernel is alive, and the query names a program.
        let program =
            unsafe { parent(ProgramId, query, getter!(api::clGetKernelInfo(), self.as_raw())) }?;
        let (platform, record) = (platform::of(program.as_raw()), table::find(program.as_raw())?);
        record.kernels.fetch_add(1, Relaxed);
        Some((platform, Box::new(Counted(record, program))))
    }

    /// # Safety
    /// The kernel must be alive.
    #[inline]
    unsafe fn before_last_release(self) {
        if !Fault::KernelFreedByItsLaunch.is_in_use() {
            return;
        }
        // SAFETY: the kernel is alive.
        let get = unsafe { getter!(api::clGetKernelInfo(), self.as_raw()) };
        // The kernel has left the table by now, but its parents still hold its program.
        if let Ok(program) = reply::address(raw_query!(clGetKernelInfo, CL_KERNEL_PROGRAM), get)
            && let Some(platform) = platform::of(std::ptr::without_provenance_mut(program))
            && platform.has(Fault::KernelFreedByItsLaunch)
        {
            // SAFETY: as above.
            unsafe { dropped_kernels::keep(self.as_raw(), program) }
        }
    }
}
