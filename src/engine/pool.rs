//! Reusing device memory.
//!
//! The pool keeps whole buffers, called blocks, and lends a new sub-buffer of one each time. Only the
//! driver knows every handle and every command of every queue, and it says that all are gone by
//! destroying that sub-buffer. So no event is needed, and nothing has to be declared to the pool.

use super::loans::{self, Loan};
use crate::error::{Result, ensure, error};
use crate::handle::objects::{CommandQueue, Context};
use crate::info::mem;
use crate::loader::call::if_supported;
use crate::loader::callback::lock;
use crate::object::buffer::Buffer;
use crate::values::geometry::bytes;
use crate::values::memory::MemFlags;
use bytemuck::Pod;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// How long a full pool waits, since drivers destroy buffers a little after their commands end.
const PATIENCE: Duration = Duration::from_secs(1);

/// Device memory that is allocated once and used many times, up to a cap.
///
/// [`take`](Self::take) gives a plain [`Buffer`]. Its memory returns to the pool when every handle
/// to it is dropped and every command that uses it has ended, on whichever queue. Threads can share
/// a pool, and buffers may outlive it. It needs OpenCL 1.1.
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
    lender: Sender<Loan>,
    blocks: Mutex<Blocks>,
}

static_assertions::assert_impl_all!(BufferPool: Send, Sync);

#[derive(Debug)]
struct Blocks {
    lent: BTreeMap<Loan, Buffer<u8>>,
    closed_loans: Receiver<Loan>,
    /// By size and last loan.
    returned: BTreeMap<(usize, Loan), Buffer<u8>>,
    /// The size of both kinds together.
    bytes: usize,
}

impl BufferPool {
    /// An empty pool that never has more than `max_bytes`, lent and idle together.
    pub fn new(context: &Context, max_bytes: usize) -> Result<Self> {
        let own_queue = CommandQueue::new(context, &context.devices()?[0])?;
        let (lender, closed_loans) = channel();
        let blocks =
            Blocks { lent: BTreeMap::new(), closed_loans, returned: BTreeMap::new(), bytes: 0 };
        let context = context.try_clone()?;
        Ok(Self { context, own_queue, max_bytes, lender, blocks: Mutex::new(blocks) })
    }

    /// A buffer of `len` elements, which hold zeros or what an earlier user left. Any queue of the
    /// context may use it. It is a sub-buffer, so it cannot be divided again.
    ///
    /// If the pool is full, this finishes `queue` to get buffers back, which keeps the host from
    /// running far ahead of the device. Otherwise it leaves `queue` alone.
    ///
    /// # Errors
    /// If `len` is zero or past the cap, or if the pool is still full a second after that.
    pub fn take<T: Pod>(&self, queue: &CommandQueue, len: usize) -> Result<Buffer<T>> {
        let (size, cap) = (bytes(len, size_of::<T>())?, self.max_bytes);
        ensure!(size <= cap, InvalidInput, "{size} bytes are more than the pool's cap of {cap}");
        let mut deadline = None;
        loop {
            if let Some(buffer) = self.lend(size)? {
                return buffer.cast();
            }
            match deadline {
                None => deadline = queue.finish().map(|()| Some(Instant::now() + PATIENCE))?,
                Some(end) if Instant::now() < end => std::thread::sleep(Duration::from_micros(50)),
                Some(_) => {
                    let used = self.allocated_bytes();
                    return Err(error!(
                        System,
                        "the pool has no room for {size} bytes: handles or pending commands still \
                         use {used} of its {cap}"
                    ));
                }
            }
        }
    }

    /// How much device memory the pool has, lent and idle together.
    pub fn allocated_bytes(&self) -> usize {
        lock(&self.blocks).bytes
    }

    /// Frees the memory that is idle.
    pub fn trim(&self) {
        let mut blocks = lock(&self.blocks);
        blocks.collect_returns();
        blocks.shrink_to(0);
    }

    /// `None` if the pool is full.
    fn lend(&self, size: usize) -> Result<Option<Buffer<u8>>> {
        let mut blocks = lock(&self.blocks);
        blocks.collect_returns();
        let block = match blocks.remove_idle(size, size.saturating_mul(2)) {
            Some(block) => block,
            None if blocks.shrink_to(self.max_bytes - size) => self.allocate(size)?,
            None => return Ok(None),
        };
        let buffer = block.sub_buffer(..size, MemFlags::empty())?;
        let loan = loans::open(&buffer, &self.lender)?;
        blocks.bytes += block.len();
        blocks.lent.insert(loan, block);
        Ok(Some(buffer))
    }

    /// Cleared on the device where it can be, so that no copy stays on the host.
    fn allocate(&self, size: usize) -> Result<Buffer<u8>> {
        // SAFETY: it leaves this function only after the fill has ended well.
        let block = unsafe { Buffer::uninit(&self.context, size) }?;
        match if_supported(block.fill(self.own_queue.with_event(), .., 0))? {
            Some(filled) => filled.wait().map(|()| block),
            None => Buffer::zeroed(&self.context, size),
        }
    }
}

impl Blocks {
    fn collect_returns(&mut self) {
        for loan in self.closed_loans.try_iter() {
            self.returned.extend(self.lent.remove(&loan).map(|block| ((block.len(), loan), block)));
        }
    }

    /// Takes out the smallest idle block in this range of sizes.
    fn remove_idle(&mut self, least: usize, most: usize) -> Option<Buffer<u8>> {
        // PoCL's commands hold the block in place of the sub-buffer, and show in its count. So does
        // a handle that someone got by asking the sub-buffer for its parent.
        let idle = |block: &Buffer<u8>| matches!(block.get_info::<mem::ReferenceCount>(), Ok(1));
        let mut candidates = self.returned.range((least, 0)..=(most, Loan::MAX));
        let key = *candidates.find(|(_, block)| idle(block))?.0;
        self.bytes -= key.0;
        self.returned.remove(&key)
    }

    /// Frees idle blocks until at most `target` bytes are left, and says whether that worked.
    fn shrink_to(&mut self, target: usize) -> bool {
        while self.bytes > target && self.remove_idle(0, usize::MAX).is_some() {}
        self.bytes <= target
    }
}
