//! Intel's unified shared memory.

use crate::api::kernel::set_pointer;
use crate::api::svm::{self, Allocation};
use crate::entry::prelude::*;

const UNKNOWN: u32 = 0x4196;
const HOST: u32 = 0x4197;
const DEVICE: u32 = 0x4198;
const SHARED: u32 = 0x4199;

fn allocate(
    d: &mut State,
    [context, device]: [usize; 2],
    kind: u32,
    list: Properties,
    size: usize,
    alignment: u32,
) -> Outcome<usize> {
    let allocation = svm::allocate(d, context, size, alignment)?;
    d[allocation].learn(facts![
        CL_MEM_ALLOC_TYPE_INTEL: kind,
        CL_MEM_ALLOC_BASE_PTR_INTEL: allocation,
        CL_MEM_ALLOC_SIZE_INTEL: size,
        CL_MEM_ALLOC_DEVICE_INTEL: device,
        CL_MEM_ALLOC_FLAGS_INTEL: list.get(0x4195).unwrap_or(0),
    ]);
    Ok(allocation)
}

creators! { d;
    fn clHostMemAllocINTEL(context: Context, properties: Props, size: usize, alignment: u32) {
        allocate(d, [context, 0], HOST, properties, size, alignment)
    }

    fn clDeviceMemAllocINTEL(context: Context, device: Device, properties: Props, size: usize, alignment: u32) {
        allocate(d, [context, device], DEVICE, properties, size, alignment)
    }

    fn clSharedMemAllocINTEL(context: Context, device: Device<OR_NULL>, properties: Props, size: usize, alignment: u32) {
        allocate(d, [context, device], SHARED, properties, size, alignment)
    }
}

getters! { d;
    fn clGetMemAllocInfoINTEL(context: Context, ptr: Address, param_name: u32) {
        match svm::containing(d, ptr) {
            Some(allocation) => d.recall(allocation, param_name),
            None => d.answer(context, param_name, |_, name| {
                Ok(Some(if name == "CL_MEM_ALLOC_TYPE_INTEL" { UNKNOWN } else { 0 }.into()))
            }),
        }
    }
}

calls! { d;
    fn clMemFreeINTEL(context: Context, ptr: Allocation) { svm::free(d, ptr) }

    fn clMemBlockingFreeINTEL(context: Context, ptr: Allocation) {
        let users = d.pending.iter().filter(|command| command.holds.contains(&ptr)).map(|command| command.event);
        users.collect::<Vec<_>>().into_iter().for_each(|event| d.wait_for(event));
        if ptr == 0 { Ok(()) } else { d.release(ptr) }
    }

    fn clSetKernelArgMemPointerINTEL(kernel: Kernel, arg_index: u32, arg_value: Address) {
        set_pointer(d, kernel, arg_index, arg_value)
    }
}

commands! { d;
    fn clEnqueueMemFillINTEL(dst_ptr: Address, pattern: In<u8>[pattern_size], pattern_size: usize, size: usize) as 0x4204 {
        svm::fill(d, dst_ptr, &pattern, size)?
    }

    fn clEnqueueMemsetINTEL(dst_ptr: Address, value: i32, size: usize) as 0x4204 {
        svm::fill(d, dst_ptr, &[value as u8], size)?
    }

    fn clEnqueueMemcpyINTEL(blocking: u32, dst_ptr: Address, src_ptr: Address, size: usize) as 0x4205 {
        d.current.blocking = blocking != 0;
        svm::copy(d, dst_ptr, src_ptr, size)?
    }

    fn clEnqueueMigrateMemINTEL(ptr: Address, size: usize, flags: u64) as 0x4206 {
        svm::range(d, ptr, size).map(|_| Work::Nothing)?
    }

    fn clEnqueueMemAdviseINTEL(ptr: Address, size: usize, advice: u32) as 0x4207 {
        svm::range(d, ptr, size).map(|_| Work::Nothing)?
    }
}
