//! Bringing fault records to the host, into pinned memory so that a copy does not block its queue.

use crate::error::Result;
use crate::handle::{CommandQueue, Device, Event, SpareQueue};
use crate::loader::{api, call, create, created};
use crate::object::Buffer;
use crate::values::{MapFlags, MemFlags};
use clhpp_check::protocol::RECORD_WORDS;
use opencl_sys::{CL_BLOCKING, CL_NON_BLOCKING};
use std::ptr::{NonNull, null, null_mut};

pub(super) type Words = [u64; RECORD_WORDS];

/// The records in one block of pinned memory.
const BLOCK: usize = 128;

/// A read of a record that may still be running.
pub(super) struct Copy {
    pub end: Event,
    place: NonNull<Words>,
}

/// The context's record owns this, so it must hold no handle that keeps that record alive.
pub(super) struct Copies {
    /// A queue of its own, so that none of the program's commands can delay a read.
    queue: SpareQueue,
    _device: Device,
    /// The blocks of pinned memory, each with the address at which it is mapped.
    blocks: Vec<(Buffer<u64>, NonNull<Words>)>,
    free: Vec<NonNull<Words>>,
}

// SAFETY: each place has one owner, and any thread may use mapped memory.
unsafe impl Send for Copies {}
// SAFETY: as above.
unsafe impl Send for Copy {}

impl Copy {
    /// # Safety
    /// Its event must have been waited for, and its `Copies` must be alive.
    pub unsafe fn words(&self) -> Words {
        // SAFETY: the place is mapped, and the driver has finished writing it.
        unsafe { self.place.read_volatile() }
    }
}

impl Copies {
    pub fn new(like: &CommandQueue) -> Result<Self> {
        let device: Device = like.device()?.try_clone()?;
        let queue = std::mem::ManuallyDrop::new(CommandQueue::new(like.context()?, &device)?);
        // SAFETY: the queue's one wrapper is never dropped.
        let queue = unsafe { SpareQueue::new(queue.id()) };
        Ok(Self { queue, _device: device, blocks: Vec::new(), free: Vec::new() })
    }

    /// Starts to copy `record` when `end` has completed.
    ///
    /// # Safety
    /// The objects must be of the context of `self`, which must live until the copy has ended.
    pub unsafe fn start(
        &mut self,
        queue: &CommandQueue,
        end: &Event,
        record: &Buffer<u64>,
    ) -> Result<Copy> {
        let place: NonNull<Words> = self.free.pop().map_or_else(|| self.grow(queue), Ok)?;
        let (queue, from, size) = (queue.as_raw(), record.as_raw(), size_of::<Words>());
        let (to, mut event) = (place.as_ptr().cast(), null_mut());
        // SAFETY: the objects are alive and of one context, and the event comes with one reference. Nothing
        // else uses the place until `recycle` gets it, and the caller keeps it mapped.
        unsafe {
            let read = api::clEnqueueReadBuffer();
            call!(read, queue, from, CL_NON_BLOCKING, 0, size, to, 1, &end.as_raw(), &mut event)
                .inspect_err(|_| self.free.push(place))?;
            Ok(Copy {
                end: Event::adopt(created("a read that was asked for an event", event, 0)?),
                place,
            })
        }
    }

    /// # Safety
    /// `copy` must have come from `self`, and have ended.
    pub unsafe fn recycle(&mut self, copy: Copy) {
        self.free.push(copy.place);
    }

    /// Reads a record whose launch has ended.
    pub fn read_now(&self, record: &Buffer<u64>) -> Result<Words> {
        let (mut words, queue) = (Words::default(), self.queue.as_raw());
        let (from, size, to) = (record.as_raw(), size_of::<Words>(), words.as_mut_ptr().cast());
        // SAFETY: both objects are alive and of one context, a record is this large, and the read blocks.
        unsafe {
            call!(
                api::clEnqueueReadBuffer(),
                queue,
                from,
                CL_BLOCKING,
                0,
                size,
                to,
                0,
                null(),
                null_mut()
            )
        }
        .map(|()| words)
    }

    /// Adds a block, and returns one of its places.
    #[cold]
    fn grow(&mut self, like: &CommandQueue) -> Result<NonNull<Words>> {
        let block = Buffer::<u64>::builder(like.context()?)
            .flags(MemFlags::ALLOC_HOST_PTR)
            .zeroed(BLOCK * RECORD_WORDS)?;
        let (queue, raw) = (self.queue.as_raw(), block.as_raw());
        let (access, size) =
            ((MapFlags::READ | MapFlags::WRITE).bits(), BLOCK * size_of::<Words>());
        // SAFETY: both objects are alive and of one context, and the mapping holds `BLOCK` places.
        unsafe {
            let map = api::clEnqueueMapBuffer();
            let first =
                create!(map, queue, raw, CL_BLOCKING, access, 0, size, 0, null(), null_mut())?
                    .cast();
            self.blocks.push((block, first));
            self.free.extend((1..BLOCK).map(|index| first.add(index)));
            Ok(first)
        }
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        let (unmap, queue) = (api::clEnqueueUnmapMemObject, self.queue.as_raw());
        // SAFETY: each address is its block's mapping, and every copy into it has ended.
        unsafe {
            for (block, first) in &self.blocks {
                let _ = call!(
                    unmap(),
                    queue,
                    block.as_raw(),
                    first.as_ptr().cast(),
                    0,
                    null(),
                    null_mut()
                );
            }
            let _ = call!(api::clFinish(), queue);
        }
    }
}
