//! Shared virtual memory.

use crate::entry::prelude::*;
use crate::memory::{Memory, View};
use crate::raw::Block;
use crate::record::Arg;
use std::sync::Arc;

/// The start of an allocation that is to be freed, or null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Allocation(usize);

impl Param for Allocation {
    type Plain = usize;

    fn plain(self) -> usize {
        self.0
    }

    fn show(&self) -> Arg {
        Arg::pointer(self.0)
    }

    fn check(&self, d: &mut State) {
        if self.0 != 0 {
            d.current.invalid = d.current.invalid.or(d.check(Kind::Allocation, self.0).err());
        }
    }
}

pub fn allocate(d: &mut State, context: usize, size: usize, alignment: u32) -> Outcome<usize> {
    require(alignment == 0 || alignment.is_power_of_two(), INVALID_VALUE)?;
    let memory = Memory::allocate(size, Block::ALIGNMENT.max(alignment as usize))?;
    let allocation = d.create_at(memory.address, Kind::Allocation, &[context], Vec::new());
    d[allocation].contents.memory = memory;
    Ok(allocation)
}

/// Frees at once, which is a violation while a command still needs the memory.
pub fn free(d: &mut State, allocation: usize) -> Outcome {
    if allocation == 0 {
        return Ok(());
    }
    if d.pending.iter().any(|command| command.holds.contains(&allocation)) {
        d.violate(0, format_args!("Allocation {allocation:#x} is in use by a pending command"));
    }
    d.release(allocation)
}

/// The live allocation that an address lies in.
pub fn containing(d: &State, address: usize) -> Option<usize> {
    let mut below =
        d.ledger.objects.range(..=address).rev().filter(|(_, object)| object.entry.is_alive());
    let (&start, nearest) = below.next()?;
    (nearest.entry.kind == Kind::Allocation && address - start < nearest.contents.memory.size)
        .then_some(start)
}

/// A range of an allocation, which the command then holds, or else of the host's own memory.
pub fn range(d: &mut State, address: usize, size: usize) -> Outcome<View> {
    let Some(start) = containing(d, address) else {
        return View::host(address, [0; 3], [size.max(1), 1, 1], [0; 2]);
    };
    require(d[start].context == d[d.current.handles[0]].context, INVALID_CONTEXT)?;
    d.current.handles.push(start);
    let view = d[start].contents.memory.range(address - start, size.max(1));
    view.map_err(|status| {
        d.violate(status, format_args!("{size} bytes at {address:#x} overrun their allocation"))
    })
}

pub fn copy(d: &mut State, to: usize, from: usize, size: usize) -> Outcome<Work> {
    Work::copy_range(range(d, from, size)?, range(d, to, size)?, size)
}

pub fn fill(d: &mut State, address: usize, pattern: &[u8], size: usize) -> Outcome<Work> {
    require(address.is_multiple_of(pattern.len()), INVALID_VALUE)?;
    Work::fill_range(range(d, address, size)?, size, pattern)
}

entry!(d, clSVMAlloc(context: Context, flags: u64, size: usize, alignment: u32) -> usize, |result| result.0, {
    // The capabilities that fine-grained buffers and atomics need.
    for (flag, capability) in [(0, 0b111), (1 << 10, 2), (1 << 11, 8)] {
        if flags & flag == flag {
            d.require_of_any(context, "CL_DEVICE_SVM_CAPABILITIES", capability)?;
        }
    }
    allocate(d, context, size, alignment)
});

entry!(d, clSVMFree(context: Context, svm_pointer: Allocation) -> (), drop, free(d, svm_pointer).map(|()| 0));

commands! { d;
    fn clEnqueueSVMFree(
        num_svm_pointers: u32, svm_pointers: In<Address>[num_svm_pointers], pfn_free_func: NotifyFree, user_data: Address
    ) as 0x1209 {
        let (queue, mut pointers) = (d.current.handles[0], svm_pointers.to_vec());
        if let Some(free) = pfn_free_func {
            Work::Call(Arc::new(move || free(queue, num_svm_pointers, pointers.as_ptr() as usize, user_data)))
        } else {
            pointers.retain(|&pointer| pointer != 0);
            pointers.iter().try_for_each(|&pointer| d.check(Kind::Allocation, pointer))?;
            Work::Free(pointers)
        }
    }

    fn clEnqueueSVMMemcpy(blocking_copy: u32, dst_ptr: Address, src_ptr: Address, size: usize) as 0x120A {
        d.current.blocking = blocking_copy != 0;
        copy(d, dst_ptr, src_ptr, size)?
    }

    fn clEnqueueSVMMemFill(svm_ptr: Address, pattern: In<u8>[pattern_size], pattern_size: usize, size: usize) as 0x120B {
        fill(d, svm_ptr, &pattern, size)?
    }

    fn clEnqueueSVMMap(blocking_map: u32, flags: u64, svm_ptr: Address, size: usize) as 0x120C {
        require(size > 0, INVALID_VALUE)?;
        d.current.blocking = blocking_map != 0;
        range(d, svm_ptr, size)?;
        Work::Nothing
    }

    fn clEnqueueSVMUnmap(svm_ptr: Address) as 0x120D {
        range(d, svm_ptr, 0)?;
        Work::Nothing
    }

    fn clEnqueueSVMMigrateMem(
        num_svm_pointers: u32, svm_pointers: In<Address>[num_svm_pointers], sizes: In<usize>[num_svm_pointers], flags: u64
    ) as 0x120E {
        require(!svm_pointers.is_empty(), INVALID_VALUE)?;
        for (index, &pointer) in svm_pointers.iter().enumerate() {
            range(d, pointer, sizes.get(index).copied().unwrap_or(0))?;
        }
        Work::Nothing
    }
}
