//! Listing platforms and their devices.

use crate::error::Result;
use crate::handle::{Device, Platform};
use crate::info::{Param, PlatformInfo, Value, get, platform};
use crate::loader::{RawPlatform, api, call, getter, if_supported, start};
use crate::object::ListsExtensions;
use crate::state::OnPlatform;
use crate::values::{DeviceType, Status};
use std::ffi::c_void;
use std::ptr::NonNull;

impl Platform {
    /// Returns every platform. The list is empty if no driver is installed. Calls
    /// [`clGetPlatformIDs`].
    ///
    /// # Errors
    /// It returns [`NoLibrary`](crate::ErrorKind::NoLibrary) if there is no OpenCL library at all.
    ///
    /// [`clGetPlatformIDs`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetPlatformIDs
    #[doc(alias = "clGetPlatformIDs")]
    pub fn all() -> Result<Vec<Self>> {
        #[cfg(feature = "testing")]
        if let Some(run) = crate::loader::simulated::Run::current() {
            // SAFETY: simulated platforms stay valid, and have no references to own.
            return Ok(run.platforms().map(|raw| unsafe { Self::adopt(raw) }).collect());
        }
        start::ensure_loaded()?;
        // SAFETY: the library is loaded, and platforms have no references to own.
        unsafe {
            Ok(RawPlatform::all()?.iter().map(|raw| Self::adopt(raw.as_non_null())).collect())
        }
    }

    /// Returns the platform's devices of this type. The list may be empty. Calls
    /// [`clGetDeviceIDs`].
    ///
    /// [`clGetDeviceIDs`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetDeviceIDs
    #[doc(alias = "clGetDeviceIDs")]
    pub fn devices(&self, device_type: DeviceType) -> Result<Vec<Device>> {
        // SAFETY: this is a platform of the loaded library.
        let handles = match unsafe { RawPlatform::new(self.id().0) }.devices(device_type.bits()) {
            // NVIDIA, like any platform before 1.2, does not know this type.
            Err(error)
                if device_type == DeviceType::CUSTOM
                    && error.status() == Some(Status::INVALID_DEVICE_TYPE) =>
            {
                Vec::new()
            }
            listed => listed?,
        };
        // SAFETY: root devices stay alive.
        handles.into_iter().map(|raw| unsafe { Device::share(raw) }).collect()
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::platform`](crate::info::platform). Calls [`clGetPlatformInfo`].
    ///
    /// [`clGetPlatformInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetPlatformInfo
    #[doc(alias = "clGetPlatformInfo")]
    #[inline]
    pub fn get_info<P: Param<Platform>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetPlatformInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: PlatformInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetPlatformInfo(), self.as_raw())) }
    }

    /// Returns whether the platform lists the extension `name`. A platform lists the extensions
    /// that all its devices have.
    #[inline]
    pub fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(self.get_info::<platform::Extensions>()?.contains(name))
    }

    /// Returns the function `name` of an extension that this crate does not wrap. It fails unless
    /// the platform or one of its devices lists `extension`. Calls
    /// [`clGetExtensionFunctionAddressForPlatform`], or [`clGetExtensionFunctionAddress`] before
    /// OpenCL 1.2.
    ///
    /// # Safety
    /// `F` must be the function's `unsafe extern "system" fn` type, as declared by the version of
    /// the extension that the driver has. Call the function only with objects of devices that list
    /// the extension.
    ///
    /// [`clGetExtensionFunctionAddressForPlatform`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetExtensionFunctionAddressForPlatform
    /// [`clGetExtensionFunctionAddress`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetExtensionFunctionAddress
    #[doc(alias("clGetExtensionFunctionAddressForPlatform", "clGetExtensionFunctionAddress"))]
    pub unsafe fn extension_function<F: Copy>(&self, extension: &str, name: &str) -> Result<F> {
        const { assert!(size_of::<F>() == size_of::<NonNull<c_void>>(), "not a function pointer") };
        self.ensure_extension(extension).map_err(|error| {
            error.about(format_args!("{name} needs {extension}, so it was not looked up"))
        })?;
        let address = self.platform_state()?.raw.address_of(name)?;
        // SAFETY: the caller guarantees that `F` is a function pointer, and the address is not null.
        Ok(unsafe { std::mem::transmute_copy(&address) })
    }

    /// Lets the driver free its compiler until the next build. It is a hint, and does nothing while
    /// a build is running. Calls [`clUnloadPlatformCompiler`], or [`clUnloadCompiler`] before
    /// OpenCL 1.2.
    ///
    /// [`clUnloadPlatformCompiler`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clUnloadPlatformCompiler
    /// [`clUnloadCompiler`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clUnloadCompiler
    #[doc(alias("clUnloadPlatformCompiler", "clUnloadCompiler"))]
    #[inline]
    pub fn unload_compiler(&self) -> Result<()> {
        let Ok(_no_builds) = self.platform_state()?.compiler.try_write() else { return Ok(()) };
        // SAFETY: the platform is valid, and has the function that is called.
        unsafe {
            match if_supported(api::clUnloadPlatformCompiler().on(self))? {
                Some(unload) => call!(unload, self.as_raw()),
                None => call!(api::clUnloadCompiler().on(self)?),
            }
        }
    }
}
