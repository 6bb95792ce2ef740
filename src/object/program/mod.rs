//! Making programs, and asking them.

mod build;
pub(crate) mod input;

use crate::error::{DeviceReport, Result, ensure, error};
use crate::handle::{Context, Device, Program};
use crate::info::{BuildInfo, Param, ProgramInfo, Query, Value, device, get, program, subject};
use crate::loader::{api, c_string, call, callback, count, create, getter};
use crate::object::{InContext, ListsExtensions, ensure_same_platform};
use crate::values::{BuildStatus, Status, Version};
use crate::vector::KernelValue;
use crate::workarounds::{Fault, twins};
use std::sync::MutexGuard;

impl Program {
    /// Creates a program from OpenCL C source, which you then [build](Self::build). A byte-order
    /// mark is removed. Calls [`clCreateProgramWithSource`].
    ///
    /// [`clCreateProgramWithSource`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateProgramWithSource
    #[doc(alias = "clCreateProgramWithSource")]
    #[inline]
    pub fn from_source(context: &Context, source: &str) -> Result<Self> {
        Self::from_sources(context, &[source])
    }

    /// Creates a program from several sources, which the driver concatenates without a separator.
    /// Calls [`clCreateProgramWithSource`].
    ///
    /// [`clCreateProgramWithSource`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateProgramWithSource
    pub fn from_sources(context: &Context, sources: &[&str]) -> Result<Self> {
        ensure!(!sources.is_empty(), InvalidInput, "a program needs at least one source");
        // Terminated, because a length of zero tells the driver to look for a NUL.
        let terminate =
            |text: &&str| c_string("the source", text.strip_prefix('\u{feff}').unwrap_or(text));
        let texts = sources.iter().map(terminate).collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> = texts.iter().map(|text| text.as_ptr()).collect();
        let (length, texts) = (count(sources)?, pointers.as_ptr());
        // SAFETY: the texts are terminated, and the program comes with one reference.
        unsafe {
            let new = api::clCreateProgramWithSource();
            Ok(Self::adopt(create!(new, context.as_raw(), length, texts, std::ptr::null())?))
        }
    }

    /// Creates a program from one binary for each device, which you then [build](Self::build). If
    /// the driver refuses a binary, the error's [reports](crate::Error::reports) say which one.
    /// Calls [`clCreateProgramWithBinary`].
    ///
    /// # Safety
    /// Each binary must be complete and unchanged, as the query [`Binaries`](program::Binaries)
    /// returned it for the same kind of device and the same driver. Drivers abort on a truncated
    /// binary, and may run its code when they load it.
    ///
    /// [`clCreateProgramWithBinary`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateProgramWithBinary
    #[doc(alias = "clCreateProgramWithBinary")]
    #[inline]
    pub unsafe fn from_binaries(context: &Context, binaries: &[(&Device, &[u8])]) -> Result<Self> {
        ensure!(!binaries.is_empty(), InvalidInput, "a program needs at least one binary");
        for (device, binary) in binaries {
            ensure_same_platform(context, device)?;
            ensure!(!binary.is_empty(), InvalidInput, "the binary for {} is empty", device.label());
        }
        let devices: Vec<_> = binaries.iter().map(|(device, _)| device.as_raw()).collect();
        let sizes: Vec<_> = binaries.iter().map(|(_, binary)| binary.len()).collect();
        let data: Vec<_> = binaries.iter().map(|(_, binary)| binary.as_ptr()).collect();
        let mut statuses = vec![0; binaries.len()];
        // SAFETY: the four lists have one length, the caller guarantees the content, and the
        // program comes with one reference.
        let program = unsafe {
            let (new, length) = (api::clCreateProgramWithBinary(), count(binaries)?);
            let (devices, sizes, data) = (devices.as_ptr(), sizes.as_ptr(), data.as_ptr());
            create!(new, context.as_raw(), length, devices, sizes, data, statuses.as_mut_ptr())
                .map(|raw| Self::adopt(raw))
        };
        let report = |((device, _), status): (&(&Device, _), i32)| DeviceReport {
            device_name: device.label(),
            binary_status: Some(Status::from_raw(status)),
            log: String::new(),
        };
        let program = program.and_then(|it| twins::loaded(&it, binaries).map(|()| it));
        program.map_err(|error| match error.status() {
            Some(Status::INVALID_BINARY) => {
                error.with_reports(binaries.iter().zip(statuses).map(report).collect())
            }
            _ => error,
        })
    }

    /// Creates a program from an intermediate language such as SPIR-V, which you then
    /// [build](Self::build). Calls [`clCreateProgramWithIL`], or [`clCreateProgramWithILKHR`]
    /// before OpenCL 2.1.
    ///
    /// # Safety
    /// `il` must be a valid module, because drivers do not validate it.
    ///
    /// [`clCreateProgramWithIL`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateProgramWithIL
    /// [`clCreateProgramWithILKHR`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateProgramWithILKHR
    #[doc(alias("clCreateProgramWithIL", "clCreateProgramWithILKHR"))]
    #[inline]
    pub unsafe fn from_il(context: &Context, il: &[u8]) -> Result<Self> {
        ensure!(!il.is_empty(), InvalidInput, "the IL module is empty");
        let (device, core) = (il_device(context)?, api::clCreateProgramWithIL().on(context));
        // SAFETY: the two functions have one signature, the caller guarantees the module, and the
        // program comes with one reference.
        unsafe {
            let new =
                device.core_or_extension(core, "cl_khr_il_program", "clCreateProgramWithILKHR")?;
            Ok(Self::adopt(create!(new, context.as_raw(), il.as_ptr().cast(), il.len())?))
        }
    }

    /// Creates a program from kernels that are built into each of `devices`. Calls
    /// [`clCreateProgramWithBuiltInKernels`].
    ///
    /// [`clCreateProgramWithBuiltInKernels`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateProgramWithBuiltInKernels
    #[doc(alias = "clCreateProgramWithBuiltInKernels")]
    #[inline]
    pub fn from_built_in_kernels(
        context: &Context,
        devices: &[Device],
        names: &[&str],
    ) -> Result<Self> {
        let new = api::clCreateProgramWithBuiltInKernels().on(context)?;
        let given = !devices.is_empty() && !names.is_empty();
        ensure!(given, InvalidInput, "a built-in program needs a device and a kernel");
        for device in devices {
            ensure_same_platform(context, device)?;
            let offered = device.capability::<device::BuiltInKernels>()?;
            for name in names {
                device
                    .ensure_has(offered.contains(name), &format!("the built-in kernel {name:?}"))?;
            }
        }
        let names = c_string("the kernel names", &names.join(";"))?;
        let (length, devices) = (count(devices)?, devices.as_ptr().cast());
        // SAFETY: a `Device` is its handle, and the program comes with one reference.
        unsafe { Ok(Self::adopt(create!(new, context.as_raw(), length, devices, names.as_ptr())?)) }
    }

    /// Returns the result of the query `P`, one of those in
    /// [`info::program`](crate::info::program). Calls [`clGetProgramInfo`].
    ///
    /// [`clGetProgramInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetProgramInfo
    #[doc(alias = "clGetProgramInfo")]
    #[inline]
    pub fn get_info<P: Param<Program>>(&self) -> Result<P::Value> {
        let twin = twins::to_ask(self, P::QUERY)?;
        let asked = twin.as_ref().unwrap_or(self);
        let _no_build = asked.prepare_for(P::QUERY)?;
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetProgramInfo(), asked.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: ProgramInfo) -> Result<Value> {
        let twin = twins::to_ask(self, info.describe())?;
        let asked = twin.as_ref().unwrap_or(self);
        let _no_build = asked.prepare_for(info.describe())?;
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetProgramInfo(), asked.as_raw())) }
    }

    /// Returns the result of the query `P`, one of those in [`info::build`](crate::info::build).
    /// Calls [`clGetProgramBuildInfo`].
    ///
    /// [`clGetProgramBuildInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetProgramBuildInfo
    #[doc(alias = "clGetProgramBuildInfo")]
    #[inline]
    pub fn get_build_info<P: Param<subject::ProgramBuild>>(
        &self,
        device: &Device,
    ) -> Result<P::Value> {
        self.ensure_can_ask_about(device)?;
        let _no_build = self.prepare_for(P::QUERY)?;
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe {
            get::<_, P>(getter!(api::clGetProgramBuildInfo(), self.as_raw(), device.as_raw()))
        }
    }

    /// Works like [`get_build_info`](Self::get_build_info), but for a query that is chosen at run
    /// time.
    #[inline]
    pub fn query_build(&self, device: &Device, info: BuildInfo) -> Result<Value> {
        self.ensure_can_ask_about(device)?;
        let _no_build = self.prepare_for(info.describe())?;
        // SAFETY: as above.
        unsafe {
            info.row().get(&getter!(api::clGetProgramBuildInfo(), self.as_raw(), device.as_raw()))
        }
    }

    /// Sets a specialization constant of an IL program, which takes effect in the next build. For a
    /// SPIR-V `bool`, pass a `u8`. Calls [`clSetProgramSpecializationConstant`].
    ///
    /// [`clSetProgramSpecializationConstant`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetProgramSpecializationConstant
    #[doc(alias = "clSetProgramSpecializationConstant")]
    pub fn set_specialization_constant<T: KernelValue>(&self, id: u32, value: T) -> Result<()> {
        let set = api::clSetProgramSpecializationConstant().on(self)?;
        il_device(&self.context()?)?;
        let from_il = !self.get_info::<program::Il>()?.is_empty();
        ensure!(from_il, InvalidInput, "only a program made from IL has specialization constants");
        let _no_build = self.lock();
        // SAFETY: the program is alive and made from IL, and the value has the size that is passed.
        unsafe { call!(set, self.as_raw(), id, size_of::<T>(), (&raw const value).cast()) }
            .map_err(|error| error.about(format_args!("constant {id} as {}", T::CL_NAME)))
            .map(|()| twins::constant_set(self, id, bytemuck::bytes_of(&value)))
    }

    /// Runs `callback` on this crate's callback thread after the program's global destructors have
    /// run. Calls [`clSetProgramReleaseCallback`].
    ///
    /// [`clSetProgramReleaseCallback`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetProgramReleaseCallback
    #[doc(alias = "clSetProgramReleaseCallback")]
    #[deprecated = "OpenCL 3.0 deprecated it; use `Context::on_destroy`"]
    pub fn on_release(&self, callback: impl FnOnce() + Send + 'static) -> Result<()> {
        let register = api::clSetProgramReleaseCallback().on(self)?;
        // Later drivers may leave the entry point empty, unless the program has destructors.
        let device = &self.context()?.devices()?[0];
        if device.has_version(Version::V3_0)? {
            let present = self.get_info::<program::ScopeGlobalDtorsPresent>().unwrap_or(false);
            present.then_some(()).ok_or_else(|| {
                error!(Unsupported, "{} needs OpenCL 2.2 or global destructors", register.name)
            })?;
        }
        // SAFETY: the program is alive, and the callback only looks its key up.
        callback::once(
            &callback::CLOSURES,
            |_| callback(),
            |key| unsafe { call!(register, self.as_raw(), callback::object_gone, key) },
        )
    }

    /// Checks that the driver survives a query of this program or its kernels for `device`.
    pub(crate) fn ensure_can_ask_about(&self, device: &Device) -> Result<()> {
        ensure_same_platform(self, device)?;
        if Fault::DeviceOfQueryUnchecked.affects(self)? {
            // SAFETY: the program is alive. `get_info` would wait for a build.
            let devices = unsafe {
                get::<_, program::Devices>(getter!(api::clGetProgramInfo(), self.as_raw()))
            }?;
            let roots = devices.iter().map(input::root).collect::<Result<Vec<_>>>()?;
            let known = roots.contains(&input::root(device)?);
            ensure!(known, InvalidInput, "{self:?} is not for the device {}", device.label());
        }
        Ok(())
    }

    /// Waits for a running build before a query of text, of a list or of the compiled code, and checks
    /// that the driver can answer. The status and the other numbers can be polled.
    fn prepare_for(&self, query: &Query) -> Result<Option<MutexGuard<'_, ()>>> {
        use opencl_sys::*;
        let of_code = matches!(
            query.id(),
            CL_PROGRAM_NUM_KERNELS
                | CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT
                | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT
                | CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE
        );
        let guard = (of_code || query.size().is_none()).then(|| self.lock());
        if query.id() == CL_PROGRAM_BINARIES {
            self.ensure_built()?;
        }
        Ok(guard)
    }

    /// Drivers abort when asked for the binaries of a program that has none.
    fn ensure_built(&self) -> Result<()> {
        // SAFETY: the program is alive. `get_info` would wait for the lock that the caller holds.
        let devices =
            unsafe { get::<_, program::Devices>(getter!(api::clGetProgramInfo(), self.as_raw())) }?;
        let mut built = 0;
        for device in &devices {
            built += usize::from(
                self.get_build_info::<crate::info::build::Status>(device)? == BuildStatus::SUCCESS,
            );
        }
        ensure!(built > 0, InvalidInput, "CL_PROGRAM_BINARIES needs a program that has been built");
        if built < devices.len() { Fault::BinariesOfPartialBuild.refuse_on(self) } else { Ok(()) }
    }
}

#[inline]
fn il_device(context: &Context) -> Result<Device> {
    context.device_with(
        "an intermediate language (CL_DEVICE_IL_VERSION, cl_khr_il_program)",
        |device| Ok(device.capability::<device::IlVersion>()?.iter().next().is_some()),
    )
}
