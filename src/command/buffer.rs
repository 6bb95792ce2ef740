//! Reading, writing, copying and filling buffers.

use super::hooks::Work;
use super::submission::Submission;
use super::{DeviceCommand, Enqueue, Target, Transfer, issue, stage, transfer, transfer_nothing};
use crate::error::{Error, Result, ensure, error};
use crate::loader::api;
use crate::object::Buffer;
use crate::values::{resolve, within};
use bytemuck::Pod;
use std::ops::{Range, RangeBounds};

impl<T: Pod> Buffer<T> {
    /// Reads `data.len()` elements into `data`, starting at element `offset` of the buffer. With a
    /// plain `&queue`, it blocks until the read completes. Calls [`clEnqueueReadBuffer`].
    ///
    /// [`clEnqueueReadBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReadBuffer
    #[doc(alias("clEnqueueReadBuffer", "enqueueReadBuffer"))]
    #[inline(always)]
    pub fn read<'host, Q: Transfer<'host>>(
        &self,
        queue: Q,
        offset: usize,
        data: &'host mut [T],
    ) -> Result<Q::Output> {
        // SAFETY: the slice is borrowed exclusively for `'host`.
        unsafe { self.read_raw(queue, offset, data) }
    }

    /// # Safety
    /// `data` must be writable, and unused by others for `'host`.
    #[inline(always)]
    unsafe fn read_raw<'host, Q: Transfer<'host>>(
        &self,
        queue: Q,
        offset: usize,
        data: *mut [T],
    ) -> Result<Q::Output> {
        within(offset, data.len(), self.len())?;
        if data.is_empty() {
            return transfer_nothing(&queue);
        }
        let (start, size, host) = (offset * size_of::<T>(), data.len() * size_of::<T>(), data);
        if let Some(output) = stage(&queue, size, |stager| {
            // SAFETY: the caller lends these bytes exclusively, and they get only initialised ones.
            let data = unsafe { std::slice::from_raw_parts_mut(host.cast(), size) };
            Ok(stager.read(queue.wait_list(), &self.cast()?, start, data))
        })? {
            return Ok(output);
        }
        // SAFETY: the range is in bounds on both sides, and any bytes are a valid `T`.
        unsafe {
            transfer(
                &queue,
                Work::Bytes(size),
                #[inline(always)]
                move |common, blocking| {
                    common.on_memory(
                        self,
                        #[inline(always)]
                        || {
                            let read = api::clEnqueueReadBuffer();
                            issue!(common, read, self.as_raw(), blocking, start, size, host.cast())
                        },
                    )
                },
            )
        }
    }

    /// Writes `data` to the buffer, starting at element `offset`. With a plain `&queue`, it blocks
    /// until the write completes. Calls [`clEnqueueWriteBuffer`].
    ///
    /// [`clEnqueueWriteBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWriteBuffer
    #[doc(alias("clEnqueueWriteBuffer", "enqueueWriteBuffer"))]
    #[inline(always)]
    pub fn write<'host, Q: Transfer<'host>>(
        &self,
        queue: Q,
        offset: usize,
        data: &'host [T],
    ) -> Result<Q::Output> {
        within(offset, data.len(), self.len())?;
        if data.is_empty() {
            return transfer_nothing(&queue);
        }
        let (start, size, host) = (offset * size_of::<T>(), size_of_val(data), data.as_ptr());
        if let Some(output) = stage(&queue, size, |stager| {
            Ok(stager.write(queue.wait_list(), &self.cast()?, start, bytemuck::cast_slice(data)))
        })? {
            return Ok(output);
        }
        // SAFETY: the range is in bounds on both sides.
        unsafe {
            transfer(
                &queue,
                Work::Bytes(size),
                #[inline(always)]
                move |common, blocking| {
                    common.on_memory(
                        self,
                        #[inline(always)]
                        || {
                            let write = api::clEnqueueWriteBuffer();
                            issue!(common, write, self.as_raw(), blocking, start, size, host.cast())
                        },
                    )
                },
            )
        }
    }

    /// Reads the whole buffer into a new `Vec`. It always blocks. Calls [`clEnqueueReadBuffer`].
    ///
    /// Touching newly allocated memory takes longer than a GPU's transfer. If you read often,
    /// [`read`](Self::read) into a slice that you reuse, or into an `engine::Pinned`, which is
    /// fastest. Passing an `engine::Staging` as the queue also helps.
    ///
    /// [`clEnqueueReadBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReadBuffer
    pub fn read_to_vec(&self, queue: impl Enqueue<Output = ()>) -> Result<Vec<T>> {
        let (mut data, len) = (Vec::new(), self.len());
        data.try_reserve_exact(len)
            .map_err(|_| error!(System, "no host memory for {len} elements"))?;
        let room = std::ptr::slice_from_raw_parts_mut(data.as_mut_ptr(), len);
        // SAFETY: the vector has room for `len` elements, and the read blocks until it has written all.
        unsafe {
            self.read_raw(Submission::from(queue.queue()).in_place_of(&queue), 0, room)?;
            data.set_len(len);
        }
        Ok(data)
    }

    /// Copies the elements in `range` to the buffer `to`, starting at its element `offset`. The
    /// source and the destination must not overlap. Calls [`clEnqueueCopyBuffer`].
    ///
    /// [`clEnqueueCopyBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCopyBuffer
    #[doc(alias("clEnqueueCopyBuffer", "enqueueCopyBuffer"))]
    #[inline(always)]
    pub fn copy_to<Q: Target>(
        &self,
        queue: Q,
        range: impl RangeBounds<usize>,
        to: &Self,
        offset: usize,
    ) -> Result<Q::Output> {
        let (range, unit) = (resolve(range, self.len())?, size_of::<T>());
        within(offset, range.len(), to.len())?;
        if self.may_overlap(to) {
            self.ensure_apart(range.clone(), to, offset)?;
        }
        let command = match range.len() {
            0 => DeviceCommand::Nothing,
            len => DeviceCommand::CopyBuffer {
                from: (self, range.start * unit),
                to: (to, offset * unit),
                size: len * unit,
            },
        };
        // SAFETY: this is no launch.
        unsafe { queue.submit(command) }
    }

    /// For two parts of one buffer. Not every driver checks a buffer against its sub-buffer.
    #[cold]
    #[inline(never)]
    fn ensure_apart(&self, range: Range<usize>, to: &Self, offset: usize) -> Result<()> {
        let first = |it: &Self| {
            Ok::<_, Error>(if it.is_sub_buffer() { it.parent_and_offset()?.1 } else { 0 })
        };
        let ([a, b], unit) =
            (if self == to { [0, 0] } else { [first(self)?, first(to)?] }, size_of::<T>());
        let apart = (a + range.start * unit).abs_diff(b + offset * unit) >= range.len() * unit;
        ensure!(apart, InvalidInput, "a copy of {range:?} to {offset} overlaps itself");
        Ok(())
    }

    /// Sets each element of `range` to `value`. The size of `T` must be a power of two, up to 128
    /// bytes. Calls [`clEnqueueFillBuffer`].
    ///
    /// [`clEnqueueFillBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueFillBuffer
    #[doc(alias("clEnqueueFillBuffer", "enqueueFillBuffer"))]
    #[inline(always)]
    pub fn fill<Q: Target>(
        &self,
        queue: Q,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<Q::Output> {
        let (range, pattern) = (resolve(range, self.len())?, fill_pattern(&value)?);
        let (offset, size) = (range.start * pattern.len(), range.len() * pattern.len());
        let command = match range.len() {
            0 => DeviceCommand::Nothing,
            _ => DeviceCommand::FillBuffer { buffer: self, pattern, offset, size },
        };
        // SAFETY: this is no launch.
        unsafe { queue.submit(command) }
    }
}

/// The bytes of `value`, if OpenCL can fill with them.
#[inline]
pub(crate) fn fill_pattern<T: Pod>(value: &T) -> Result<&[u8]> {
    let size = size_of::<T>();
    let usable = size.is_power_of_two() && size <= 128;
    ensure!(usable, InvalidInput, "a fill needs 1, 2, 4, ... or 128 bytes an element, not {size}");
    Ok(bytemuck::bytes_of(value))
}
