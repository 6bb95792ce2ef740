//! Commands on unified shared memory. It has one owner, so each borrows it as a transfer borrows a
//! slice: on a plain queue it blocks.

use super::allocation::Usm;
use super::functions::Hints;
use super::kind::Kind;
use crate::command::hooks::Work;
use crate::command::{
    Transfer, ensure_known, fill_pattern, issue, pointer, transfer_and_wait, transfer_nothing,
};
use crate::error::{Result, ensure};
use crate::handle::CommandQueue;
use crate::info::queue;
use crate::values::{MigrationFlags, Status, UsmFlags, UsmType, resolve};
use bytemuck::Pod;
use std::ops::RangeBounds;

impl<T: Pod, K: Kind> Usm<T, K> {
    /// Allocates `len` elements for the context and device of `queue`, and uses `queue` to set them
    /// to zero.
    pub fn zeroed_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        // SAFETY: the fill covers the allocation and blocks, and nothing is returned if it fails.
        unsafe {
            let usm = Self::uninit_on(queue, len)?;
            pointer::fill(
                &queue,
                usm.functions.clEnqueueMemFillINTEL,
                usm.part(queue, 0, len)?,
                &[0],
            )
            .map(|()| usm)
        }
    }

    /// Allocates a copy of `data` for the context and device of `queue`, and uses `queue` to write
    /// it.
    pub fn from_slice_on(queue: &CommandQueue, data: &[T]) -> Result<Self> {
        // SAFETY: nothing is returned unless all of it has been written.
        let mut usm = unsafe { Self::uninit_on(queue, data.len()) }?;
        usm.write(queue, 0, data).map(|()| usm)
    }

    /// Reads `data.len()` elements into `data`, starting at element `offset`. Calls
    /// [`clEnqueueMemcpyINTEL`].
    ///
    /// [`clEnqueueMemcpyINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clEnqueueMemcpyINTEL")]
    pub fn read<'host, Q: Transfer<'host>>(
        &'host self,
        queue: Q,
        offset: usize,
        data: &'host mut [T],
    ) -> Result<Q::Output> {
        let from = self.part(queue.queue(), offset, data.len())?;
        // SAFETY: `part` checked the source, and the target is borrowed exclusively.
        unsafe { pointer::copy(&queue, self.functions.clEnqueueMemcpyINTEL, from, data) }
    }

    /// Writes `data`, starting at element `offset`. Calls [`clEnqueueMemcpyINTEL`].
    ///
    /// [`clEnqueueMemcpyINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    pub fn write<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        offset: usize,
        data: &'host [T],
    ) -> Result<Q::Output> {
        let to = self.part(queue.queue(), offset, data.len())?;
        // SAFETY: `part` checked the target, which is borrowed exclusively. The source is only read.
        unsafe { pointer::copy(&queue, self.functions.clEnqueueMemcpyINTEL, data, to) }
    }

    /// Copies the elements in `range` to the allocation `to`, starting at its element `offset`.
    /// Calls [`clEnqueueMemcpyINTEL`].
    ///
    /// [`clEnqueueMemcpyINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    pub fn copy_to<'host, Q: Transfer<'host>, L: Kind>(
        &'host self,
        queue: Q,
        range: impl RangeBounds<usize>,
        to: &'host mut Usm<T, L>,
        offset: usize,
    ) -> Result<Q::Output> {
        let range = resolve(range, self.len())?;
        let from = self.part(queue.queue(), range.start, range.len())?;
        let to = to.part(queue.queue(), offset, range.len())?;
        // SAFETY: `part` checked both, and the target is borrowed exclusively.
        unsafe { pointer::copy(&queue, self.functions.clEnqueueMemcpyINTEL, from, to) }
    }

    /// Sets each element of `range` to `value`. The size of `T` must be a power of two, up to 128
    /// bytes. Calls [`clEnqueueMemFillINTEL`].
    ///
    /// [`clEnqueueMemFillINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias("clEnqueueMemFillINTEL", "clEnqueueMemsetINTEL"))]
    pub fn fill_range<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<Q::Output> {
        let range = resolve(range, self.len())?;
        let start = self.part(queue.queue(), range.start, range.len())?;
        // SAFETY: `part` checked the range, which is borrowed exclusively.
        unsafe {
            pointer::fill(
                &queue,
                self.functions.clEnqueueMemFillINTEL,
                start,
                fill_pattern(&value)?,
            )
        }
    }

    /// Asks the driver to move the elements in `range` of a shared allocation to the queue's
    /// device, or to the host if `flags` has `HOST`. With `CONTENT_UNDEFINED`, their values are
    /// unspecified afterwards. Calls [`clEnqueueMigrateMemINTEL`].
    ///
    /// [`clEnqueueMigrateMemINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clEnqueueMigrateMemINTEL")]
    pub fn migrate<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        flags: MigrationFlags,
    ) -> Result<Q::Output> {
        ensure_known(flags)?;
        let range = resolve(range, self.len())?;
        let start = self.part(queue.queue(), range.start, range.len())?;
        let (migrate, size) =
            (Hints::of(&self.device)?.clEnqueueMigrateMemINTEL, range.len() * size_of::<T>());
        if size == 0 {
            return transfer_nothing(&queue);
        }
        // SAFETY: `part` checked the range, which is borrowed exclusively.
        let migrated = unsafe {
            transfer_and_wait(&queue, Work::Bytes(size), |common| {
                issue!(common, migrate, start.cast(), size, flags.bits())
            })
        };
        match migrated {
            // Before version 1.2 of the extension, there is no way to ask for this hint.
            Err(error) if flags.is_empty() && error.status() == Some(Status::INVALID_VALUE) => {
                transfer_nothing(&queue)
            }
            migrated => migrated,
        }
    }

    /// Tells the driver how the memory will be used. Calls [`clEnqueueMemAdviseINTEL`].
    ///
    /// # Safety
    /// The extension itself defines no advice values. `advice` must be a value that the vendor
    /// documents, and must describe truthfully how the memory is used.
    ///
    /// [`clEnqueueMemAdviseINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clEnqueueMemAdviseINTEL")]
    pub unsafe fn advise<'host, Q: Transfer<'host>>(
        &'host self,
        queue: Q,
        advice: u32,
    ) -> Result<Q::Output> {
        let (start, size) = (self.part(queue.queue(), 0, 0)?, self.len() * size_of::<T>());
        let advise = Hints::of(&self.device)?.clEnqueueMemAdviseINTEL;
        // SAFETY: this is the whole allocation, and the caller guarantees the advice.
        unsafe {
            transfer_and_wait(&queue, Work::Bytes(size), |common| {
                issue!(common, advise, start.cast(), size, advice)
            })
        }
    }

    /// # Safety
    /// As for [`uninit`](Self::uninit).
    unsafe fn uninit_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        let device = queue.get_info::<queue::Device>()?;
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::uninit(queue.context()?, &device, len, UsmFlags::empty()) }
    }

    /// The `count` elements from `offset` on, if they exist and `queue` can touch them.
    fn part(&self, queue: &CommandQueue, offset: usize, count: usize) -> Result<*mut [T]> {
        let all = std::ptr::slice_from_raw_parts_mut(self.as_raw().cast(), self.len());
        let part = pointer::part((&self.context, all), queue, offset, count)?;
        let reachable =
            K::TYPE == UsmType::HOST || queue.get_info::<queue::Device>()? == self.device;
        ensure!(reachable, InvalidInput, "{self:?} belongs to another device than {queue:?}");
        Ok(part)
    }
}
