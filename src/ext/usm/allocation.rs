//! Allocating and freeing, and the host's view.

use super::functions::Functions;
use super::kind::{HostVisible, Kind};
use crate::error::{Failed, Result, ensure};
use crate::handle::{Context, Device};
use crate::info::{Param, UsmInfo, Value, get, subject};
use crate::loader::{Raw, call, create, getter, or_null};
use crate::object::{HostMemory, alignment};
use crate::values::{UsmCapabilities, UsmFlags, UsmType, bytes};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

const CL_MEM_ALLOC_FLAGS_INTEL: u64 = 0x4195;

/// An array in unified shared memory (USM). Like a `Box<[T]>`, it has one owner. Dropping it calls
/// [`clMemFreeINTEL`].
///
/// You can pass it to a kernel in place of a `Buffer<T>`, and the rules for SVM in
/// [`Kernel::launch`](crate::Kernel::launch) apply to it. The [`HostVisible`] kinds dereference to
/// a slice.
///
/// ```
/// use clhpp::ext::usm::{OnDevice, Shared, Usm};
///
/// let queue = clhpp::CommandQueue::get_default()?;
/// let Ok(input) = Usm::<u32, OnDevice>::from_slice_on(queue, &[1, 2, 3]) else { return Ok(()) };
/// let mut output = Usm::<u32, Shared>::zeroed_on(queue, 3)?;
/// input.copy_to(queue, 1.., &mut output, 0)?;
/// assert_eq!(*output, [2, 3, 0]);
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clMemFreeINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
#[doc(alias("clMemFreeINTEL", "clSetKernelArgMemPointerINTEL"))]
pub struct Usm<T, K: Kind> {
    pub(super) functions: &'static Functions,
    pub(super) context: Context,
    pub(super) device: Device,
    pointer: NonNull<T>,
    /// Zero only once the memory has been freed.
    len: usize,
    kind: PhantomData<K>,
}

// SAFETY: it owns its elements as a `Box` does, and any thread may free them.
unsafe impl<T: Send, K: Kind> Send for Usm<T, K> {}
// SAFETY: a shared reference only reads.
unsafe impl<T: Sync, K: Kind> Sync for Usm<T, K> {}
// SAFETY: it alone owns its elements, which stay where they are when it moves.
unsafe impl<T: Pod + Send, K: HostVisible> HostMemory<T> for Usm<T, K> {}

impl<T: Pod, K: Kind> Usm<T, K> {
    /// Allocates `len` uninitialised elements for `device`. The [`Kind`] decides which C function
    /// allocates them.
    ///
    /// # Safety
    /// Until an element has been written, the host must not read it or a copy of it, or take a
    /// slice that includes it.
    pub unsafe fn uninit(
        context: &Context,
        device: &Device,
        len: usize,
        flags: UsmFlags,
    ) -> Result<Self> {
        let devices = context.devices()?;
        ensure!(devices.contains(device), InvalidInput, "{} is not in {context:?}", device.label());
        let functions = Functions::of(device)?;
        for user in devices.iter().filter(|&other| other == device || K::TYPE == UsmType::HOST) {
            let able = user.capability::<K::Capabilities>()?.contains(UsmCapabilities::ACCESS);
            user.ensure_has(able, &format!("ACCESS in {}", K::Capabilities::QUERY.name()))?;
        }
        let size = bytes(len, size_of::<T>())?;
        ensure!(size > 0, InvalidInput, "unified shared memory cannot be empty");
        let (context, device) = (context.try_clone()?, device.try_clone()?);
        let list = [CL_MEM_ALLOC_FLAGS_INTEL, flags.bits(), 0];
        let list = or_null(if flags.is_empty() { &[] } else { &list[..] });
        let (within, owner, align) = (context.as_raw(), device.as_raw(), alignment::<T>());
        // SAFETY: the device is the context's and has this kind of memory, and the list is terminated.
        let pointer = unsafe {
            match K::TYPE {
                UsmType::HOST => create!(functions.clHostMemAllocINTEL, within, list, size, align),
                UsmType::DEVICE => {
                    create!(functions.clDeviceMemAllocINTEL, within, owner, list, size, align)
                }
                _ => create!(functions.clSharedMemAllocINTEL, within, owner, list, size, align),
            }
        };
        let pointer = pointer.map_err(|error| error.about(format_args!("{size} bytes")))?.cast();
        let usm = Self { functions, context, device, pointer, len, kind: PhantomData };
        ensure!(pointer.is_aligned(), BadReply, "the driver allocated {usm:?} misaligned");
        Ok(usm)
    }

    /// Returns the number of elements, which is never zero.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns the address of the first element, which is the same on the host and on devices.
    pub fn as_ptr(&self) -> *const T {
        self.pointer.as_ptr()
    }

    /// Works like [`as_ptr`](Self::as_ptr), but returns a pointer that you may write through.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.pointer.as_ptr()
    }

    /// Waits for the commands that may use the memory, and then frees it. Dropping frees it without
    /// waiting. Calls [`clMemBlockingFreeINTEL`].
    ///
    /// [`clMemBlockingFreeINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clMemBlockingFreeINTEL")]
    pub fn free_blocking(mut self) -> Result<(), Failed<Self>> {
        let free = self.functions.clMemBlockingFreeINTEL;
        // SAFETY: this context made the allocation, which is forgotten once it is freed.
        match unsafe { call!(free, self.context.as_raw(), self.as_raw()) } {
            Ok(()) => {
                self.len = 0;
                Ok(())
            }
            Err(error) => Err(Failed::new(error, self)),
        }
    }

    /// Returns the result of the query `P`, one of those in [`info::usm`](crate::info::usm). Calls
    /// [`clGetMemAllocInfoINTEL`].
    ///
    /// [`clGetMemAllocInfoINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
    #[doc(alias = "clGetMemAllocInfoINTEL")]
    #[inline]
    pub fn get_info<P: Param<subject::UsmAllocation>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(
                self.functions.clGetMemAllocInfoINTEL,
                self.context.as_raw(),
                self.as_raw()
            ))
        }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: UsmInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe {
            info.row().get(&getter!(
                self.functions.clGetMemAllocInfoINTEL,
                self.context.as_raw(),
                self.as_raw()
            ))
        }
    }

    pub(super) fn as_raw(&self) -> Raw {
        self.pointer.as_ptr().cast()
    }
}

impl<T: Pod, K: HostVisible> Deref for Usm<T, K> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are initialised, and a launch's contract keeps kernels out of them.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), self.len) }
    }
}

impl<T: Pod, K: HostVisible> DerefMut for Usm<T, K> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.as_mut_ptr(), self.len) }
    }
}

impl<T: Pod, K: HostVisible> AsRef<[T]> for Usm<T, K> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod, K: HostVisible> AsMut<[T]> for Usm<T, K> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, K: Kind> Drop for Usm<T, K> {
    fn drop(&mut self) {
        if self.len > 0 {
            let free = self.functions.clMemFreeINTEL.pointer;
            // SAFETY: this context made the allocation, and no command may still use it.
            unsafe { free(self.context.as_raw(), self.pointer.as_ptr().cast()) };
        }
    }
}

impl<T, K: Kind> std::fmt::Debug for Usm<T, K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Usm({}, {:p}, len {})", K::TYPE, self.pointer, self.len)
    }
}
