//! Refusing the arguments whose alignment a driver gets wrong.

use super::Fault;
use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::info::mem;
use crate::object::memory::buffer::Buffer;
use crate::struct_layout::{Field, Shape};
use crate::values::MemFlags;
use crate::vector::KernelValue;
use bytemuck::Pod;

/// Host memory is fatal only for types with this alignment or more, so others cost nothing here.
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
pub(crate) fn ensure_passes_by_value<T: KernelValue>(
    name: &str,
    is_built_in: fn(&str) -> bool,
) -> Result<()> {
    let is_exposed =
        const { cfg!(target_arch = "x86") && (align_of::<T>() >= 8 || has_wide_number(T::FIELDS)) };
    if is_exposed && !is_built_in(name) { ensure_aligned_struct_passes(name) } else { Ok(()) }
}

/// Called on 32-bit x86 for a struct argument that OpenCL C aligns to 8 bytes or more.
#[inline]
pub(crate) fn ensure_aligned_struct_passes(name: &str) -> Result<()> {
    let fault = Fault::AlignedStructByValue;
    ensure!(
        !fault.is_in_use(),
        Unsupported,
        "this version of the driver {}; pass `{name}` in a buffer",
        fault.sentence()
    );
    Ok(())
}

/// On 32-bit x86, OpenCL C aligns a 64-bit number to 8 bytes, and Rust to 4.
const fn has_wide_number(fields: &[Field]) -> bool {
    let (mut index, mut is_found) = (0, false);
    while index < fields.len() {
        let layout = fields[index].layout.element();
        is_found |= match layout.shape {
            Shape::Struct(inner) => has_wide_number(inner),
            _ => layout.size >= 8,
        };
        index += 1;
    }
    is_found
}
