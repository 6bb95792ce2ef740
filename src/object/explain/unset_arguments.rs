//! Which arguments of a kernel were never set.
//!
//! OpenCL has no query for this, and keeping count would slow every `set_arg`. So copies of the kernel
//! get placeholders for all arguments but one, and the driver is asked whether it would launch them.

use crate::error::{Cause, Result, because};
use crate::handle::{CommandQueue, Kernel};
use crate::info::{arg, kernel};
use crate::loader::{Raw, api};
use opencl_sys::{CL_INVALID_ARG_SIZE, CL_INVALID_KERNEL_ARGS, CL_SUCCESS};
use std::ptr;

/// The largest argument that gets a placeholder. It is the least `CL_DEVICE_MAX_PARAMETER_SIZE`.
const MAX_SIZE: usize = 1024;

/// # Safety
/// The kernel's arguments must be alive.
pub(super) unsafe fn find(queue: &CommandQueue, kernel: &Kernel) -> Cause {
    let all = Vec::from_iter(0..kernel.get_info::<kernel::NumArgs>()?);
    let list = |indices: &[u32]| {
        let name =
            |index| kernel.get_arg_info::<arg::Name>(index).map(|name| format!(" (`{name}`)"));
        let labels =
            indices.iter().map(|&index| format!("{index}{}", name(index).unwrap_or_default()));
        Vec::from_iter(labels).join(", ")
    };
    // SAFETY: the caller keeps the arguments alive.
    let found = unsafe { try_each(queue, kernel, &all) }.ok().flatten();
    match found.unwrap_or(Unset::Among(all)) {
        Unset::Exactly(indices) | Unset::Among(indices) if indices.len() < 2 => {
            Ok((!indices.is_empty()).then(|| format!("argument {} was never set", list(&indices))))
        }
        Unset::Exactly(indices) => because!("arguments {} were never set", list(&indices)),
        Unset::Among(indices) => because!("one of arguments {} was never set", list(&indices)),
    }
}

enum Unset {
    Exactly(Vec<u32>),
    /// At least one of these.
    Among(Vec<u32>),
}

/// `None` if this driver cannot be asked.
///
/// # Safety
/// The kernel's arguments must be alive.
unsafe fn try_each(queue: &CommandQueue, kernel: &Kernel, all: &[u32]) -> Result<Option<Unset>> {
    // SAFETY: the arguments are alive. Copying needs OpenCL 2.1, so `lacks_argument` runs nothing.
    unsafe {
        let full = kernel.duplicate()?;
        // The program's own queue may be waiting for something.
        let queue = &CommandQueue::new(queue.context()?, queue.device()?)?;
        if !lacks_argument(queue, &full)? {
            return Ok(None);
        }
        // Images, pipes and samplers have no placeholder.
        let (plain, objects) = all.iter().partition::<Vec<u32>, _>(|&&index| fill(&full, index));
        if lacks_argument(queue, &full)? {
            return Ok((!objects.is_empty()).then_some(Unset::Among(objects)));
        }
        let mut unset = Vec::new();
        for &index in &plain {
            let copy = kernel.duplicate()?;
            let filled = plain.iter().all(|&other| other == index || fill(&copy, other));
            unset.extend((filled && lacks_argument(queue, &copy)?).then_some(index));
        }
        Ok((!unset.is_empty()).then_some(Unset::Exactly(unset)))
    }
}

/// Sets a null buffer, some local memory or zeros, and says whether the driver took one of them.
///
/// # Safety
/// The kernel must never run.
unsafe fn fill(kernel: &Kernel, index: u32) -> bool {
    #[repr(align(128))]
    struct Zeros([u8; MAX_SIZE]);
    static ZEROS: Zeros = Zeros([0; MAX_SIZE]);

    // Where the type is known, spare the driver a null in place of an object.
    let type_name = kernel.get_arg_info::<arg::TypeName>(index).unwrap_or_default();
    if type_name.starts_with("image") || ["sampler_t", "queue_t"].contains(&&*type_name) {
        return false;
    }
    // SAFETY: the value is null or has `size` bytes.
    let set = |size, value: *const u8| unsafe {
        (api::clSetKernelArg().pointer)(kernel.as_raw(), index, size, value.cast())
    };
    let mut zeros = (1..=MAX_SIZE).map(|size| set(size, ZEROS.0.as_ptr()));
    zeros.find(|&status| status != CL_INVALID_ARG_SIZE) == Some(CL_SUCCESS)
        || set(size_of::<Raw>(), ptr::null()) == CL_SUCCESS
}

/// Whether the driver refuses a launch of no work-items for a missing argument.
///
/// # Safety
/// The platform must have OpenCL 2.1, and the arguments must be alive.
unsafe fn lacks_argument(queue: &CommandQueue, kernel: &Kernel) -> Result<bool> {
    let (raw, none) = (queue.as_raw(), ptr::null());
    // SAFETY: from OpenCL 2.1 on, a global size of zero runs nothing.
    let status = unsafe {
        let launch = api::clEnqueueNDRangeKernel().pointer;
        launch(raw, kernel.as_raw(), 1, none, &0, none, 0, ptr::null(), ptr::null_mut())
    };
    // PoCL compiles even for such a launch, and crashes if the process exits meanwhile.
    queue.finish().map(|()| status == CL_INVALID_KERNEL_ARGS)
}
