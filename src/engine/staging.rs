//! Large transfers of ordinary memory, through pinned chunks.

use super::pinned::Pinned;
use crate::command::hooks::{Hooks, Staged, Stager};
use crate::command::run_safely;
use crate::command::safe::SafeLaunch;
use crate::command::submission::{Mode, Submission, Waits};
use crate::command::wait_list::WaitList;
use crate::command::{DeviceCommand, Enqueue, Target, Transfer, Waiting};
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Event};
use crate::info::device;
use crate::loader::lock;
use crate::object::Buffer;
use crate::values::{DeviceType, bytes};
use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::{fmt, thread};

const MOST_THREADS: usize = 12;
/// Each piece costs a fixed time in the driver, so smaller chunks are slower.
const CHUNK_BYTES: usize = 8 << 20;
/// Below this, starting the threads costs more than they gain.
const LEAST_BYTES: usize = 32 << 20;

/// A stand-in for a queue that makes large transfers of ordinary memory, such as a `Vec`, several
/// times as fast on a discrete GPU.
///
/// It serves [`Buffer::write`], [`Buffer::read`] and [`Buffer::read_to_vec`]. Several threads copy
/// the slice through chunks of pinned memory, and end before the call returns. Each piece is one
/// command on the queue, so the transfer keeps its place in the queue's order and waits for its
/// wait list. If a piece fails, the call returns its error, and only some of the data has moved.
///
/// Every other command goes straight to the queue. So does a transfer of less than 32 MiB, and
/// one that starts while another thread's uses the chunks. For a [`Pinned`] slice, pass the queue
/// itself, which needs no copy.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, engine::Staging};
///
/// let queue = CommandQueue::get_default()?;
/// let staging = Staging::new(queue)?;
/// let weights = vec![0.5_f32; 1 << 22];
/// let buffer = Buffer::zeroed(queue.context()?, weights.len())?;
/// buffer.write(&staging, 0, &weights)?;
/// assert!(buffer.read_to_vec(&staging)? == weights);
/// # Ok::<(), clhpp::Error>(())
/// ```
pub struct Staging {
    queue: CommandQueue,
    /// One chunk for each thread, side by side. `None` where staging would gain nothing.
    chunks: Option<Mutex<Pinned<u8>>>,
    chunk_bytes: usize,
    /// Of a transfer that is staged.
    least_bytes: usize,
}

static_assertions::assert_impl_all!(Staging: Send, Sync);

impl Staging {
    /// Creates a stand-in for `queue` with a chunk of 8 MiB for each core, up to twelve. Pinning
    /// them is slow and waits for the queue's earlier commands, so keep the result.
    ///
    /// If the device shares the host's memory, or the host has one core, it pins nothing and every
    /// transfer goes straight to the queue.
    #[inline]
    pub fn new(queue: &CommandQueue) -> Result<Self> {
        let device = queue.device()?;
        let shares_memory = device.get_info::<device::Type>()?.contains(DeviceType::CPU)
            || device.capability::<device::HostUnifiedMemory>()?;
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        if shares_memory || threads == 1 {
            let (chunk_bytes, least_bytes) = (CHUNK_BYTES, LEAST_BYTES);
            return Ok(Self { queue: queue.try_clone()?, chunks: None, chunk_bytes, least_bytes });
        }
        Ok(Self { least_bytes: LEAST_BYTES, ..Self::with_chunks(queue, threads, CHUNK_BYTES)? })
    }

    /// Works like [`new`](Self::new), but on any device it pins `count` chunks of `chunk_bytes`,
    /// and uses up to `count` threads, the caller's among them. It stages any transfer of two chunks.
    #[inline]
    pub fn with_chunks(queue: &CommandQueue, count: usize, chunk_bytes: usize) -> Result<Self> {
        let size = bytes(count, chunk_bytes)?;
        ensure!(size > 0, InvalidInput, "{count} chunks of {chunk_bytes} bytes hold nothing");
        let chunks = Some(Mutex::new(Pinned::zeroed_on(queue, size)?));
        Ok(Self {
            queue: queue.try_clone()?,
            chunks,
            chunk_bytes,
            least_bytes: chunk_bytes.saturating_mul(2),
        })
    }

    /// Makes the command wait for `events`, as [`CommandQueue::after`] does.
    #[inline]
    pub fn after<'a, L: WaitList + ?Sized>(
        &'a self,
        events: &'a L,
    ) -> Submission<'a, (), &'a Self, L::Held<'a>> {
        Submission::from(self).after(events)
    }

    /// Makes the command return its [`Event`]. That of a staged transfer has completed, and its
    /// profiling info covers only one piece.
    #[inline]
    pub fn with_event(&self) -> Submission<'_, Event, &Self> {
        Submission::from(self).with_event()
    }

    /// Shares `pieces` of host memory among the threads. `transfer` moves a piece through a chunk,
    /// and is told how many bytes precede it. It returns the command's event and size.
    fn share<P: Send>(
        &self,
        pieces: impl ExactSizeIterator<Item = P> + Send,
        transfer: impl Fn(P, &mut [u8], usize) -> Result<(Event, usize)> + Sync,
    ) -> Staged {
        // Do not wait for the lock: its holder may be waiting for an event that only this thread will complete.
        let mut chunks = self.chunks.as_ref()?.try_lock().ok()?;
        let mut chunks = chunks.chunks_mut(self.chunk_bytes).take(pieces.len());
        let (left, done) = (Mutex::new(pieces.enumerate()), Mutex::new(Ok(Vec::new())));
        let next = || {
            let has_failed = lock(&done).is_err();
            if has_failed { None } else { lock(&left).next() }
        };
        let work = |chunk: &mut [u8]| {
            while let Some((index, piece)) = next() {
                let result = transfer(piece, chunk, index * self.chunk_bytes);
                match (&mut *lock(&done), result) {
                    (Ok(commands), Ok(command)) => commands.push(command),
                    (done @ Ok(_), Err(error)) => *done = Err(error),
                    (Err(_), _) => {}
                }
            }
        };
        let own = chunks.next()?;
        thread::scope(|scope| {
            // If a thread cannot start, the others do its share.
            let start = |chunk| thread::Builder::new().spawn_scoped(scope, || work(chunk)).ok();
            let threads = Vec::from_iter(chunks.map_while(start));
            work(own);
            // The scope alone would return while they are still ending.
            for thread in threads {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
        done.into_inner().ok()
    }
}

impl Stager for Staging {
    #[inline]
    fn takes(&self, size: usize) -> bool {
        self.chunks.is_some() && size >= self.least_bytes
    }

    #[inline]
    fn write(&self, wait: &[Event], to: &Buffer<u8>, offset: usize, data: &[u8]) -> Staged {
        self.share(data.chunks(self.chunk_bytes), |piece, chunk, before| {
            let chunk = &mut chunk[..piece.len()];
            chunk.copy_from_slice(piece);
            let event = to.write(self.queue.after(wait).with_event(), offset + before, chunk)?;
            Ok((event, piece.len()))
        })
    }

    #[inline]
    fn read(
        &self,
        wait: &[Event],
        from: &Buffer<u8>,
        offset: usize,
        data: &mut [MaybeUninit<u8>],
    ) -> Staged {
        self.share(data.chunks_mut(self.chunk_bytes), |piece, chunk, before| {
            let chunk = &mut chunk[..piece.len()];
            let event = from.read(self.queue.after(wait).with_event(), offset + before, chunk)?;
            // SAFETY: the two slices have one length, and are borrowed exclusively.
            unsafe {
                chunk.as_ptr().copy_to_nonoverlapping(piece.as_mut_ptr().cast(), chunk.len())
            };
            Ok((event, piece.len()))
        })
    }
}

impl fmt::Debug for Staging {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Staging").field("queue", &self.queue).finish_non_exhaustive()
    }
}

impl<'a> From<&'a Staging> for Submission<'a, (), &'a Staging> {
    #[inline]
    fn from(staging: &'a Staging) -> Self {
        Submission::from(&staging.queue).map_mode(|_| staging)
    }
}

impl Mode for &Staging {
    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        Hooks { stager: Some(*self), ..Hooks::NONE }
    }
}

impl Waits<'_> for &Staging {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Call
    }
}

impl Target for &Staging {
    type Output = ();

    #[inline(always)]
    unsafe fn submit(self, command: DeviceCommand<'_>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.queue.submit(command) }
    }

    #[inline(always)]
    fn target_queue(&self) -> &CommandQueue {
        &self.queue
    }

    #[inline(always)]
    unsafe fn submit_safely(self, launch: SafeLaunch<'_>) -> Result<Self::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { run_safely(&self, launch) }
    }
}

impl Enqueue for &Staging {
    #[inline(always)]
    fn queue(&self) -> &CommandQueue {
        &self.queue
    }

    #[inline(always)]
    fn wait_list(&self) -> &[Event] {
        &[]
    }

    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        Mode::hooks(self)
    }
}

impl Transfer<'_> for &Staging {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        Waiting::Call
    }
}
