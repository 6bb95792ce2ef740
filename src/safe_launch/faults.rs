//! Follows the checked launches of a context until a wait has reported how they ended.
//!
//! Each has a record on the device, and a read of it follows the launch in its queue. So when a later
//! command of that queue has ended, the record is already on the host.

use super::copies::{Copies, Copy, Words};
use crate::command::safe::FaultRecord;
use crate::error::{Error, Result, error};
use crate::handle::{CommandQueue, Context, Event};
use crate::info::event;
use crate::loader::lock;
use crate::object::Buffer;
use crate::object::unreported::{self, Drained, KeptReporter, LAUNCHES, Reporter};
use crate::state::table;
use crate::workarounds::later;
use clhpp_check::{Compiled, protocol};
use opencl_sys::{CL_COMPLETE, CL_RUNNING};
use std::any::Any;
use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

/// With this many launches in flight, the next one waits for the device.
const IN_FLIGHT: usize = 256;
/// If no launch runs for this long, they may be waiting for the host, so the limit is doubled.
const PATIENCE: Duration = Duration::from_millis(500);

/// What the message of a fault needs to know of its launch.
#[derive(Clone)]
pub(super) struct Origin {
    pub compiled: Arc<Compiled>,
    pub index: usize,
    /// Of each argument, in bytes.
    pub sizes: Vec<u64>,
    pub dimensions: usize,
}

struct Launch {
    number: u64,
    launcher: Weak<()>,
    queue: usize,
    end: Event,
    /// `None` if the driver refused the read.
    copy: Option<Copy>,
    record: Buffer<u64>,
    /// Whether another launch may have the record next.
    is_reusable: bool,
    /// Taken when the record has been looked at.
    origin: Option<Origin>,
}

enum Outcome {
    Running,
    /// The driver itself reports a command that failed.
    Failed,
    Recorded(Result<Words>),
}

/// The first such fault, and how many followed it.
struct Found {
    launcher: Weak<()>,
    error: Error,
    later: usize,
    /// Whether another thread that launches has been told.
    is_told: bool,
}

thread_local! {
    /// Stands for this thread, from its first checked launch until it ends.
    static LAUNCHER: OnceCell<Arc<()>> = const { OnceCell::new() };
}

#[derive(Default)]
struct State {
    /// Oldest first.
    launches: Vec<Launch>,
    copies: Option<Copies>,
    /// Records that hold zeros, ready for another launch.
    free_records: Vec<Buffer<u64>>,
    /// One for each thread whose launches have had faults that no wait has taken.
    found: Vec<Found>,
    /// Whether waits know that this context may have something to report.
    is_counted: bool,
    /// How often [`IN_FLIGHT`] has been doubled.
    doublings: u32,
}

/// The context's record owns it.
#[derive(Default)]
pub(super) struct Faults(Mutex<State>);

/// The record of one launch.
pub(super) struct Record {
    faults: Arc<Faults>,
    pub buffer: Buffer<u64>,
    origin: Origin,
}

/// The words in the record of a kernel whose widest checked access has `widest` bytes.
pub(super) fn record_len(widest: usize) -> usize {
    3 * protocol::region_bytes(widest) / size_of::<u64>()
}

/// The execution status, unless the driver does not answer.
fn status(event: &Event) -> Option<i32> {
    event.get_info::<event::CommandExecutionStatus>().ok().map(|status| status.as_raw())
}

impl Origin {
    #[cold]
    fn error(&self, words: Words) -> Error {
        let check = &self.compiled.checks[self.index];
        let what: String = protocol::describe(&self.compiled.sites, words, |index| {
            let parameter = check.parameters.get(index)?;
            Some((&parameter.name, parameter.unit as u64, self.sizes[index]))
        });
        let item: String = match &words[2..2 + self.dimensions] {
            [only] => only.to_string(),
            several => format!("{several:?}"),
        };
        let what: String = what.replace(" 1 elements", " 1 element");
        error!(KernelFault, "kernel `{}` {what} (work-item {item})", check.kernel)
    }
}

impl Launch {
    /// `is_drained` says that the record's copy has ended, even if its event does not show that yet.
    fn outcome(&self, copies: &Copies, is_drained: bool) -> Outcome {
        let copied = || {
            let copy: &Copy = self.copy.as_ref()?;
            let has_ended: bool = is_drained || status(&copy.end) == Some(CL_COMPLETE);
            // SAFETY: the copy has been waited for, and `copies` is alive.
            (has_ended && copy.end.wait_quietly().is_ok()).then(|| Ok(unsafe { copy.words() }))
        };
        if let Some(words) = copied() {
            return Outcome::Recorded(words);
        }
        match status(&self.end) {
            Some(CL_COMPLETE) | None => {}
            Some(1..) => return Outcome::Running,
            Some(_) => return Outcome::Failed,
        }
        // Read the record directly. Waiting for the copy could hang, because another thread may have
        // enqueued a command before it that waits for this thread. A command buffer clears its record after
        // the copy, so if the copy has ended meanwhile, its result is the one to trust.
        let read: Result<Words> = copies.read_now(&self.record);
        Outcome::Recorded(copied().unwrap_or(read))
    }

    /// Whether the driver has finished with the host's memory.
    fn is_over(&self) -> bool {
        matches!(status(self.copy.as_ref().map_or(&self.end, |copy| &copy.end)), Some(..=0))
    }
}

impl State {
    /// Collects the outcomes of launches, and forgets those that are over. `select` returns `None` to skip
    /// a launch, and otherwise whether it is already known to be over.
    fn collect(&mut self, mut select: impl FnMut(&Launch) -> Option<bool>) {
        let Self { launches, copies: Some(copies), free_records, found, .. } = self else { return };
        let mut spent: Vec<Copy> = Vec::new();
        let over = launches.extract_if(.., |launch| {
            let Some(is_over) = select(launch) else { return false };
            if let Some(origin) = &launch.origin {
                let earlier = found.iter_mut().find(|it| it.launcher.ptr_eq(&launch.launcher));
                match (launch.outcome(copies, is_over), earlier) {
                    (Outcome::Running, _) => return false,
                    (Outcome::Recorded(Ok([0, .., printed])), _) => {
                        launch.is_reusable &= printed == 0
                    }
                    (Outcome::Failed, _) => launch.is_reusable = false,
                    (_, Some(first)) => {
                        (first.later, launch.is_reusable) = (first.later + 1, false)
                    }
                    (Outcome::Recorded(words), None) => {
                        let error: Error = words.map_or_else(|error| error, |it| origin.error(it));
                        let launcher = launch.launcher.clone();
                        found.push(Found { launcher, error, later: 0, is_told: false });
                        launch.is_reusable = false;
                    }
                }
                launch.origin = None;
            }
            is_over || launch.is_over()
        });
        for launch in over {
            spent.extend(launch.copy);
            free_records.extend(launch.is_reusable.then_some(launch.record));
        }
        // SAFETY: the copies of this state's launches come from `copies`, and these are over.
        spent.into_iter().for_each(|copy| unsafe { copies.recycle(copy) });
        self.recount();
    }

    /// Frees what it can without waiting. In each queue it stops at the first launch that is still busy.
    fn reclaim(&mut self) {
        let mut busy_queues: Vec<usize> = Vec::new();
        self.collect(|launch| {
            if !busy_queues.contains(&launch.queue) {
                if launch.is_over() {
                    return Some(true);
                }
                busy_queues.push(launch.queue);
            }
            None
        });
    }

    /// The first fault for this thread's wait, and how many more it stands for.
    ///
    /// A thread that launches leaves the faults of another such thread, whose own wait must fail too.
    fn take_faults(&mut self) -> Option<(Error, usize)> {
        let own: Option<Weak<()>> =
            LAUNCHER.try_with(|own| own.get().map(Arc::downgrade)).ok().flatten();
        let is_own = |it: &Found| own.as_ref().is_none_or(|own| own.ptr_eq(&it.launcher));
        let taken = self.found.extract_if(.., |it| is_own(it) || it.launcher.strong_count() == 0);
        let all = taken
            .map(|it| (it.error, it.later))
            .reduce(|(first, later), (_, more)| (first, later + 1 + more));
        all.or_else(|| {
            let other: &mut Found = self.found.iter_mut().find(|it| !it.is_told)?;
            other.is_told = true;
            Some((other.error.clone(), other.later))
        })
    }

    fn recount(&mut self) {
        let counts: bool =
            !self.found.is_empty() || self.launches.iter().any(|it| it.origin.is_some());
        if std::mem::replace(&mut self.is_counted, counts) != counts {
            unreported::count_context(counts);
        }
    }
}

impl Faults {
    pub fn of(context: &Context) -> Arc<Self> {
        let record = table::find(context.as_raw()).expect("a context with a handle has a record");
        let kept: Arc<dyn Any + Send + Sync> = record.with_kept(|kept: &mut KeptReporter| {
            Arc::clone(kept.get_or_insert_with(|| Arc::new(Self::default())))
        });
        kept.downcast().expect("there is one kind of reporter")
    }

    /// A record of zeros, for a kernel whose widest checked access has `widest` bytes.
    pub fn record(
        self: &Arc<Self>,
        queue: &CommandQueue,
        widest: usize,
        origin: Origin,
    ) -> Result<Record> {
        let len: usize = record_len(widest);
        let buffer = match self.reuse(queue, len)? {
            Some(buffer) => buffer,
            None => Buffer::zeroed(queue.context()?, len)?,
        };
        Ok(Record { faults: Arc::clone(self), buffer, origin })
    }

    /// Waits until there is room for one more launch, and takes a free record of `len` words.
    fn reuse(&self, queue: &CommandQueue, len: usize) -> Result<Option<Buffer<u64>>> {
        let mut idle_since: Option<Instant> = None;
        loop {
            let mut state = lock(&self.0);
            if state.copies.is_none() {
                state.copies = Some(Copies::new(queue)?);
            }
            let find = |state: &State| state.free_records.iter().rposition(|it| it.len() == len);
            if find(&state).is_none() {
                state.reclaim();
            }
            let free = find(&state).map(|at| state.free_records.swap_remove(at));
            if free.is_some() || state.launches.len() < IN_FLIGHT << state.doublings {
                return Ok(free);
            }
            let oldest: &Event = &state.launches[0].end;
            queue.flush().and_then(|()| oldest.submit())?;
            if status(oldest) == Some(CL_RUNNING) {
                idle_since = None;
            } else if idle_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                state.doublings += 1;
            }
            drop(state);
            std::thread::sleep(Duration::from_micros(50));
        }
    }

    /// Follows a launch, and runs `then` on the event of its record's copy.
    fn follow<T>(
        &self,
        queue: &CommandQueue,
        end: Event,
        (record, is_reusable): (Buffer<u64>, bool),
        origin: Origin,
        then: impl FnOnce(Result<&Event>) -> T,
    ) -> T {
        let mut state = lock(&self.0);
        let copies: &mut Copies = state.copies.as_mut().expect("a record has been taken");
        // SAFETY: the launch had a queue of this context. The state is dropped only when the copies of
        // its launches have ended.
        let copy: Result<Copy> = unsafe { copies.start(queue, &end, &record) };
        let result: T = then(copy.as_ref().map(|copy| &copy.end).map_err(Error::clone));
        let (number, queue, copy) =
            (LAUNCHES.fetch_add(1, Relaxed), queue.as_raw().addr(), copy.ok());
        let launcher = LAUNCHER.try_with(|own| Arc::downgrade(own.get_or_init(Arc::default)));
        state.launches.push(Launch {
            number,
            launcher: launcher.unwrap_or_default(),
            queue,
            end,
            copy,
            record,
            is_reusable,
            origin: Some(origin),
        });
        state.recount();
        result
    }
}

impl Reporter for Faults {
    fn report(&self, drained: Option<Drained>) -> Result<()> {
        let mut state = lock(&self.0);
        state.collect(|launch| {
            Some(drained.is_some_and(|it| it.queue == launch.queue && launch.number < it.launches))
        });
        let fault: Option<(Error, usize)> = state.take_faults();
        state.recount();
        match fault {
            None => Ok(()),
            Some((error, 0)) => Err(error),
            Some((error, 1)) => Err(error.and(format_args!("one more launch had a fault"))),
            Some((error, later)) => {
                Err(error.and(format_args!("{later} more launches had faults")))
            }
        }
    }
}

impl Drop for Faults {
    fn drop(&mut self) {
        let state: State = std::mem::take(&mut lock(&self.0));
        if state.is_counted {
            unreported::count_context(false);
        }
        if !state.launches.iter().all(Launch::is_over) {
            later::poll(move || {
                let whole: &State = &state;
                whole.launches.iter().all(Launch::is_over)
            });
        }
    }
}

impl FaultRecord for Record {
    fn watch(self: Box<Self>, queue: &CommandQueue, end: Event) {
        self.faults.follow(queue, end, (self.buffer, true), self.origin, |_| ());
    }

    #[cfg(feature = "command-buffer")]
    fn watch_run(&self, queue: &CommandQueue, end: Event) -> Result<Event> {
        static ZEROS: Words = [0; protocol::RECORD_WORDS];
        let clear = |copied: Result<&Event>| {
            // SAFETY: `ZEROS` is an immutable static, so it outlives the write.
            self.buffer.write(
                unsafe { queue.non_blocking() }.after(copied?).with_event(),
                0,
                &ZEROS,
            )
        };
        let record = (self.buffer.try_clone()?, false);
        let cleared = self.faults.follow(queue, end, record, self.origin.clone(), clear);
        // No record has length 0, so this call takes none. It only limits the number of launches in flight.
        self.faults.reuse(queue, 0).and(cleared)
    }
}
