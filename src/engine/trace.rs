//! Profiled events in Chrome's trace format.

use crate::error::{Result, ensure, error};
use crate::handle::objects::{CommandQueue, Device, Event};
use crate::info::{event, profiling, queue};
use crate::values::device::QueueProperties;
use std::time::Instant;

/// A timeline of commands with one track for each queue, which Perfetto and `chrome://tracing` open.
///
/// It keeps each event until it is dropped, and asks for the times only in
/// [`to_json`](Self::to_json), so recording never waits for the device.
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
    commands: Vec<Command>,
}

#[derive(Clone, Debug)]
struct Track {
    name: String,
    queue: CommandQueue,
    device: usize,
}

#[derive(Clone, Debug)]
struct Command {
    name: String,
    event: Event,
    track: usize,
    recorded: Instant,
}

impl Trace {
    /// A trace with no track.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `queue` a track of this name. It needs [`PROFILING`](QueueProperties::PROFILING).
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
        self.tracks.push(Track { name: name.into(), queue, device });
        Ok(())
    }

    /// Puts a command, which need not have ended, on the track of its queue.
    ///
    /// Each device has a clock of its own. They are lined up by the time of this call, so with
    /// several devices, call it right after enqueueing.
    pub fn record(&mut self, name: &str, event: &Event) -> Result<()> {
        let (recorded, queue) = (Instant::now(), event.get_info::<event::CommandQueue>()?);
        let track = self.tracks.iter().position(|track| Some(track.queue.id()) == queue);
        let track = track.ok_or_else(|| {
            error!(InvalidInput, "the queue of {name:?} has no track; see `Trace::add_queue`")
        })?;
        self.commands.push(Command {
            name: name.into(),
            event: event.try_clone()?,
            track,
            recorded,
        });
        Ok(())
    }

    /// Waits for the commands, and returns the content of a `.json` file. A command that failed is
    /// an error.
    pub fn to_json(&self) -> Result<String> {
        let mut lines = Vec::new();
        // Viewers group threads by process, so a device is a process and a queue a thread.
        let label = |kind, device: usize, track: usize, name: &str| {
            let (place, name) = (place(device, track), quoted(name));
            format!(r#"{{"ph":"M",{place},"name":"{kind}_name","args":{{"name":{name}}}}}"#)
        };
        for (index, track) in self.tracks.iter().enumerate() {
            lines.push(label("process", track.device, index, &self.devices[track.device].label()));
            lines.push(label("thread", track.device, index, &track.name));
        }
        for (command, [start, duration]) in self.commands.iter().zip(self.spans()?) {
            let place = place(self.tracks[command.track].device, command.track);
            let [start, duration] = [start, duration].map(|nanoseconds| nanoseconds as f64 / 1e3);
            let name = quoted(&command.name);
            lines.push(format!(
                r#"{{"ph":"X",{place},"name":{name},"ts":{start},"dur":{duration}}}"#
            ));
        }
        Ok(format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", lines.join(",\n")))
    }

    /// Each command's start and duration in nanoseconds, on one clock that begins with the first.
    fn spans(&self) -> Result<Vec<[i128; 2]>> {
        let (mut offsets, mut spans) = (vec![i128::MAX; self.devices.len()], Vec::new());
        for command in &self.commands {
            let [queued, start, end] = times(&command.event)
                .map_err(|error| error.about(format_args!("command {:?}", command.name)))?;
            let host = (command.recorded - self.commands[0].recorded).as_nanos() as i128;
            let device = self.tracks[command.track].device;
            // A command is recorded after it is queued, so the least difference is the truest.
            offsets[device] = offsets[device].min(host - queued);
            spans.push((device, start, (end - start).max(0)));
        }
        let aligned =
            spans.iter().map(|&(device, start, length)| [start + offsets[device], length]);
        let first = aligned.clone().map(|[start, _]| start).min().unwrap_or(0);
        Ok(aligned.map(|[start, length]| [start - first, length]).collect())
    }
}

fn times(event: &Event) -> Result<[i128; 3]> {
    event.wait()?;
    let queued = event.get_profiling_info::<profiling::CommandQueued>()?;
    let start = event.get_profiling_info::<profiling::CommandStart>()?;
    Ok([queued, start, event.get_profiling_info::<profiling::CommandEnd>()?].map(i128::from))
}

/// Viewers keep the id 0 for the idle task.
fn place(device: usize, track: usize) -> String {
    format!(r#""pid":{},"tid":{}"#, device + 1, track + 1001)
}

/// `text` as a JSON string.
fn quoted(text: &str) -> String {
    let escape = |c| match c {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => String::from(c),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
