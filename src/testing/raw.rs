//! The layout of `clinfo --raw`: all platforms' queries, then each platform's devices.
//!
//! ```text
//! #PLATFORMS                   1
//!   CL_PLATFORM_NAME           Acme
//! [ACME/*]   CL_PLATFORM_NAME  Acme
//! [ACME/*] #DEVICES            1
//! [ACME/0]   CL_DEVICE_NAME    Rocket
//! ```
//!
//! The tag in brackets is the platform's ICD suffix. Two platforms can share it, so only the order
//! says which is meant.

use super::report::{Entry, Report, ReportedPlatform, excerpt, fault};
use crate::error::Result;

/// What a line is about.
#[derive(Clone, Copy, PartialEq)]
enum Tag {
    None,
    Platform,
    Device(i64),
}

struct Line<'a> {
    number: usize,
    tag: Tag,
    name: &'a str,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn parse(number: usize, text: &'a str) -> Option<Self> {
        let (tag, rest) = match text.trim().strip_prefix('[') {
            None => (Tag::None, text),
            Some(tagged) => match tagged.split_once(']')? {
                (tag, rest) if tag.ends_with("/*") => (Tag::Platform, rest),
                (tag, rest) => (Tag::Device(tag.rsplit_once('/')?.1.parse().ok()?), rest),
            },
        };
        let rest = rest.trim();
        let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let is_query = name.starts_with("CL_")
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_count = ["#PLATFORMS", "#DEVICES", "#OFFDEVICES"].contains(&name);
        (is_query || is_count).then_some(Self { number, tag, name, value: value.trim_start() })
    }

    fn entry(&self) -> Entry {
        Entry { line: self.number, name: self.name.into(), text: self.value.into() }
    }

    fn count(&self) -> Result<Count> {
        let Self { number, name, value, .. } = *self;
        let unreadable =
            |_| fault(number, format_args!("{name} is {}, not a number", excerpt(value)));
        Ok(Count { line: number, stated: value.parse().map_err(unreadable)? })
    }
}

/// How many platforms or devices a line announces. It shows that a report was cut short.
struct Count {
    line: usize,
    stated: usize,
}

impl Count {
    fn check(&self, found: usize, what: &str) -> Result<()> {
        let Self { line, stated } = *self;
        if found == stated {
            return Ok(());
        }
        Err(fault(line, format_args!("it announces {stated} {what}, but {found} follow")))
    }
}

pub(super) fn starts_report(line: &str) -> bool {
    Line::parse(0, line).is_some_and(|line| ["#PLATFORMS", "CL_PLATFORM_NAME"].contains(&line.name))
}

#[derive(Default)]
struct Reader {
    platforms: Report,
    platform_count: Option<Count>,
    /// For each platform whose devices have begun, how many were announced.
    device_counts: Vec<Option<Count>>,
    /// Inside a list of devices that AMD's compiler knows, but that the machine does not have.
    offline: bool,
}

/// Reads the report that starts `text`, whose first line has the number `first`.
pub(super) fn read(text: &str, first: usize) -> Result<Report> {
    let (mut reader, mut may_end, mut stray) = (Reader::default(), false, None);
    let unknown = |(number, text)| {
        fault(number, format_args!("{} is no line of `clinfo --raw`", excerpt(text)))
    };
    for (number, text) in (first..).zip(text.lines()) {
        match Line::parse(number, text) {
            Some(line) => {
                stray.map_or(Ok(()), |stray| Err(unknown(stray)))?;
                reader.take(&line)?;
                may_end = line.name.starts_with("CL_ICDL_");
            }
            None if text.trim().trim_matches('`').is_empty() => may_end = true,
            // Text may follow the report. Directly after a query, it is the rest of a wrapped line.
            None if may_end => stray = stray.or(Some((number, text))),
            None => return Err(unknown((number, text))),
        }
    }
    reader.finish()
}

impl Reader {
    fn take(&mut self, line: &Line<'_>) -> Result<()> {
        let misplaced = || fault(line.number, format_args!("{} is out of place", line.name));
        let in_devices = !self.device_counts.is_empty();
        match (line.tag, line.name) {
            (Tag::None, "#PLATFORMS") if self.platform_count.is_none() => {
                self.platform_count = Some(line.count()?);
            }
            (Tag::None, name) if name.starts_with("CL_PLATFORM_") && !in_devices => {
                if name == "CL_PLATFORM_NAME" {
                    self.platforms.push(ReportedPlatform::default());
                }
                self.platforms.last_mut().ok_or_else(misplaced)?.entries.push(line.entry());
            }
            (Tag::Platform, "CL_PLATFORM_NAME") => {
                self.offline = false;
                self.device_counts.push(None);
                // `clinfo --device` prints nothing else about the platform.
                if self.platforms.len() < self.device_counts.len() {
                    let entries = vec![line.entry()];
                    self.platforms.push(ReportedPlatform { entries, devices: Vec::new() });
                }
            }
            (Tag::Platform, "#DEVICES") => {
                *self.device_counts.last_mut().ok_or_else(misplaced)? = Some(line.count()?);
            }
            (_, "#OFFDEVICES") => self.offline = true,
            (_, name) if name.starts_with("CL_ICDL_") => {}
            (Tag::Device(_), _) if self.offline => {}
            (Tag::Device(index), name) if in_devices && name.starts_with("CL_") => {
                let devices = &mut self.platforms[self.device_counts.len() - 1].devices;
                match usize::try_from(index) {
                    Ok(index) if index == devices.len() => devices.push(vec![line.entry()]),
                    Ok(index) if index + 1 == devices.len() => devices[index].push(line.entry()),
                    _ => return Err(misplaced()),
                }
            }
            _ => return Err(misplaced()),
        }
        Ok(())
    }

    fn finish(self) -> Result<Report> {
        if let Some(count) = self.platform_count {
            count.check(self.platforms.len(), "platforms")?;
            if !self.device_counts.is_empty() {
                count.check(self.device_counts.len(), "platforms with a list of devices")?;
            }
        }
        for (platform, count) in self.platforms.iter().zip(self.device_counts) {
            count.map_or(Ok(()), |count| count.check(platform.devices.len(), "devices"))?;
        }
        Ok(self.platforms)
    }
}
