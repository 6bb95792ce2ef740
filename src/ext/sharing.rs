//! What sharing with OpenGL, EGL and Direct3D have in common.

use crate::error::{Error, Result, ensure};
use crate::handle::Memory;
use crate::values::MemFlags;
use std::ffi::c_void;
use std::ptr::NonNull;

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
