//! How a device is split into sub-devices.

use super::device::{AffinityDomain, PartitionKind};
use super::dynamic::{ToValue, Value};

/// How to split a device, or how one was split.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition {
    /// Creates as many sub-devices as fit, each with this many compute units.
    Equally(u32),
    /// Creates one sub-device for each entry, with that many compute units.
    ByCounts(Vec<u32>),
    /// Creates one sub-device for each group of compute units that share this level of memory.
    ByAffinityDomain(AffinityDomain),
    /// A vendor's way to split a device, as a query reported it. You cannot construct it yourself.
    #[non_exhaustive]
    Other {
        /// The first value of the property list.
        kind: PartitionKind,
        /// The remaining values of the property list.
        values: Vec<isize>,
    },
}

impl Partition {
    /// Returns the kind of partition, without its parameters.
    #[inline]
    pub fn kind(&self) -> PartitionKind {
        match self {
            Self::Equally(_) => PartitionKind::EQUALLY,
            Self::ByCounts(_) => PartitionKind::BY_COUNTS,
            Self::ByAffinityDomain(_) => PartitionKind::BY_AFFINITY_DOMAIN,
            Self::Other { kind, .. } => *kind,
        }
    }

    /// The property list, without its final zero.
    #[inline]
    pub(crate) fn to_words(&self) -> Vec<isize> {
        let mut words = vec![self.kind().as_raw()];
        match self {
            Self::Equally(units) => words.push(*units as isize),
            Self::ByCounts(counts) => words.extend(counts.iter().map(|&n| n as isize).chain([0])),
            Self::ByAffinityDomain(domain) => words.push(domain.bits() as isize),
            Self::Other { values, .. } => words.extend(values),
        }
        words
    }

    #[inline]
    pub(crate) fn from_words(words: &[isize]) -> Option<Self> {
        let (&kind, values) = words.split_first().filter(|(kind, _)| **kind != 0)?;
        Some(match (PartitionKind::from_raw(kind), values) {
            (PartitionKind::EQUALLY, [units, ..]) => Self::Equally(*units as u32),
            (PartitionKind::BY_COUNTS, _) => {
                Self::ByCounts(values.iter().take_while(|&&n| n != 0).map(|&n| n as u32).collect())
            }
            (PartitionKind::BY_AFFINITY_DOMAIN, [domain, ..]) => {
                Self::ByAffinityDomain(AffinityDomain::from_bits_retain(*domain as u64))
            }
            (kind, _) => Self::Other { kind, values: values.to_vec() },
        })
    }
}

impl ToValue for Partition {
    #[inline]
    fn to_value(&self) -> Value {
        let values = self.to_words().split_off(1).to_value();
        Value::Record(vec![("kind", self.kind().to_value()), ("values", values)])
    }
}
