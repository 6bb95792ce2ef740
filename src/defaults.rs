//! `opencl.hpp`'s `cl::copy` and iterator constructor, which use [`Context::get_default`] and
//! [`CommandQueue::get_default`]. Each blocks, and is not ordered after the commands of other queues.
//!
//! Defaults are never dropped: at exit, the driver may already be gone.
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
use crate::info::{device, queue};
use crate::loader::lock;
use crate::object::{Buffer, InContext};
use bytemuck::Pod;
use std::sync::{Mutex, OnceLock};

static PLATFORM: OnceLock<Platform> = OnceLock::new();
static DEVICE: OnceLock<Device> = OnceLock::new();
static CONTEXT: OnceLock<Context> = OnceLock::new();
static QUEUE: OnceLock<CommandQueue> = OnceLock::new();
/// Held while defaults are made or set, so that the four agree.
static CHANGING: Mutex<()> = Mutex::new(());

fn get_or_make<T>(
    cell: &'static OnceLock<T>,
    make: impl FnOnce() -> Result<T>,
) -> Result<&'static T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

#[inline]
fn platform() -> Result<&'static Platform> {
    get_or_make(&PLATFORM, || device()?.get_info::<device::Platform>())
}

#[inline]
fn device() -> Result<&'static Device> {
    get_or_make(&DEVICE, || choose_device(PLATFORM.get()))
}

#[inline]
fn context() -> Result<&'static Context> {
    get_or_make(&CONTEXT, || Context::new(std::slice::from_ref(device()?)))
}

#[inline]
fn queue() -> Result<&'static CommandQueue> {
    get_or_make(&QUEUE, || CommandQueue::new(context()?, device()?))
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
        let _changing = lock(&CHANGING);
        if let Some(queue) = &self.queue {
            (self.context, self.device) =
                (Some(queue.context()?), Some(queue.get_info::<queue::Device>()?));
        } else if let Some(context) = &self.context {
            let mut devices = context.devices()?;
            let kept = devices.iter().position(|device| Some(device) == DEVICE.get());
            self.device = Some(devices.swap_remove(kept.unwrap_or(0)));
        }
        if let Some(device) = &self.device {
            self.platform = Some(device.get_info::<device::Platform>()?);
        }
        let of_device = DEVICE.get().map(Device::get_info::<device::Platform>).transpose()?;
        set(&PLATFORM, of_device);
        agrees(&PLATFORM, &self.platform, "platform")?;
        agrees(&DEVICE, &self.device, "device")?;
        agrees(&CONTEXT, &self.context, "context")?;
        agrees(&QUEUE, &self.queue, "queue")?;
        set(&PLATFORM, self.platform);
        set(&DEVICE, self.device);
        set(&CONTEXT, self.context);
        set(&QUEUE, self.queue);
        Ok(())
    }
}

macro_rules! defaults {
    ($($object:ident, $cell:ident, $name:ident, $unset:literal;)*) => {$(
        impl $object {
            #[doc = concat!("The process's default. Unless one was set, it is ", $unset, ".")]
            #[doc(alias = "getDefault")]
            #[inline]
            pub fn get_default() -> Result<&'static Self> {
                if let Some(value) = $cell.get() {
                    return Ok(value);
                }
                let _changing = lock(&CHANGING);
                $name()
            }

            /// Makes this the process's default, together with what it belongs to. It is an error if
            /// that would change a default which is already in use.
            #[doc(alias = "setDefault")]
            #[inline]
            pub fn set_default(&self) -> Result<()> {
                Choice { $name: Some(self.try_clone()?), ..Choice::default() }.apply()
            }
        }
    )*};
}

defaults! {
    Platform, PLATFORM, platform, "the default device's platform";
    Device, DEVICE, device, "the best that [`DeviceSelector`] finds, which honours `CLHPP_DEVICE`";
    Context, CONTEXT, context, "a context of the default device";
    CommandQueue, QUEUE, queue, "an in-order queue of the default context and device";
}

/// A buffer of `items`, in the default context.
pub fn buffer_from_iter<T: Pod>(items: impl IntoIterator<Item = T>) -> Result<Buffer<T>> {
    Buffer::from_slice(Context::get_default()?, &Vec::from_iter(items))
}

/// Writes `data` to the start of `buffer`.
#[doc(alias = "copy")]
pub fn copy_from_slice<T: Pod>(buffer: &Buffer<T>, data: &[T]) -> Result<()> {
    buffer.write(CommandQueue::get_default()?, 0, data)
}

/// Writes `items` to the start of `buffer`. More than fit are an error.
pub fn copy_from_iter<T: Pod>(
    buffer: &Buffer<T>,
    items: impl IntoIterator<Item = T>,
) -> Result<()> {
    copy_from_slice(buffer, &Vec::from_iter(items.into_iter().take(buffer.len() + 1)))
}

/// Fills `data` from the start of `buffer`.
pub fn copy_to_slice<T: Pod>(buffer: &Buffer<T>, data: &mut [T]) -> Result<()> {
    buffer.read(CommandQueue::get_default()?, 0, data)
}

/// All elements of `buffer`.
pub fn to_vec<T: Pod>(buffer: &Buffer<T>) -> Result<Vec<T>> {
    buffer.read_to_vec(CommandQueue::get_default()?)
}
