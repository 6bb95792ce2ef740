//! A marker that the crate enqueues for itself. It has no wrapper, so that handles can use it as they drop.

use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{Raw, api, call};
use opencl_sys::{CL_COMPLETE, CL_SUCCESS};
use std::ptr;

/// Owns one reference to the event.
pub(super) struct Marker(Raw);

// SAFETY: any thread may use and release an event.
unsafe impl Send for Marker {}
// SAFETY: as above.
unsafe impl Sync for Marker {}

impl Marker {
    /// Enqueues one behind all commands of `queue`, and flushes it.
    ///
    /// # Safety
    /// The queue must be alive and have OpenCL 1.2.
    pub unsafe fn on(queue: Raw) -> Option<Self> {
        let (enqueue, mut event) = (api::clEnqueueMarkerWithWaitList().pointer?, ptr::null_mut());
        // SAFETY: the caller's promise. There is room for the event, which comes with one reference.
        unsafe {
            let is_made = enqueue(queue, 0, ptr::null(), &mut event) == CL_SUCCESS;
            let marker = (is_made && !event.is_null()).then(|| Self(event));
            marker.filter(|_| call!(api::clFlush(), queue).is_ok())
        }
    }

    pub fn as_raw(&self) -> Raw {
        self.0
    }

    /// It is also true if the command failed, or if the driver does not answer.
    pub fn has_ended(&self) -> bool {
        let query = raw_query!(clGetEventInfo, CL_EVENT_COMMAND_EXECUTION_STATUS);
        // SAFETY: this owns a reference.
        let get = unsafe { getter!(api::clGetEventInfo(), self.0) };
        !reply::fixed(query, get).is_ok_and(|status: i32| status > CL_COMPLETE)
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        // SAFETY: this is the reference that came with the event.
        unsafe { (api::clReleaseEvent().pointer)(self.0) };
    }
}
