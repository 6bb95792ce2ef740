//! Profiled events in Chrome's trace format.

use crate::error::{Error, Result, ensure, error};
use crate::handle::{CommandQueue, Device, Event};
use crate::info::{event, profiling, queue};
use crate::values::QueueProperties;
use std::collections::VecDeque;
use std::time::Instant;

/// A timeline of commands with one track for each queue, which you can open in Perfetto or
/// `chrome://tracing`.
///
/// Recording never waits for the device. Each call also releases the events that have completed
/// since the last one, because on some drivers an event keeps its command's buffers alive.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, Device, QueueProperties, engine::Trace};
///
/// let (context, device) = (Context::get_default()?, Device::get_default()?);
/// let queue = CommandQueue::with_properties(context, device, QueueProperties::PROFILING)?;
/// let mut trace = Trace::new();
/// trace.add_queue("compute", &queue)?;
///
/// let buffer = Buffer::<u32>::zeroed(context, 1024)?;
/// trace.record("clear", &buffer.fill(queue.with_event(), .., 0)?)?;
/// assert!(trace.to_json()?.contains(r#""name":"clear""#));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trace {
    devices: Vec<Device>,
    tracks: Vec<Track>,
}

#[derive(Clone, Debug)]
struct Track {
    name: String,
    queue: CommandQueue,
    device: usize,
    timed: Vec<Command<Times>>,
    pending: VecDeque<Command<Event>>,
    /// The first command that failed, for `to_json` to report.
    failure: Option<Error>,
}

/// When a command was queued, started and ended, in nanoseconds of its device's clock.
type Times = [i128; 3];

#[derive(Clone, Debug)]
struct Command<T> {
    name: String,
    recorded: Instant,
    timing: T,
}

impl Trace {
    /// Creates a trace with no tracks.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a track called `name` for `queue`, which must have been created with
    /// [`PROFILING`](QueueProperties::PROFILING).
    #[inline]
    pub fn add_queue(&mut self, name: &str, queue: &CommandQueue) -> Result<()> {
        let profiles = queue.get_info::<queue::Properties>()?.contains(QueueProperties::PROFILING);
        ensure!(profiles, InvalidInput, "the queue {name:?} lacks QueueProperties::PROFILING");
        let new = self.tracks.iter().all(|track| track.queue != *queue);
        ensure!(new, InvalidInput, "the queue {name:?} already has a track");
        let (own, queue) = (queue.get_info::<queue::Device>()?, queue.try_clone()?);
        let device = self.devices.iter().position(|known| *known == own).unwrap_or_else(|| {
            self.devices.push(own);
            self.devices.len() - 1
        });
        self.tracks.push(Track {
            name: name.into(),
            queue,
            device,
            timed: Vec::new(),
            pending: VecDeque::new(),
            failure: None,
        });
        Ok(())
    }

    /// Adds the command behind `event` to the track of its queue. The command need not have
    /// completed.
    ///
    /// Each device has its own clock, and the trace aligns the clocks by the time of this call. If
    /// you trace several devices, call it right after you enqueue the command.
    #[inline]
    pub fn record(&mut self, name: &str, event: &Event) -> Result<()> {
        let (recorded, queue) = (Instant::now(), event.get_info::<event::CommandQueue>()?);
        let track = self.tracks.iter_mut().find(|track| Some(track.queue.id()) == queue);
        let track = track.ok_or_else(|| {
            error!(InvalidInput, "the queue of {name:?} has no track; see `Trace::add_queue`")
        })?;
        track.pending.push_back(Command {
            name: name.into(),
            recorded,
            timing: event.try_clone()?,
        });
        self.tracks.iter_mut().for_each(Track::time_what_has_ended);
        Ok(())
    }

    /// Waits for the recorded commands, and returns the trace as the text of a `.json` file. It
    /// fails if one of the commands failed.
    #[inline]
    pub fn to_json(&self) -> Result<String> {
        let mut commands = Vec::new();
        for (index, track) in self.tracks.iter().enumerate() {
            track.failure.clone().map_or(Ok(()), Err)?;
            let late = track.pending.iter().map(Command::wait).collect::<Result<Vec<_>>>()?;
            commands
                .extend(track.timed.iter().cloned().chain(late).map(|command| (index, command)));
        }
        // Viewers group threads by process, so a device is a process and a queue a thread.
        let mut lines = Vec::new();
        for (index, track) in self.tracks.iter().enumerate() {
            let (place, device) = (self.place(index), self.devices[track.device].label());
            for (kind, name) in [("process", quoted(&device)), ("thread", quoted(&track.name))] {
                let label = format!(r#""name":"{kind}_name","args":{{"name":{name}}}"#);
                lines.push(format!(r#"{{"ph":"M",{place},{label}}}"#));
            }
        }
        for ((track, command), start) in commands.iter().zip(self.starts(&commands)) {
            let (place, name) = (self.place(*track), quoted(&command.name));
            let duration = (command.timing[2] - command.timing[1]).max(0);
            let [ts, dur] = [start, duration].map(|nanoseconds| nanoseconds as f64 / 1e3);
            lines.push(format!(r#"{{"ph":"X",{place},"name":{name},"ts":{ts},"dur":{dur}}}"#));
        }
        Ok(format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", lines.join(",\n")))
    }

    /// The starts of commands with their tracks, on one clock that begins with the first.
    #[inline]
    fn starts(&self, commands: &[(usize, Command<Times>)]) -> Vec<i128> {
        let (mut offsets, now) = (vec![i128::MAX; self.devices.len()], Instant::now());
        for (track, Command { recorded, timing: [queued, ..], .. }) in commands {
            // A command is recorded after it is queued, so the least difference is the truest.
            let offset = &mut offsets[self.tracks[*track].device];
            *offset = (-((now - *recorded).as_nanos() as i128) - queued).min(*offset);
        }
        let starts = commands
            .iter()
            .map(|(track, command)| command.timing[1] + offsets[self.tracks[*track].device]);
        let first = starts.clone().min().unwrap_or(0);
        starts.map(|start| start - first).collect()
    }

    /// Viewers keep the id 0 for the idle task, and take a thread with its process's id for
    /// the main one.
    #[inline]
    fn place(&self, track: usize) -> String {
        format!(
            r#""pid":{},"tid":{}"#,
            self.tracks[track].device + 1,
            self.devices.len() + track + 1
        )
    }
}

impl Track {
    #[inline]
    fn time_what_has_ended(&mut self) {
        while let Some(oldest) = self.pending.front()
            && !matches!(oldest.timing.is_complete(), Ok(false))
        {
            match oldest.wait() {
                Ok(timed) => self.timed.push(timed),
                Err(error) => self.failure = self.failure.take().or(Some(error)),
            }
            self.pending.pop_front();
        }
    }
}

impl Command<Event> {
    #[inline]
    fn wait(&self) -> Result<Command<Times>> {
        let Self { name, recorded, timing: event } = self;
        let times = event.wait().and_then(|()| {
            let queued = event.get_profiling_info::<profiling::CommandQueued>()?;
            let start = event.get_profiling_info::<profiling::CommandStart>()?;
            let end = event.get_profiling_info::<profiling::CommandEnd>()?;
            Ok([queued, start, end].map(|time| time.as_nanos() as i128))
        });
        let times = times.map_err(|error| error.about(format_args!("command {name:?}")))?;
        Ok(Command { name: name.clone(), recorded: *recorded, timing: times })
    }
}

/// `text` as a JSON string.
#[inline]
fn quoted(text: &str) -> String {
    let escape = |c| match c {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => String::from(c),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
