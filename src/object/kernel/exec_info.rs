//! Telling a kernel about memory that is not among its arguments.

use crate::error::Result;
use crate::handle::{Device, Kernel};
use crate::info::{device, kernel};
use crate::loader::{api, call, or_null};
use crate::values::SvmCapabilities;
use std::ffi::c_void;

impl Kernel {
    /// Tells the driver which SVM the kernel reaches through pointers stored in memory, rather than
    /// through its arguments. Calls [`clSetKernelExecInfo`] with `CL_KERNEL_EXEC_INFO_SVM_PTRS`.
    ///
    /// # Safety
    /// Each pointer must point into SVM of the kernel's context. Keep that SVM alive until the
    /// launches that follow have finished.
    ///
    /// [`clSetKernelExecInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelExecInfo
    #[doc(alias("clSetKernelExecInfo", "CL_KERNEL_EXEC_INFO_SVM_PTRS", "setSVMPointers"))]
    #[inline]
    pub unsafe fn set_svm_pointers(&self, pointers: &[*const c_void]) -> Result<()> {
        self.ensure_svm(SvmCapabilities::COARSE_GRAIN_BUFFER)?;
        // SAFETY: the caller guarantees the pointers.
        unsafe { self.set_exec_info(opencl_sys::CL_KERNEL_EXEC_INFO_SVM_PTRS, pointers) }
    }

    /// Sets whether the kernel may follow pointers into ordinary host memory. Calls
    /// [`clSetKernelExecInfo`] with `CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM`.
    ///
    /// [`clSetKernelExecInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelExecInfo
    #[doc(alias("CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM", "enableFineGrainedSystemSVM"))]
    #[inline]
    pub fn set_system_svm(&self, enable: bool) -> Result<()> {
        use SvmCapabilities as Svm;
        self.ensure_svm(if enable { Svm::FINE_GRAIN_SYSTEM } else { Svm::COARSE_GRAIN_BUFFER })?;
        let key = opencl_sys::CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
        // SAFETY: this key takes one `cl_bool`.
        unsafe { self.set_exec_info(key, &[u32::from(enable)]) }
    }

    /// Sets execution info of any kind, such as a vendor's. Calls [`clSetKernelExecInfo`].
    ///
    /// # Safety
    /// The device must support `key`, and `value` must be what the driver expects for that key.
    ///
    /// [`clSetKernelExecInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetKernelExecInfo
    pub unsafe fn set_exec_info<V: Copy>(&self, key: u32, value: &[V]) -> Result<()> {
        let set = api::clSetKernelExecInfo().on(self)?;
        // SAFETY: the kernel is alive and on this thread only, and the caller guarantees the rest.
        unsafe { call!(set, self.as_raw(), key, size_of_val(value), or_null(value).cast()) }
    }

    #[inline]
    fn ensure_svm(&self, needed: SvmCapabilities) -> Result<()> {
        let context = self.get_info::<kernel::Context>()?;
        let what = format!("{needed} in CL_DEVICE_SVM_CAPABILITIES");
        let has = |d: &Device| Ok(d.capability::<device::SvmCapabilities>()?.contains(needed));
        context.device_with(&what, has).map(drop)
    }
}
