//! The `clCommand*` call for each command.

use super::handle::Handle;
use crate::command::DeviceCommand;
use crate::error::Result;
use crate::loader::{Raw, call, count, or_null};
use crate::vector::UInt4;
use std::ptr;

/// The arguments that every `clCommand*` call has.
pub(super) struct Place<'a> {
    pub handle: &'a Handle,
    pub queue: Raw,
    /// Empty, or terminated.
    pub properties: &'a [u64],
    pub wait: &'a [u32],
    /// Where to put the handle of a launch that can change.
    pub mutable: Option<&'a mut Raw>,
}

impl Place<'_> {
    /// Records `command`, and returns its sync point.
    ///
    /// # Safety
    /// The objects must be of the command buffer's context, no other thread may be recording to it,
    /// and a launch must meet the contract of `Kernel::launch`.
    pub unsafe fn record(self, command: DeviceCommand<'_>) -> Result<u32> {
        let mut point = 0;
        let mutable = self.mutable.map_or(ptr::null_mut(), ptr::from_mut);
        macro_rules! record {
            ($function:ident $(, $argument:expr)* $(,)?) => {
                call!(
                    self.handle.functions().$function,
                    self.handle.object.as_raw(), self.queue, or_null(self.properties),
                    $($argument,)*
                    count(self.wait)?, or_null(self.wait), &mut point, mutable
                )
            };
        }
        // SAFETY: the objects are borrowed, whoever made the command checked its bounds, and the
        // driver copies the arrays. The caller guarantees the rest.
        unsafe {
            match command {
                // A marker cannot be recorded. A barrier stands in for it, and only adds ordering.
                DeviceCommand::Nothing | DeviceCommand::Barrier => {
                    record!(clCommandBarrierWithWaitListKHR)
                }
                DeviceCommand::CopyBuffer { from, to, size } => {
                    let (source, target) = (from.0.as_raw(), to.0.as_raw());
                    record!(clCommandCopyBufferKHR, source, target, from.1, to.1, size)
                }
                DeviceCommand::CopyRect { from: (from, a), to: (to, b), extent } => record!(
                    clCommandCopyBufferRectKHR,
                    from.as_raw(),
                    to.as_raw(),
                    a.origin.as_ptr(),
                    b.origin.as_ptr(),
                    extent.as_ptr(),
                    a.row,
                    a.slice,
                    b.row,
                    b.slice
                ),
                DeviceCommand::FillBuffer { buffer, pattern, offset, size } => {
                    let (bytes, unit) = (pattern.as_ptr().cast(), pattern.len());
                    record!(clCommandFillBufferKHR, buffer.as_raw(), bytes, unit, offset, size)
                }
                DeviceCommand::CopyImage { from: (from, a), to: (to, b) } => {
                    let (at, into, size) = (a.origin.as_ptr(), b.origin.as_ptr(), a.size.as_ptr());
                    record!(clCommandCopyImageKHR, from.as_raw(), to.as_raw(), at, into, size)
                }
                DeviceCommand::ImageToBuffer { from: (from, pixels), to: (to, offset) } => {
                    let (from, at, size) =
                        (from.as_raw(), pixels.origin.as_ptr(), pixels.size.as_ptr());
                    record!(clCommandCopyImageToBufferKHR, from, to.as_raw(), at, size, offset)
                }
                DeviceCommand::BufferToImage { from: (from, offset), to: (to, pixels) } => {
                    let (to, at, size) =
                        (to.as_raw(), pixels.origin.as_ptr(), pixels.size.as_ptr());
                    record!(clCommandCopyBufferToImageKHR, from.as_raw(), to, offset, at, size)
                }
                DeviceCommand::FillImage { image, color, pixels } => {
                    // Drivers load the color as one vector.
                    let color = UInt4::new(color);
                    let (at, size) = (pixels.origin.as_ptr(), pixels.size.as_ptr());
                    record!(clCommandFillImageKHR, image.as_raw(), color.as_ptr().cast(), at, size)
                }
                DeviceCommand::Launch { kernel, grid } => {
                    let (rank, [offset, global, local]) = grid.pointers();
                    record!(clCommandNDRangeKernelKHR, kernel.as_raw(), rank, offset, global, local)
                }
            }
        }?;
        Ok(point)
    }
}
