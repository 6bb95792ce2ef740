//! A simulated machine, and the changes that a test can make to it.

use super::answer::{Answer, encode};
use super::forms;
use super::report::Entry;
use super::rows::{self, Row};
use crate::error::Result;
use crate::handle::{Device, Platform};
use crate::info::{Param, Subject, device, platform};
use crate::loader::simulated::{self, Replies};
use crate::values::{FromWire, NameList, NameVersion, name_text};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

/// The platforms and devices of a `clinfo` report, which answer queries without a driver.
///
/// A query that the report lacks fails with `CL_INVALID_VALUE`, and one that failed there fails with
/// the same status. Anything but a query, such as making a context, is
/// [`Unsupported`](crate::ErrorKind::Unsupported).
///
/// ```
/// use clhpp::{Device, info::device, testing::Machine};
///
/// let machine = Machine::from_clinfo(
///     r#"{ "platforms": [{ "CL_PLATFORM_NAME": "Acme" }],
///          "devices": [{ "online": [{ "CL_DEVICE_AVAILABLE": true, "CL_DEVICE_LOCAL_MEM_SIZE": 65536 }] }] }"#,
/// )?;
/// let mut small = machine.clone();
/// small.set::<device::LocalMemSize>(16 << 10);
///
/// let local = || Device::get_default()?.get_info::<device::LocalMemSize>();
/// assert_eq!((machine.run(local)?, small.run(local)?), (64 << 10, 16 << 10));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone)]
pub struct Machine {
    platforms: Vec<Answers<Platform>>,
    devices: Vec<Answers<Device>>,
    /// How many of the devices each platform has.
    device_counts: Vec<usize>,
    /// The platforms' handles. They are made by the first run after a change.
    handles: OnceLock<Arc<[usize]>>,
}

impl Machine {
    /// Reads the output of `clinfo`, `clinfo --raw`, `clinfo --json` or AMD's `clinfo`. It ignores
    /// other text, such as a prompt or a driver's banner, and queries that this crate does not know.
    /// From a piece of a report, it takes the devices that are whole.
    ///
    /// # Errors
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if the text has more than 4 MiB. The same,
    /// with the line, if it has no report, two reports, a piece without a whole device, a wrapped
    /// line, or a value that cannot be read.
    pub fn from_clinfo(text: &str) -> Result<Self> {
        let mut machine = Self {
            platforms: Vec::new(),
            devices: Vec::new(),
            device_counts: Vec::new(),
            handles: OnceLock::new(),
        };
        for platform in forms::read(text)? {
            machine.platforms.push(Answers::read(rows::PLATFORM, &platform.entries)?);
            machine.device_counts.push(platform.devices.len());
            for entries in &platform.devices {
                machine.devices.push(Answers::read(rows::DEVICE, entries)?);
            }
        }
        Ok(machine)
    }

    /// Calls `body`, during which this thread sees this machine in place of the real one. Other
    /// threads, including those that `body` starts, still see the real one.
    ///
    /// Each call has default platforms and devices of its own. Handles stay valid afterwards and on
    /// other threads, so the answers of a machine that has run stay in memory until the process ends.
    pub fn run<T>(&self, body: impl FnOnce() -> T) -> T {
        let handles = self.handles.get_or_init(|| {
            let mut devices = self.devices.iter().map(|device| device.replies.clone());
            let add = |(platform, &count): (&Answers<Platform>, _)| {
                simulated::add_platform(platform.replies.clone(), devices.by_ref().take(count))
            };
            self.platforms.iter().zip(&self.device_counts).map(add).collect()
        });
        simulated::run(Arc::clone(handles), body)
    }

    /// Makes every device answer the query `P` with `value`.
    pub fn set<P: Param<Device, Value: Answer>>(&mut self, value: P::Value) -> &mut Self {
        let reply = encode(&value);
        for device in self.devices_mut() {
            device.replies.insert(P::QUERY.id(), Ok(Arc::clone(&reply)));
        }
        self
    }

    /// Makes the query `P` fail on every device.
    pub fn remove<P: Param<Device>>(&mut self) -> &mut Self {
        for device in self.devices_mut() {
            device.remove::<P>();
        }
        self
    }

    /// Removes an extension from every platform and device, as [`Answers::remove_extension`] does.
    pub fn remove_extension(&mut self, name: &str) -> &mut Self {
        for platform in self.platforms_mut() {
            platform.remove_extension(name);
        }
        for device in self.devices_mut() {
            device.remove_extension(name);
        }
        self
    }

    /// Returns the platforms in the order of [`Platform::all`], so that you can change one of them.
    pub fn platforms_mut(&mut self) -> &mut [Answers<Platform>] {
        self.handles.take();
        &mut self.platforms
    }

    /// Returns the devices in the order of [`Device::all`], so that you can change one of them.
    pub fn devices_mut(&mut self) -> &mut [Answers<Device>] {
        self.handles.take();
        &mut self.devices
    }
}

/// Machines are equal if they give the same answers.
impl PartialEq for Machine {
    fn eq(&self, other: &Self) -> bool {
        (&self.platforms, &self.devices, &self.device_counts)
            == (&other.platforms, &other.devices, &other.device_counts)
    }
}

impl Eq for Machine {}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Machine");
        fields.field("platforms", &self.platforms).field("devices", &self.devices).finish()
    }
}

/// The answers that one [`Platform`] or [`Device`] of a [`Machine`] gives to queries.
///
/// ```
/// use clhpp::{Platform, info::platform, testing::Machine};
///
/// let mut machine = Machine::from_clinfo("#PLATFORMS 1\nCL_PLATFORM_NAME Acme")?;
/// machine.platforms_mut()[0].set::<platform::Vendor>("Acme Inc.".into());
/// assert_eq!(machine.run(|| Platform::all()?[0].get_info::<platform::Vendor>())?, "Acme Inc.");
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Answers<S> {
    replies: Replies,
    subject: PhantomData<fn() -> S>,
}

/// The ids of a query of platforms and of the same query of devices, which never overlap.
macro_rules! both_ids {
    ($query:ident) => {
        [<platform::$query as Param<_>>::QUERY.id(), <device::$query as Param<_>>::QUERY.id()]
    };
}

impl<S: Subject> Answers<S> {
    fn read(rows: &[&[Row]], entries: &[Entry]) -> Result<Self> {
        Ok(Self { replies: rows::replies(rows, entries)?, subject: PhantomData })
    }

    /// Sets the answer to the query `P`. No other query changes, unless it has the same id.
    pub fn set<P: Param<S, Value: Answer>>(&mut self, value: P::Value) -> &mut Self {
        self.replies.insert(P::QUERY.id(), Ok(encode(&value)));
        self
    }

    /// Makes the query `P` fail with `CL_INVALID_VALUE`. A device always still reports its
    /// platform.
    pub fn remove<P: Param<S>>(&mut self) -> &mut Self {
        self.replies.remove(&P::QUERY.id());
        self
    }

    /// Takes an extension out of both lists of extensions, and removes the queries that only it
    /// defines. Core queries, such as [`device::DoubleFpConfig`], keep their answers.
    pub fn remove_extension(&mut self, name: &str) -> &mut Self {
        self.change(both_ids!(Extensions), |bytes| {
            let names = NameList::from(name_text(bytes));
            let kept = Vec::from_iter(names.iter().filter(|listed| *listed != name));
            if names.contains(name) { kept.join(" ") } else { names.to_string() }
        });
        self.change(both_ids!(ExtensionsWithVersion), |bytes| {
            let items = bytes.chunks_exact(size_of::<<NameVersion as FromWire>::Wire>());
            let items =
                items.map(|item| NameVersion::from_wire(bytemuck::pod_read_unaligned(item)));
            Vec::from_iter(items.filter(|listed| listed.name() != name))
        });
        self.replies.retain(|&id, _| !rows::only_defined_by(id, name));
        self
    }

    fn change<V: Answer>(&mut self, ids: [u32; 2], new_value: impl Fn(&[u8]) -> V) {
        for id in ids {
            if let Some(Ok(reply)) = self.replies.get_mut(&id) {
                *reply = encode(&new_value(&reply.bytes));
            }
        }
    }
}

impl<S> fmt::Debug for Answers<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = both_ids!(Name).iter().find_map(|id| self.replies.get(id)?.as_ref().ok());
        let mut fields = f.debug_struct("Answers");
        fields.field("name", &name.map(|reply| name_text(&reply.bytes)).unwrap_or_default());
        fields.field("queries", &self.replies.len()).finish()
    }
}
