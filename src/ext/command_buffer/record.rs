//! The `clCommand*` call for each command.

use super::handle::Handle;
use crate::command::device_command::{DeviceCommand, launch_failed};
use crate::error::Result;
use crate::loader::call::{Raw, call, count, or_null};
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
                // There is no marker to record, and a barrier only orders more.
                DeviceCommand::Nothing | DeviceCommand::Barrier => {
                    record!(clCommandBarrierWithWaitListKHR)
                }
                DeviceCommand::CopyBuffer { from, to, size } => {
                    record!(
                        clCommandCopyBufferKHR,
                        from.0.as_raw(),
                        to.0.as_raw(),
                        from.1,
                        to.1,
                        size
                    )
                }
                DeviceCommand::CopyRect { from, to, extent } => record!(
                    clCommandCopyBufferRectKHR,
                    from.0.as_raw(),
                    to.0.as_raw(),
                    from.1.origin.as_ptr(),
                    to.1.origin.as_ptr(),
                    extent.as_ptr(),
                    from.1.row,
                    from.1.slice,
                    to.1.row,
                    to.1.slice,
                ),
                DeviceCommand::FillBuffer { buffer, pattern, offset, size } => {
                    let (bytes, unit) = (pattern.as_ptr().cast(), pattern.len());
                    record!(clCommandFillBufferKHR, buffer.as_raw(), bytes, unit, offset, size)
                }
                DeviceCommand::CopyImage { from, to } => record!(
                    clCommandCopyImageKHR,
                    from.0.as_raw(),
                    to.0.as_raw(),
                    from.1.origin.as_ptr(),
                    to.1.origin.as_ptr(),
                    from.1.size.as_ptr(),
                ),
                DeviceCommand::ImageToBuffer { from, to } => record!(
                    clCommandCopyImageToBufferKHR,
                    from.0.as_raw(),
                    to.0.as_raw(),
                    from.1.origin.as_ptr(),
                    from.1.size.as_ptr(),
                    to.1,
                ),
                DeviceCommand::BufferToImage { from, to } => record!(
                    clCommandCopyBufferToImageKHR,
                    from.0.as_raw(),
                    to.0.as_raw(),
                    from.1,
                    to.1.origin.as_ptr(),
                    to.1.size.as_ptr(),
                ),
                DeviceCommand::FillImage { image, color, pixels } => record!(
                    clCommandFillImageKHR,
                    image.as_raw(),
                    // Drivers load the color as one vector.
                    UInt4::new(color).as_ptr().cast(),
                    pixels.origin.as_ptr(),
                    pixels.size.as_ptr(),
                ),
                DeviceCommand::Launch { kernel, grid } => {
                    let (rank, [offset, global, local]) = grid.pointers();
                    record!(clCommandNDRangeKernelKHR, kernel.as_raw(), rank, offset, global, local)
                        .map_err(|error| launch_failed(error, kernel))
                }
            }
        }?;
        Ok(point)
    }
}
