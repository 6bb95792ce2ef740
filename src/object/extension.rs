//! The one way to reach an extension's function. A driver may hand out a pointer that kills the
//! process, so the extension must be listed before anything is looked up.

use crate::error::{ErrorKind, Result, ensure};
use crate::handle::{Context, Device, Platform};
use crate::loader::Function;
use crate::state::OnPlatform;
use crate::values::DeviceType;

/// A device, or something that has devices.
pub(crate) trait ListsExtensions: OnPlatform {
    /// An `Unsupported` error unless it, or one of its devices, lists `extension`.
    fn ensure_extension(&self, extension: &str) -> Result<()>;

    /// The function `name` of `extension`.
    ///
    /// # Safety
    /// `F` must be the function's pointer type.
    unsafe fn look_up<F: Copy>(&self, extension: &str, name: &'static str) -> Result<Function<F>> {
        self.ensure_extension(extension).map_err(|error| error.in_call(name))?;
        // SAFETY: the extension is listed, and the caller guarantees the type.
        unsafe { self.platform_state()?.raw.function(name) }
    }

    /// `core` if the driver has it, or else the extension's function of the same signature.
    ///
    /// # Safety
    /// `name` must have the signature of `core`.
    unsafe fn core_or_extension<F: Copy>(
        &self,
        core: Result<Function<F>>,
        extension: &str,
        name: &'static str,
    ) -> Result<Function<F>> {
        match core {
            Err(missing) if missing.kind() == ErrorKind::Unsupported => {
                // SAFETY: the caller guarantees the signature.
                let function = unsafe { self.look_up(extension, name) };
                function.map_err(|error| error.about(format_args!("{missing}")))
            }
            other => other,
        }
    }
}

impl ListsExtensions for Device {
    #[inline]
    fn ensure_extension(&self, extension: &str) -> Result<()> {
        self.ensure_has(self.has_extension(extension)?, extension)
    }
}

impl ListsExtensions for Context {
    #[inline]
    fn ensure_extension(&self, extension: &str) -> Result<()> {
        self.device_with(extension, |device| device.has_extension(extension)).map(drop)
    }
}

impl ListsExtensions for Platform {
    #[inline]
    fn ensure_extension(&self, extension: &str) -> Result<()> {
        let mut listed = self.has_extension(extension)?;
        for device in self.devices(DeviceType::ALL)? {
            listed = listed || device.has_extension(extension)?;
        }
        ensure!(listed, Unsupported, "no device of the platform has {extension}");
        Ok(())
    }
}
