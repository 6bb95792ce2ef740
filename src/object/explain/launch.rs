//! Why a launch was refused.

use super::{kernel::no_executable, memory, unset_arguments};
use crate::error::{Cause, Error, because};
use crate::handle::{CommandQueue, Device, Kernel};
use crate::info::{device, kernel, work_group};
use crate::values::{NDRange, Status};

/// For `clEnqueueNDRangeKernel`.
#[cold]
#[inline(never)]
pub(crate) fn launch(
    error: Error,
    queue: &CommandQueue,
    kernel: &Kernel,
    global: NDRange,
    [local, offset]: [Option<NDRange>; 2],
) -> Error {
    // Drivers choose freely among these for one mistake.
    let about_sizes = [
        Status::INVALID_WORK_GROUP_SIZE,
        Status::INVALID_WORK_ITEM_SIZE,
        Status::INVALID_GLOBAL_WORK_SIZE,
        Status::INVALID_GLOBAL_OFFSET,
        Status::INVALID_VALUE,
        Status::OUT_OF_RESOURCES,
    ];
    // On a device that allows uneven groups, an uneven size explains only this status.
    let may_be_uneven = error.status() == Some(Status::INVALID_WORK_GROUP_SIZE);
    error
        .about(format_args!("kernel `{}`", kernel.label()))
        .explained(&[Status::INVALID_KERNEL_ARGS], &|| unset_arguments::find(kernel))
        .explained(&[Status::INVALID_CONTEXT], &|| memory::other_context(queue, kernel))
        .explained(&[Status::INVALID_PROGRAM_EXECUTABLE], &|| {
            let (program, device) = (kernel.get_info::<kernel::Program>()?, queue.device()?);
            let cause = no_executable(&program, std::slice::from_ref(device))?;
            Ok(cause.map(|cause| format!("on the queue's device, {}, {cause}", device.label())))
        })
        .explained(&[Status::MEM_OBJECT_ALLOCATION_FAILURE], &|| {
            memory::device_is_full(queue.device()?)
        })
        .explained(&about_sizes, &|| {
            let device = queue.device()?;
            let checks: [&dyn Fn() -> Cause; 4] = [
                &|| group_size(kernel, device, local),
                &|| local_memory(kernel, device),
                &|| ids_overflow(device, global, offset),
                &|| Ok(local.filter(|_| may_be_uneven).and_then(|local| uneven(global, local))),
            ];
            checks.iter().find_map(|check| check().transpose()).transpose()
        })
}

fn group_size(kernel: &Kernel, device: &Device, local: Option<NDRange>) -> Cause {
    let required = kernel.get_work_group_info::<work_group::CompileWorkGroupSize>(device)?;
    if required != [0; 3] && local.map(NDRange::sizes) != Some(required) {
        let given =
            local.map_or("no local size".into(), |local| format!("the local size {local:?}"));
        because!("it was given {given}, but its `reqd_work_group_size` is {required:?}");
    }
    let Some(local) = local else { return Ok(None) };
    let items = local.iter().fold(1_u128, |product, &size| product.saturating_mul(size as u128));
    let of_kernel = kernel.get_work_group_info::<work_group::WorkGroupSize>(device)?;
    let of_device = device.get_info::<device::MaxWorkGroupSize>()?;
    if items > of_kernel.min(of_device) as u128 {
        let limit = match of_kernel < of_device {
            true => format!("this kernel's limit is {of_kernel} (CL_KERNEL_WORK_GROUP_SIZE)"),
            false => format!("the device's limit is {of_device} (CL_DEVICE_MAX_WORK_GROUP_SIZE)"),
        };
        because!("the local size {local:?} has {items} work-items, but {limit}");
    }
    let limits = device.get_info::<device::MaxWorkItemSizes>()?;
    if local.iter().zip(&limits).any(|(size, limit)| size > limit) {
        because!(
            "the local size {local:?} is over the device's limits of {limits:?} \
            (CL_DEVICE_MAX_WORK_ITEM_SIZES)"
        );
    }
    Ok(None)
}

fn local_memory(kernel: &Kernel, device: &Device) -> Cause {
    let needed = kernel.get_work_group_info::<work_group::LocalMemSize>(device)?;
    let limit = device.get_info::<device::LocalMemSize>()?;
    if needed > limit {
        because!(
            "with its `Local` arguments it needs {needed} bytes of local memory, but the device has \
            {limit} (CL_DEVICE_LOCAL_MEM_SIZE)"
        );
    }
    Ok(None)
}

fn ids_overflow(device: &Device, global: NDRange, offset: Option<NDRange>) -> Cause {
    let bits = device.get_info::<device::AddressBits>()?.min(usize::BITS);
    let starts = offset.map_or([0; 3], NDRange::sizes);
    if global.iter().zip(starts).any(|(&size, start)| (size as u128 + start as u128) >> bits != 0) {
        let offset = offset.map(|offset| format!(" at the offset {offset:?}")).unwrap_or_default();
        because!(
            "the global size {global:?}{offset} does not fit the device's {bits}-bit `size_t`"
        );
    }
    Ok(None)
}

fn uneven(global: NDRange, local: NDRange) -> Option<String> {
    let next =
        global.zip_with(local, usize::checked_next_multiple_of).filter(|&next| next != global)?;
    Some(format!(
        "the global size {global:?} is not a multiple of the local size {local:?}; the next size that \
        fits is {next:?}, which `EnqueueArgs::rounded_up` gives"
    ))
}
