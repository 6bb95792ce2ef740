//! Rectangular parts of buffers.

use super::hooks::Work;
use super::{CommonArgs, DeviceCommand, Target, Transfer, issue, transfer, transfer_nothing};
use crate::error::{Result, ensure};
use crate::loader::{Function, Raw, api};
use crate::object::Buffer;
use crate::values::{NDRange, Placed, RectLayout, bytes, padded};
use crate::workarounds::{Fault, rectangles};
use bytemuck::Pod;

/// `clEnqueueReadBufferRect` and `clEnqueueWriteBufferRect`, which differ in the host pointer.
#[rustfmt::skip]
type RectTransfer<P> = unsafe extern "system" fn(
    Raw, Raw, u32, *const usize, *const usize, *const usize, usize, usize, usize, usize, P,
    u32, *const Raw, *mut Raw,
) -> i32;

/// A rectangle that is in bounds on both sides, in bytes.
#[derive(Clone, Copy)]
struct Rect {
    extent: [usize; 3],
    here: Placed,
    there: Placed,
}

impl<T: Pod> Buffer<T> {
    /// Reads a 2D or 3D rectangle of the buffer into `data`. `size` counts its elements per row,
    /// rows and slices. `layout` places it in the buffer, and `data_layout` in `data`. Calls
    /// [`clEnqueueReadBufferRect`].
    ///
    /// ```
    /// use clhpp::{Buffer, CommandQueue, Context, Pitch, RectLayout};
    ///
    /// let matrix = Buffer::from_slice(Context::get_default()?, &[1, 2, 3, 4, 5, 6_u32])?;
    /// let (last_column, mut column) = (RectLayout::new([2, 0, 0], Pitch::new(3, 0)), [0; 2]);
    /// matrix.read_rect(CommandQueue::get_default()?, [1, 2], last_column, &mut column, RectLayout::TIGHT)?;
    /// assert_eq!(column, [3, 6]);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clEnqueueReadBufferRect`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueReadBufferRect
    #[doc(alias("clEnqueueReadBufferRect", "enqueueReadBufferRect"))]
    pub fn read_rect<'host, Q: Transfer<'host>>(
        &self,
        queue: Q,
        size: impl Into<NDRange>,
        layout: RectLayout,
        data: &'host mut [T],
        data_layout: RectLayout,
    ) -> Result<Q::Output> {
        let read = api::clEnqueueReadBufferRect().on(queue.queue())?;
        let rect = self.rect(size.into(), layout, ("the slice", data.len()), data_layout)?;
        // SAFETY: the rectangle is inside the slice, and any bytes are a valid `T`.
        unsafe { self.transfer_rect(&queue, read, rect, data.as_mut_ptr().cast()) }
    }

    /// Writes a 2D or 3D rectangle of `data` to the buffer. `size` counts its elements per row,
    /// rows and slices. `layout` places it in the buffer, and `data_layout` in `data`. Calls
    /// [`clEnqueueWriteBufferRect`].
    ///
    /// [`clEnqueueWriteBufferRect`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueWriteBufferRect
    #[doc(alias("clEnqueueWriteBufferRect", "enqueueWriteBufferRect"))]
    pub fn write_rect<'host, Q: Transfer<'host>>(
        &self,
        queue: Q,
        size: impl Into<NDRange>,
        layout: RectLayout,
        data: &'host [T],
        data_layout: RectLayout,
    ) -> Result<Q::Output> {
        let write = api::clEnqueueWriteBufferRect().on(queue.queue())?;
        let rect = self.rect(size.into(), layout, ("the slice", data.len()), data_layout)?;
        // SAFETY: the rectangle is inside the slice, which is only read.
        unsafe { self.transfer_rect(&queue, write, rect, data.as_ptr().cast()) }
    }

    /// Copies a 2D or 3D rectangle of this buffer to `to`. `size` counts its elements per row, rows
    /// and slices. `layout` places it in this buffer, and `to_layout` in `to`. The source and the
    /// destination must not overlap. Calls [`clEnqueueCopyBufferRect`].
    ///
    /// [`clEnqueueCopyBufferRect`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueCopyBufferRect
    #[doc(alias("clEnqueueCopyBufferRect", "enqueueCopyBufferRect"))]
    pub fn copy_rect_to<Q: Target>(
        &self,
        queue: Q,
        size: impl Into<NDRange>,
        layout: RectLayout,
        to: &Self,
        to_layout: RectLayout,
    ) -> Result<Q::Output> {
        let rect = self.rect(size.into(), layout, ("the target buffer", to.len()), to_layout)?;
        let ((from_root, from_start), (to_root, to_start)) =
            (self.for_rect_copy()?, to.for_rect_copy()?);
        let command = match rect {
            None => DeviceCommand::Nothing,
            Some(Rect { extent, here, there }) => {
                let (source, target) = (shifted(here, from_start), shifted(there, to_start));
                let ((one, a), (other, b)) = (self.parent_and_offset()?, to.parent_and_offset()?);
                let apart = one != other || !overlap(extent, shifted(here, a), shifted(there, b));
                ensure!(apart, InvalidInput, "the source and the target of the copy overlap");
                // Within one buffer the pitches must agree, so these parts go under their own names.
                if from_root == to_root && (here.row, here.slice) != (there.row, there.slice) {
                    Fault::RectCopyPitches.refuse_on(&**self)?;
                    DeviceCommand::CopyRect { from: (self, here), to: (to, there), extent }
                } else {
                    DeviceCommand::CopyRect {
                        from: (&from_root, source),
                        to: (&to_root, target),
                        extent,
                    }
                }
            }
        };
        // SAFETY: this is no launch.
        unsafe { queue.submit(command) }
    }

    /// `None` if it is empty.
    fn rect(
        &self,
        size: NDRange,
        layout: RectLayout,
        (other, other_len): (&str, usize),
        other_layout: RectLayout,
    ) -> Result<Option<Rect>> {
        let ([width, height, depth], unit) = (padded(&size, 1), size_of::<T>());
        let extent = [bytes(width, unit)?, height, depth];
        let here = layout.place(extent, ("the buffer", self.len(), unit))?;
        let there = other_layout.place(extent, (other, other_len, unit))?;
        for Placed { row, slice, .. } in here.into_iter().chain(there) {
            let valid = slice % row == 0;
            ensure!(valid, InvalidInput, "slices of {slice} bytes are no whole rows of {row}");
        }
        // NVIDIA refuses a slice pitch that is larger than the buffer, even if it is never stepped.
        let flat = depth == 1 && layout.origin[2] == 0 && other_layout.origin[2] == 0;
        let trim = |placed: Placed| {
            if flat { Placed { slice: height * placed.row, ..placed } } else { placed }
        };
        let Some((here, there)) = here.zip(there) else { return Ok(None) };
        let mut rect = Rect { extent, here: trim(here), there: trim(there) };
        rectangles::as_slices(self, &mut rect.extent, [&mut rect.here, &mut rect.there])?;
        Ok(Some(rect))
    }

    /// # Safety
    /// `host` must hold the rectangle for `'host`, with the access that `function` needs.
    unsafe fn transfer_rect<'host, Q: Transfer<'host>, P: Copy>(
        &self,
        queue: &Q,
        function: Function<RectTransfer<P>>,
        rect: Option<Rect>,
        host: P,
    ) -> Result<Q::Output> {
        let Some(Rect { extent, here, there }) = rect else { return transfer_nothing(queue) };
        // SAFETY: the rectangle is inside the buffer, and the caller guarantees the host side.
        unsafe {
            transfer(
                queue,
                Work::Bytes(extent.iter().product()),
                |common: CommonArgs<'_>, blocking| {
                    let (from, to, size) =
                        (here.origin.as_ptr(), there.origin.as_ptr(), extent.as_ptr());
                    let (raw, a, b) = (self.as_raw(), here, there);
                    common.on_memory(self, || {
                        issue!(
                            common, function, raw, blocking, from, to, size, a.row, a.slice, b.row,
                            b.slice, host
                        )
                    })
                },
            )
        }
    }
}

/// The same rectangle, in memory that starts `by` bytes earlier.
fn shifted(placed: Placed, by: usize) -> Placed {
    if by == 0 {
        return placed;
    }
    let [x, y, z] = placed.origin;
    let (start, Placed { row, slice, .. }) = (by + x + y * placed.row + z * placed.slice, placed);
    Placed { origin: [start % row, start % slice / row, start / slice], ..placed }
}

/// Whether two rectangles in one buffer share a byte. Not every driver checks.
#[inline]
fn overlap([width, height, depth]: [usize; 3], a: Placed, b: Placed) -> bool {
    let rows = |Placed { origin: [x, y, z], row, slice }| {
        (z..z + depth).flat_map(move |z| (y..y + height).map(move |y| x + y * row + z * slice))
    };
    // Both lists of rows are in ascending order, so advance the one that is behind.
    let (mut a, mut b) = (rows(a).peekable(), rows(b).peekable());
    while let Some((&in_a, &in_b)) = a.peek().zip(b.peek()) {
        if in_a.abs_diff(in_b) < width {
            return true;
        }
        if in_a < in_b {
            a.next()
        } else {
            b.next()
        };
    }
    false
}
