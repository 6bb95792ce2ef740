//! Commands on shared virtual memory. It has one owner, so each borrows it as a transfer borrows a
//! slice: on a plain queue it blocks.

use super::buffer::fill_pattern;
use super::common_args::issue;
use super::migrate::ensure_known;
use super::target::{Enqueue, Transfer, enqueue, transfer, transfer_and_wait, transfer_nothing};
use crate::error::{Failed, Result};
use crate::handle::objects::CommandQueue;
use crate::loader::api;
use crate::object::context::membership::InContext;
use crate::object::svm::Svm;
use crate::object::svm::grain::Grain;
use crate::state::svm::ensure_host_data;
use crate::values::geometry::{resolve, within};
use crate::values::memory::{MemFlags, MigrationFlags};
use bytemuck::Pod;
use std::ops::RangeBounds;
use std::ptr;

impl<T: Pod, G: Grain> Svm<T, G> {
    /// `len` zeros, in the context of `queue`, which writes them.
    pub fn zeroed_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        let mut svm = Self::new(&queue.context()?)?;
        svm.resize_on(queue, len).map(|()| svm)
    }

    /// A copy of `data`, in the context of `queue`, which writes it.
    pub fn from_slice_on(queue: &CommandQueue, data: &[T]) -> Result<Self> {
        let mut svm = Self::allocate(&queue.context()?, MemFlags::READ_WRITE, data.len())?;
        svm.len = data.len();
        svm.write(queue, 0, data).map(|()| svm)
    }

    /// Truncates to `len`, or moves to a new allocation with zeros appended. It blocks. After an
    /// error, nothing has changed.
    pub fn resize_on(&mut self, queue: &CommandQueue, len: usize) -> Result<()> {
        if len > self.len {
            let mut larger = Self::allocate(&self.context, self.access, len)?;
            // SAFETY: this is the whole allocation, and the call blocks.
            unsafe { larger.fill_bytes(&queue, 0, len * size_of::<T>(), &[0]) }?;
            larger.len = len;
            self.copy_to(queue, .., &mut larger, 0)?;
            *self = larger;
        }
        self.truncate(len);
        Ok(())
    }

    /// Fills `data` from `offset` on. C: `clEnqueueSVMMemcpy`.
    #[doc(alias("clEnqueueSVMMemcpy", "enqueueMemcpySVM"))]
    pub fn read<'host, Q: Transfer<'host>>(
        &'host self,
        queue: Q,
        offset: usize,
        data: &'host mut [T],
    ) -> Result<Q::Output> {
        ensure_host_data(data, self.context.as_raw())?;
        // SAFETY: both sides are in bounds and borrowed for `'host`, the target exclusively.
        unsafe { self.copy(&queue, self.at(offset, data.len())?, data.as_mut_ptr(), data.len()) }
    }

    /// Copies `data` to `offset`.
    pub fn write<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        offset: usize,
        data: &'host [T],
    ) -> Result<Q::Output> {
        ensure_host_data(data, self.context.as_raw())?;
        // SAFETY: both sides are in bounds and borrowed for `'host`, the target exclusively.
        unsafe { self.copy(&queue, data.as_ptr(), self.at(offset, data.len())?, data.len()) }
    }

    /// Copies `range` to `offset` in other SVM of the same context.
    pub fn copy_to<'host, Q: Transfer<'host>, H: Grain>(
        &'host self,
        queue: Q,
        range: impl RangeBounds<usize>,
        to: &'host mut Svm<T, H>,
        offset: usize,
    ) -> Result<Q::Output> {
        let range = resolve(range, self.len)?;
        queue.queue().ensure_in(&to.context)?;
        let (from, to) = (self.at(range.start, range.len())?, to.at(offset, range.len())?);
        // SAFETY: both sides are in bounds and borrowed for `'host`, the target exclusively.
        unsafe { self.copy(&queue, from, to, range.len()) }
    }

    /// Sets each element of `range` to `value`, whose size must be a power of two up to 128.
    /// C: `clEnqueueSVMMemFill`.
    #[doc(alias("clEnqueueSVMMemFill", "enqueueMemFillSVM"))]
    pub fn fill_range<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<Q::Output> {
        let (range, pattern) = (resolve(range, self.len)?, fill_pattern(&value)?);
        // SAFETY: the range is in bounds, and borrowed exclusively for `'host`.
        unsafe {
            self.fill_bytes(
                &queue,
                range.start * pattern.len(),
                range.len() * pattern.len(),
                pattern,
            )
        }
    }

    /// Moves `range` to the queue's device, or with `HOST` to the host. `CONTENT_UNDEFINED`
    /// leaves it with unspecified values. C: `clEnqueueSVMMigrateMem`.
    #[doc(alias("clEnqueueSVMMigrateMem", "enqueueMigrateSVM"))]
    pub fn migrate<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        flags: MigrationFlags,
    ) -> Result<Q::Output> {
        let migrate = api::clEnqueueSVMMigrateMem().on(queue.queue())?;
        ensure_known(flags)?;
        queue.queue().ensure_in(&self.context)?;
        let range = resolve(range, self.len)?;
        if range.is_empty() {
            return transfer_nothing(&queue);
        }
        let address = self.at(range.start, range.len())?.cast_const().cast();
        let size = range.len() * size_of::<T>();
        // SAFETY: this is one range of SVM of the queue's context, borrowed exclusively for `'host`.
        unsafe {
            transfer_and_wait(&queue, |common| {
                issue!(common, migrate, 1, &address, &size, flags.bits())
            })
        }
    }

    /// Frees the memory when the queue gets there, so that kernels which use it need not be waited
    /// for. C: `clEnqueueSVMFree`.
    #[doc(alias = "clEnqueueSVMFree")]
    pub fn free<Q: Enqueue>(mut self, queue: Q) -> Result<Q::Output, Failed<Self>> {
        // SAFETY: the memory is SVM of the queue's context, and is forgotten once the driver has it.
        let freed = unsafe {
            enqueue(&queue, |common| {
                common.queue.ensure_in(&self.context)?;
                if self.capacity == 0 {
                    return common.nothing();
                }
                let (free, mut address) =
                    (api::clEnqueueSVMFree().on(common.queue)?, self.address().cast());
                issue!(common, free, 1, &mut address, None, ptr::null_mut())
                    .inspect(|()| self.forget_allocation())
            })
        };
        freed.map_err(|error| Failed::new(error, self))
    }

    /// The address of `count` elements from `offset` on.
    pub(crate) fn at(&self, offset: usize, count: usize) -> Result<*mut T> {
        within(offset, count, self.len).map(|()| self.address().wrapping_add(offset))
    }

    /// # Safety
    /// Both sides must hold `count` elements for `'host`, and not overlap.
    unsafe fn copy<'host, Q: Transfer<'host>>(
        &self,
        queue: &Q,
        from: *const T,
        to: *mut T,
        count: usize,
    ) -> Result<Q::Output> {
        queue.queue().ensure_in(&self.context)?;
        let (copy, size) = (api::clEnqueueSVMMemcpy().on(queue.queue())?, count * size_of::<T>());
        if size == 0 {
            return transfer_nothing(queue);
        }
        // SAFETY: the caller's promise is passed on.
        unsafe {
            transfer(queue, |common, blocking| {
                issue!(common, copy, blocking, to.cast(), from.cast(), size)
            })
        }
    }

    /// # Safety
    /// The bytes must be allocated, and unused by others for `'host`.
    unsafe fn fill_bytes<'host, Q: Transfer<'host>>(
        &self,
        queue: &Q,
        start: usize,
        size: usize,
        pattern: &[u8],
    ) -> Result<Q::Output> {
        queue.queue().ensure_in(&self.context)?;
        let fill = api::clEnqueueSVMMemFill().on(queue.queue())?;
        if size == 0 {
            return transfer_nothing(queue);
        }
        let (address, unit) = (self.address().wrapping_byte_add(start).cast(), pattern.len());
        // SAFETY: the caller's promise is passed on, and the driver copies the pattern.
        unsafe {
            transfer_and_wait(queue, |common| {
                issue!(common, fill, address, pattern.as_ptr().cast(), unit, size)
            })
        }
    }
}
