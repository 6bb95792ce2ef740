//! Taking memory over from another API, and handing it back.

use crate::command::{Enqueue, enqueue, issue};
use crate::error::{Failed, Result};
use crate::handle::{CommandQueue, Device, Event, Memory};
use crate::info::queue;
use crate::loader::{Function, Raw, count};
use crate::object::InContext;

/// The signature of every acquire and release.
pub(super) type AcquireOrRelease =
    Function<unsafe extern "system" fn(Raw, u32, *const Raw, u32, *const Raw, *mut Raw) -> i32>;

/// Memory objects that OpenCL has acquired from another API. `E` is what the acquire command
/// returned.
///
/// [`release`](Self::release) hands them back without blocking. Dropping this value also hands them
/// back, after all earlier commands on the queue that acquired them. It then waits, so the other
/// API can use them at once.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Event, ext::Acquired};
///
/// fn clear(queue: &CommandQueue, shared: &Buffer<f32>, held: Acquired) -> clhpp::Result<Event> {
///     shared.fill(queue, .., 0.0)?;
///     Ok(held.release(queue.with_event())?)
/// }
/// ```
#[derive(Debug)]
#[must_use = "dropping it releases the objects at once"]
pub struct Acquired<E = ()> {
    queue: CommandQueue,
    /// Emptied by the release.
    objects: Vec<Memory>,
    release: AcquireOrRelease,
    find: Find,
    yielded: E,
}

/// Gives the acquire and the release of one API, if the device has them.
pub(super) type Find = fn(&Device) -> Result<[AcquireOrRelease; 2]>;

/// # Safety
/// The objects must come from the API of `find`, which must be done with them.
pub(super) unsafe fn acquire<Q: Enqueue>(
    queue: Q,
    objects: &[&Memory],
    find: Find,
) -> Result<Acquired<Q::Output>> {
    let [acquire, release] = find(&queue.queue().get_info::<queue::Device>()?)?;
    let objects = objects.iter().map(|object| object.try_clone()).collect::<Result<Vec<_>>>()?;
    let own_queue = queue.queue().try_clone()?;
    // SAFETY: the caller's promise is passed on.
    let yielded = unsafe { enqueue_with(&queue, acquire, &objects) }?;
    Ok(Acquired { queue: own_queue, objects, release, find, yielded })
}

/// # Safety
/// The queue's device must have `function`, and the objects must be ready for it.
unsafe fn enqueue_with<Q: Enqueue>(
    queue: &Q,
    function: AcquireOrRelease,
    objects: &[Memory],
) -> Result<Q::Output> {
    // SAFETY: a `Memory` is its handle, all are alive, and the caller guarantees their state.
    unsafe {
        enqueue(queue, |common| {
            if objects.is_empty() {
                return common.nothing();
            }
            objects.iter().try_for_each(|object| common.ensure_same_driver(object))?;
            issue!(common, function, count(objects)?, objects.as_ptr().cast())
        })
    }
}

impl<E> Acquired<E> {
    /// Enqueues the command that hands the objects back. The other API must wait for that command,
    /// unless an extension synchronises the two implicitly.
    pub fn release<Q: Enqueue>(mut self, queue: Q) -> Result<Q::Output, Failed<Self>> {
        // SAFETY: the objects are acquired, and the queue's device has the function.
        let release = |()| unsafe { enqueue_with(&queue, self.release, &self.objects) };
        match self.ensure_able(queue.queue()).and_then(release) {
            Ok(output) => {
                self.objects.clear();
                Ok(output)
            }
            Err(error) => Err(Failed::new(error, self)),
        }
    }

    fn ensure_able(&self, queue: &CommandQueue) -> Result<()> {
        if *queue != self.queue {
            queue.ensure_in(self.queue.context()?)?;
            (self.find)(&queue.get_info::<queue::Device>()?)?;
        }
        Ok(())
    }
}

impl Acquired<Event> {
    /// Returns the event of the acquire command.
    pub fn event(&self) -> &Event {
        &self.yielded
    }
}

impl<E> Drop for Acquired<E> {
    fn drop(&mut self) {
        if !self.objects.is_empty() {
            // The barrier is for a queue that runs out of order.
            let _ = self.queue.barrier();
            // SAFETY: the objects are acquired, and this queue's device has the function.
            let _ = unsafe { enqueue_with(&&self.queue, self.release, &self.objects) };
            let _ = self.queue.finish_quietly();
        }
    }
}
