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
use crate::object::{Buffer, unreported};
use crate::scope;
use crate::values::{DeviceType, bytes};
use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::{fmt, thread};

const MOST_THREADS: usize = 12;
/// Each piece costs a fixed time in the driver, so smaller chunks are slower.
const CHUNK_BYTES: usize = 2 << 20;
/// Below this, starting the threads costs more than they gain.
const LEAST_BYTES: usize = 16 << 20;

/// A stand-in for a queue that makes large transfers of ordinary memory, such as a `Vec`, several
/// times as fast on a discrete GPU.
///
/// It serves [`Buffer::write`], [`Buffer::read`] and [`Buffer::read_to_vec`]. Several threads copy
/// the slice through chunks of pinned memory, and end before the call returns. Each piece is one
/// command on the queue, so the transfer keeps its place in the queue's order and waits for its
/// wait list. If a piece fails, the call returns its error, and only some of the data has moved.
///
/// Every other command goes straight to the queue. So does a transfer of less than 16 MiB, and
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
    /// Two chunks for each thread, side by side. `None` where staging would gain nothing.
    chunks: Option<Mutex<Pinned<u8>>>,
    chunk_bytes: usize,
    /// Of a transfer that is staged.
    least_bytes: usize,
}

static_assertions::assert_impl_all!(Staging: Send, Sync);

impl Staging {
    /// Creates a stand-in for `queue` with two chunks of 2 MiB for each core, up to twelve cores.
    /// Pinning them is slow and waits for the queue's earlier commands, so keep the result.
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

    /// Works like [`new`](Self::new), but on any device it uses up to `threads` threads, the
    /// caller's among them, and pins two chunks of `chunk_bytes` for each. It stages any transfer
    /// that fills two chunks.
    #[inline]
    pub fn with_chunks(queue: &CommandQueue, threads: usize, chunk_bytes: usize) -> Result<Self> {
        let size: usize = bytes(bytes(threads, chunk_bytes)?, 2)?;
        ensure!(
            size > 0,
            InvalidInput,
            "{threads} threads with chunks of {chunk_bytes} bytes move nothing"
        );
        let chunks = Some(Mutex::new(Pinned::zeroed_on(queue, size)?));
        Ok(Self { queue: queue.try_clone()?, chunks, chunk_bytes, least_bytes: 2 * chunk_bytes })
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

    /// Shares `pieces` of host memory among the threads. Each piece passes two stages, a copy and a
    /// command, and `step` runs the first stage of one piece beside the second of the piece before.
    /// It returns the command's event and size, once that has ended.
    fn share<P: Send>(
        &self,
        pieces: impl ExactSizeIterator<Item = P> + Send,
        step: impl Fn(Stage<'_, P>, Stage<'_, P>) -> Result<Option<(Event, usize)>> + Sync,
    ) -> Staged {
        // Do not wait for the lock: its holder may be waiting for an event that only this thread will complete.
        let mut chunks = self.chunks.as_ref()?.try_lock().ok()?;
        let mut pairs = chunks.chunks_mut(2 * self.chunk_bytes).take(pieces.len());
        let starts = (0..).map(|index: usize| index * self.chunk_bytes);
        let (left, done) = (Mutex::new(pieces.zip(starts)), Mutex::new(Ok(Vec::new())));
        let work = |pair: &mut [u8]| {
            let (mut front, mut back) = pair.split_at_mut(self.chunk_bytes);
            let mut earlier: Option<(P, usize)> = None;
            while lock(&done).is_ok() {
                let mut later: Option<(P, usize)> = lock(&left).next();
                if earlier.is_none() && later.is_none() {
                    return;
                }
                let result =
                    step(later.as_mut().zip(Some(back)), earlier.as_mut().zip(Some(front)));
                match (&mut *lock(&done), result) {
                    (Ok(commands), Ok(command)) => commands.extend(command),
                    (done @ Ok(_), Err(error)) => *done = Err(error),
                    (Err(_), _) => {}
                }
                (earlier, front, back) = (later, back, front);
            }
        };
        let own = pairs.next()?;
        let run = || {
            thread::scope(|scope| {
                // If a thread cannot start, the others do its share.
                let start = |pair| thread::Builder::new().spawn_scoped(scope, || work(pair)).ok();
                let threads = Vec::from_iter(pairs.map_while(start));
                work(own);
                // The scope alone would return while they are still ending.
                for thread in threads {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                }
            });
            std::mem::replace(&mut *lock(&done), Ok(Vec::new()))
        };
        Some(unreported::around(&self.queue, false, run))
    }
}

/// A piece with the number of bytes before it, and its chunk. The first and the last step have one idle stage.
type Stage<'a, P> = Option<(&'a mut (P, usize), &'a mut [u8])>;

impl Stager for Staging {
    #[inline]
    fn takes(&self, size: usize) -> bool {
        self.chunks.is_some() && size >= self.least_bytes
    }

    #[inline]
    fn write(&self, wait: &[Event], to: &Buffer<u8>, offset: usize, data: &[u8]) -> Staged {
        self.share(data.chunks(self.chunk_bytes), |copied, sent| {
            scope(|scope| {
                let mut command: Option<(Event, usize)> = None;
                if let Some((&mut (piece, before), chunk)) = sent {
                    let queue = scope.on(&self.queue).after(wait).with_event();
                    let event = to.write(queue, offset + before, &chunk[..piece.len()])?;
                    command = Some((event, piece.len()));
                    self.queue.flush()?;
                }
                if let Some(((piece, _), chunk)) = copied {
                    chunk[..piece.len()].copy_from_slice(piece);
                }
                Ok(command)
            })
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
        self.share(data.chunks_mut(self.chunk_bytes), |fetched, copied| {
            scope(|scope| {
                let mut command: Option<(Event, usize)> = None;
                if let Some(((piece, before), chunk)) = fetched {
                    let queue = scope.on(&self.queue).after(wait).with_event();
                    let event = from.read(queue, offset + *before, &mut chunk[..piece.len()])?;
                    command = Some((event, piece.len()));
                    self.queue.flush()?;
                }
                if let Some(((piece, _), chunk)) = copied {
                    let (to, len) = (piece.as_mut_ptr().cast::<u8>(), piece.len());
                    // SAFETY: no piece is longer than a chunk, and both are borrowed exclusively.
                    unsafe { chunk.as_ptr().copy_to_nonoverlapping(to, len) };
                }
                Ok(command)
            })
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
