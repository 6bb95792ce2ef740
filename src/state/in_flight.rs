//! Finding out when the commands of all queues have ended, dropped queues included. Only the queues of
//! a driver with one of [`FAULTS`] are listed.

use super::poll;
use crate::loader::reply::{self, getter, raw_query};
use crate::loader::{Raw, api, call, lock};
use crate::workarounds::Fault;
use std::ptr;
use std::sync::Mutex;

pub(crate) const FAULTS: [Fault; 2] = [Fault::CommandsAtExit, Fault::KernelFreedByItsLaunch];

/// Stands for all commands that were enqueued before it was made.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(u64);

/// Queues and events are exposed addresses.
struct InFlight {
    /// The queues that the crate owns. Each leaves the list before its last release.
    queues: Vec<usize>,
    /// A reference to each marker that has not been seen to end, with its number.
    markers: Vec<(u64, usize)>,
    marked: u64,
}

static IN_FLIGHT: Mutex<InFlight> =
    Mutex::new(InFlight { queues: Vec::new(), markers: Vec::new(), marked: 0 });

/// # Safety
/// The queue must have OpenCL 1.2, and stay alive until [`queue_dropped`] is called for it.
pub(crate) unsafe fn add_queue(queue: Raw) {
    let (address, queues) = (queue.expose_provenance(), &mut lock(&IN_FLIGHT).queues);
    if !queues.contains(&address) {
        queues.push(address);
    }
}

/// Called before the crate gives up its last reference to `queue`.
pub(crate) fn queue_dropped(queue: Raw) {
    let mut in_flight = lock(&IN_FLIGHT);
    let Some(at) = in_flight.queues.iter().position(|&it| it == queue.addr()) else { return };
    in_flight.mark(at);
    in_flight.queues.swap_remove(at);
    // A marker keeps its context alive, so it is released soon. Without a thread, the exit does it.
    let marked = Checkpoint(in_flight.marked);
    let _ = poll::until_done(move || marked.is_reached());
}

impl Checkpoint {
    /// Enqueues a marker on every queue, and flushes it.
    pub fn now() -> Self {
        let mut in_flight = lock(&IN_FLIGHT);
        (0..in_flight.queues.len()).for_each(|index| in_flight.mark(index));
        Self(in_flight.marked)
    }

    /// Whether its commands have ended.
    pub fn is_reached(self) -> bool {
        let mut reached = true;
        lock(&IN_FLIGHT).markers.retain(|&(number, marker)| {
            // The markers are in order, and one that still runs settles the answer.
            if number > self.0 || !reached {
                return true;
            }
            let marker: Raw = ptr::with_exposed_provenance_mut(marker);
            let query = raw_query!(clGetEventInfo, CL_EVENT_COMMAND_EXECUTION_STATUS);
            // SAFETY: the list owns a reference to the marker.
            let status = reply::fixed(query, unsafe { getter!(api::clGetEventInfo(), marker) });
            reached = !matches!(status, Ok(1_i32..));
            if reached {
                // SAFETY: the list gives that reference up.
                unsafe { (api::clReleaseEvent().pointer)(marker) };
            }
            !reached
        });
        reached
    }
}

impl InFlight {
    fn mark(&mut self, index: usize) {
        let queue = ptr::with_exposed_provenance_mut(self.queues[index]);
        let mut marker = ptr::null_mut();
        // SAFETY: a queue in the list is alive and has OpenCL 1.2, and there is room for the event.
        unsafe {
            if let Some(enqueue) = api::clEnqueueMarkerWithWaitList().pointer {
                enqueue(queue, 0, ptr::null(), &mut marker);
            }
            let _ = call!(api::clFlush(), queue);
        }
        self.marked += 1;
        self.markers.extend((!marker.is_null()).then(|| (self.marked, marker.expose_provenance())));
    }
}
