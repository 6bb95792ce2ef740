//! Each type of answer: how clinfo prints it, and how a driver writes it.

use super::clinfo_names;
use crate::loader::simulated::Reply;
use crate::values::records::{DotProductAcceleration, PciBusInfo, QueueFamilyIntel, TopologyAmd};
use crate::values::{FromWire, NameList, NameVersion, Named, Partition, Version, VersionString};
use bytemuck::{Pod, Zeroable};
use std::ffi::CString;
use std::sync::Arc;

/// The type of a query that a simulated platform or device can answer: any but a handle.
#[diagnostic::on_unimplemented(
    message = "a simulated machine cannot be made to answer with `{Self}`",
    note = "queries that return a platform or a device cannot be set"
)]
pub trait Answer: Sized {
    /// Reads the value as `clinfo --raw` prints it.
    #[doc(hidden)]
    fn parse(text: &str) -> Option<Self>;

    /// Appends the value as a driver writes it.
    #[doc(hidden)]
    fn write(&self, reply: &mut Reply);

    /// In a list, how many colons each item has. An item without one is a single word.
    #[doc(hidden)]
    const COLONS: usize = 0;

    #[doc(hidden)]
    fn write_in_list(&self, reply: &mut Reply) {
        self.write(reply);
    }
}

pub(super) fn encode(value: &impl Answer) -> Arc<Reply> {
    let mut reply = Reply::default();
    value.write(&mut reply);
    Arc::new(reply)
}

impl Reply {
    fn push<T: Pod>(&mut self, wire: T) {
        self.bytes.extend(bytemuck::bytes_of(&wire));
    }
}

/// A decimal or hexadecimal number, or a constant by its name.
fn number(text: &str) -> Option<i128> {
    // clinfo prints "<unknown> (0x4052)" for a constant that it has no name for.
    let text = text.trim_matches(['(', ')']);
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(Into::into),
        None => text.parse().ok().or_else(|| clinfo_names::value_of(text).map(Into::into)),
    }
}

/// `answers! { Type: |text| parse, |this, reply| write; }`
macro_rules! answers {
    ($($ty:ty $(, colons $colons:literal)?: |$text:ident| $parse:expr, |$this:ident, $reply:ident| $write:expr;)*) => {$(
        impl Answer for $ty {
            $(const COLONS: usize = $colons;)?

            fn parse($text: &str) -> Option<Self> {
                $parse
            }

            fn write(&self, $reply: &mut Reply) {
                let $this = self;
                $write
            }
        }
    )*};
}

answers! {
    u32: |text| number(text)?.try_into().ok(), |this, reply| reply.push(*this);
    i32: |text| number(text)?.try_into().ok(), |this, reply| reply.push(*this);
    u64: |text| number(text)?.try_into().ok(), |this, reply| reply.push(*this);
    // The report may come from a machine with wider addresses.
    usize: |text| u64::parse(text).map(|size| size.try_into().unwrap_or(usize::MAX)),
        |this, reply| reply.push(*this);
    bool: |text| ["CL_FALSE", "CL_TRUE"].iter().position(|name| *name == text).map(|at| at == 1),
        |this, reply| reply.push(u32::from(*this));
    Version: |text| u32::parse(text).map(Self::from_raw), |this, reply| reply.push(this.as_raw());
    NameList: |text| Some(text.to_owned().into()), |this, reply| this.to_string().write(reply);
    VersionString: |text| Some(text.to_owned().into()), |this, reply| this.to_string().write(reply);
    Option<Partition>: |text| Some(Partition::from_words(&Vec::from_iter(
        Vec::<crate::PartitionKind>::parse(text)?.iter().map(|word| word.as_raw())
    ))), |this, reply| {
        this.iter().flat_map(Partition::to_words).chain([0]).for_each(|word| reply.push(word))
    };
    DotProductAcceleration: |text| {
        let flags: [bool; 6] = Vec::parse(text)?.try_into().ok()?;
        Some(Self::from_wire(flags.map(u32::from)))
    }, |this, reply| {
        let Self { signed, unsigned, mixed, saturating_signed, saturating_unsigned, saturating_mixed } = *this;
        vec![signed, unsigned, mixed, saturating_signed, saturating_unsigned, saturating_mixed].write(reply)
    };
    PciBusInfo: |text| pci_address(text).map(Self::from_wire),
        |this, reply| reply.push([this.domain, this.bus, this.device, this.function]);
    TopologyAmd: |text| topology(text), |this, reply| {
        reply.push(this.kind);
        reply.push([0_u8; 17]);
        reply.push([this.bus, this.device, this.function])
    };
    NameVersion, colons 1: |text| {
        let (name, version) = text.rsplit_once(':')?;
        Some(Self::from_wire(name_version(name, Answer::parse(version)?)?))
    }, |this, reply| reply.push(name_version(this.name(), this.version()).unwrap_or([0; 17]));
    QueueFamilyIntel, colons 3: |text| {
        let [name, count, properties, capabilities] = Vec::from_iter(text.split(':')).try_into().ok()?;
        fixed_name(name)?;
        Some(Self {
            properties: Answer::parse(properties)?,
            capabilities: Answer::parse(capabilities)?,
            count: Answer::parse(count)?,
            name: name.into(),
        })
    }, |this, reply| {
        let end = reply.bytes.len() + size_of::<<Self as FromWire>::Wire>();
        reply.push([this.properties.bits(), this.capabilities.bits()]);
        reply.push(this.count);
        reply.push(fixed_name(&this.name).unwrap_or([0; 64]));
        reply.bytes.resize(end, 0)
    };
}

impl Answer for String {
    fn parse(text: &str) -> Option<Self> {
        (!text.contains('\0')).then(|| text.into())
    }

    fn write(&self, reply: &mut Reply) {
        reply.bytes.extend(self.bytes().chain([0]));
    }

    /// A list of strings is an array of pointers.
    fn write_in_list(&self, reply: &mut Reply) {
        let text = CString::new(self.split('\0').next().unwrap_or_default()).unwrap_or_default();
        reply.strings.push(text);
        reply.push(reply.strings[reply.strings.len() - 1].as_ptr().expose_provenance());
    }
}

/// A UUID or a LUID.
impl<const N: usize> Answer for [u8; N] {
    fn parse(text: &str) -> Option<Self> {
        let digits = text.chars().filter(|&c| c != '-').map(|c| c.to_digit(16));
        let digits = digits.collect::<Option<Vec<_>>>().filter(|digits| digits.len() == 2 * N)?;
        Some(std::array::from_fn(|at| (digits[2 * at] << 4 | digits[2 * at + 1]) as u8))
    }

    fn write(&self, reply: &mut Reply) {
        reply.bytes.extend(self);
    }
}

/// An enum's constant, or any number of flags with bars between them.
impl<T: Named<Wire: TryFrom<i128>>> Answer for T {
    fn parse(text: &str) -> Option<Self> {
        let value_of = |name| match T::C_NAMES.iter().find(|(_, known)| *known == name) {
            Some((value, _)) => Some(*value),
            None => number(name),
        };
        let value = match text.trim() {
            "" if T::IS_FLAGS => 0,
            flags if T::IS_FLAGS => {
                flags.split('|').try_fold(0, |bits, name| Some(bits | value_of(name.trim())?))?
            }
            name => value_of(name)?,
        };
        value.try_into().ok().map(T::from_wire)
    }

    fn write(&self, reply: &mut Reply) {
        reply.push(self.to_wire());
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn parse(text: &str) -> Option<Self> {
        let text = match T::COLONS {
            0 => text.replace('|', " ").replace("by <unknown>", "").replace("<unknown>", ""),
            _ => text.replace(" | ", "|"),
        };
        // A name may hold spaces, as in "OpenCL C:0x400000".
        let (mut items, mut words, mut colons) = (Vec::new(), Vec::new(), 0);
        for word in text.split_whitespace() {
            words.push(word);
            colons += word.matches(':').count();
            if colons >= T::COLONS {
                items.push(T::parse(&words.join(" "))?);
                (words, colons) = (Vec::new(), 0);
            }
        }
        words.is_empty().then_some(items)
    }

    fn write(&self, reply: &mut Reply) {
        self.iter().for_each(|item| item.write_in_list(reply));
    }
}

/// A name in the 64 bytes that OpenCL's structs have for one.
fn fixed_name(name: &str) -> Option<[u8; 64]> {
    let mut bytes = <[u8; 64]>::zeroed();
    bytes.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    Some(bytes)
}

fn name_version(name: &str, version: Version) -> Option<[u32; 17]> {
    let mut wire = [version.as_raw(); 17];
    bytemuck::cast_slice_mut(&mut wire[1..]).copy_from_slice(&fixed_name(name)?);
    Some(wire)
}

/// `PCI-E, 0000:1b:00.0`. Before clinfo 3, it has no domain.
fn pci_address(text: &str) -> Option<[u32; 4]> {
    let (rest, function) = text.strip_prefix("PCI-E,")?.trim().rsplit_once('.')?;
    let (rest, device) = rest.rsplit_once(':')?;
    let (domain, bus) = rest.split_once(':').unwrap_or(("0", rest));
    let hex = |digits| u32::from_str_radix(digits, 16).ok();
    Some([hex(domain)?, hex(bus)?, hex(device)?, function.parse().ok()?])
}

/// Nothing, a PCI address, or `<unknown (KIND): A B C D E>`.
fn topology(text: &str) -> Option<TopologyAmd> {
    if let Some([_, bus, device, function]) = pci_address(text) {
        // The fields are signed bytes, so clinfo prints the bus 0xc1 as ffffffc1.
        let [bus, device, function] = [bus, device, function].map(|field| field as u8);
        return Some(TopologyAmd { kind: 1, bus, device, function });
    }
    let words: [u32; 6] = match text {
        "" => [0; 6],
        _ => {
            Vec::parse(&text.strip_prefix("<unknown")?.replace([':', '>'], ""))?.try_into().ok()?
        }
    };
    Some(TopologyAmd::from_wire(bytemuck::cast(words)))
}
