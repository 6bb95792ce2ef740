//! Launching kernels.

use super::hooks::Work;
use super::{DeviceCommand, Enqueue, Grid, Target, enqueue_work, issue};
use crate::error::{Error, Result, ensure, error};
use crate::handle::Kernel;
use crate::info::queue;
use crate::loader::{api, call};
use crate::object::ListsExtensions;
use crate::object::explain;
use crate::state::OnPlatform;
use crate::values::{IntoNDRange, NDRange, Version};

/// The queue that a kernel is launched on, and the work-items that it runs over.
///
/// ```
/// use clhpp::{CommandQueue, EnqueueArgs};
///
/// let queue = CommandQueue::get_default()?;
/// let simple = EnqueueArgs::new(queue, 1024);
/// let tiled = EnqueueArgs::new(queue.with_event(), [640, 480]).local([16, 16]).offset([0, 32]);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct EnqueueArgs<Q> {
    pub(crate) queue: Q,
    pub(crate) grid: Grid,
}

impl<Q: Target> EnqueueArgs<Q> {
    /// Describes a launch of `global` work-items, in work-groups whose size the driver chooses. If
    /// a size is zero, no kernel runs, but the command still waits for its wait list.
    #[inline(always)]
    pub fn new(queue: Q, global: impl IntoNDRange) -> Self {
        Self { queue, grid: Grid { global: global.into(), local: None, offset: None } }
    }

    /// Describes a launch of `groups` work-groups with `local` work-items each, which is how CUDA
    /// counts a launch.
    ///
    /// ```
    /// # let queue = clhpp::CommandQueue::get_default()?;
    /// // The global size is [640, 480].
    /// let tiles = clhpp::EnqueueArgs::groups(queue, [40, 30], [16, 16]);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[inline(always)]
    pub fn groups(queue: Q, groups: impl IntoNDRange, local: impl IntoNDRange) -> Self {
        Self::combining(queue, groups.into(), local.into(), usize::checked_mul)
    }

    /// Describes a launch of at least `global` work-items in work-groups of `local`. Each global
    /// size is rounded up to a multiple of the local size, so the kernel must ignore the extra
    /// work-items.
    ///
    /// ```
    /// # let queue = clhpp::CommandQueue::get_default()?;
    /// // The global size is 1024, so the kernel starts with `if (get_global_id(0) >= n) return;`.
    /// let range = clhpp::EnqueueArgs::rounded_up(queue, 1000, 64);
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    #[inline(always)]
    pub fn rounded_up(queue: Q, global: impl IntoNDRange, local: impl IntoNDRange) -> Self {
        Self::combining(queue, global.into(), local.into(), |size, group| {
            size.checked_next_multiple_of(group.max(1))
        })
    }

    #[inline(always)]
    fn combining(
        queue: Q,
        sizes: NDRange,
        local: NDRange,
        combine: impl Fn(usize, usize) -> Option<usize>,
    ) -> Self {
        Self::new(queue, sizes.zip_with(local, combine).unwrap_or(NDRange::OVERFLOWED)).local(local)
    }

    /// Sets the local size, which is the number of work-items in a work-group.
    #[inline(always)]
    pub fn local(mut self, local: impl IntoNDRange) -> Self {
        self.grid.local = Some(local.into());
        self
    }

    /// Sets the global offset, which is the global id of the first work-item.
    #[inline(always)]
    pub fn offset(mut self, offset: impl IntoNDRange) -> Self {
        self.grid.offset = Some(offset.into());
        self
    }
}

impl Grid {
    /// Checks that the ranges agree, and says whether there is any work-item.
    #[inline(always)]
    pub(crate) fn has_work(&self) -> Result<bool> {
        #[cold]
        #[inline(never)]
        fn misfit(global: NDRange, what: &str, other: NDRange) -> Error {
            if global == NDRange::OVERFLOWED {
                return error!(
                    InvalidInput,
                    "in groups of {other:?}, the global size overflows `usize`"
                );
            }
            error!(InvalidInput, "the {what} {other:?} does not fit the global size {global:?}")
        }
        let Self { global, local, offset } = *self;
        match (local, offset) {
            (Some(local), _) if local.len() != global.len() || local.is_void() => {
                Err(misfit(global, "local size", local))
            }
            (_, Some(offset)) if offset.len() != global.len() => {
                Err(misfit(global, "offset", offset))
            }
            _ => Ok(!global.is_void()),
        }
    }
}

impl Kernel {
    /// Enqueues the kernel with the arguments that are currently set on it. Calls
    /// [`clEnqueueNDRangeKernel`].
    ///
    /// # Safety
    /// A kernel can write anywhere, so you must guarantee all of the following.
    ///
    /// - The kernel, the queue and the arguments belong to one context, and every argument is still
    ///   alive.
    /// - With these arguments and work-items, the kernel stays in bounds and does nothing else that
    ///   OpenCL C leaves undefined. It does not read `WRITE_ONLY` memory or write `READ_ONLY`
    ///   memory.
    /// - Each buffer is aligned for the type that the kernel reads from it. Only a buffer that uses
    ///   host memory can be misaligned, such as one that owns a `Vec<f32>` and is cast to
    ///   `Float16`.
    /// - The kernel's own local variables and its `Local` arguments fit in the device's local
    ///   memory. Not every driver checks this.
    /// - Until the kernel finishes, no memory that it uses is mapped, and the host does not drop,
    ///   grow, read or write any SVM that it uses. The rule for SVM also applies to USM and to a
    ///   buffer that is passed by its device address. Other buffers, and images, may be dropped as
    ///   soon as this call returns.
    /// - If the launch is recorded in a command buffer, all its arguments stay alive until the
    ///   command buffer is dropped and its last run has completed.
    ///
    /// [`clEnqueueNDRangeKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueNDRangeKernel
    #[doc(alias("clEnqueueNDRangeKernel", "enqueueNDRangeKernel"))]
    #[inline(always)]
    pub unsafe fn launch<Q: Target>(&self, range: EnqueueArgs<Q>) -> Result<Q::Output> {
        let EnqueueArgs { queue, grid } = range;
        // SAFETY: the caller's promise is passed on.
        unsafe {
            match grid.has_work()? {
                true => queue.submit(DeviceCommand::Launch { kernel: self, grid: &grid }),
                false => queue.submit(DeviceCommand::Nothing),
            }
        }
    }

    /// Enqueues the kernel as a single work-item. Calls [`clEnqueueNDRangeKernel`], or
    /// [`clEnqueueTask`] before OpenCL 2.0.
    ///
    /// # Safety
    /// Meet the requirements of [`launch`](Self::launch).
    ///
    /// [`clEnqueueNDRangeKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueNDRangeKernel
    /// [`clEnqueueTask`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueTask
    #[doc(alias("clEnqueueTask", "enqueueTask"))]
    pub unsafe fn launch_task<Q: Enqueue>(&self, queue: Q) -> Result<Q::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            if queue.queue().platform_has(Version::V2_0)? {
                return self.launch(EnqueueArgs::new(queue, 1).local(1));
            }
            let task = api::clEnqueueTask().on(queue.queue())?;
            enqueue_work(&queue, Work::Launch(self, None), |common| {
                issue!(common, task, self.as_raw())
            })
            .map_err(|error| {
                explain::launch(error, queue.queue(), self, 1.into(), [Some(1.into()), None])
            })
        }
    }

    /// Returns the local size that the driver would choose for this launch. Calls
    /// [`clGetKernelSuggestedLocalWorkSize`], or [`clGetKernelSuggestedLocalWorkSizeKHR`] if the
    /// driver lists that extension.
    ///
    /// # Safety
    /// The driver inspects the kernel's arguments, so every argument must be set and still alive.
    /// The kernel and the queue must belong to the same context.
    ///
    /// [`clGetKernelSuggestedLocalWorkSize`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelSuggestedLocalWorkSize
    /// [`clGetKernelSuggestedLocalWorkSizeKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelSuggestedLocalWorkSizeKHR
    #[doc(alias("clGetKernelSuggestedLocalWorkSize", "clGetKernelSuggestedLocalWorkSizeKHR"))]
    pub unsafe fn suggested_local_size<Q: Enqueue>(
        &self,
        range: EnqueueArgs<Q>,
    ) -> Result<NDRange> {
        let (queue, grid) = (range.queue.queue(), range.grid);
        ensure!(grid.has_work()?, InvalidInput, "the global size {:?} is empty", grid.global);
        let device = queue.get_info::<queue::Device>()?;
        let core = api::clGetKernelSuggestedLocalWorkSize().on(&device);
        let ((dimensions, [offset, global, _]), mut local) = (grid.pointers(), [0; 3]);
        // Not every driver takes null for zeros here.
        let offset = if offset.is_null() { const { &[0_usize; 3] }.as_ptr() } else { offset };
        // SAFETY: the two functions have one signature, each array has `dimensions` entries, and the
        // caller guarantees the arguments.
        unsafe {
            let name = "clGetKernelSuggestedLocalWorkSizeKHR";
            let extension = "cl_khr_suggested_local_work_size";
            // The extension comes first: Intel's 3.1 runtime leaves the core entry point empty.
            let suggest = match device.has_extension(extension)? {
                true => device.look_up(extension, name),
                false => device.core_or_extension(core, extension, name),
            }?;
            let (queue, kernel) = (queue.as_raw(), self.as_raw());
            call!(suggest, queue, kernel, dimensions, offset, global, local.as_mut_ptr())
        }?;
        Ok(grid.global.with_sizes(local))
    }
}
