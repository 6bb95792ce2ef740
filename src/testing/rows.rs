//! Turning a report's entries into replies, by the types in the tables of queries.

use super::answer::{Answer, encode};
use super::report::{Entry, excerpt, failure, fault};
use crate::error::Result;
use crate::handle::{Device, Platform};
use crate::info::{Param, device, platform};
use crate::loader::simulated::{Replies, Reply};
use opencl_sys::CL_INVALID_VALUE;
use std::borrow::Cow;
use std::sync::Arc;

/// A reply, or the status of a query that fails. `None` if the text cannot be read.
type Outcome = Option<Result<Arc<Reply>, i32>>;

pub(super) struct Row {
    name: &'static str,
    id: u32,
    read: fn(&str) -> Outcome,
}

/// The type of a row.
trait RowValue {
    fn read(text: &str) -> Outcome;
}

impl<V: Answer> RowValue for V {
    fn read(text: &str) -> Outcome {
        V::parse(text).map(|value| Ok(encode(&value)))
    }
}

/// A handle of another process means nothing here, and must never be taken for one of this.
macro_rules! handles {
    ($($handle:ty),*) => {$(
        impl RowValue for $handle {
            fn read(_: &str) -> Outcome {
                Some(Err(CL_INVALID_VALUE))
            }
        }
    )*};
}

handles!(Platform, Option<Device>, Vec<Device>);

const fn row<V: RowValue>(name: &'static str, id: u32) -> Row {
    Row { name, id, read: V::read }
}

macro_rules! rows {
    ($module:ident $($marker:ident)*) => {
        &[$({
            let query = <$module::$marker as Param<_>>::QUERY;
            row::<<$module::$marker as Param<_>>::Value>(query.name(), query.id())
        }),*]
    };
}

// After each table come the queries that clinfo prints but no specification defines. A program can
// declare those with `param_traits!`.
pub(super) static PLATFORM: &[&[Row]] =
    &[platform::with_markers!(rows platform), &[row::<usize>("CL_PLATFORM_MAX_KEYS_AMD", 0x403C)]];

pub(super) static DEVICE: &[&[Row]] = &[
    device::with_markers!(rows device),
    &[
        row::<u32>("CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV", 0x4007),
        row::<u32>("CL_DEVICE_PCI_BUS_ID_NV", 0x4008),
        row::<u32>("CL_DEVICE_PCI_SLOT_ID_NV", 0x4009),
        row::<u32>("CL_DEVICE_PCI_DOMAIN_ID_NV", 0x400A),
        row::<u32>("CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", 0x4032),
        row::<u32>("CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD", 0x404D),
        row::<u32>("CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD", 0x404E),
        row::<u32>("CL_DEVICE_NUM_P2P_DEVICES_AMD", 0x4088),
        row::<u32>("CL_DEVICE_CORE_TEMPERATURE_ALTERA", 0x40F3),
    ],
];

pub(super) fn replies(tables: &[&[Row]], entries: &[Entry]) -> Result<Replies> {
    let mut replies = Replies::new();
    for Entry { line, name, text } in entries {
        // clinfo 2 has this suffix on one query.
        let known = name.strip_suffix("_2x").unwrap_or(name);
        let Some(row) = tables.iter().copied().flatten().find(|row| row.name == known) else {
            continue;
        };
        let value = corrected(name, text);
        let outcome = failure(&value).map(Err).or_else(|| (row.read)(&value));
        let unreadable = || fault(*line, format_args!("{} is no value of {name}", excerpt(text)));
        replies.insert(row.id, outcome.ok_or_else(unreadable)?);
    }
    Ok(replies)
}

/// Undoes what clinfo does to a few queries.
fn corrected<'a>(name: &str, text: &'a str) -> Cow<'a, str> {
    match name {
        // It reads these 4 bytes into 8, of which the rest are left from an earlier query.
        "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT"
        | "CL_DEVICE_IMAGE_PITCH_ALIGNMENT"
        | "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE"
        | "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE"
        | "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD"
        | "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT" => {
            text.parse::<u64>().map_or(text.into(), |number| (number as u32).to_string().into())
        }
        // It prints a bar for the zero that ends each group, and nothing for the last.
        "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL" if !text.is_empty() => {
            (text.replace('|', " 0 ") + " 0").into()
        }
        // It fetches a platform's list even if the size that it got is zero, which NVIDIA refuses.
        _ if name.starts_with("CL_PLATFORM_")
            && name.ends_with("_TYPES_KHR")
            && text.ends_with(&format!("get {name} : error -30>")) =>
        {
            "".into()
        }
        _ => text.into(),
    }
}

/// Whether the query with this id exists only through `extension`.
pub(super) fn only_defined_by(id: u32, extension: &str) -> bool {
    let platforms = platform::PlatformInfo::ALL.iter().map(|info| info.describe());
    let all = platforms.chain(device::DeviceInfo::ALL.iter().map(|info| info.describe()));
    let mut queries = all.filter(|query| query.id() == id).peekable();
    queries.peek().is_some() && queries.all(|query| query.extension() == Some(extension))
}
