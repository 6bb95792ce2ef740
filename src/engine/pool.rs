//! Reusing device memory.

use super::pool_block::{Block, State};
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Context, Event};
use crate::loader::{if_supported, lock};
use crate::object::{Buffer, InContext};
use crate::values::bytes;
use bytemuck::Pod;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a full pool waits for handles to go, since drivers drop theirs a little late.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(1);

/// Device memory that is allocated once and used many times, up to a cap.
///
/// [`take`](Self::take) gives a plain [`Buffer`], for use on the queues that it is taken for. It
/// returns to the pool when every handle to it is dropped, and its next user's commands run only
/// after all that were enqueued on those queues. Threads can share a pool, and buffers may outlive it.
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
    /// Clears new blocks, without waiting behind the user's commands.
    own_queue: CommandQueue,
    max_bytes: usize,
    /// Lent or not, the smallest first.
    blocks: Mutex<Vec<Block>>,
}

static_assertions::assert_impl_all!(BufferPool: Send, Sync);

enum Search {
    Found(usize),
    /// There is no room, but a block is free after this marker, if there is one.
    Full(Option<Event>),
}

impl BufferPool {
    /// An empty pool that never has more than `max_bytes`, lent and idle together.
    #[inline]
    pub fn new(context: &Context, max_bytes: usize) -> Result<Self> {
        let own_queue = CommandQueue::new(context, &context.devices()?[0])?;
        Ok(Self { context: context.try_clone()?, own_queue, max_bytes, blocks: Mutex::default() })
    }

    /// A buffer of `len` elements for use on `queue`. They hold zeros or what an earlier user left.
    ///
    /// The pool watches no other queue, so a command there may race with the buffer's last or next
    /// user; [`take_for`](Self::take_for) names several. A full pool waits for pending commands,
    /// which keeps the host from running far ahead of the device.
    ///
    /// # Errors
    /// If `len` is zero or past the cap, or if handles keep the pool full for a second.
    pub fn take<T: Pod>(&self, queue: &CommandQueue, len: usize) -> Result<Buffer<T>> {
        self.take_for(&[queue], len)
    }

    /// Like [`take`](Self::take), for use on any of `queues`.
    pub fn take_for<T: Pod>(&self, queues: &[&CommandQueue], len: usize) -> Result<Buffer<T>> {
        let (size, cap) = (bytes(len, size_of::<T>())?, self.max_bytes);
        ensure!(size > 0, InvalidInput, "an OpenCL buffer cannot be empty");
        ensure!(size <= cap, InvalidInput, "{size} bytes are more than the pool's cap of {cap}");
        ensure!(!queues.is_empty(), InvalidInput, "a pooled buffer needs at least one queue");
        let mut deadline = None;
        loop {
            let mut blocks = lock(&self.blocks);
            let marker = match self.search(&mut blocks, queues, size)? {
                Search::Found(index) => return blocks[index].lend(queues, len),
                Search::Full(marker) => marker,
            };
            let used = total(&blocks);
            drop(blocks);
            match (marker, deadline) {
                // The next search sees if it failed.
                (Some(marker), _) if marker.wait().is_ok() => {}
                (_, None) => {
                    queues.iter().try_for_each(|queue| queue.finish())?;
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

    /// How much device memory the pool has, lent and idle together.
    #[inline]
    pub fn allocated_bytes(&self) -> usize {
        total(&lock(&self.blocks))
    }

    /// Releases the buffers that nobody holds. The driver frees each when its commands have ended.
    #[inline]
    pub fn trim(&self) {
        lock(&self.blocks).retain(Block::is_held);
    }

    /// Finds a block of up to twice `size`, or makes one.
    #[inline]
    fn search(
        &self,
        blocks: &mut Vec<Block>,
        queues: &[&CommandQueue],
        size: usize,
    ) -> Result<Search> {
        let fits = |block: &Block| (size..=size.saturating_mul(2)).contains(&block.size());
        if let Some(index) = blocks.iter().position(|it| fits(it) && it.is_ready_in_order(queues)) {
            return Ok(Search::Found(index));
        }
        queues.iter().try_for_each(|queue| queue.ensure_in(&self.context))?;
        let (room, mut used) = (self.max_bytes - size, total(blocks));
        let mut awaited = None;
        // First those that fit. Then the others, for as long as room is short.
        for reusing in [true, false] {
            let mut index = 0;
            while index < blocks.len() && (reusing || used > room) {
                let block = &mut blocks[index];
                match (fits(block) == reusing).then(|| block.poll()) {
                    Some(State::Idle) if reusing => return Ok(Search::Found(index)),
                    Some(State::Idle | State::Lost) => {
                        used -= blocks.remove(index).size();
                        continue;
                    }
                    Some(State::Pending(marker)) if awaited.is_none() => {
                        awaited = Some(marker.try_clone()?);
                    }
                    _ => {}
                }
                index += 1;
            }
        }
        if used > room {
            return Ok(Search::Full(awaited));
        }
        let index = blocks.partition_point(|block| block.size() <= size);
        blocks.insert(index, Block::new(self.allocate(size)?));
        Ok(Search::Found(index))
    }

    /// Cleared on the device where it can be, so that no copy stays on the host.
    #[inline]
    fn allocate(&self, size: usize) -> Result<Buffer<u8>> {
        // SAFETY: it leaves this function only after the fill has ended well.
        let block = unsafe { Buffer::uninit(&self.context, size) }?;
        match if_supported(block.fill(self.own_queue.with_event(), .., 0))? {
            Some(filled) => filled.wait().map(|()| block),
            None => Buffer::zeroed(&self.context, size),
        }
    }
}

#[inline]
fn total(blocks: &[Block]) -> usize {
    blocks.iter().map(Block::size).sum()
}
