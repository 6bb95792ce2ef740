//! Transfers on the default context and queue, like `cl::copy` and the iterator constructor of
//! `cl::Buffer` in `opencl.hpp`.
//!
//! These functions use [`Context::get_default`] and [`CommandQueue::get_default`]. Each of them
//! blocks, and none waits for the commands of other queues.
//!
//! The default objects are never dropped, because the driver may already be unloaded when the
//! process exits.
//!
//! ```
//! use clhpp::defaults;
//!
//! let squares = defaults::buffer_from_iter((0..4_u32).map(|n| n * n))?;
//! defaults::copy_from_iter(&squares, [7, 8])?;
//! assert_eq!(defaults::to_vec(&squares)?, [7, 8, 4, 9]);
//! # Ok::<(), clhpp::Error>(())
//! ```

use crate::engine::DeviceSelector;
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Context, Device, Platform};
use crate::info::device;
use crate::loader::lock;
use crate::object::Buffer;
use bytemuck::Pod;
use std::sync::{Mutex, OnceLock};

struct Defaults {
    platform: OnceLock<Platform>,
    device: OnceLock<Device>,
    context: OnceLock<Context>,
    queue: OnceLock<CommandQueue>,
    /// Held while defaults are made or set, so that the four agree.
    changing: Mutex<()>,
}

fn get_or_make<T>(
    cell: &'static OnceLock<T>,
    make: impl FnOnce() -> Result<T>,
) -> Result<&'static T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl Defaults {
    const fn new() -> Self {
        Self {
            platform: OnceLock::new(),
            device: OnceLock::new(),
            context: OnceLock::new(),
            queue: OnceLock::new(),
            changing: Mutex::new(()),
        }
    }

    /// The process's defaults, or those of the run of a simulated machine that this thread is in.
    #[inline]
    fn current() -> &'static Self {
        static PROCESS: Defaults = Defaults::new();
        #[cfg(feature = "testing")]
        if let Some(run) = crate::loader::simulated::Run::current() {
            use std::collections::BTreeMap;
            static RUNS: Mutex<BTreeMap<u64, &Defaults>> = Mutex::new(BTreeMap::new());
            return lock(&RUNS)
                .entry(run.serial)
                .or_insert_with(|| Box::leak(Box::new(Self::new())));
        }
        &PROCESS
    }

    #[inline]
    fn platform(&'static self) -> Result<&'static Platform> {
        get_or_make(&self.platform, || self.device()?.get_info::<device::Platform>())
    }

    #[inline]
    fn device(&'static self) -> Result<&'static Device> {
        get_or_make(&self.device, || choose_device(self.platform.get()))
    }

    #[inline]
    fn context(&'static self) -> Result<&'static Context> {
        get_or_make(&self.context, || Context::from_device(self.device()?))
    }

    #[inline]
    fn queue(&'static self) -> Result<&'static CommandQueue> {
        get_or_make(&self.queue, || CommandQueue::new(self.context()?, self.device()?))
    }
}

#[inline]
fn choose_device(platform: Option<&Platform>) -> Result<Device> {
    match platform {
        Some(platform) => DeviceSelector::new().platform(platform.try_clone()?).best(),
        None => DeviceSelector::new().best(),
    }
}

/// Defaults to set together: each implies those before it.
#[derive(Default)]
struct Choice {
    platform: Option<Platform>,
    device: Option<Device>,
    context: Option<Context>,
    queue: Option<CommandQueue>,
}

impl Choice {
    /// Sets all or nothing.
    #[inline]
    fn apply(mut self) -> Result<()> {
        fn agrees<T: PartialEq>(cell: &OnceLock<T>, wanted: &Option<T>, what: &str) -> Result<()> {
            let free = cell.get().zip(wanted.as_ref()).is_none_or(|(old, new)| old == new);
            ensure!(free, InvalidInput, "another default {what} is already in use");
            Ok(())
        }
        fn set<T>(cell: &OnceLock<T>, wanted: Option<T>) {
            drop(wanted.map(|value| cell.set(value)));
        }
        let defaults = Defaults::current();
        let _changing = lock(&defaults.changing);
        if let Some(queue) = &self.queue {
            (self.context, self.device) =
                (Some(queue.context()?.try_clone()?), Some(queue.device()?.try_clone()?));
        } else if let Some(context) = &self.context {
            let mut devices = context.devices()?;
            let kept = devices.iter().position(|device| Some(device) == defaults.device.get());
            self.device = Some(devices.swap_remove(kept.unwrap_or(0)));
        }
        if let Some(device) = &self.device {
            self.platform = Some(device.get_info::<device::Platform>()?);
        }
        #[cfg(feature = "testing")]
        if let Some(platform) = &self.platform {
            crate::loader::simulated::ensure_visible(platform.as_raw())?;
        }
        let of_device =
            defaults.device.get().map(Device::get_info::<device::Platform>).transpose()?;
        set(&defaults.platform, of_device);
        agrees(&defaults.platform, &self.platform, "platform")?;
        agrees(&defaults.device, &self.device, "device")?;
        agrees(&defaults.context, &self.context, "context")?;
        agrees(&defaults.queue, &self.queue, "queue")?;
        set(&defaults.platform, self.platform);
        set(&defaults.device, self.device);
        set(&defaults.context, self.context);
        set(&defaults.queue, self.queue);
        Ok(())
    }
}

macro_rules! defaults {
    ($($object:ident, $name:ident, $unset:literal;)*) => {$(
        impl $object {
            #[doc = concat!("Returns the default for this process. Unless one was set, it is ", $unset, ".")]
            #[doc(alias = "getDefault")]
            #[inline]
            pub fn get_default() -> Result<&'static Self> {
                let defaults = Defaults::current();
                if let Some(value) = defaults.$name.get() {
                    return Ok(value);
                }
                let _changing = lock(&defaults.changing);
                defaults.$name()
            }

            /// Makes this object the default for the process. The objects that it belongs to, such
            /// as a queue's context and device, become defaults too. It fails if that would change
            /// a default that is already in use.
            #[doc(alias = "setDefault")]
            #[inline]
            pub fn set_default(&self) -> Result<()> {
                Choice { $name: Some(self.try_clone()?), ..Choice::default() }.apply()
            }
        }
    )*};
}

defaults! {
    Platform, platform, "the default device's platform";
    Device, device, "the best that [`DeviceSelector`] finds, which honours `CLHPP_DEVICE`";
    Context, context, "a context of the default device";
    CommandQueue, queue, "an in-order queue of the default context and device";
}

/// Creates a buffer in the default context that holds `items`.
pub fn buffer_from_iter<T: Pod>(items: impl IntoIterator<Item = T>) -> Result<Buffer<T>> {
    Buffer::from_slice(Context::get_default()?, &Vec::from_iter(items))
}

/// Writes `data` to the start of `buffer`.
#[doc(alias = "copy")]
pub fn copy_from_slice<T: Pod>(buffer: &Buffer<T>, data: &[T]) -> Result<()> {
    buffer.write(CommandQueue::get_default()?, 0, data)
}

/// Writes `items` to the start of `buffer`. It fails if they do not all fit.
pub fn copy_from_iter<T: Pod>(
    buffer: &Buffer<T>,
    items: impl IntoIterator<Item = T>,
) -> Result<()> {
    copy_from_slice(buffer, &Vec::from_iter(items.into_iter().take(buffer.len() + 1)))
}

/// Reads from the start of `buffer` into `data`.
pub fn copy_to_slice<T: Pod>(buffer: &Buffer<T>, data: &mut [T]) -> Result<()> {
    buffer.read(CommandQueue::get_default()?, 0, data)
}

/// Reads all of `buffer` into a new `Vec`.
pub fn to_vec<T: Pod>(buffer: &Buffer<T>) -> Result<Vec<T>> {
    buffer.read_to_vec(CommandQueue::get_default()?)
}
