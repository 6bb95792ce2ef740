//! Commands on unified shared memory. It has one owner, so each borrows it as a transfer borrows a
//! slice: on a plain queue it blocks.

use super::allocation::Usm;
use super::functions::Hints;
use super::kind::Kind;
use crate::command::buffer::fill_pattern;
use crate::command::common_args::issue;
use crate::command::migrate::ensure_known;
use crate::command::target::{Transfer, transfer, transfer_and_wait, transfer_nothing};
use crate::error::{Result, ensure};
use crate::handle::objects::CommandQueue;
use crate::info::queue;
use crate::loader::call::Raw;
use crate::object::context::membership::InContext;
use crate::values::geometry::{resolve, within};
use crate::values::memory::MigrationFlags;
use crate::values::vendor::{UsmFlags, UsmType};
use bytemuck::Pod;
use std::ops::RangeBounds;

impl<T: Pod, K: Kind> Usm<T, K> {
    /// `len` zeros, for the context and device of `queue`, which writes them.
    pub fn zeroed_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        // SAFETY: the fill covers the allocation and blocks, and nothing is returned if it fails.
        unsafe {
            let usm = Self::uninit_on(queue, len)?;
            usm.fill_at(&queue, usm.as_raw(), len, &[0]).map(|()| usm)
        }
    }

    /// A copy of `data`, for the context and device of `queue`, which writes it.
    pub fn from_slice_on(queue: &CommandQueue, data: &[T]) -> Result<Self> {
        // SAFETY: nothing is returned unless all of it has been written.
        let mut usm = unsafe { Self::uninit_on(queue, data.len()) }?;
        usm.write(queue, 0, data).map(|()| usm)
    }

    /// Fills `data` from `offset` on. C: `clEnqueueMemcpyINTEL`.
    #[doc(alias = "clEnqueueMemcpyINTEL")]
    pub fn read<'host, Q: Transfer<'host>>(
        &'host self,
        queue: Q,
        offset: usize,
        data: &'host mut [T],
    ) -> Result<Q::Output> {
        let from = self.checked_address(queue.queue(), offset, data.len())?;
        // SAFETY: `checked_address` checked the source, and the target is borrowed exclusively.
        unsafe { self.copy(&queue, [from, data.as_mut_ptr().cast()], data.len()) }
    }

    /// Copies `data` to `offset`.
    pub fn write<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        offset: usize,
        data: &'host [T],
    ) -> Result<Q::Output> {
        let to = self.checked_address(queue.queue(), offset, data.len())?;
        // SAFETY: `checked_address` checked the target, which is borrowed exclusively. The source is only read.
        unsafe { self.copy(&queue, [data.as_ptr().cast_mut().cast(), to], data.len()) }
    }

    /// Copies `range` to `offset` in another allocation.
    pub fn copy_to<'host, Q: Transfer<'host>, L: Kind>(
        &'host self,
        queue: Q,
        range: impl RangeBounds<usize>,
        to: &'host mut Usm<T, L>,
        offset: usize,
    ) -> Result<Q::Output> {
        let range = resolve(range, self.len())?;
        let from = self.checked_address(queue.queue(), range.start, range.len())?;
        // SAFETY: `checked_address` checks both, and the target is borrowed exclusively.
        unsafe {
            self.copy(
                &queue,
                [from, to.checked_address(queue.queue(), offset, range.len())?],
                range.len(),
            )
        }
    }

    /// Sets each element of `range` to `value`, whose size must be a power of two up to 128.
    /// C: `clEnqueueMemFillINTEL`.
    #[doc(alias("clEnqueueMemFillINTEL", "clEnqueueMemsetINTEL"))]
    pub fn fill_range<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<Q::Output> {
        let range = resolve(range, self.len())?;
        let start = self.checked_address(queue.queue(), range.start, range.len())?;
        // SAFETY: `checked_address` checked the range, which is borrowed exclusively.
        unsafe { self.fill_at(&queue, start, range.len(), fill_pattern(&value)?) }
    }

    /// Asks for `range` of shared memory to be moved to the queue's device, or with `HOST` to the host.
    /// `CONTENT_UNDEFINED` leaves it with unspecified values. C: `clEnqueueMigrateMemINTEL`.
    #[doc(alias = "clEnqueueMigrateMemINTEL")]
    pub fn migrate<'host, Q: Transfer<'host>>(
        &'host mut self,
        queue: Q,
        range: impl RangeBounds<usize>,
        flags: MigrationFlags,
    ) -> Result<Q::Output> {
        ensure_known(flags)?;
        let range = resolve(range, self.len())?;
        let start = self.checked_address(queue.queue(), range.start, range.len())?;
        let (migrate, size) =
            (Hints::of(&self.device)?.clEnqueueMigrateMemINTEL, range.len() * size_of::<T>());
        if size == 0 {
            return transfer_nothing(&queue);
        }
        // SAFETY: `checked_address` checked the range, which is borrowed exclusively.
        unsafe {
            transfer_and_wait(&queue, |common| issue!(common, migrate, start, size, flags.bits()))
        }
    }

    /// Tells the driver how the memory will be used. C: `clEnqueueMemAdviseINTEL`.
    ///
    /// # Safety
    /// The extension defines no advice, so `advice` must be what the vendor documents, and true.
    #[doc(alias = "clEnqueueMemAdviseINTEL")]
    pub unsafe fn advise<'host, Q: Transfer<'host>>(
        &'host self,
        queue: Q,
        advice: u32,
    ) -> Result<Q::Output> {
        let (start, size) =
            (self.checked_address(queue.queue(), 0, 0)?, self.len() * size_of::<T>());
        let advise = Hints::of(&self.device)?.clEnqueueMemAdviseINTEL;
        // SAFETY: this is the whole allocation, and the caller guarantees the advice.
        unsafe { transfer_and_wait(&queue, |common| issue!(common, advise, start, size, advice)) }
    }

    /// # Safety
    /// As for [`uninit`](Self::uninit).
    unsafe fn uninit_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        let device = queue.get_info::<queue::Device>()?;
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::uninit(&queue.context()?, &device, len, UsmFlags::empty()) }
    }

    /// The address of `count` elements from `offset` on, if they exist and `queue` can touch them.
    fn checked_address(&self, queue: &CommandQueue, offset: usize, count: usize) -> Result<Raw> {
        within(offset, count, self.len())?;
        queue.ensure_in(&self.context)?;
        let reachable =
            K::TYPE == UsmType::HOST || queue.get_info::<queue::Device>()? == self.device;
        ensure!(reachable, InvalidInput, "{self:?} belongs to another device than {queue:?}");
        Ok(self.as_raw().wrapping_byte_add(offset * size_of::<T>()))
    }

    /// # Safety
    /// Both sides must hold `count` elements for `'host`, apart and in the queue's reach.
    unsafe fn copy<'host, Q: Transfer<'host>>(
        &self,
        queue: &Q,
        [from, to]: [Raw; 2],
        count: usize,
    ) -> Result<Q::Output> {
        let copy = self.functions.clEnqueueMemcpyINTEL;
        match count * size_of::<T>() {
            0 => transfer_nothing(queue),
            // SAFETY: the caller's promise is passed on.
            size => unsafe {
                transfer(queue, |common, block| issue!(common, copy, block, to, from, size))
            },
        }
    }

    /// # Safety
    /// `count` elements from `start` must be in the queue's reach, and unused by others for `'host`.
    unsafe fn fill_at<'host, Q: Transfer<'host>>(
        &self,
        queue: &Q,
        start: Raw,
        count: usize,
        pattern: &[u8],
    ) -> Result<Q::Output> {
        let (fill, bytes) = (self.functions.clEnqueueMemFillINTEL, pattern.as_ptr().cast());
        match count * size_of::<T>() {
            0 => transfer_nothing(queue),
            // SAFETY: the caller's promise is passed on, and the driver copies the pattern.
            size => unsafe {
                transfer_and_wait(queue, |common| {
                    issue!(common, fill, start, bytes, pattern.len(), size)
                })
            },
        }
    }
}
