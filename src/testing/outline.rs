//! Puts the lines of a report together into platforms and devices, for every form but JSON.
//!
//! Each form first lists all platforms, and then names each again, as a heading above its devices.

use super::report::{Entry, Report, ReportedPlatform, fault};
use crate::error::Result;

const EXTENSIONS: &str = "CL_DEVICE_EXTENSIONS";
const EXTENSION_VERSIONS: &str = "CL_DEVICE_EXTENSIONS_WITH_VERSION";

/// What one line says.
pub(super) enum Item {
    PlatformCount(usize),
    /// Answers of a platform. `starts` marks the first line of one.
    Platform {
        starts: bool,
        entries: Vec<Entry>,
    },
    /// The name of the platform whose devices follow.
    Heading(Entry),
    DeviceCount(usize),
    /// Answers of a device. `starts` marks the first line of one.
    Device {
        starts: bool,
        entries: Vec<Entry>,
    },
    /// AMD's compiler knows the devices that follow, but the machine does not have them.
    Offline,
    /// What follows repeats some names, and describes no further device.
    End,
}

/// Each item, after the number of its line.
pub(super) type Items = Vec<(usize, Item)>;

/// What a device needs in order to count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Devices {
    /// All its lines. clinfo prints the extensions last, so they show that none was cut off.
    Whole,
    /// Any lines, if the report has as many devices as it announces. Tests write such reports.
    Announced,
}

#[derive(Default)]
struct Platform {
    entries: Vec<Entry>,
    devices: Vec<Vec<Entry>>,
    has_heading: bool,
    announced: Option<usize>,
}

/// One report. A text may hold several.
#[derive(Default)]
struct Outline {
    first_line: usize,
    announced: Option<usize>,
    platforms: Vec<Platform>,
    /// The platform that devices now belong to.
    current: Option<usize>,
    /// Whether the last device takes more lines.
    in_device: bool,
    is_offline: bool,
    /// Whether the text starts among the devices of a platform, after its heading.
    lacks_heading: bool,
    first_device_line: Option<usize>,
}

fn value<'a>(entries: &'a [Entry], name: &str) -> Option<&'a str> {
    entries.iter().find(|entry| entry.name == name).map(|entry| entry.text.as_str())
}

/// The one report among `items`, without any device that is cut off.
pub(super) fn assemble(items: Items, needed: Devices) -> Result<Report> {
    let mut outlines: Vec<Outline> = Vec::new();
    for (line, item) in items {
        if outlines.is_empty() || matches!(item, Item::PlatformCount(_) | Item::End) {
            outlines.push(Outline { first_line: line, ..Outline::default() });
        }
        outlines.last_mut().expect("one was just added").take(line, item, needed);
    }
    let device_line = outlines.iter().find_map(|outline| outline.first_device_line);
    let first_line = outlines.first().map_or(1, |outline| outline.first_line);
    let mut reports = outlines
        .into_iter()
        .filter_map(|outline| Some((outline.first_line, outline.finish(needed)?)))
        .filter(|(_, report)| {
            device_line.is_none() || report.iter().any(|platform| !platform.devices.is_empty())
        });
    match (reports.next(), reports.next()) {
        (Some((_, report)), None) => Ok(report),
        (Some(_), Some((line, _))) => {
            Err(fault(line, format_args!("a second report starts here; keep only one")))
        }
        (None, _) => Err(fault(
            device_line.unwrap_or(first_line),
            format_args!(
                "the report is cut short: no device has all its lines, from the first to its extensions"
            ),
        )),
    }
}

impl Outline {
    fn take(&mut self, line: usize, item: Item, needed: Devices) {
        match item {
            Item::PlatformCount(count) => self.announced = Some(count),
            Item::Platform { starts, entries } if self.current.is_none() => {
                self.platforms.extend(starts.then(Platform::default));
                if let Some(platform) = self.platforms.last_mut() {
                    platform.entries.extend(entries);
                }
            }
            Item::Heading(name) => self.open(name),
            Item::DeviceCount(count) => self.owner().announced = Some(count),
            Item::Offline => self.is_offline = true,
            Item::Device { starts, entries } if !self.is_offline && (starts || self.in_device) => {
                self.first_device_line.get_or_insert(line);
                self.in_device = true;
                let devices = &mut self.owner().devices;
                devices.extend(starts.then(Vec::new));
                let Some(device) = devices.last_mut() else { return };
                // Only the extensions' versions follow the extensions in a report. Anything else is text
                // around the report.
                let has_ended = needed == Devices::Whole
                    && device.last().is_some_and(|last| last.name.starts_with(EXTENSIONS));
                let belongs = |entry: &Entry| !has_ended || entry.name == EXTENSION_VERSIONS;
                device.extend(entries.into_iter().filter(belongs));
            }
            Item::Platform { .. } | Item::Device { .. } | Item::End => {}
        }
    }

    /// Two platforms can have one name, so the search goes on from the last heading.
    fn open(&mut self, name: Entry) {
        let is_named = |&index: &usize| {
            value(&self.platforms[index].entries, &name.name) == Some(name.text.as_str())
        };
        let listed = (self.current.map_or(0, |last| last + 1)..self.platforms.len()).find(is_named);
        let index = listed.unwrap_or_else(|| {
            self.platforms.push(Platform { entries: vec![name], ..Platform::default() });
            self.platforms.len() - 1
        });
        self.platforms[index].has_heading = true;
        (self.current, self.in_device, self.is_offline) = (Some(index), false, false);
    }

    /// The platform of the devices that follow. Without a heading, nothing is known of it.
    fn owner(&mut self) -> &mut Platform {
        let index = *self.current.get_or_insert_with(|| {
            self.lacks_heading = true;
            if self.announced != Some(1) || self.platforms.len() != 1 {
                self.platforms.push(Platform::default());
            }
            self.platforms.len() - 1
        });
        &mut self.platforms[index]
    }

    /// Whether the text has all that it announces, and is not a piece of a longer one.
    fn is_complete(&self, needed: Devices) -> bool {
        let holds = |announced: Option<usize>, found: usize| {
            announced.map_or(needed == Devices::Announced, |announced| announced == found)
        };
        let has_devices = |platform: &Platform| {
            (platform.has_heading || self.current.is_none())
                && holds(platform.announced, platform.devices.len())
        };
        !self.lacks_heading
            && (self.announced.is_some() || !self.platforms.is_empty())
            && holds(self.announced, self.platforms.len())
            && self.platforms.iter().all(has_devices)
    }

    /// `None` for a piece that has no whole device.
    fn finish(mut self, needed: Devices) -> Option<Report> {
        if needed == Devices::Whole || !self.is_complete(needed) {
            let has_start = |device: &[Entry]| {
                needed == Devices::Whole || value(device, "CL_DEVICE_NAME").is_some()
            };
            let is_whole =
                |device: &Vec<Entry>| has_start(device) && value(device, EXTENSIONS).is_some();
            self.platforms.iter_mut().for_each(|platform| platform.devices.retain(is_whole));
        }
        if !self.is_complete(needed) {
            self.platforms.iter().find(|platform| !platform.devices.is_empty())?;
            // A platform whose devices were cut off is not known to have none.
            self.platforms.retain(|it| !it.devices.is_empty() || it.announced == Some(0));
        }
        let reported = |Platform { entries, devices, .. }| ReportedPlatform { entries, devices };
        Some(self.platforms.into_iter().map(reported).collect())
    }
}
