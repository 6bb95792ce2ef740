//! Refusing the arguments whose alignment a driver gets wrong.

use super::Fault;
use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::info::mem;
use crate::object::memory::buffer::Buffer;
use crate::values::MemFlags;
use bytemuck::Pod;

/// Both faults concern only types with this alignment or more, so others cost nothing here.
const LEAST_FATAL: usize = 16;

#[inline(always)]
pub(crate) fn ensure_suits_kernels<T: Pod>(buffer: &Buffer<T>) -> Result<()> {
    let is_safe = align_of::<T>() < LEAST_FATAL || buffer.rights().is_aligned();
    if is_safe { Ok(()) } else { ensure_aligned(buffer, align_of::<T>()) }
}

#[cold]
fn ensure_aligned(memory: &Memory, align: usize) -> Result<()> {
    let is_exposed = Fault::MisalignedHostMemory.affects(memory)?
        && memory.get_info::<mem::Flags>()?.contains(MemFlags::USE_HOST_PTR);
    ensure!(
        !is_exposed
            || memory.get_info::<mem::HostPtr>()?.is_none_or(|it| it.addr().get() % align == 0),
        InvalidInput,
        "the host memory of {memory:?} is not aligned to {align} bytes, so a kernel would crash on it; \
         create the buffer from a `Vec` of its element type, without `cast`"
    );
    Ok(())
}

/// Called for a value of the type `name`.
#[inline(always)]
pub(crate) fn ensure_passes_by_value<T>(name: &str, is_built_in: fn(&str) -> bool) -> Result<()> {
    let fault = Fault::AlignedStructByValue;
    ensure!(
        !(cfg!(target_arch = "x86") && align_of::<T>() >= LEAST_FATAL && fault.is_in_use())
            || is_built_in(name),
        Unsupported,
        "this version of the driver {}; pass `{name}` in a buffer",
        fault.sentence()
    );
    Ok(())
}
