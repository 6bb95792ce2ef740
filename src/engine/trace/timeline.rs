//! The tracks of a trace, and their text in Chrome's trace format.

use crate::error::{Error, Result, ensure};
use crate::handle::{CommandQueue, Device, Event, QueueId};
use crate::info::{profiling, queue};
use crate::values::QueueProperties;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

/// The handles are in `Arc`s, so that a clone calls no driver and cannot fail.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    devices: Vec<Arc<Device>>,
    tracks: Vec<Track>,
    /// The first failure, for `to_json` to report.
    failure: Option<Error>,
}

#[derive(Clone, Debug)]
struct Track {
    name: String,
    queue: Arc<CommandQueue>,
    device: usize,
    timed: Vec<Command<Times>>,
    pending: VecDeque<Command<Arc<Event>>>,
}

/// When a command was queued, started and ended, in nanoseconds of its device's clock.
type Times = [i128; 3];

#[derive(Clone, Debug)]
pub(super) struct Command<T> {
    name: String,
    /// The members of a JSON object.
    sizes: String,
    recorded: Instant,
    timing: T,
}

impl Timeline {
    #[inline]
    pub fn track_count(&self) -> usize {
        self.tracks.len()
    }

    #[inline]
    pub fn track_of(&self, queue: QueueId) -> Option<usize> {
        self.tracks.iter().position(|track| track.queue.id() == queue)
    }

    #[inline]
    pub fn add_track(&mut self, name: &str, queue: &CommandQueue) -> Result<usize> {
        let profiles = queue.get_info::<queue::Properties>()?.contains(QueueProperties::PROFILING);
        ensure!(profiles, InvalidInput, "the queue {name:?} lacks QueueProperties::PROFILING");
        let is_new = self.track_of(queue.id()).is_none();
        ensure!(is_new, InvalidInput, "the queue {name:?} already has a track");
        let (own, queue) = (queue.get_info::<queue::Device>()?, Arc::new(queue.try_clone()?));
        let device = self.devices.iter().position(|known| **known == own).unwrap_or_else(|| {
            self.devices.push(Arc::new(own));
            self.devices.len() - 1
        });
        let (timed, pending) = (Vec::new(), VecDeque::new());
        self.tracks.push(Track { name: name.into(), queue, device, timed, pending });
        Ok(self.tracks.len() - 1)
    }

    /// Adds `command`, and gives up the events of the commands that have ended.
    #[inline]
    pub fn push(&mut self, track: usize, command: Command<Arc<Event>>) {
        self.tracks[track].pending.push_back(command);
        for track in &mut self.tracks {
            while let Some(oldest) = track.pending.front()
                && !matches!(oldest.timing.is_complete(), Ok(false))
            {
                match oldest.wait() {
                    Ok(timed) => track.timed.push(timed),
                    Err(error) => _ = self.failure.get_or_insert(error),
                }
                track.pending.pop_front();
            }
        }
    }

    #[inline]
    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    /// Waits for the pending commands.
    #[inline]
    pub fn to_json(&self) -> Result<String> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let mut commands = Vec::new();
        for (index, track) in self.tracks.iter().enumerate() {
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
            let place = self.place(*track);
            let label = format!(r#""name":{},"args":{{{}}}"#, quoted(&command.name), command.sizes);
            let duration = (command.timing[2] - command.timing[1]).max(0);
            let [ts, dur] = [start, duration].map(|nanoseconds| nanoseconds as f64 / 1e3);
            lines.push(format!(r#"{{"ph":"X",{place},{label},"ts":{ts},"dur":{dur}}}"#));
        }
        Ok(format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", lines.join(",\n")))
    }

    /// The starts of commands with their tracks, on one clock that begins with the first.
    #[inline]
    fn starts(&self, commands: &[(usize, Command<Times>)]) -> Vec<i128> {
        let (mut offsets, now) = (vec![i128::MAX; self.devices.len()], Instant::now());
        for (track, Command { recorded, timing: [queued, ..], .. }) in commands {
            // A command is recorded some time after it is queued, so the least difference best estimates
            // the clocks' offset.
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

impl Command<Arc<Event>> {
    #[inline]
    pub fn new(name: String, sizes: String, recorded: Instant, event: &Event) -> Result<Self> {
        Ok(Self { name, sizes, recorded, timing: Arc::new(event.try_clone()?) })
    }

    #[inline]
    fn wait(&self) -> Result<Command<Times>> {
        let Self { name, sizes, recorded, timing: event } = self;
        let times = event.wait_quietly().and_then(|()| {
            let queued = event.get_profiling_info::<profiling::CommandQueued>()?;
            let start = event.get_profiling_info::<profiling::CommandStart>()?;
            let end = event.get_profiling_info::<profiling::CommandEnd>()?;
            Ok([queued, start, end].map(|time| time.as_nanos() as i128))
        });
        let times = times.map_err(|error| error.about(format_args!("command {name:?}")))?;
        Ok(Command { name: name.clone(), sizes: sizes.clone(), recorded: *recorded, timing: times })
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
