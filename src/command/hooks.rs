//! What a stand-in for a queue can add to its commands. A plain queue has no hooks, which the
//! compiler sees from its type, so it pays nothing for them.

#![cfg_attr(not(feature = "engine"), allow(dead_code))]

use super::{DeviceCommand, Grid};
use crate::error::Result;
use crate::handle::{CommandQueue, Event, Kernel};
use crate::object::Buffer;
use std::mem::MaybeUninit;

#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    pub(crate) observer: Option<&'a dyn Observer>,
    pub(crate) stager: Option<&'a dyn Stager>,
}

impl Hooks<'_> {
    pub(crate) const NONE: Self = Self { observer: None, stager: None };
}

/// Hears of each command after it is enqueued. It cannot fail, since the command already runs.
pub(crate) trait Observer {
    fn enqueued(&self, queue: &CommandQueue, event: &Event, work: Work<'_>);
}

/// Runs a blocking transfer of a buffer in pieces, each after `wait`. Offsets are in bytes. `None`
/// means that nothing was done, and the caller makes the plain call.
pub(crate) trait Stager {
    /// Whether a transfer of this many bytes is worth it.
    fn takes(&self, size: usize) -> bool;

    fn write(&self, wait: &[Event], to: &Buffer<u8>, offset: usize, data: &[u8]) -> Staged;

    /// On success, every byte of `data` has been written.
    fn read(
        &self,
        wait: &[Event],
        from: &Buffer<u8>,
        offset: usize,
        data: &mut [MaybeUninit<u8>],
    ) -> Staged;
}

/// The event and the size of each piece.
pub(crate) type Staged = Option<Result<Vec<(Event, usize)>>>;

/// What an event does not say about its command.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    Other,
    Bytes(usize),
    Pixels([usize; 3]),
    Launch(&'a Kernel, Option<Grid>),
}

impl<'a> From<DeviceCommand<'a>> for Work<'a> {
    #[inline]
    fn from(command: DeviceCommand<'a>) -> Self {
        use DeviceCommand::*;
        match command {
            Nothing | Barrier => Self::Other,
            CopyBuffer { size, .. } | FillBuffer { size, .. } => Self::Bytes(size),
            CopyRect { extent, .. } => Self::Bytes(extent.iter().product()),
            CopyImage { from: (_, pixels), .. }
            | ImageToBuffer { from: (_, pixels), .. }
            | BufferToImage { to: (_, pixels), .. }
            | FillImage { pixels, .. } => Self::Pixels(pixels.size),
            Launch { kernel, grid } => Self::Launch(kernel, Some(*grid)),
        }
    }
}
