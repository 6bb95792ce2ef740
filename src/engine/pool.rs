//! Reusing device memory.

use super::pool_block::Block;
use super::pool_index::{Index, Search};
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Context};
use crate::loader::lock;
use crate::object::{Buffer, InContext};
use crate::state::releases::Released;
use crate::values::bytes;
use bytemuck::Pod;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a full pool waits for handles to be dropped, since drivers release their references a little late.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(1);

/// A pool of buffers that are allocated once and reused, with a limit on their total size.
///
/// [`take`](Self::take) returns an ordinary [`Buffer`], which you may use on the queues that you
/// named. The buffer returns to the pool when its last handle is dropped. The commands of its next
/// user run only after everything that had been enqueued on those queues. Threads can share a pool,
/// and buffers may outlive it.
///
/// ```
/// use clhpp::{CommandQueue, Context, engine::BufferPool};
///
/// let queue = CommandQueue::get_default()?;
/// let pool = BufferPool::new(Context::get_default()?, 8192)?;
/// for round in 0..10 {
///     let scratch = pool.take::<u32>(queue, 1024)?;
///     scratch.fill(queue, .., round)?;
///     assert_eq!(scratch.read_to_vec(queue)?, [round; 1024]);
/// }
/// assert!(pool.allocated_bytes() <= 8192);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Debug)]
pub struct BufferPool {
    context: Context,
    max_bytes: usize,
    /// Never locked while the driver allocates, frees or waits.
    index: Mutex<Index>,
    released: Released,
}

static_assertions::assert_impl_all!(BufferPool: Send, Sync);

impl BufferPool {
    /// Creates an empty pool whose buffers, in use or idle, never total more than `max_bytes`.
    #[inline]
    pub fn new(context: &Context, max_bytes: usize) -> Result<Self> {
        let (index, released) = Default::default();
        Ok(Self { context: context.try_clone()?, max_bytes, index, released })
    }

    /// Returns a buffer of `len` elements for use on `queue`. It holds zeros, or whatever an
    /// earlier user left in it.
    ///
    /// The pool does not track other queues, so a command on one of them may race with the buffer's
    /// previous or next user. Use [`take_for`](Self::take_for) to name several queues. If the pool
    /// is full, this call waits for pending commands, which keeps the host from running far ahead
    /// of the device.
    ///
    /// # Errors
    /// It fails if `len` is zero, if the buffer would exceed the pool's limit, or if buffers that
    /// are still held keep the pool full for one second.
    pub fn take<T: Pod>(&self, queue: &CommandQueue, len: usize) -> Result<Buffer<T>> {
        self.take_for(&[queue], len)
    }

    /// Works like [`take`](Self::take), but the buffer may be used on any of `queues`.
    pub fn take_for<T: Pod>(&self, queues: &[&CommandQueue], len: usize) -> Result<Buffer<T>> {
        let (size, cap) = (bytes(len, size_of::<T>())?, self.max_bytes);
        ensure!(size > 0, InvalidInput, "an OpenCL buffer cannot be empty");
        ensure!(size <= cap, InvalidInput, "{size} bytes are more than the pool's cap of {cap}");
        ensure!(!queues.is_empty(), InvalidInput, "a pooled buffer needs at least one queue");
        queues.iter().try_for_each(|queue| queue.ensure_in(&self.context))?;
        let mut deadline = None;
        loop {
            // Before the lock, so that these are released after it.
            let (mut evicted, mut old_queues) = (Vec::new(), Vec::new());
            let mut index = lock(&self.index);
            let released = std::mem::take(&mut *lock(&self.released));
            released.into_iter().for_each(|address| index.note_release(address));
            let marker = match index.search(queues, (size, cap - size), &mut evicted)? {
                Search::Found(address) => {
                    return index.lend(address).lend(queues, len, &mut old_queues);
                }
                Search::Room => {
                    index.bytes += size;
                    drop((index, evicted));
                    return self.grow(queues, size, len);
                }
                Search::Full(marker) => marker,
            };
            let used = index.bytes;
            drop((index, evicted));
            match (marker, deadline) {
                // The next search sees if it failed.
                (Some(marker), _) if marker.wait_quietly().is_ok() => {}
                (_, None) => {
                    queues.iter().try_for_each(|queue| queue.finish_quietly())?;
                    deadline = Some(Instant::now() + RELEASE_TIMEOUT);
                }
                (_, Some(end)) => {
                    ensure!(
                        Instant::now() < end,
                        Exhausted,
                        "the pool has no room for {size} bytes: handles or pending commands still \
                         use {used} of its {cap}"
                    );
                    std::thread::sleep(Duration::from_micros(50));
                }
            }
        }
    }

    /// Returns the total size of the pool's buffers, both in use and idle.
    #[inline]
    pub fn allocated_bytes(&self) -> usize {
        lock(&self.index).bytes
    }

    /// Releases the buffers that nobody holds. The driver frees each one when its commands have
    /// completed.
    #[inline]
    pub fn trim(&self) {
        let unheld = lock(&self.index).trim();
        drop(unheld);
    }

    /// Allocates a block whose `size` is counted already, and lends it.
    fn grow<T: Pod>(&self, queues: &[&CommandQueue], size: usize, len: usize) -> Result<Buffer<T>> {
        let made = Buffer::zeroed(&self.context, size).and_then(|buffer| {
            let mut block = Block::new(buffer, &self.released);
            Ok((block.lend(queues, len, &mut Vec::new())?, block))
        });
        let mut index = lock(&self.index);
        let (buffer, block) = made.inspect_err(|_| index.bytes -= size)?;
        index.insert(block);
        Ok(buffer)
    }
}
