//! Host code as a command.

use super::{Enqueue, enqueue, issue};
use crate::error::Result;
use crate::handle::{Kernel, Memory};
use crate::info::{device, queue};
use crate::loader::{Raw, Registry, api, contain_panic, count, or_null};
use crate::values::ExecCapabilities;
use std::ffi::c_void;

type Body = Box<dyn FnOnce(&[*mut c_void]) + Send>;

/// Each body, with its number of buffers.
static BODIES: Registry<(Body, usize)> = Registry::new();

impl Kernel {
    /// Enqueues `body` as a command. It runs on one of the driver's threads and receives the
    /// address of each of `buffers`. A panic in `body` is caught there. If the command never runs,
    /// `body` is leaked. Calls [`clEnqueueNativeKernel`].
    ///
    /// ```
    /// use clhpp::{Buffer, CommandQueue, Context, Kernel};
    ///
    /// let queue = CommandQueue::get_default()?;
    /// let buffer = Buffer::<u8>::zeroed(Context::get_default()?, 1)?;
    /// // SAFETY: the body writes the buffer's one byte, and calls no OpenCL function.
    /// if unsafe { Kernel::launch_native(queue, &[&buffer], |at| *at[0].cast::<u8>() = 9) }.is_ok() {
    ///     assert_eq!(buffer.read_to_vec(queue)?, [9]);
    /// }
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// # Safety
    /// Each object in `buffers` must be a buffer, not an image or a pipe. `body` must not call any
    /// OpenCL function, not even by dropping a handle, and must not keep the addresses after it
    /// returns.
    ///
    /// [`clEnqueueNativeKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueNativeKernel
    #[doc(alias("clEnqueueNativeKernel", "enqueueNativeKernel"))]
    pub unsafe fn launch_native<Q: Enqueue>(
        queue: Q,
        buffers: &[&Memory],
        body: impl FnOnce(&[*mut c_void]) + Send + 'static,
    ) -> Result<Q::Output> {
        let device = queue.queue().get_info::<queue::Device>()?;
        let capabilities = device.get_info::<device::ExecutionCapabilities>()?;
        let present = capabilities.contains(ExecCapabilities::NATIVE_KERNEL);
        device.ensure_has(present, "native kernels (CL_EXEC_NATIVE_KERNEL)")?;
        let launch = api::clEnqueueNativeKernel().on(&device)?;
        let handles: Vec<Raw> = buffers.iter().map(|buffer| buffer.as_raw()).collect();
        // SAFETY: the driver copies the block, and in its copy replaces each handle that `places`
        // points to by an address, which is the layout that `run` reads.
        unsafe {
            enqueue(&queue, |common| {
                buffers.iter().try_for_each(|&buffer| common.ensure_same_driver(buffer))?;
                BODIES.register((Box::new(body), buffers.len()), |key| {
                    let mut block = [&[key], &handles[..]].concat();
                    let (size, start) = (size_of_val(&*block), block.as_mut_ptr());
                    let places: Vec<_> =
                        (1..block.len()).map(|at| start.add(at).cast_const().cast()).collect();
                    let (length, handles) = (count(buffers)?, or_null(&handles));
                    let (start, places) = (start.cast(), or_null(&places));
                    issue!(common, launch, run, start, size, length, handles, places)
                })
            })
        }
    }
}

/// # Safety
/// `block` must be the driver's copy of a key and its addresses.
#[inline]
unsafe extern "system" fn run(block: Raw) {
    // SAFETY: the block has these words, though the driver's copy need not be aligned.
    let word = |index| unsafe { block.cast::<Raw>().add(index).read_unaligned() };
    if let Some((body, buffers)) = BODIES.take(word(0)) {
        contain_panic(|| body(&(1..=buffers).map(word).collect::<Vec<_>>()));
    }
}
