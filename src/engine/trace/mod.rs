//! Recording commands, for a viewer of Chrome's trace format.

mod timeline;

use crate::command::hooks::{Hooks, Observer, Work};
use crate::command::submission::{Mode, Submission, Waits};
use crate::command::wait_list::HeldEvents;
use crate::command::{Completion, Grid, Waiting};
use crate::error::{Result, error};
use crate::handle::{CommandQueue, Event};
use crate::info::event;
use crate::loader::lock;
use std::sync::Mutex;
use std::time::Instant;
use timeline::{Command, Timeline};

/// A timeline of commands with one track for each queue, which you can open in Perfetto or
/// `chrome://tracing`. Threads can share it.
///
/// Recording never waits for the device. Each call also releases the events that have completed
/// since the last one, because on some drivers an event keeps its command's buffers alive.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, Device, QueueProperties, engine::Trace};
///
/// let (context, device) = (Context::get_default()?, Device::get_default()?);
/// let queue = CommandQueue::with_properties(context, device, QueueProperties::PROFILING)?;
/// let trace = Trace::new();
///
/// let buffer = Buffer::<u32>::zeroed(context, 1024)?;
/// buffer.fill(trace.on(&queue), .., 0)?;
/// assert!(trace.to_json()?.contains(r#""name":"fill_buffer","args":{"bytes":4096}"#));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Trace(Mutex<Timeline>);

/// The mode of a [`Submission`] that records its commands in a [`Trace`], and otherwise works as
/// the mode `M` does.
#[derive(Clone, Copy, Debug)]
pub struct Traced<'a, M = crate::Blocking> {
    trace: &'a Trace,
    inner: M,
}

impl Trace {
    /// Creates a trace with no tracks.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns a stand-in for `queue` that records each command with its sizes. A launch gets its
    /// kernel's name, and any other command its type's, such as `read_buffer`. Pass `&queue`, or
    /// another stand-in such as `scope.on(&queue)`.
    ///
    /// The queue must have been created with [`PROFILING`](crate::QueueProperties::PROFILING). It
    /// gets a numbered track, unless [`add_queue`](Self::add_queue) has named one. A command that
    /// cannot be recorded still runs, and [`to_json`](Self::to_json) then returns the reason.
    #[inline]
    pub fn on<'a, E: Completion, M: Mode, W: HeldEvents>(
        &'a self,
        queue: impl Into<Submission<'a, E, M, W>>,
    ) -> Submission<'a, E, Traced<'a, M>, W> {
        queue.into().map_mode(|inner| Traced { trace: self, inner })
    }

    /// Adds a track called `name` for `queue`, which must have been created with
    /// [`PROFILING`](crate::QueueProperties::PROFILING).
    #[inline]
    pub fn add_queue(&self, name: &str, queue: &CommandQueue) -> Result<()> {
        lock(&self.0).add_track(name, queue).map(drop)
    }

    /// Adds the command behind `event` to the track of its queue, under a name of your choice. The
    /// command need not have completed.
    ///
    /// Each device has its own clock, and the trace aligns the clocks by the time of this call. If
    /// you trace several devices, call it right after you enqueue the command.
    #[inline]
    pub fn record(&self, name: &str, event: &Event) -> Result<()> {
        let (recorded, queue) = (Instant::now(), event.get_info::<event::CommandQueue>()?);
        let command = Command::new(name.into(), String::new(), recorded, event)?;
        let mut timeline = lock(&self.0);
        let track = queue.and_then(|queue| timeline.track_of(queue)).ok_or_else(|| {
            error!(InvalidInput, "the queue of {name:?} has no track; see `Trace::add_queue`")
        })?;
        timeline.push(track, command);
        Ok(())
    }

    /// Waits for the recorded commands, and returns the trace as the text of a `.json` file. It
    /// fails if one of the commands failed, or could not be recorded.
    #[inline]
    pub fn to_json(&self) -> Result<String> {
        // A copy, so that other threads can record while this one waits.
        let timeline = lock(&self.0).clone();
        timeline.to_json()
    }

    #[inline]
    fn record_work(&self, queue: &CommandQueue, event: &Event, work: Work<'_>) -> Result<()> {
        let recorded = Instant::now();
        let name = match work {
            Work::Launch(kernel, _) => kernel.get_info::<crate::info::kernel::FunctionName>()?,
            _ => {
                let kind = event.get_info::<event::CommandType>()?.to_string();
                kind.trim_start_matches("CL_COMMAND_").to_lowercase()
            }
        };
        let command = Command::new(name, sizes(work), recorded, event)?;
        let mut timeline = lock(&self.0);
        let track = match timeline.track_of(queue.id()) {
            Some(track) => track,
            None => {
                let name = format!("queue {}", timeline.track_count() + 1);
                timeline.add_track(&name, queue)?
            }
        };
        timeline.push(track, command);
        Ok(())
    }
}

/// The members of a JSON object.
#[inline]
fn sizes(work: Work<'_>) -> String {
    match work {
        Work::Other | Work::Launch(_, None) => String::new(),
        Work::Bytes(bytes) => format!(r#""bytes":{bytes}"#),
        Work::Pixels(pixels) => format!(r#""pixels":{pixels:?}"#),
        Work::Launch(_, Some(Grid { global, local, offset })) => {
            let ranges = [("global", Some(global)), ("local", local), ("offset", offset)];
            let members = ranges
                .iter()
                .filter_map(|(key, range)| Some(format!(r#""{key}":{:?}"#, &(*range)?[..])));
            Vec::from_iter(members).join(",")
        }
    }
}

impl Clone for Trace {
    #[inline]
    fn clone(&self) -> Self {
        Self(Mutex::new(lock(&self.0).clone()))
    }
}

impl<M: Mode> Mode for Traced<'_, M> {
    #[inline(always)]
    fn hooks(&self) -> Hooks<'_> {
        Hooks { observer: Some(self), ..self.inner.hooks() }
    }
}

impl<M: Mode> Observer for Traced<'_, M> {
    fn enqueued(&self, queue: &CommandQueue, event: &Event, work: Work<'_>) {
        if let Err(error) = self.trace.record_work(queue, event, work) {
            lock(&self.trace.0).fail(error);
        }
        if let Some(other_trace) = self.inner.hooks().observer {
            other_trace.enqueued(queue, event, work);
        }
    }
}

impl<'host, M: Waits<'host>> Waits<'host> for Traced<'_, M> {
    #[inline(always)]
    fn waiting(&self) -> Waiting<'_> {
        self.inner.waiting()
    }
}
