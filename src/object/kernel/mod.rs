//! Making kernels, and asking them.

pub(crate) mod any_arg;
pub(crate) mod arg;
pub(crate) mod as_arg;
mod exec_info;
pub(crate) mod safe_arg;
pub(crate) mod signature;

use crate::error::{Result, ensure};
use crate::handle::{Device, Kernel, Program};
use crate::info::{
    ArgInfo, KernelInfo, Param, SubGroupInfo, SubGroupInput, SubGroupParam, Value, WorkGroupInfo,
    device, get, kernel, subject,
};
use crate::loader::{Getter, Raw, api, c_string, create, getter, list_handles, or_null};
use crate::object::explain;
use crate::object::{ListsExtensions, ensure_same_platform};
use crate::values::BinaryType;
use crate::workarounds::{Fault, arguments};
use std::borrow::Cow;

/// Kept by the program of a safe module: the program of its `unchecked` kernels.
#[cfg(feature = "macros")]
#[derive(Default)]
pub(crate) struct Sibling(pub Option<Program>);

impl Kernel {
    /// Creates the kernel `name` of a built program. Calls [`clCreateKernel`].
    ///
    /// [`clCreateKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateKernel
    #[doc(alias = "clCreateKernel")]
    pub fn new(program: &Program, name: &str) -> Result<Self> {
        let made = Self::named(program, "", name);
        #[cfg(feature = "macros")]
        let made = made.or_else(|error| Self::of_safe_module(program, name, &error).ok_or(error));
        made
    }

    /// The kernel that the source of a safe module calls `name`, if `error` says that `program` has none.
    #[cfg(feature = "macros")]
    #[cold]
    fn of_safe_module(program: &Program, name: &str, error: &crate::Error) -> Option<Self> {
        error.status().filter(|status| *status == crate::Status::INVALID_KERNEL_NAME)?;
        Self::named(program, clhpp_check::protocol::KERNEL_PREFIX, name).ok().or_else(|| {
            let record = crate::state::table::find(program.as_raw())?;
            let sibling = record.with_kept(|Sibling(it)| it.as_ref().map(Program::try_clone));
            Self::named(&sibling?.ok()?, "", name).ok()
        })
    }

    /// The kernel that the driver knows as `name` after `prefix`.
    pub(crate) fn named(program: &Program, prefix: &str, name: &str) -> Result<Self> {
        let whole =
            if prefix.is_empty() { Cow::from(name) } else { [prefix, name].concat().into() };
        let c_name = c_string("the kernel's name", &whole)?;
        let no_build = program.lock();
        // SAFETY: the program is alive, and the kernel comes with one reference.
        let made = unsafe {
            create!(api::clCreateKernel(), program.as_raw(), c_name.as_ptr())
                .map(|raw| Self::adopt(raw))
        };
        drop(no_build);
        made.map_err(|error| {
            explain::new_kernel(error.about(format_args!("kernel `{name}`")), program)
        })
    }

    /// Creates every kernel of a built program. Calls [`clCreateKernelsInProgram`].
    ///
    /// [`clCreateKernelsInProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateKernelsInProgram
    #[doc(alias("clCreateKernelsInProgram", "createKernels"))]
    #[inline]
    pub fn all(program: &Program) -> Result<Vec<Self>> {
        Self::all_unexplained(program).map_err(|error| explain::new_kernel(error, program))
    }

    #[inline]
    pub(crate) fn all_unexplained(program: &Program) -> Result<Vec<Self>> {
        let devices = program.get_info::<crate::info::program::Devices>()?;
        let _no_build = program.lock();
        // Intel's runtime crashes on the kernels of an object or a library.
        let types = program.binary_types(&devices)?;
        let unlinked = [BinaryType::COMPILED_OBJECT, BinaryType::LIBRARY]
            .iter()
            .any(|kind| types.contains(kind));
        let valid = !unlinked || types.contains(&BinaryType::EXECUTABLE);
        ensure!(valid, InvalidInput, "the program is not linked yet");
        // SAFETY: the program is alive, and `list_handles` passes room for what it asks for.
        let handles = list_handles("clCreateKernelsInProgram", 0, |room, items, count| unsafe {
            (api::clCreateKernelsInProgram().pointer)(program.as_raw(), room, items, count)
        })?;
        // SAFETY: each new kernel comes with one reference.
        Ok(handles.into_iter().map(|raw| unsafe { Self::adopt(raw) }).collect())
    }

    /// Creates an independent copy of the kernel, with the same arguments set. Calls
    /// [`clCloneKernel`].
    ///
    /// # Safety
    /// Every object that is set as an argument must still be alive.
    ///
    /// [`clCloneKernel`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCloneKernel
    #[doc(alias("clCloneKernel", "clone"))]
    #[inline]
    pub unsafe fn duplicate(&self) -> Result<Self> {
        let clone = api::clCloneKernel().on(self)?;
        // SAFETY: the caller guarantees the arguments, and the copy comes with one reference.
        let copy = unsafe { Self::adopt(create!(clone, self.as_raw())?) };
        explain::unset_arguments::note_copied(self, &copy);
        arguments::cloned(self.as_raw(), copy.as_raw());
        Ok(copy)
    }

    /// Returns the result of the query `P`, one of those in [`info::kernel`](crate::info::kernel).
    /// Calls [`clGetKernelInfo`].
    ///
    /// [`clGetKernelInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelInfo
    #[doc(alias = "clGetKernelInfo")]
    #[inline]
    pub fn get_info<P: Param<Kernel>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetKernelInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: KernelInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetKernelInfo(), self.as_raw())) }
    }

    /// Returns the result of the query `P`, one of those in [`info::arg`](crate::info::arg). Calls
    /// [`clGetKernelArgInfo`].
    ///
    /// [`clGetKernelArgInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelArgInfo
    #[doc(alias = "clGetKernelArgInfo")]
    #[inline]
    pub fn get_arg_info<P: Param<subject::KernelArg>>(&self, index: u32) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetKernelArgInfo().on(self)?, self.as_raw(), index)) }
    }

    /// Works like [`get_arg_info`](Self::get_arg_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query_arg(&self, index: u32, info: ArgInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe {
            info.row().get(&getter!(api::clGetKernelArgInfo().on(self)?, self.as_raw(), index))
        }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::work_group`](crate::info::work_group). Calls [`clGetKernelWorkGroupInfo`].
    ///
    /// [`clGetKernelWorkGroupInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelWorkGroupInfo
    #[doc(alias = "clGetKernelWorkGroupInfo")]
    #[inline]
    pub fn get_work_group_info<P: Param<subject::KernelWorkGroup>>(
        &self,
        device: &Device,
    ) -> Result<P::Value> {
        self.ensure_can_ask_about(device)?;
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(api::clGetKernelWorkGroupInfo(), self.as_raw(), device.as_raw()))
        }
    }

    /// Works like [`get_work_group_info`](Self::get_work_group_info), but for a query that is
    /// chosen at run time.
    #[inline]
    pub fn query_work_group(&self, device: &Device, info: WorkGroupInfo) -> Result<Value> {
        self.ensure_can_ask_about(device)?;
        // SAFETY: as above.
        unsafe {
            info.row().get(&getter!(
                api::clGetKernelWorkGroupInfo(),
                self.as_raw(),
                device.as_raw()
            ))
        }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::sub_group`](crate::info::sub_group). Calls [`clGetKernelSubGroupInfo`], or
    /// [`clGetKernelSubGroupInfoKHR`] before OpenCL 2.1.
    ///
    /// [`clGetKernelSubGroupInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelSubGroupInfo
    /// [`clGetKernelSubGroupInfoKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelSubGroupInfoKHR
    #[doc(alias("clGetKernelSubGroupInfo", "clGetKernelSubGroupInfoKHR"))]
    pub fn get_sub_group_info<P: SubGroupParam>(
        &self,
        device: &Device,
        input: P::Input,
    ) -> Result<P::Value> {
        // SAFETY: this is the subject's getter, on this kernel.
        unsafe { get::<_, P>(self.ask_sub_groups(device, input.as_sizes())?) }
    }

    /// Works like [`get_sub_group_info`](Self::get_sub_group_info), but for a query that is chosen
    /// at run time. A query that takes no input ignores it.
    #[inline]
    pub fn query_sub_group(
        &self,
        device: &Device,
        info: SubGroupInfo,
        input: &[usize],
    ) -> Result<Value> {
        let input = if info.takes_input() { input } else { &[] };
        let name = info.describe().name();
        ensure!(info.takes_input() != input.is_empty(), InvalidInput, "{name} needs an input");
        // SAFETY: this is the subject's getter, on this kernel.
        unsafe { info.row().get(&self.ask_sub_groups(device, input)?) }
    }

    #[inline]
    fn ask_sub_groups<'a>(
        &'a self,
        device: &'a Device,
        input: &'a [usize],
    ) -> Result<impl Getter + 'a> {
        self.ensure_can_ask_about(device)?;
        let items = input.iter().try_fold(1_usize, |product, &size| product.checked_mul(size));
        let usable =
            input.len() <= 3 && items.is_some_and(|n| (1..=i32::MAX as usize).contains(&n));
        ensure!(usable, InvalidInput, "{input:?} is no local size or count of sub-groups");
        let present = device.capability::<device::MaxNumSubGroups>()? > 0
            || device.has_extension("cl_khr_subgroups")?;
        device.ensure_has(present, "sub-groups (cl_khr_subgroups)")?;
        let core = api::clGetKernelSubGroupInfo().on(device);
        // SAFETY: the two functions have one signature.
        let function = unsafe {
            device.core_or_extension(core, "cl_khr_subgroups", "clGetKernelSubGroupInfoKHR")
        }?;
        let is_missing = Fault::NoSubGroupCount.affects(self)?;
        let of_device =
            is_missing.then(|| device.capability::<device::MaxNumSubGroups>()).transpose()?;
        // SAFETY: the device has sub-groups, the borrows keep everything alive, and only the readers
        // of replies get the closure. They pass room for `size` bytes.
        Ok(move |id, size, value: Raw, size_ret| unsafe {
            let (bytes, input) = (size_of_val(input), or_null(input).cast());
            let (kernel, device) = (self.as_raw(), device.as_raw());
            let status =
                (function.pointer)(kernel, device, id, bytes, input, size, value, size_ret);
            if let Some(count) = of_device
                && (id, status) == (opencl_sys::CL_KERNEL_MAX_NUM_SUB_GROUPS, 0)
                && size >= size_of::<usize>()
                && value.cast::<usize>().read_unaligned() == 0
            {
                value.cast::<usize>().write_unaligned(count as usize);
            }
            status
        })
    }

    #[inline]
    fn ensure_can_ask_about(&self, device: &Device) -> Result<()> {
        if Fault::DeviceOfQueryUnchecked.affects(self)? {
            return self.get_info::<kernel::Program>()?.ensure_can_ask_about(device);
        }
        ensure_same_platform(self, device)
    }

    /// The name, for messages.
    pub(crate) fn label(&self) -> String {
        self.get_info::<kernel::FunctionName>().unwrap_or_else(|_| format!("{self:?}"))
    }

    /// "argument 2 (`name`) of kernel `saxpy`", for messages.
    pub(crate) fn arg_label(&self, index: u32) -> String {
        let name = self.get_arg_info::<crate::info::arg::Name>(index);
        let name = name.map(|name| format!(" (`{name}`)")).unwrap_or_default();
        format!("argument {index}{name} of kernel `{}`", self.label())
    }
}
