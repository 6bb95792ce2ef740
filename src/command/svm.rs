//! Commands on shared virtual memory. It has one owner, so each borrows it as a transfer borrows a
//! slice: on a plain queue it blocks.

use super::hooks::Work;
use super::pointer;
use super::{
    Enqueue, Transfer, enqueue, ensure_known, fill_pattern, issue, transfer_and_wait,
    transfer_nothing,
};
use crate::error::{Failed, Result};
use crate::handle::CommandQueue;
use crate::loader::api;
use crate::object::{Buffer, Grain, InContext, Svm};
use crate::state::svm::ensure_host_data;
use crate::values::{MemFlags, MigrationFlags, resolve};
use crate::workarounds::Fault;
use bytemuck::Pod;
use std::ops::{Range, RangeBounds};
use std::ptr;

impl<T: Pod, G: Grain> Svm<T, G> {
    /// Allocates `len` elements in the context of `queue`, and uses `queue` to set them to zero.
    /// Calls [`clSVMAlloc`].
    ///
    /// [`clSVMAlloc`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSVMAlloc
    pub fn zeroed_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        let mut svm = Self::new(queue.context()?)?;
        svm.resize_on(queue, len).map(|()| svm)
    }

    /// Allocates a copy of `data` in the context of `queue`, and uses `queue` to write it. Calls
    /// [`clSVMAlloc`].
    ///
    /// [`clSVMAlloc`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSVMAlloc
    pub fn from_slice_on(queue: &CommandQueue, data: &[T]) -> Result<Self> {
        let mut svm = Self::allocate(queue.context()?, MemFlags::READ_WRITE, data.len())?;
        svm.len = data.len();
        svm.write(queue, 0, data).map(|()| svm)
    }

    /// Changes the length to `len`. Growing moves the elements to a new allocation and appends
    /// zeros. It blocks, and changes nothing if it fails.
    pub fn resize_on(&mut self, queue: &CommandQueue, len: usize) -> Result<()> {
        if len > self.len {
            let mut larger = Self::allocate(&self.context, self.access, len)?;
            larger.len = len;
            larger.fill_with(queue, 0..len, &[0])?;
            self.copy_to(queue, .., &mut larger, 0)?;
            *self = larger;
        }
        self.truncate(len);
        Ok(())
    }

    /// Reads `data.len()` elements into `data`, starting at element `offset`. Calls
    /// [`clEnqueueSVMMemcpy`].
    ///
    /// [`clEnqueueSVMMemcpy`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMemcpy
    #[doc(alias("clEnqueueSVMMemcpy", "enqueueMemcpySVM"))]
    pub fn read<'host, Q: Transfer<'host>>(
        &'host self,
        queue: Q,
        offset: usize,
        data: &'host mut [T],
    ) -> Result<Q::Output> {
        ensure_host_data(data, self.context.as_raw())?;
        // SAFETY: both sides are in bounds and borrowed for `'host`, the target exclusively.
        unsafe { copy(&queue, self.part(queue.queue(), offset, data.len())?, data) }
    }

    /// Writes `data`, starting at element `offset`. Calls [`clEnqueueSVMMemcpy`].
    ///
    /// [`clEnqueueSVMMemcpy`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMemcpy
    pub fn write<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        offset: usize,
        data: &'host [T],
    ) -> Result<Q::Output> {
        ensure_host_data(data, self.context.as_raw())?;
        // SAFETY: both sides are in bounds and borrowed for `'host`, the target exclusively.
        unsafe { copy(&queue, data, self.part(queue.queue(), offset, data.len())?) }
    }

    /// Copies the elements in `range` to `to`, starting at its element `offset`. Both must belong
    /// to the same context. Calls [`clEnqueueSVMMemcpy`].
    ///
    /// [`clEnqueueSVMMemcpy`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMemcpy
    pub fn copy_to<'host, Q: Transfer<'host>, H: Grain>(
        &'host self,
        queue: Q,
        range: impl RangeBounds<usize>,
        to: &'host mut Svm<T, H>,
        offset: usize,
    ) -> Result<Q::Output> {
        let range = resolve(range, self.len)?;
        let from = self.part(queue.queue(), range.start, range.len())?;
        // SAFETY: both sides are in bounds and borrowed for `'host`, the target exclusively.
        unsafe { copy(&queue, from, to.part(queue.queue(), offset, range.len())?) }
    }

    /// Sets each element of `range` to `value`. The size of `T` must be a power of two, up to 128
    /// bytes. Calls [`clEnqueueSVMMemFill`].
    ///
    /// [`clEnqueueSVMMemFill`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMemFill
    #[doc(alias("clEnqueueSVMMemFill", "enqueueMemFillSVM"))]
    pub fn fill_range<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<Q::Output> {
        self.fill_with(queue, resolve(range, self.len)?, fill_pattern(&value)?)
    }

    fn fill_with<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: Range<usize>,
        pattern: &[u8],
    ) -> Result<Q::Output> {
        let to = self.part(queue.queue(), range.start, range.len())?;
        if range.is_empty() || !Fault::SvmFill.affects(&self.context)? {
            let fill = api::clEnqueueSVMMemFill().on(queue.queue())?;
            // SAFETY: the range is in bounds, and borrowed exclusively for `'host`.
            return unsafe { pointer::fill(&queue, fill, to, pattern) };
        }
        let fill = api::clEnqueueFillBuffer().on(queue.queue())?;
        let (offset, size) = (range.start * size_of::<T>(), range.len() * size_of::<T>());
        let (bytes, unit) = (pattern.as_ptr().cast(), pattern.len());
        let builder = Buffer::builder(&self.context).flags(self.access);
        // SAFETY: a buffer over the start of SVM has that as its storage. Only the command uses the
        // buffer, while the SVM is borrowed exclusively. It is released before the SVM can be freed,
        // which is all that `clSVMFree` asks. The driver copies the pattern.
        unsafe {
            let buffer = builder.borrowing(self.address(), self.len)?;
            transfer_and_wait(&queue, Work::Bytes(size), |common| {
                issue!(common, fill, buffer.as_raw(), bytes, unit, offset, size)
            })
        }
    }

    /// Moves the elements in `range` to the queue's device, or to the host if `flags` has `HOST`.
    /// With `CONTENT_UNDEFINED`, their values are unspecified afterwards. Calls
    /// [`clEnqueueSVMMigrateMem`].
    ///
    /// [`clEnqueueSVMMigrateMem`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMMigrateMem
    #[doc(alias("clEnqueueSVMMigrateMem", "enqueueMigrateSVM"))]
    pub fn migrate<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        flags: MigrationFlags,
    ) -> Result<Q::Output> {
        let migrate = api::clEnqueueSVMMigrateMem().on(queue.queue())?;
        ensure_known(flags)?;
        let range = resolve(range, self.len)?;
        let address = self.part(queue.queue(), range.start, range.len())?.cast_const().cast();
        if range.is_empty() {
            return transfer_nothing(&queue);
        }
        let size = range.len() * size_of::<T>();
        // SAFETY: this is one range of SVM of the queue's context, borrowed exclusively for `'host`.
        unsafe {
            transfer_and_wait(&queue, Work::Bytes(size), |common| {
                issue!(common, migrate, 1, &address, &size, flags.bits())
            })
        }
    }

    /// Enqueues a command that frees the memory, so that you need not wait for the earlier kernels
    /// that use it. Calls [`clEnqueueSVMFree`].
    ///
    /// [`clEnqueueSVMFree`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueSVMFree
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

    pub(crate) fn part(
        &self,
        queue: &CommandQueue,
        offset: usize,
        count: usize,
    ) -> Result<*mut [T]> {
        let all = ptr::slice_from_raw_parts_mut(self.address(), self.len);
        pointer::part((&self.context, all), queue, offset, count)
    }
}

/// # Safety
/// As for [`pointer::copy`].
unsafe fn copy<'host, Q: Transfer<'host>, T>(
    queue: &Q,
    from: *const [T],
    to: *mut [T],
) -> Result<Q::Output> {
    // SAFETY: the caller's promise is passed on.
    unsafe { pointer::copy(queue, api::clEnqueueSVMMemcpy().on(queue.queue())?, from, to) }
}
