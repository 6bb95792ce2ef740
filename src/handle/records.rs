//! What an object's record in the state table keeps, from its first wrapper to its last.

use super::ids::{ContextId, DeviceId, EventId, KernelId, ProgramId, QueueId};
use super::wrapper::{ClObject, Wrapper};
use crate::loader::reply::{self, Getter, Query, getter, raw_query};
use crate::loader::{Raw, RawPlatform, api, call};
use crate::state::platform::{self, PlatformState};
use crate::state::table::{self, Record};
use crate::state::{dropped_kernels, exit, in_flight, sleep};
use crate::values::{FromWire, Version};
use crate::workarounds::Fault;
use std::any::Any;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

/// An object's platform, and the parents that it keeps alive: a driver may refuse or free one that the
/// program has released. `None` if a query fails; the object then works while its parents have handles.
type Description = Option<(Option<&'static PlatformState>, Box<dyn Any + Send>)>;

pub(super) fn register(object: Raw, describe: &dyn Fn() -> Description) {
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
pub(super) unsafe fn parent<T: ClObject>(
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
    pub(super) unsafe fn describe(self) -> Description {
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
    pub(super) unsafe fn describe(self) -> Description {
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
    pub(super) unsafe fn before_last_release(self, parents: &dyn Any) {
        if in_flight::FAULTS.iter().any(|fault| fault.is_in_use()) {
            in_flight::queue_dropped(self.as_raw());
        }
        if Fault::BusyOutOfOrderQueue.is_in_use()
            && let Some(parents @ (context, _)) = parents.downcast_ref::<QueueParents>()
        {
            let platform = platform::of(context.as_raw());
            // SAFETY: the queue is alive, and its version is checked.
            unsafe {
                if self.is_out_of_order_on(platform, Fault::BusyOutOfOrderQueue) {
                    sleep::retire(self.as_raw(), parents.clone());
                }
            }
        }
        if Fault::ReleaseDoesNotFlush.is_in_use() {
            // SAFETY: the queue is alive.
            let _ = unsafe { call!(api::clFlush(), self.as_raw()) };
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
    pub(super) unsafe fn hold_queue(self) {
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
    pub(super) unsafe fn describe(self) -> Description {
        let query = raw_query!(clGetProgramInfo, CL_PROGRAM_CONTEXT);
        // SAFETY: the program is alive, and the query names a context.
        let context =
            unsafe { parent(ContextId, query, getter!(api::clGetProgramInfo(), self.as_raw())) }?;
        let platform = platform::of(context.as_raw());
        Some((platform, Box::new(ProgramParts { cached_source: None, _context: context })))
    }
}

/// Counts a kernel in its program's record.
struct Counted(&'static Record, Wrapper<ProgramId>);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.kernels.fetch_sub(1, Relaxed);
    }
}

impl KernelId {
    /// # Safety
    /// The kernel must be alive.
    pub(super) unsafe fn describe(self) -> Description {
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
    pub(super) unsafe fn before_last_release(self, parents: &dyn Any) {
        if Fault::KernelFreedByItsLaunch.is_in_use()
            && let Some(Counted(_, program)) = parents.downcast_ref()
            && platform::of(program.as_raw())
                .is_some_and(|it| it.has(Fault::KernelFreedByItsLaunch))
        {
            // SAFETY: the kernel is alive.
            unsafe { dropped_kernels::keep(self.as_raw(), program.as_raw().addr()) }
        }
    }
}
