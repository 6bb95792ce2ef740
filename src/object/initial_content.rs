//! Putting the first content of a buffer or an image on the device.
//!
//! With `CL_MEM_COPY_HOST_PTR`, a GPU's driver copies the data on the host and uploads that copy at the
//! first use. A fill or a write is many times faster, but needs a queue. So a context keeps spare queues,
//! on which no command of the program can hold these up.

use super::MemoryBuilder;
use crate::error::Result;
use crate::handle::{CommandQueue, Context, ContextParts, Event, Memory, SpareQueue};
use crate::info::{device, mem};
use crate::loader::{Raw, api, call, created};
use crate::state::{OnPlatform, table};
use crate::values::{DeviceType, MemFlags, Version};
use crate::vector::UInt4;
use crate::workarounds::Fault;
use std::ptr::{null, null_mut};

/// Below this many bytes, waiting for a command takes longer than the copy on the host.
const LARGE: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    Bytes(&'a [u8]),
    ZeroBytes(usize),
    /// The size of the whole image.
    ZeroPixels([usize; 3]),
}

impl<M> MemoryBuilder<'_, M> {
    /// What `uninit` makes, once the device has written `content` to all its `size` bytes. `None` where
    /// that would be slower, or fails: the caller then copies from the host, which reports any error.
    pub(crate) fn written_on_device(
        &self,
        size: usize,
        content: Content<'_>,
        uninit: impl FnOnce() -> Result<M>,
    ) -> Option<M>
    where
        M: std::ops::Deref<Target = Memory>,
    {
        let mut excluded = MemFlags::ALLOC_HOST_PTR;
        if let Content::Bytes(_) = content {
            excluded |= MemFlags::HOST_READ_ONLY | MemFlags::HOST_NO_ACCESS;
        }
        if size < LARGE || self.core_flags().is_none_or(|flags| flags.intersects(excluded)) {
            return None;
        }
        if Fault::LateAllocationAborts.affects(self.context).ok()? {
            return None;
        }
        let queue = spare_queue(self.context, size).ok()??;
        let object = uninit().ok()?;
        write(&queue, self.context, &object, content).ok()?;
        // After a failure the queue is dropped instead, since it may be unusable.
        with_parts(self.context, |parts| parts.spare_queues.push(queue));
        Some(object)
    }
}

impl Memory {
    /// Moves a buffer whose first content came from the host to the first device of its context, and
    /// waits until it is there.
    #[cold]
    #[inline]
    pub(crate) fn move_from_host_to_device(&self) -> Result<()> {
        let on_host = MemFlags::USE_HOST_PTR | MemFlags::ALLOC_HOST_PTR | MemFlags::COPY_HOST_PTR;
        if !self.get_info::<mem::Flags>()?.intersects(on_host) {
            return Ok(());
        }
        let context = self.get_info::<mem::Context>()?;
        let Some(queue) = spare_queue(&context, 0)? else { return Ok(()) };
        let (migrate, mut event) = (api::clEnqueueMigrateMemObjects().on(self)?, null_mut());
        // SAFETY: both objects are alive and of one context, and the event comes with one reference.
        unsafe {
            call!(migrate, queue.as_raw(), 1, &self.as_raw(), 0, 0, null(), &mut event)?;
            Event::adopt(created("a command that was asked for an event", event, 0)?)
                .wait_quietly()?;
        }
        with_parts(&context, |parts| parts.spare_queues.push(queue));
        Ok(())
    }
}

#[inline]
fn with_parts<R>(context: &Context, work: impl FnOnce(&mut ContextParts) -> R) -> Option<R> {
    table::find(context.as_raw())?.with_attached(work)
}

/// A queue that no other thread uses. `None` for a CPU, whose memory is the host's, and for a size
/// past the device's limit.
#[inline]
fn spare_queue(context: &Context, size: usize) -> Result<Option<SpareQueue>> {
    let device = context.devices()?.swap_remove(0);
    if device.get_info::<device::Type>()?.contains(DeviceType::CPU)
        || size as u64 > device.get_info::<device::MaxMemAllocSize>()?
        || !context.platform_has(Version::V1_2)?
    {
        return Ok(None);
    }
    if let Some(queue) = with_parts(context, |parts| parts.spare_queues.pop()).flatten() {
        return Ok(Some(queue));
    }
    let queue = std::mem::ManuallyDrop::new(CommandQueue::new(context, &device)?);
    // SAFETY: the queue's one wrapper is never dropped.
    Ok(Some(unsafe { SpareQueue::new(queue.id()) }))
}

/// Waits until the command has ended, so that any queue may use the object next.
#[inline]
fn write(
    queue: &SpareQueue,
    context: &Context,
    object: &Memory,
    content: Content<'_>,
) -> Result<()> {
    let (queue, to, mut event): (_, _, Raw) = (queue.as_raw(), object.as_raw(), null_mut());
    let done = &raw mut event;
    // SAFETY: both objects are alive and of `context`, and `content` has the size of the object. The
    // write blocks, the driver copies a pattern, and the event comes with one reference.
    unsafe {
        match content {
            Content::Bytes(data) => {
                let (write, host) = (api::clEnqueueWriteBuffer(), data.as_ptr().cast());
                call!(
                    write,
                    queue,
                    to,
                    opencl_sys::CL_BLOCKING,
                    0,
                    data.len(),
                    host,
                    0,
                    null(),
                    done
                )
            }
            Content::ZeroBytes(size) => {
                let (fill, zero) = (api::clEnqueueFillBuffer().on(context)?, [0_u32]);
                let unit = 1 << size.trailing_zeros().min(2);
                call!(fill, queue, to, zero.as_ptr().cast(), unit, 0, size, 0, null(), done)
            }
            Content::ZeroPixels(size) => {
                let (fill, black) = (api::clEnqueueFillImage().on(context)?, UInt4::default());
                let (color, origin) = (black.as_ptr().cast(), [0; 3]);
                call!(fill, queue, to, color, origin.as_ptr(), size.as_ptr(), 0, null(), done)
            }
        }?;
        Event::adopt(created("a command that was asked for an event", event, 0)?).wait_quietly()
    }
}
