//! The lines of the two forms for people: those of plain `clinfo`, and of AMD's program of that name.
//!
//! ```text
//! Number of devices        1          Number of devices:    1
//!   Device Name            Rocket       Device Type:        CL_DEVICE_TYPE_GPU
//!   Max compute units      8            Max compute units:  8
//! ```

use super::notation::Label;
use super::outline::{Item, Items};
use super::report::Line;
use super::{amd_labels, plain_labels};
use std::collections::HashMap;

#[derive(Clone, Copy)]
enum Meaning {
    PlatformCount,
    DeviceCount,
    Offline,
    End,
    Platform(&'static Label),
    Device(&'static Label),
}

/// What a line's label means, and the value after it.
type Found<'a> = Option<(Meaning, &'a str)>;

fn meanings(
    platform: &'static [Label],
    device: &'static [Label],
) -> HashMap<&'static str, Meaning> {
    let mut all = HashMap::from([
        ("Number of platforms", Meaning::PlatformCount),
        ("Number of devices", Meaning::DeviceCount),
        // The misspelling is clinfo's.
        ("Number of offine devices (AMD)", Meaning::Offline),
        ("NULL platform behavior", Meaning::End),
    ]);
    all.extend(platform.iter().map(|label| (label.text, Meaning::Platform(label))));
    all.extend(device.iter().map(|label| (label.text, Meaning::Device(label))));
    all
}

/// The items of those `lines` that AMD's `clinfo` could have printed. A colon ends each label.
pub(super) fn amd_items(lines: &[Line<'_>]) -> Items {
    let meanings = meanings(amd_labels::PLATFORM, amd_labels::DEVICE);
    let found: Vec<Found<'_>> = lines
        .iter()
        .map(|line| {
            let (label, value) = line.text.split_once(':')?;
            Some((*meanings.get(label.trim_end())?, value.trim_start()))
        })
        .collect();
    items(lines, &found, ["Platform Profile", "Device Type"])
}

/// The items of those `lines` that plain `clinfo` could have printed.
///
/// Two spaces end each label, but a web page may have merged them. Then a label that this crate
/// knows could be the start of one that it does not, so the value has to fit.
pub(super) fn plain_items(lines: &[Line<'_>]) -> Items {
    let meanings = meanings(plain_labels::PLATFORM, plain_labels::DEVICE);
    let longest: Vec<Found<'_>> =
        lines.iter().map(|line| longest_label(line.text, &meanings)).collect();
    let has_gap = |rest: &str| rest.is_empty() || rest.starts_with("  ") || rest.starts_with('\t');
    let (gaps, merged): (Vec<&str>, Vec<&str>) =
        longest.iter().flatten().map(|found| found.1).partition(|rest| has_gap(rest));
    let is_whole_label = |&(meaning, rest): &(Meaning, &str)| match meaning {
        _ if has_gap(rest) => true,
        _ if gaps.len() >= merged.len() => false,
        Meaning::Platform(label) | Meaning::Device(label) => label.could_take(rest.trim_start()),
        _ => true,
    };
    let found: Vec<Found<'_>> = longest
        .iter()
        .map(|found| found.filter(is_whole_label).map(|(meaning, rest)| (meaning, rest.trim())))
        .collect();
    items(lines, &found, ["Platform Name", "Device Name"])
}

/// The longest label that `text` starts with, and the rest of `text`.
fn longest_label<'a>(text: &'a str, meanings: &HashMap<&str, Meaning>) -> Found<'a> {
    /// No label is longer.
    const MAX_BYTES: usize = 64;
    let ends = text.match_indices([' ', '\t']).map(|(end, _)| end).chain([text.len()]);
    ends.take_while(|&end| end <= MAX_BYTES)
        .filter_map(|end| Some((*meanings.get(&text[..end])?, &text[end..])))
        .last()
}

/// `first_labels` are those that a platform and a device start with.
fn items(lines: &[Line<'_>], found: &[Found<'_>], first_labels: [&str; 2]) -> Items {
    let mut items = Items::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((meaning, value)) = found[index] else { continue };
        let following = &found[index + 1..];
        let entries = |label: &Label| {
            let is_label = |offset: usize| following.get(offset).is_some_and(Option::is_some);
            label.entries(value, &lines[index..], is_label)
        };
        let starts = |label: &Label| first_labels.contains(&label.text);
        let precedes_devices = || match following.iter().flatten().next() {
            Some((Meaning::Device(label), _)) => starts(label),
            next => matches!(next, Some((Meaning::DeviceCount, _))),
        };
        let item = match meaning {
            Meaning::PlatformCount => value.parse().ok().map(Item::PlatformCount),
            Meaning::DeviceCount => value.parse().ok().map(Item::DeviceCount),
            Meaning::Offline => Some(Item::Offline),
            Meaning::End => Some(Item::End),
            Meaning::Platform(label) if label.text == "Platform Name" && precedes_devices() => {
                entries(label).pop().map(Item::Heading)
            }
            Meaning::Platform(label) => {
                Some(Item::Platform { starts: starts(label), entries: entries(label) })
            }
            Meaning::Device(label) => {
                Some(Item::Device { starts: starts(label), entries: entries(label) })
            }
        };
        items.extend(item.map(|item| (line.number, item)));
    }
    items
}
