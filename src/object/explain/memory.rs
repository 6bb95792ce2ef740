//! Why a memory object or a queue could not be made, or a command on memory was refused.

use crate::error::{Cause, Error, because};
use crate::handle::{CommandQueue, Context, Device, Memory};
use crate::info::{device, mem};
use crate::object::InContext;
use crate::values::{ImageFormat, MemFlags, MemObjectType, Status};

const KERNEL_ACCESS: MemFlags =
    MemFlags::READ_WRITE.union(MemFlags::READ_ONLY).union(MemFlags::WRITE_ONLY);
const HOST_ACCESS: MemFlags =
    MemFlags::HOST_READ_ONLY.union(MemFlags::HOST_WRITE_ONLY).union(MemFlags::HOST_NO_ACCESS);
const NO_MEMORY: [Status; 4] = [
    Status::INVALID_BUFFER_SIZE,
    Status::MEM_OBJECT_ALLOCATION_FAILURE,
    Status::OUT_OF_RESOURCES,
    Status::OUT_OF_HOST_MEMORY,
];

/// For a failure without a status to allocate `size` bytes for a context.
#[cold]
#[inline(never)]
pub(crate) fn allocation(error: Error, context: &Context, size: usize) -> Error {
    error.with_cause(too_large(context, size))
}

/// For `clCreateBuffer`.
#[cold]
#[inline(never)]
pub(crate) fn new_buffer(error: Error, context: &Context, flags: u64, size: usize) -> Error {
    error
        .explained(&NO_MEMORY, &|| too_large(context, size))
        .explained(&[Status::INVALID_VALUE], &|| conflict(MemFlags::from_bits_retain(flags)))
}

fn too_large(context: &Context, size: usize) -> Cause {
    let mut largest = 0;
    for device in context.devices()? {
        largest = largest.max(device.get_info::<device::MaxMemAllocSize>()?);
    }
    if size as u64 > largest {
        because!(
            "{size} bytes are over the device's limit of {largest} for one allocation \
            (CL_DEVICE_MAX_MEM_ALLOC_SIZE)"
        );
    }
    Ok(None)
}

fn conflict(flags: MemFlags) -> Cause {
    for group in [KERNEL_ACCESS, HOST_ACCESS, MemFlags::ALLOC_HOST_PTR | MemFlags::USE_HOST_PTR] {
        if (flags & group).bits().count_ones() > 1 {
            because!("the flags {} exclude each other", flags & group);
        }
    }
    Ok(None)
}

/// Why an object that shares the memory of `parent` cannot have `flags`.
#[inline]
fn wider_than_parent(flags: MemFlags, parent: &Memory) -> Cause {
    let inherited = parent.get_info::<mem::Flags>()?;
    let (own, of_parent) = (flags & KERNEL_ACCESS, inherited & KERNEL_ACCESS);
    let for_kernels = !own.is_empty() && !(of_parent - MemFlags::READ_WRITE - own).is_empty();
    let (own, of_parent) =
        ((flags & HOST_ACCESS) - MemFlags::HOST_NO_ACCESS, inherited & HOST_ACCESS);
    if for_kernels || (!own.is_empty() && !(of_parent - own).is_empty()) {
        let inherited = inherited & (KERNEL_ACCESS | HOST_ACCESS);
        because!("{flags} allows more than the parent's {inherited}; empty flags inherit those");
    } else if flags.contains(MemFlags::ALLOC_HOST_PTR) {
        because!("it shares its parent's memory, so it cannot have ALLOC_HOST_PTR");
    }
    conflict(flags)
}

/// For `clCreateSubBuffer`, from byte `start` of a buffer whose elements have `unit` bytes.
#[cold]
#[inline]
pub(crate) fn sub_buffer(
    error: Error,
    parent: &Memory,
    flags: MemFlags,
    [start, unit]: [usize; 2],
) -> Error {
    error.explained(&[Status::INVALID_VALUE], &|| wider_than_parent(flags, parent)).explained(
        &[Status::MISALIGNED_SUB_BUFFER_OFFSET],
        &|| {
            for device in parent.context()?.devices()? {
                if let Some(cause) = misaligned(&device, start)? {
                    because!("element {} is at {cause}", start / unit);
                }
            }
            Ok(None)
        },
    )
}

#[inline]
fn misaligned(device: &Device, start: usize) -> Cause {
    let alignment = device.get_info::<device::MemBaseAddrAlign>()? as usize / 8;
    if start.checked_rem(alignment).is_some_and(|rest| rest != 0) {
        because!(
            "byte {start}, but a sub-buffer must start at a multiple of {alignment} bytes \
            (CL_DEVICE_MEM_BASE_ADDR_ALIGN, which counts bits)"
        );
    }
    Ok(None)
}

/// For `clCreateImage`. `size` is in bytes, and zero if it is not known.
#[cold]
#[inline]
pub(crate) fn new_image(
    error: Error,
    context: &Context,
    flags: MemFlags,
    (kind, format, size): (MemObjectType, ImageFormat, usize),
) -> Error {
    // PoCL gives the last.
    let about_format = [
        Status::IMAGE_FORMAT_NOT_SUPPORTED,
        Status::INVALID_IMAGE_FORMAT_DESCRIPTOR,
        Status::INVALID_OPERATION,
    ];
    error
        .explained(&[Status::INVALID_VALUE], &|| conflict(flags))
        .explained(&NO_MEMORY, &|| too_large(context, size))
        .explained(&[Status::INVALID_IMAGE_SIZE], &|| too_large(context, size))
        .explained(&about_format, &|| {
            let access = Some(flags & KERNEL_ACCESS).filter(|access| !access.is_empty());
            let access = access.unwrap_or(MemFlags::READ_WRITE);
            let formats = context.supported_image_formats(access, kind)?;
            if formats.contains(&format) {
                return Ok(None);
            }
            let list = |name: &dyn Fn(&ImageFormat) -> Option<String>| {
                let names = Vec::from_iter(formats.iter().filter_map(name));
                if names.is_empty() { "none".into() } else { names.join(", ") }
            };
            let ImageFormat { order, channel_type } = format;
            because!(
                "for {access} images, the device's types with {order} are: {}; its orders with \
                {channel_type} are: {} (see `Context::supported_image_formats`)",
                list(&|other| (other.order == order).then(|| other.channel_type.to_string())),
                list(&|other| (other.channel_type == channel_type).then(|| other.order.to_string()))
            )
        })
}

/// For `clCreateCommandQueue`.
#[cold]
#[inline(never)]
pub(crate) fn new_queue(error: Error, context: &Context, device: &Device) -> Error {
    error.explained(&[Status::INVALID_DEVICE], &|| {
        let members = context.devices()?;
        if !members.contains(device) {
            let members = Vec::from_iter(members.iter().map(Device::label)).join(", ");
            because!("the device {} is not in the context, which has {members}", device.label());
        }
        Ok(None)
    })
}

/// For a command on one memory object or two. Only the first cause that is found is added.
#[cold]
#[inline(never)]
pub(crate) fn copy_or_fill(
    error: Error,
    queue: &CommandQueue,
    first: &Memory,
    second: Option<&Memory>,
) -> Error {
    let plain = error.to_string();
    match (command(error, queue, first), second) {
        (error, Some(second)) if error.to_string() == plain => command(error, queue, second),
        (error, _) => error,
    }
}

/// For a command that reads, writes or maps `memory`.
#[cold]
#[inline(never)]
pub(crate) fn command(error: Error, queue: &CommandQueue, memory: &Memory) -> Error {
    let call = error.call().unwrap_or_default();
    error
        .explained(&[Status::INVALID_CONTEXT], &|| other_context(queue, memory))
        .explained(&[Status::INVALID_OPERATION], &|| {
            let own = memory.get_info::<mem::Flags>()? & HOST_ACCESS;
            let (action, allowed) = match call.trim_start_matches("clEnqueue") {
                call if call.starts_with("Read") => ("read it", MemFlags::HOST_READ_ONLY),
                call if call.starts_with("Write") => ("write it", MemFlags::HOST_WRITE_ONLY),
                call if call.starts_with("Map") => ("map it with these flags", MemFlags::empty()),
                _ => return Ok(None),
            };
            if !(own - allowed).is_empty() {
                because!("the object was made with `MemFlags::{own}`, so the host cannot {action}");
            }
            Ok(None)
        })
        .explained(&[Status::MISALIGNED_SUB_BUFFER_OFFSET], &|| {
            let cause = misaligned(queue.device()?, memory.get_info::<mem::Offset>()?)?;
            Ok(cause.map(|cause| format!("on the queue's device, it is at {cause}")))
        })
        // Some drivers allocate only when an object is first used.
        .explained(&[Status::MEM_OBJECT_ALLOCATION_FAILURE], &|| {
            let size = memory.get_info::<mem::Size>()?;
            match too_large(queue.context()?, size)? {
                None => {
                    Ok(device_is_full(queue.device()?)?.map(|full| format!("{size} bytes: {full}")))
                }
                cause => Ok(cause),
            }
        })
}

pub(super) fn other_context(queue: &CommandQueue, object: &impl InContext) -> Cause {
    let (own, of_queue) = (object.context()?, queue.context()?);
    if own != *of_queue {
        because!("{object:?} belongs to {own:?}, but the queue to {of_queue:?}");
    }
    Ok(None)
}

pub(super) fn device_is_full(device: &Device) -> Cause {
    let total = device.get_info::<device::GlobalMemSize>()?;
    because!("the device's {total} bytes have no room left (CL_DEVICE_GLOBAL_MEM_SIZE)")
}
