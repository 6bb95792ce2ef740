//! Giving unified shared memory to kernels.

use super::allocation::Usm;
use super::functions::EXTENSION;
use super::kind::Kind;
use crate::error::Result;
use crate::handle::Kernel;
use crate::object::explain::Given;
use crate::object::{ArgSlot, ArgValue, Buffer, InContext, KernelArg, ListsExtensions, Void, fits};
use crate::vector::KernelValue;
use bytemuck::Pod;
use std::ffi::c_void;

const CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL: u32 = 0x4203;

/// Setting this argument calls [`clSetKernelArgMemPointerINTEL`].
///
/// [`clSetKernelArgMemPointerINTEL`]: https://registry.khronos.org/OpenCL/extensions/intel/cl_intel_unified_shared_memory.html
impl<T: Pod, K: Kind> KernelArg for &Usm<T, K> {
    #[inline]
    unsafe fn set(&self, slot: ArgSlot<'_>) -> Result<()> {
        let set = self.functions.clSetKernelArgMemPointerINTEL;
        // SAFETY: the caller guarantees that the kernel is of this context and takes a pointer here.
        let status = unsafe { (set.pointer)(slot.kernel.as_raw(), slot.index, self.as_raw()) };
        slot.outcome(set.name, status, || Given::Pointer)
    }

    fn push_values<'a>(&'a self, values: &mut Vec<ArgValue<'a>>) -> Result<()> {
        values.push(ArgValue::Pointer(self.as_raw()));
        Ok(())
    }
}

fits! {
    [T: KernelValue, K: Kind] &Usm<T, K> => Buffer<T>;
    [T: Pod, K: Kind] &Usm<T, K> => Buffer<Void>;
}

impl Kernel {
    /// Tells the driver which USM allocations the kernel reaches through pointers stored in memory.
    /// It needs the feature `usm`. Calls [`clSetKernelExecInfo`] with
    /// `CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL`.
    ///
    /// # Safety
    /// Each pointer must point into an allocation of the kernel's context. Keep those allocations
    /// alive until the launches that follow have finished.
    ///
    /// [`clSetKernelExecInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelExecInfo
    #[doc(alias = "CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL")]
    pub unsafe fn set_usm_pointers(&self, pointers: &[*const c_void]) -> Result<()> {
        self.context()?.ensure_extension(EXTENSION)?;
        // SAFETY: a device knows the key, and the caller guarantees the pointers.
        unsafe { self.set_exec_info(CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, pointers) }
    }

    /// Sets whether the kernel may access any allocation of kind `K`, including those that it was
    /// not given. It needs the feature `usm`. Calls [`clSetKernelExecInfo`] with
    /// `CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL`, or with its `DEVICE` or `SHARED` form.
    ///
    /// [`clSetKernelExecInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelExecInfo
    #[doc(alias = "CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL")]
    #[doc(alias = "CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL")]
    #[doc(alias = "CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL")]
    pub fn set_indirect_usm<K: Kind>(&self, enable: bool) -> Result<()> {
        self.context()?.ensure_extension(EXTENSION)?;
        // SAFETY: a device knows the key, which takes one `cl_bool`.
        unsafe { self.set_exec_info(K::INDIRECT_ACCESS, &[u32::from(enable)]) }
    }
}
