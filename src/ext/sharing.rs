//! What sharing with OpenGL, EGL and Direct3D have in common.

use crate::error::{Error, Result, ensure, error};
use crate::handle::objects::{Context, Memory, Platform};
use crate::loader::call::Function;
use crate::values::device::DeviceType;
use crate::values::memory::MemFlags;
use std::ffi::c_void;
use std::ptr::NonNull;

/// The function `name`, if a device of `context` lists `extension`.
///
/// # Safety
/// `F` must be the function's pointer type.
pub(super) unsafe fn in_context<F: Copy>(
    context: &Context,
    extension: &str,
    name: &'static str,
) -> Result<Function<F>> {
    let device = context.device_with(extension, |device| device.has_extension(extension))?;
    // SAFETY: the caller's promise is passed on.
    unsafe { device.extension_function(extension, name) }
}

/// The function `name`, if a device of `platform` lists `extension`.
///
/// # Safety
/// `F` must be the function's pointer type.
pub(super) unsafe fn on_platform<F: Copy>(
    platform: &Platform,
    extension: &str,
    name: &'static str,
) -> Result<Function<F>> {
    for device in platform.devices(DeviceType::ALL)? {
        if device.has_extension(extension)? {
            // SAFETY: the caller's promise is passed on.
            return unsafe { device.extension_function(extension, name) };
        }
    }
    Err(error!(Unsupported, "no device of the platform has {extension}").in_call(name))
}

/// The bits of `flags`, if they are one of the three that a shared object can have.
pub(super) fn access(flags: MemFlags) -> Result<u64> {
    let allowed =
        [MemFlags::READ_WRITE, MemFlags::READ_ONLY, MemFlags::WRITE_ONLY].contains(&flags);
    ensure!(
        allowed,
        InvalidInput,
        "a shared object is READ_WRITE, READ_ONLY or WRITE_ONLY, not {flags}"
    );
    Ok(flags.bits())
}

/// A new memory object as the buffer or image that it must be.
///
/// # Safety
/// `raw` must come with a reference for the caller.
pub(super) unsafe fn typed<M: TryFrom<Memory, Error = Error>>(raw: NonNull<c_void>) -> Result<M> {
    // SAFETY: the caller's promise is passed on.
    unsafe { Memory::adopt(raw) }.try_into()
}
