//! Making contexts.

use super::membership;
use crate::error::{ErrorKind, Result, ensure, error};
use crate::handle::{Context, Device, Platform};
use crate::info::device;
use crate::loader::{CLOSURES, ContextNotify, Raw, Registry, api, count, create};
use crate::object::ListsExtensions;
use crate::object::program::input::distinct;
use crate::state::OnPlatform;
use crate::values::{DeviceType, Version};
use crate::workarounds::calls;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, NonNull};
use std::sync::Arc;

type ErrorHandler = Arc<dyn Fn(&str, &[u8]) + Send + Sync>;

static HANDLERS: Registry<ErrorHandler> = Registry::new();

impl Context {
    /// Creates a context for these devices, which must belong to one platform. Calls
    /// [`clCreateContext`].
    ///
    /// [`clCreateContext`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateContext
    #[doc(alias = "clCreateContext")]
    #[inline]
    pub fn new(devices: &[Device]) -> Result<Self> {
        Self::builder().build(devices)
    }

    /// Creates a context for one device. Calls [`clCreateContext`].
    ///
    /// ```
    /// let device = clhpp::engine::DeviceSelector::new().best()?;
    /// let queue = clhpp::CommandQueue::new(&clhpp::Context::from_device(&device)?, &device)?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clCreateContext`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateContext
    #[inline]
    pub fn from_device(device: &Device) -> Result<Self> {
        Self::new(std::slice::from_ref(device))
    }

    /// Creates a context for the devices of this type, on the first platform that has any. Calls
    /// [`clCreateContextFromType`].
    ///
    /// [`clCreateContextFromType`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateContextFromType
    #[doc(alias = "clCreateContextFromType")]
    #[inline]
    pub fn from_type(device_type: DeviceType) -> Result<Self> {
        Self::builder().build_from_type(device_type)
    }

    /// Returns a builder for a context with properties or an error callback.
    #[inline]
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }
}

/// A builder for a [`Context`] with properties or an error callback.
///
/// ```
/// use clhpp::{Context, DeviceType};
///
/// let context = Context::builder()
///     .on_error(|message, _| eprintln!("OpenCL: {message}"))
///     .build_from_type(DeviceType::ALL)?;
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ContextBuilder {
    platform: Option<Platform>,
    user_sync: Option<bool>,
    properties: Vec<isize>,
    /// The extensions that the devices must list for these properties.
    pub(crate) extensions: Vec<&'static str>,
    /// The handler, with the function that installs it, so that programs without a handler do not compile
    /// that function.
    on_error: Option<(ErrorHandler, CreateReporting)>,
}

impl ContextBuilder {
    /// Looks for devices on this platform only. It sets the property `CL_CONTEXT_PLATFORM`, which
    /// is passed to the driver even if you do not call this.
    #[doc(alias = "CL_CONTEXT_PLATFORM")]
    #[inline]
    pub fn platform(mut self, platform: Platform) -> Self {
        self.platform = Some(platform);
        self
    }

    /// Sets whether your code is responsible for synchronising OpenCL with other APIs. It sets the
    /// property `CL_CONTEXT_INTEROP_USER_SYNC`.
    #[doc(alias = "CL_CONTEXT_INTEROP_USER_SYNC")]
    #[inline]
    pub fn interop_user_sync(mut self, by_user: bool) -> Self {
        self.user_sync = Some(by_user);
        self
    }

    /// Adds a property that has no method of its own.
    ///
    /// # Safety
    /// `value` must be what the driver expects for `key`. If it is a pointer, what it points to
    /// must outlive every context that is built with it.
    #[inline]
    pub unsafe fn property(mut self, key: isize, value: isize) -> Self {
        self.properties.extend([key, value]);
        self
    }

    /// Sets a callback for the driver's error reports. It receives the message and the vendor's
    /// binary data, and runs on this crate's callback thread.
    ///
    /// From OpenCL 3.0 on, `callback` is dropped after the context is destroyed. Older drivers do
    /// not report that, so with them it stays alive until the process ends.
    pub fn on_error(mut self, callback: impl Fn(&str, &[u8]) + Send + Sync + 'static) -> Self {
        self.on_error = Some((Arc::new(callback), create_reporting));
        self
    }

    /// Creates a context for these devices, which must belong to one platform. Calls
    /// [`clCreateContext`].
    ///
    /// [`clCreateContext`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateContext
    #[inline]
    pub fn build(&self, devices: &[Device]) -> Result<Context> {
        ensure!(!devices.is_empty(), InvalidInput, "a context needs at least one device");
        let platform = match &self.platform {
            Some(platform) => platform.try_clone()?,
            None => devices[0].get_info::<device::Platform>()?,
        };
        devices
            .iter()
            .try_for_each(|device| membership::ensure_same_platform(&platform, device))?;
        let handles = distinct(devices);
        let length = count(&handles)?;
        // SAFETY: the devices are alive, and `make` passes a terminated list.
        self.make(&platform, devices, &|properties, notify, key| unsafe {
            create!(api::clCreateContext(), properties, length, handles.as_ptr(), notify, key)
        })
    }

    /// Creates a context for the devices of this type, on the first platform where that succeeds.
    /// Calls [`clCreateContextFromType`].
    ///
    /// [`clCreateContextFromType`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateContextFromType
    #[inline]
    pub fn build_from_type(&self, device_type: DeviceType) -> Result<Context> {
        let platforms = match &self.platform {
            Some(platform) => vec![platform.try_clone()?],
            None => Platform::all()?,
        };
        let mut first_error = None;
        for platform in &platforms {
            match self.build_on(platform, device_type) {
                Err(error) if error.kind() == ErrorKind::NoDevice => {}
                Err(error) => first_error = first_error.or(Some(error)),
                context => return context,
            }
        }
        let searched = platforms.len();
        let none = || error!(NoDevice, "no device of type {device_type} on {searched} platforms");
        Err(first_error.unwrap_or_else(none))
    }

    #[inline]
    fn build_on(&self, platform: &Platform, device_type: DeviceType) -> Result<Context> {
        let devices = platform.devices(device_type)?;
        ensure!(!devices.is_empty(), NoDevice, "no device");
        // SAFETY: `make` passes a terminated list.
        self.make(platform, &devices, &|properties, notify, key| unsafe {
            create!(api::clCreateContextFromType(), properties, device_type.bits(), notify, key)
        })
    }

    /// The terminated property list for a context on `platform`.
    #[inline]
    pub(crate) fn property_list(&self, platform: &Platform) -> Result<Vec<isize>> {
        let address = platform.as_raw().expose_provenance() as isize;
        let mut list = vec![opencl_sys::CL_CONTEXT_PLATFORM, address];
        if let Some(by_user) = self.user_sync {
            let known = platform.platform_has(Version::V1_2)?;
            ensure!(known, Unsupported, "CL_CONTEXT_INTEROP_USER_SYNC needs OpenCL 1.2");
            list.extend([opencl_sys::CL_CONTEXT_INTEROP_USER_SYNC, by_user.into()]);
        }
        list.extend(self.properties.iter().chain(&[0]));
        Ok(list)
    }

    #[inline]
    fn make(
        &self,
        platform: &Platform,
        devices: &[Device],
        create: &dyn Fn(*const isize, ContextNotify, Raw) -> Result<NonNull<c_void>>,
    ) -> Result<Context> {
        #[cfg(feature = "testing")]
        crate::loader::simulated::refuse(platform.as_raw(), "clCreateContext")?;
        for device in devices {
            self.extensions.iter().try_for_each(|name| device.ensure_extension(name))?;
        }
        let list = self.property_list(platform)?;
        // Here a failure can still be reported.
        platform.platform_state()?;
        calls::ensure_not_inherited(platform)?;
        // SAFETY: a new context comes with one reference.
        let adopt = |raw| unsafe { Context::adopt(raw) };
        let create = |notify, key| create(list.as_ptr(), notify, key).map(adopt);
        match &self.on_error {
            None => create(None, ptr::null_mut()),
            Some((handler, create_reporting)) => create_reporting(handler, &create),
        }
    }
}

type Create<'a> = &'a dyn Fn(ContextNotify, Raw) -> Result<Context>;
type CreateReporting = fn(&ErrorHandler, Create<'_>) -> Result<Context>;

#[inline]
fn create_reporting(handler: &ErrorHandler, create: Create<'_>) -> Result<Context> {
    CLOSURES.start()?;
    HANDLERS.register(Arc::clone(handler), |key| {
        let context = create(Some(report), key)?;
        let key = key.addr();
        // Where this fails, the handler only stays longer.
        let _ = context.on_destroy(move || drop(HANDLERS.take(ptr::without_provenance_mut(key))));
        Ok(context)
    })
}

impl std::fmt::Debug for ContextBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("ContextBuilder");
        fields.field("platform", &self.platform).field("properties", &self.properties);
        fields.finish_non_exhaustive()
    }
}

/// # Safety
/// `text` must be null or terminated, and `data` null or `size` bytes.
#[inline]
unsafe extern "system" fn report(text: *const c_char, data: *const c_void, size: usize, key: Raw) {
    let Some(handler) = HANDLERS.get(key) else { return };
    // SAFETY: both are valid during this call, and are copied.
    let (text, data) = unsafe {
        let text = if text.is_null() { c"" } else { CStr::from_ptr(text) };
        let data = if data.is_null() { &[] } else { std::slice::from_raw_parts(data.cast(), size) };
        (text.to_string_lossy().into_owned(), data.to_vec())
    };
    CLOSURES.post(move || handler(&text, &data));
}
