//! The commands that touch no host memory, as data, so that a queue can run them and a command
//! buffer can record them. Whoever makes one has checked its bounds.

use super::common_args::{ensure_takes_image, ensure_takes_images};
use super::{CommonArgs, issue};
use crate::error::{Error, Result};
use crate::handle::{CommandQueue, Event, Kernel, Memory};
use crate::loader::api;
use crate::object::explain;
use crate::object::{InContext, Pixels};
use crate::state::platform::{self, CHECK_DRIVER, CHECK_VERSION};
use crate::values::{NDRange, Placed, Status};
use crate::workarounds::{Fault, local_memory};
use std::ptr;
use std::slice;

/// Offsets and sizes are in bytes.
#[derive(Clone, Copy)]
pub enum DeviceCommand<'a> {
    /// A command of size zero.
    Nothing,
    Barrier,
    CopyBuffer {
        from: (&'a Memory, usize),
        to: (&'a Memory, usize),
        size: usize,
    },
    CopyRect {
        from: (&'a Memory, Placed),
        to: (&'a Memory, Placed),
        extent: [usize; 3],
    },
    FillBuffer {
        buffer: &'a Memory,
        pattern: &'a [u8],
        offset: usize,
        size: usize,
    },
    CopyImage {
        from: (&'a Memory, Pixels),
        to: (&'a Memory, Pixels),
    },
    ImageToBuffer {
        from: (&'a Memory, Pixels),
        to: (&'a Memory, usize),
    },
    BufferToImage {
        from: (&'a Memory, usize),
        to: (&'a Memory, Pixels),
    },
    FillImage {
        image: &'a Memory,
        color: [u32; 4],
        pixels: Pixels,
    },
    Launch {
        kernel: &'a Kernel,
        grid: &'a Grid,
    },
}

/// The work-items of a launch. The ranges have the same number of dimensions.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub(crate) global: NDRange,
    pub(crate) local: Option<NDRange>,
    pub(crate) offset: Option<NDRange>,
}

impl Grid {
    /// `work_dim`, and the offset, global size and local size as C takes them.
    #[inline(always)]
    pub(crate) fn pointers(&self) -> (u32, [*const usize; 3]) {
        let or_null = |range: &Option<NDRange>| range.as_ref().map_or(ptr::null(), |r| r.as_ptr());
        (
            self.global.len() as u32,
            [or_null(&self.offset), self.global.as_ptr(), or_null(&self.local)],
        )
    }
}

impl<'a> DeviceCommand<'a> {
    /// The memory objects that it reads or writes.
    #[inline(always)]
    pub(crate) fn memory(&self) -> [Option<&'a Memory>; 2] {
        match *self {
            Self::Nothing | Self::Barrier | Self::Launch { .. } => [None, None],
            Self::FillBuffer { buffer: one, .. } | Self::FillImage { image: one, .. } => {
                [Some(one), None]
            }
            Self::CopyBuffer { from: (from, _), to: (to, _), .. }
            | Self::CopyRect { from: (from, _), to: (to, _), .. }
            | Self::CopyImage { from: (from, _), to: (to, _) }
            | Self::ImageToBuffer { from: (from, _), to: (to, _) }
            | Self::BufferToImage { from: (from, _), to: (to, _) } => [Some(from), Some(to)],
        }
    }

    /// Refuses a command that would crash the driver of `queue`.
    #[inline(always)]
    pub(crate) fn ensure_runs_on(&self, queue: &CommandQueue) -> Result<()> {
        match *self {
            Self::ImageToBuffer { from: (image, _), .. }
            | Self::BufferToImage { to: (image, _), .. } => ensure_takes_image(queue, image),
            Self::FillImage { .. } | Self::CopyImage { .. } => ensure_takes_images(queue),
            Self::Launch { kernel, .. } if Fault::LocalMemoryUnchecked.is_in_use() => {
                local_memory::ensure_fits(queue, kernel)
            }
            _ => Ok(()),
        }
    }

    /// Checks the objects against the queue's driver. As a rule that is one test of the process's
    /// summary. It uses no iterator, since in a large program the compiler leaves one out of line.
    #[inline(always)]
    pub(super) fn check(&self, queue: &CommandQueue, wait: &[Event]) -> Result<()> {
        let ([one, other], is_fill) = (self.memory(), matches!(self, Self::FillBuffer { .. }));
        let needed = if wait.is_empty() { 0 } else { Event::CHECKED_UNDER }
            | if one.is_none() { 0 } else { Memory::CHECKED_UNDER }
            | if is_fill { CHECK_VERSION } else { 0 };
        if needed != 0
            && let checks @ 1.. = platform::checks() & needed
        {
            // SAFETY: `needed` has `CHECK_BY_QUERY` wherever it has `CHECK_DRIVER`, and that is not set.
            let alike = checks == CHECK_DRIVER
                && unsafe {
                    queue.shares_dispatch_table(wait)
                        && queue.shares_dispatch_table(one.map_or(&[][..], slice::from_ref))
                        && queue.shares_dispatch_table(other.map_or(&[][..], slice::from_ref))
                };
            if !alike {
                check_each(queue, wait, one, other, is_fill)?;
            }
        }
        // `guarded_launch` does this, so that a launch tests for all its faults at once.
        if matches!(self, Self::Launch { .. }) { Ok(()) } else { self.ensure_runs_on(queue) }
    }

    /// # Safety
    /// It must have passed [`check`](Self::check), and a launch must meet the contract of
    /// [`Kernel::launch`].
    #[inline(always)]
    pub(crate) unsafe fn issue(self, common: CommonArgs<'_>) -> Result<()> {
        let queue = common.queue;
        // SAFETY: the borrows keep the objects alive, the bounds were checked, the driver copies
        // what the pointers point to, and the caller guarantees a launch.
        let issued = unsafe {
            match self {
                Self::Nothing => common.nothing(),
                Self::Barrier => common.barrier(),
                Self::CopyBuffer { from, to, size } => {
                    let copy = api::clEnqueueCopyBuffer();
                    issue!(common, copy, from.0.as_raw(), to.0.as_raw(), from.1, to.1, size)
                }
                Self::CopyRect { from: (from, a), to: (to, b), extent } => {
                    let copy = api::clEnqueueCopyBufferRect().on(queue)?;
                    let (from, to, size) = (from.as_raw(), to.as_raw(), extent.as_ptr());
                    let (at, into) = (a.origin.as_ptr(), b.origin.as_ptr());
                    issue!(common, copy, from, to, at, into, size, a.row, a.slice, b.row, b.slice)
                }
                Self::FillBuffer { buffer, pattern, offset, size } => {
                    let (fill, unit) = (api::clEnqueueFillBuffer().unchecked(), pattern.len());
                    let (buffer, pattern) = (buffer.as_raw(), pattern.as_ptr().cast());
                    issue!(common, fill, buffer, pattern, unit, offset, size).map_err(fill_failed)
                }
                Self::CopyImage { from: (from, source), to: (to, target) } => {
                    let (copy, size) = (api::clEnqueueCopyImage(), source.size.as_ptr());
                    let (source, target) = (source.origin.as_ptr(), target.origin.as_ptr());
                    issue!(common, copy, from.as_raw(), to.as_raw(), source, target, size)
                }
                Self::ImageToBuffer { from: (from, pixels), to: (to, offset) } => {
                    let copy = api::clEnqueueCopyImageToBuffer();
                    let (origin, size) = (pixels.origin.as_ptr(), pixels.size.as_ptr());
                    issue!(common, copy, from.as_raw(), to.as_raw(), origin, size, offset)
                }
                Self::BufferToImage { from: (from, offset), to: (to, pixels) } => {
                    let copy = api::clEnqueueCopyBufferToImage();
                    let (origin, size) = (pixels.origin.as_ptr(), pixels.size.as_ptr());
                    issue!(common, copy, from.as_raw(), to.as_raw(), offset, origin, size)
                }
                Self::FillImage { image, color, pixels } => {
                    let fill = api::clEnqueueFillImage().on(queue)?;
                    let (origin, size) = (pixels.origin.as_ptr(), pixels.size.as_ptr());
                    // Drivers load the color as one vector.
                    let color = crate::vector::UInt4::new(color);
                    issue!(common, fill, image.as_raw(), color.as_ptr().cast(), origin, size)
                }
                Self::Launch { kernel, grid } => {
                    // Copies, so that the grid's own address never escapes, and the compiler
                    // remembers across calls which ranges it has.
                    let Grid { global, local, offset } = *grid;
                    let sizes = |range: Option<NDRange>| range.unwrap_or(global).sizes();
                    let (items, group, first) = (global.sizes(), sizes(local), sizes(offset));
                    let local = if local.is_some() { group.as_ptr() } else { ptr::null() };
                    let offset = if offset.is_some() { first.as_ptr() } else { ptr::null() };
                    let (dimensions, global) = (global.len() as u32, items.as_ptr());
                    let launch = api::clEnqueueNDRangeKernel();
                    issue!(common, launch, kernel.as_raw(), dimensions, offset, global, local)
                }
            }
        };
        issued.map_err(
            #[inline(always)]
            |error| self.explain(error, queue),
        )
    }

    /// Adds the cause to the error with which the driver refused this command.
    #[inline(always)]
    pub(crate) fn explain(self, error: Error, queue: &CommandQueue) -> Error {
        #[cold]
        #[inline(never)]
        fn launch(error: Error, queue: &CommandQueue, kernel: &Kernel, grid: &Grid) -> Error {
            explain::launch(error, queue, kernel, grid.global, [grid.local, grid.offset])
        }
        match (self, self.memory()) {
            (Self::Launch { kernel, grid }, _) => launch(error, queue, kernel, &{ *grid }),
            (_, [Some(first), second]) => explain::copy_or_fill(error, queue, first, second),
            _ => error,
        }
    }
}

#[cold]
#[inline(never)]
fn check_each(
    queue: &CommandQueue,
    wait: &[Event],
    one: Option<&Memory>,
    other: Option<&Memory>,
    is_fill: bool,
) -> Result<()> {
    queue.ensure_same_driver(wait)?;
    one.into_iter()
        .chain(other)
        .try_for_each(|it| queue.ensure_same_driver(slice::from_ref(it)))?;
    if is_fill { api::clEnqueueFillBuffer().on(queue).map(drop) } else { Ok(()) }
}

#[cold]
#[inline(never)]
fn fill_failed(error: Error) -> Error {
    if error.status() != Some(Status::MISALIGNED_SUB_BUFFER_OFFSET) {
        return error;
    }
    error.about(format_args!(
        "the parent may live in host memory that is less aligned; fill the parent"
    ))
}
