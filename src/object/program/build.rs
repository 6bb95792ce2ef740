//! Building, compiling and linking.

use super::input::{distinct, ensure_members, header_name};
use crate::error::{DeviceReport, Error, Result, ensure};
use crate::handle::{Context, Device, Program};
use crate::info::{build, device, program};
use crate::loader::{api, call, callback, count, created, lock, or_null};
use crate::object::InContext;
use crate::object::explain;
use crate::state::OnPlatform;
use crate::state::table::{self, Record};
use crate::values::{BinaryType, BuildStatus, Version};
use crate::workarounds::options::Options;
use crate::workarounds::{Fault, dropped_kernels, exit, log_lines, twins};
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{MutexGuard, PoisonError, RwLockReadGuard};
use std::time::Duration;

impl Program {
    /// Compiles and links the program for all its devices, with exactly these options. If the build
    /// fails, the error holds each device's log. Calls [`clBuildProgram`].
    ///
    /// Build only source and options that you trust. The driver's compiler runs inside your
    /// process, and a CPU driver runs a program's constructors when its first kernel is created.
    ///
    /// After a failed build, create a new program, because Intel's CPU runtime fails every later
    /// build of the same one.
    ///
    /// [`clBuildProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clBuildProgram
    #[doc(alias = "clBuildProgram")]
    #[inline]
    pub fn build(&self, options: &str) -> Result<()> {
        self.build_for(&[], options)
    }

    /// Works like [`build`](Self::build), but only for `devices`. An empty list means all of the
    /// program's devices. Calls [`clBuildProgram`].
    ///
    /// [`clBuildProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clBuildProgram
    pub fn build_for(&self, devices: &[Device], options: &str) -> Result<()> {
        self.build_as_given(devices, options)?;
        twins::built(self, options)
    }

    pub(crate) fn build_as_given(&self, devices: &[Device], options: &str) -> Result<()> {
        let context = self.context()?;
        let (text, options) = (options, Options::new(&context, options)?);
        if !devices.is_empty() {
            ensure_members(&context, devices)?;
        }
        let handles = distinct(devices);
        let (length, list) = (count(&handles)?, or_null(&handles));
        self.ensure_buildable()?;
        let building = self.lock_for_build()?;
        // SAFETY: the devices are alive, and with no callback nothing is kept after the call.
        let built = unsafe {
            let build = api::clBuildProgram();
            call!(build, self.as_raw(), length, list, options.as_ptr(), None, ptr::null_mut())
        };
        drop(building);
        built.map_err(|error| self.with_logs(explain::options(error, text), devices))
    }

    /// Builds the program on a new thread, which then calls `done` with the program and the result.
    /// Calls [`clBuildProgram`].
    ///
    /// Use it in place of C's `pfn_notify`, which drivers may call before the build call returns,
    /// or never. A process that exits [waits up to a minute](crate::manual::drivers#leaving-the-process)
    /// for the build.
    ///
    /// ```
    /// let program = clhpp::Program::from_source(clhpp::Context::get_default()?, "kernel void k() {}")?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// program.build_in_background("", move |_, outcome| drop(sender.send(outcome)))?;
    /// receiver.recv().expect("the callback always runs")?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clBuildProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clBuildProgram
    #[doc(alias = "pfn_notify")]
    pub fn build_in_background(
        &self,
        options: &str,
        done: impl FnOnce(Self, Result<()>) + Send + 'static,
    ) -> Result<()> {
        let (program, options) = (self.try_clone()?, options.to_owned());
        // `done` may block or call `exit`, so an exiting process waits for it only briefly.
        let [building, calling] = [exit::FOR_BUILDS, Duration::from_secs(1)].map(exit::delay);
        callback::spawn("clhpp-build", move || {
            let (outcome, _calling) = (program.build(&options), calling);
            drop(building);
            done(program, outcome);
        })
    }

    /// Compiles the program for `devices` without linking it. An empty list means all of its
    /// devices. Each header is a pair of the name that `#include` uses and a program that holds the
    /// header's source. A name can have at most 255 bytes, and must not contain `..`. Calls
    /// [`clCompileProgram`].
    ///
    /// [`clCompileProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCompileProgram
    #[doc(alias = "clCompileProgram")]
    #[inline]
    pub fn compile(
        &self,
        devices: &[Device],
        options: &str,
        headers: &[(&str, &Self)],
    ) -> Result<()> {
        let compile = api::clCompileProgram().on(self)?;
        let context = self.context()?;
        let (text, options) = (options, Options::new(&context, options)?);
        ensure_members(&context, devices)?;
        let mut names = Vec::new();
        for (name, header) in headers {
            header.ensure_in(&context)?;
            let has_source = !header.get_info::<program::Source>()?.is_empty();
            ensure!(has_source, InvalidInput, "the header {name:?} has no source");
            names.push(header_name(name)?);
        }
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let programs: Vec<_> = headers.iter().map(|(_, header)| header.as_raw()).collect();
        let handles = distinct(devices);
        let (length, list) = (count(&handles)?, or_null(&handles));
        self.ensure_buildable()?;
        let compiling = self.lock_for_build()?;
        // SAFETY: both header lists have the length passed, and nothing is kept after the call.
        let compiled = unsafe {
            let (headers, programs, names) = (count(headers)?, or_null(&programs), or_null(&names));
            let (raw, text, none) = (self.as_raw(), options.as_ptr(), ptr::null_mut());
            call!(compile, raw, length, list, text, headers, programs, names, None, none)
        };
        drop(compiling);
        compiled.map_err(|error| self.with_logs(explain::options(error, text), devices))
    }

    /// Links compiled programs and libraries into a new program for `devices`. An empty list means
    /// all devices of the context. Calls [`clLinkProgram`].
    ///
    /// ```
    /// use clhpp::{Context, Program};
    ///
    /// let context = Context::get_default()?;
    /// let header = Program::from_source(context, "#define ANSWER 42\n")?;
    /// let source = "#include \"answer.h\"\nkernel void k(global int *x) { *x = ANSWER; }";
    /// let object = Program::from_source(context, source)?;
    /// object.compile(&[], "", &[("answer.h", &header)])?;
    /// clhpp::Kernel::new(&Program::link(context, &[], "", &[&object])?, "k")?;
    /// # Ok::<(), clhpp::Error>(())
    /// ```
    ///
    /// [`clLinkProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clLinkProgram
    #[doc(alias("clLinkProgram", "linkProgram"))]
    #[inline]
    pub fn link(
        context: &Context,
        devices: &[Device],
        options: &str,
        inputs: &[&Self],
    ) -> Result<Self> {
        let link = || Self::link_once(context, devices, options, inputs);
        link().and_then(|linked| twins::linked(&linked, link).map(|()| linked))
    }

    #[inline]
    fn link_once(
        context: &Context,
        devices: &[Device],
        options: &str,
        inputs: &[&Self],
    ) -> Result<Self> {
        let link = api::clLinkProgram().on(context)?;
        let options = Options::new(context, options)?;
        ensure!(!inputs.is_empty(), InvalidInput, "there is no program to link");
        ensure_members(context, devices)?;
        let handles = distinct(devices);
        inputs.iter().try_for_each(|input| input.ensure_in(context))?;
        // rusticl would wait for itself.
        let repeated = inputs.iter().enumerate().any(|(at, input)| inputs[..at].contains(input));
        ensure!(!repeated, InvalidInput, "a program is among the inputs of the link twice");
        let all = context.devices()?;
        // In one order, so that two links cannot wait for each other.
        let mut ordered = inputs.to_vec();
        ordered.sort_unstable_by_key(|input| input.as_raw());
        let linking =
            (Vec::from_iter(ordered.iter().map(|input| input.lock())), use_compiler(context)?);
        ensure_linkable(if devices.is_empty() { &all } else { devices }, inputs)?;
        let programs: Vec<_> = inputs.iter().map(|input| input.as_raw()).collect();
        let mut status = 0;
        // SAFETY: the lists have the lengths passed, and nothing is kept after the call.
        let raw = unsafe {
            let (length, list) = (count(&handles)?, or_null(&handles));
            let (inputs, programs, none) = (count(inputs)?, programs.as_ptr(), ptr::null_mut());
            let (context, text, status) = (context.as_raw(), options.as_ptr(), &mut status);
            (link.pointer)(context, length, list, text, inputs, programs, None, none, status)
        };
        drop(linking);
        // SAFETY: even a failed link may return a program, which holds the logs and one reference.
        let adopt = |raw| unsafe { Self::adopt(raw) };
        created(link.name, raw, status).map(adopt).map_err(|error| match NonNull::new(raw) {
            Some(failed) => adopt(failed).with_logs(error, devices),
            None => error,
        })
    }

    /// What the binaries for `devices` are good for. Before OpenCL 1.2 the list is empty.
    pub(crate) fn binary_types(&self, devices: &[Device]) -> Result<Vec<BinaryType>> {
        if !self.platform_has(Version::V1_2)? {
            return Ok(Vec::new());
        }
        devices.iter().map(|device| self.get_build_info::<build::BinaryType>(device)).collect()
    }

    fn ensure_buildable(&self) -> Result<()> {
        let (context, devices) = (self.context()?, self.get_info::<program::Devices>()?);
        // Intel's runtime accepts it, and crashes on a later query.
        // No library has source, and Oclgrind gives a new program any binary type.
        let library = self.binary_types(&devices)?.contains(&BinaryType::LIBRARY)
            && self.get_info::<program::Source>().unwrap_or_default().is_empty();
        ensure!(!library, InvalidInput, "a library cannot be built or compiled; link it");
        // The driver aborts on a linked program, and no query tells that from a built binary.
        if Fault::RebuildWithoutSource.affects(self)? {
            let status = self.get_build_info::<build::Status>(&context.devices()?[0])?;
            let text = self.get_info::<program::Source>()?;
            if status != BuildStatus::NONE && text.is_empty() {
                Fault::RebuildWithoutSource.refuse_on(self)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn record(&self) -> &Record {
        table::find(self.as_raw()).expect("each wrapper of a program is counted in its record")
    }

    /// Waits for a running build, and keeps the next one out. A build replaces the binaries and the
    /// log, so a reader that sized its buffer before would be overrun.
    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, ()> {
        lock(&self.record().build_lock)
    }

    /// The specification forbids building a program that has kernels, but not every driver checks.
    fn lock_for_build(&self) -> Result<impl Sized> {
        let guard = self.lock();
        let unused = self.record().kernels.load(Relaxed) == 0;
        ensure!(unused, InvalidInput, "a program that has kernels cannot be built again");
        dropped_kernels::wait_for_those_of(self.record())?;
        Ok((guard, use_compiler(self)?))
    }

    /// Adds the log of each of `devices`, or of all. What goes wrong here never replaces `error`.
    fn with_logs(&self, error: Error, devices: &[Device]) -> Error {
        let all = self.get_info::<program::Devices>().unwrap_or_default();
        let misplaced = Fault::LogIgnoresLineDirectives.affects(self).unwrap_or(false);
        let source = misplaced
            .then(|| self.get_info::<program::Source>().ok())
            .flatten()
            .unwrap_or_default();
        let report = |device: &Device| DeviceReport {
            device_name: device.label(),
            binary_status: None,
            log: self.get_build_info::<build::Log>(device).map_or_else(
                |why| format!("(no log: {why})"),
                |log| log_lines::follow_directives(log, &source),
            ),
        };
        error.with_reports(
            if devices.is_empty() { &all } else { devices }.iter().map(report).collect(),
        )
    }
}

/// Keeps the platform's compiler loaded.
#[inline]
fn use_compiler(object: &impl OnPlatform) -> Result<RwLockReadGuard<'static, ()>> {
    Ok(object.platform_state()?.compiler.read().unwrap_or_else(PoisonError::into_inner))
}

/// For each device, all inputs or none must be compiled. Drivers crash on some of the other cases.
#[inline]
fn ensure_linkable(devices: &[Device], inputs: &[&Program]) -> Result<()> {
    let mut linkable = false;
    for device in devices {
        device.ensure_has(device.get_info::<device::LinkerAvailable>()?, "a linker")?;
        let mut compiled = 0;
        for input in inputs {
            let failed = input.get_build_info::<build::Status>(device)? == BuildStatus::ERROR;
            let kind = input.get_build_info::<build::BinaryType>(device)?;
            compiled +=
                usize::from(!failed && ![BinaryType::NONE, BinaryType::EXECUTABLE].contains(&kind));
        }
        let mixed = (1..inputs.len()).contains(&compiled);
        ensure!(!mixed, InvalidInput, "not every input is compiled for {}", device.label());
        linkable |= compiled > 0;
    }
    ensure!(linkable, InvalidInput, "the inputs of a link must be compiled objects or libraries");
    Ok(())
}
