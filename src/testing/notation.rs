//! Rewrites the values that are printed for people as `clinfo --raw` prints them.

use super::report::{Entry, Line, failure};

/// A label of a form for people, and the queries whose answers follow it.
pub(super) struct Label {
    pub text: &'static str,
    pub notation: Notation,
    pub queries: &'static [&'static str],
}

/// How a value is printed.
#[derive(Clone, Copy)]
pub(super) enum Notation {
    Text,
    /// `Yes` or `No`, `1` or `0`, or for the byte order `Little` or `Big`.
    Bool,
    /// `2445MHz`, `524288 (512KiB)` or `64x64x16`. Several queries take one number each.
    Numbers,
    /// `7.5`, for two queries.
    Dotted,
    /// `1002h`.
    Hex,
    /// `64, Little-Endian`, for two queries.
    Architecture,
    /// `PCI[ B#3, D#0, F#0 ]`.
    Topology,
    /// `0-2, 16`, which are the bits of a mask.
    BitRanges,
    /// Some of these names, with commas between them.
    Names(&'static [(&'static str, u64)]),
    /// A line for each flag, from the lowest bit up. The number says how many are always printed.
    FlagLines(&'static [&'static str], usize),
    /// A line such as `cl_khr_fp64  0x400000 (1.0.0)` for each item.
    VersionLines,
    /// The number of dimensions, and then a line such as `Max work items[0]: 1024` for each.
    WorkItemLines,
}

/// `labels! { device: "Label" => Notation: Query, Query; }`, where each query is a marker of that
/// module of `info`, or else its C name in quotes.
macro_rules! labels {
    ($module:ident: $($text:literal => $notation:ident $(($($detail:expr),*))?: $($query:tt),+;)*) => {
        &[$($crate::testing::notation::Label {
            text: $text,
            notation: $crate::testing::notation::Notation::$notation $(($($detail),*))?,
            queries: &[$(labels!(@name $module $query)),+],
        }),*]
    };
    (@name $module:ident $name:literal) => { $name };
    (@name $module:ident $marker:ident) => {
        <$crate::info::$module::$marker as $crate::info::Param<_>>::QUERY.name()
    };
}
pub(super) use labels;

/// What clinfo prints for an empty text, list or set of flags.
const EMPTY: &str = "(n/a)";

impl Label {
    /// Whether `value` starts as one of this label does, and not as the rest of a longer label.
    pub fn could_take(&self, value: &str) -> bool {
        match self.notation {
            Notation::Numbers => value.starts_with(|c: char| c.is_ascii_digit() || c == '<'),
            _ => !value.strip_prefix('(').is_some_and(|rest| rest.starts_with(char::is_uppercase)),
        }
    }

    /// The answers that `value` gives in full. `lines` start with its own, and `is_label` says
    /// whether the one at an offset among the later ones has a label.
    pub fn entries(
        &self,
        value: &str,
        lines: &[Line<'_>],
        is_label: impl Fn(usize) -> bool,
    ) -> Vec<Entry> {
        let texts: Vec<String> = match (failure(value), self.queries.len()) {
            (Some(_), 1) => vec![value.into()],
            // It is not known which of the queries would have failed too.
            (Some(_), _) => Vec::new(),
            (None, 1) => self.one_value(value, lines, is_label).into_iter().collect(),
            (None, _) => self.several_values(value, lines),
        };
        let entry = |(&name, text): (&&str, String)| Entry {
            line: lines[0].number,
            name: name.into(),
            text,
        };
        self.queries.iter().zip(texts).map(entry).collect()
    }

    /// `None` if the value is not all there. Text that has another notation is passed on, and is
    /// refused when it is read as the query's type.
    fn one_value(
        &self,
        value: &str,
        lines: &[Line<'_>],
        is_label: impl Fn(usize) -> bool,
    ) -> Option<String> {
        Some(match self.notation {
            Notation::FlagLines(names, printed) => flags(names, printed, &lines[1..])?.to_string(),
            Notation::Text if value.is_empty() => String::new(),
            // A web page hides an error in angle brackets, and leaves nothing.
            _ if value.is_empty() => return None,
            Notation::BitRanges if value == EMPTY => "0".into(),
            _ if value == EMPTY => String::new(),
            Notation::Bool => match value {
                "Yes" | "1" | "Little" => "CL_TRUE".into(),
                "No" | "0" | "Big" => "CL_FALSE".into(),
                _ => value.into(),
            },
            Notation::Numbers => numbers(value).join(" "),
            Notation::Hex => value.strip_suffix('h').map_or(value.into(), |hex| format!("0x{hex}")),
            Notation::Topology => topology(value).unwrap_or_else(|| value.into()),
            Notation::BitRanges => bit_ranges(value).map_or(value.into(), |bits| bits.to_string()),
            Notation::Names(known) => names(known, value)?,
            Notation::VersionLines => versions(value, lines, is_label)?,
            _ => value.into(),
        })
    }

    fn several_values(&self, value: &str, lines: &[Line<'_>]) -> Vec<String> {
        let parts: Vec<String> = match self.notation {
            Notation::WorkItemLines => {
                return [value.into()].into_iter().chain(work_items(value, &lines[1..])).collect();
            }
            Notation::Dotted => value.split('.').map(String::from).collect(),
            Notation::Architecture => {
                let value = value.replace("Little-Endian", "CL_TRUE");
                numbers(&value.replace("Big-Endian", "CL_FALSE"))
            }
            _ => numbers(value),
        };
        match parts.len() == self.queries.len() {
            true => parts,
            false if value.is_empty() => Vec::new(),
            false => vec![value.into(); self.queries.len()],
        }
    }
}

/// The numbers in `value`, without their units, and without the rounded forms in parentheses.
fn numbers(value: &str) -> Vec<String> {
    const UNITS: [&str; 8] = ["bytes", "bits", "pixels", "images", "MHz", "Mhz", "ns", "C"];
    let outside = value.split('(').map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    let mut numbers: Vec<String> = Vec::new();
    for word in outside.flat_map(|part| part.split([' ', '\t', ',', '/'])) {
        if word.starts_with("0x") {
            numbers.push(word.into());
        } else {
            let bare = UNITS.iter().find_map(|unit| word.strip_suffix(unit)).unwrap_or(word);
            numbers.extend(bare.split('x').filter(|part| !part.is_empty()).map(String::from));
        }
    }
    numbers
}

/// `None` if a name is unknown, as one of a later clinfo may be.
fn names(known: &[(&str, u64)], value: &str) -> Option<String> {
    let number = |name: &str| match known.iter().find(|(known, _)| *known == name) {
        Some((_, number)) => Some(number.to_string()),
        None => name.starts_with("0x").then(|| name.to_owned()),
    };
    let numbers: Option<Vec<String>> = value.split(',').map(str::trim).map(number).collect();
    Some(numbers?.join(" | "))
}

/// What follows `label` on `line`, after any colon.
fn value_after<'a>(label: &str, line: &Line<'a>) -> Option<&'a str> {
    Some(line.text.strip_prefix(label)?.trim_start_matches([':', ' ', '\t']))
}

fn flags(names: &[&str], printed: usize, lines: &[Line<'_>]) -> Option<u64> {
    let bit = |(name, line): (&&str, &Line<'_>)| {
        ["No", "Yes"].iter().position(|answer| Some(*answer) == value_after(name, line))
    };
    let bits: Vec<usize> = names.iter().zip(lines).map_while(bit).collect();
    (bits.len() >= printed).then(|| bits.iter().rev().fold(0, |all, &bit| all << 1 | bit as u64))
}

/// `dimensions` is the value of the line above `lines`.
fn work_items(dimensions: &str, lines: &[Line<'_>]) -> Option<String> {
    let size = |index: usize| value_after(&format!("Max work items[{index}]"), lines.get(index)?);
    let sizes: Option<Vec<&str>> = (0..dimensions.parse().ok()?).map(size).collect();
    Some(sizes?.join(" "))
}

/// `None` if the list may have been cut off.
fn versions(first: &str, lines: &[Line<'_>], is_label: impl Fn(usize) -> bool) -> Option<String> {
    let item = |text: &str| {
        let (rest, _) = text.strip_suffix(')')?.rsplit_once('(')?;
        let (name, version) = rest.trim_end().rsplit_once([' ', '\t'])?;
        let name = name.trim_end();
        let is_name = name == "OpenCL C" || !name.contains(' ');
        let is_version = version == "0" || version.starts_with("0x");
        (is_name && is_version).then(|| format!("{name}:{version}"))
    };
    let texts = [first].into_iter().chain(lines[1..].iter().map(|line| line.text));
    let items: Vec<String> = texts.map_while(item).collect();
    let last = items.len().checked_sub(1)?;
    (lines[last].ends_paragraph || is_label(last)).then(|| items.join(" "))
}

fn topology(value: &str) -> Option<String> {
    let fields = value.strip_prefix("PCI[")?.strip_suffix(']')?.split(',');
    // The fields are signed bytes, so the bus 0xc1 is printed as -63.
    let byte = |field: &str| Some(field.split_once('#')?.1.trim().parse::<i16>().ok()? as u8);
    let [bus, device, function] = fields.map(byte).collect::<Option<Vec<u8>>>()?.try_into().ok()?;
    Some(format!("PCI-E, {bus:x}:{device:x}.{function}"))
}

fn bit_ranges(value: &str) -> Option<u64> {
    value.split(',').map(str::trim).try_fold(0, |all: u64, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let mut bits = first.parse::<u32>().ok()?..=last.parse().ok()?;
        bits.try_fold(all, |all, bit| Some(all | 1_u64.checked_shl(bit)?))
    })
}
