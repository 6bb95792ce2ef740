//! What an object's record in the state table keeps, from its first wrapper to its last.

use super::ids::{ContextId, DeviceId, KernelId, ProgramId, QueueId};
use super::wrapper::{ClObject, Wrapper};
use crate::loader::reply::{self, Getter, Query, getter, raw_query};
use crate::loader::{Raw, RawPlatform, api};
use crate::state::platform::{self, PlatformState};
use crate::state::table::{self, Record};
use crate::values::FromWire;
use crate::workarounds::queues;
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
    /// The queue must have one wrapper, which the caller has forgotten.
    pub unsafe fn new(queue: QueueId) -> Self {
        // SAFETY: this stands in for that wrapper.
        drop(unsafe { queue.end_ownership() });
        Self(queue.as_raw())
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
        if let Some(platform) = platform {
            // SAFETY: `before_last_release` tells when the queue goes.
            unsafe { queues::adopted(self.as_raw(), platform) };
        }
        Some((platform, Box::<QueueParents>::new((context, device))))
    }

    /// # Safety
    /// The queue must be alive.
    #[cold]
    pub(super) unsafe fn before_last_release(self, parents: &dyn Any) {
        // SAFETY: the queue is alive.
        unsafe {
            queues::dropped(self.as_raw(), || parents.downcast_ref::<QueueParents>().cloned())
        }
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
struct Counted {
    record: &'static Record,
    _program: Wrapper<ProgramId>,
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.record.kernels.fetch_sub(1, Relaxed);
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
        Some((platform, Box::new(Counted { record, _program: program })))
    }
}
