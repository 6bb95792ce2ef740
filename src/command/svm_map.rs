//! Mapping coarse-grained shared virtual memory.

use super::common_args::private::Completion as _;
use super::hooks::Work;
use super::map::ensure_map_flags;
use super::target::blocking;
use super::{Enqueue, enqueue, issue, transfer_and_wait};
use crate::error::Result;
use crate::handle::{CommandQueue, Event};
use crate::loader::api;
use crate::object::Svm;
use crate::values::{MapFlags, resolve};
use bytemuck::Pod;
use std::ops::{Deref, DerefMut, Range, RangeBounds};

/// Mapped coarse-grained SVM, which dereferences to a slice. Dropping it calls
/// [`clEnqueueSVMUnmap`] and waits for that command.
///
/// ```
/// use clhpp::{CommandQueue, Svm};
///
/// let queue = CommandQueue::get_default()?;
/// // An error where the device has no SVM.
/// if let Ok(mut numbers) = Svm::<_>::from_slice_on(queue, &[3, 1, 2_u32]) {
///     numbers.map(queue, ..)?.sort();
///     assert_eq!(*numbers.map(queue, ..)?, [1, 2, 3]);
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clEnqueueSVMUnmap`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMUnmap
#[doc(alias("clEnqueueSVMUnmap", "enqueueUnmapSVM"))]
#[derive(Debug)]
#[must_use = "dropping it unmaps the memory"]
pub struct MappedSvm<'a, T: Pod> {
    svm: &'a mut Svm<T>,
    range: Range<usize>,
    queue: CommandQueue,
    mapped: bool,
    writable: bool,
    event: Option<Event>,
}

impl<T: Pod> Svm<T> {
    /// Maps the elements in `range` for reading and writing. It always blocks. Calls
    /// [`clEnqueueSVMMap`].
    ///
    /// [`clEnqueueSVMMap`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMap
    #[doc(alias("clEnqueueSVMMap", "enqueueMapSVM"))]
    pub fn map(
        &mut self,
        queue: impl Enqueue,
        range: impl RangeBounds<usize>,
    ) -> Result<MappedSvm<'_, T>> {
        self.map_with_flags(queue, range, MapFlags::READ | MapFlags::WRITE)
    }

    /// Works like [`map`](Self::map), but takes flags that can save the driver a copy. With `READ`
    /// alone, nothing is copied back, and borrowing the slice mutably panics. With
    /// `WRITE_INVALIDATE_REGION`, the elements start with unspecified values. Calls
    /// [`clEnqueueSVMMap`].
    ///
    /// ```
    /// use clhpp::{CommandQueue, MapFlags, Svm};
    ///
    /// let queue = CommandQueue::get_default()?;
    /// // An error where the device has no SVM.
    /// if let Ok(mut numbers) = Svm::<u32>::zeroed_on(queue, 2) {
    ///     numbers.map_with_flags(queue, .., MapFlags::WRITE_INVALIDATE_REGION)?.fill(7);
    ///     assert_eq!(*numbers.map_with_flags(queue, .., MapFlags::READ)?, [7, 7]);
    /// }
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clEnqueueSVMMap`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMap
    pub fn map_with_flags(
        &mut self,
        queue: impl Enqueue,
        range: impl RangeBounds<usize>,
        flags: MapFlags,
    ) -> Result<MappedSvm<'_, T>> {
        ensure_map_flags(flags)?;
        let map = api::clEnqueueSVMMap().on(queue.queue())?;
        let range = resolve(range, self.len())?;
        let (address, size) =
            (self.part(queue.queue(), range.start, 0)?.cast(), range.len() * size_of::<T>());
        let (writable, flags) = (flags != MapFlags::READ, flags.bits());
        let mut guard = MappedSvm {
            svm: self,
            range,
            queue: queue.queue().try_clone()?,
            mapped: false,
            writable,
            event: None,
        };
        // SAFETY: this is SVM of the queue's context, and the call blocks.
        let output = unsafe {
            match size {
                0 => enqueue(&queue, |common| common.nothing()),
                _ => blocking(&queue, Work::Bytes(size), |common, blocks| {
                    issue!(common, map, blocks, flags, address, size)
                        .inspect(|()| guard.mapped = true)
                }),
            }
        };
        guard.event = output?.into_event();
        Ok(guard)
    }
}

impl<T: Pod> MappedSvm<'_, T> {
    /// Returns the event of the map command, if you asked for it with
    /// [`with_event`](CommandQueue::with_event).
    pub fn event(&self) -> Option<&Event> {
        self.event.as_ref()
    }

    /// Unmaps the memory and waits for that command. Unlike dropping, this can take a wait list,
    /// return an event and report an error. Calls [`clEnqueueSVMUnmap`].
    ///
    /// [`clEnqueueSVMUnmap`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMUnmap
    pub fn unmap<Q: Enqueue>(mut self, queue: Q) -> Result<Q::Output> {
        Q::Output::from_event(Some(unmap(self.svm, self.range.start, &mut self.mapped, &queue)?))
    }
}

/// It waits, because the owner may free the memory next.
fn unmap<T: Pod>(
    svm: &Svm<T>,
    start: usize,
    mapped: &mut bool,
    queue: &impl Enqueue,
) -> Result<Event> {
    let (given, queue) = (queue, queue.queue());
    let address = svm.part(queue, start, 0)?.cast();
    let unmap = api::clEnqueueSVMUnmap().on(queue)?;
    // SAFETY: the address is mapped, no slice of it is left, and the call blocks.
    unsafe {
        transfer_and_wait(&queue.with_event().in_place_of(given), Work::Other, |common| {
            match *mapped {
                true => issue!(common, unmap, address).inspect(|()| *mapped = false),
                false => common.marker(),
            }
        })
    }
}

impl<T: Pod> Drop for MappedSvm<'_, T> {
    fn drop(&mut self) {
        if self.mapped {
            let _ = unmap(self.svm, self.range.start, &mut self.mapped, &&self.queue);
        }
    }
}

impl<T: Pod> Deref for MappedSvm<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are initialised and mapped, and their owner is borrowed.
        unsafe { self.svm.elements(self.range.clone()).as_ref() }
    }
}

impl<T: Pod> DerefMut for MappedSvm<'_, T> {
    /// # Panics
    /// If the memory is mapped for reading only.
    #[track_caller]
    fn deref_mut(&mut self) -> &mut [T] {
        assert!(self.writable, "SVM that is mapped with `MapFlags::READ` alone cannot be written");
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { self.svm.elements(self.range.clone()).as_mut() }
    }
}
