//! Builds a `safe mod`, and holds its kernels.

use super::safe_description::{Launcher, SafeDescription};
use crate::error::{Error, Result, error};
use crate::loader::lock;
use crate::object::kernel::Sibling;
use crate::object::kernel::safe_arg::Argument;
use crate::safe_launch::build::{self, Built, Compiler, is_absent};
use crate::safe_launch::kernel::PrintedKernel;
use crate::safe_launch::options::Options;
use crate::state::table;
use crate::{Context, EnqueueArgs, Kernel, KernelArg, Program, Target};
use std::sync::Mutex;

/// The kernels of a safe module, by the indices of their launchers.
pub struct SafeKernels {
    kernels: Vec<Held>,
    launchers: &'static [Launcher],
    program: Program,
}

enum Held {
    Safe(Box<PrintedKernel>),
    /// A kernel has one set of arguments, so it is locked from setting them until the launch.
    Unchecked(Mutex<Kernel>),
    Absent,
}

impl SafeDescription {
    /// Builds the module for every device of `context`.
    ///
    /// # Safety
    /// `self` must be what the macro wrote.
    pub unsafe fn build(&self, context: &Context, options: &str) -> Result<SafeKernels> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.build_with(context, options, build::directly()) }
    }

    /// Likewise, through `cache`.
    ///
    /// # Safety
    /// As for [`build`](Self::build).
    #[cfg(feature = "cache")]
    #[inline]
    pub unsafe fn build_cached(
        &self,
        context: &Context,
        cache: &crate::engine::ProgramCache,
        options: &str,
    ) -> Result<(SafeKernels, crate::engine::CacheOutcome)> {
        // SAFETY: the caller's promise is passed on.
        build::through(cache, |compiler| unsafe { self.build_with(context, options, compiler) })
    }

    /// # Safety
    /// As for [`build`](Self::build).
    unsafe fn build_with(
        &self,
        context: &Context,
        options: &str,
        compiler: Compiler,
    ) -> Result<SafeKernels> {
        let options = Options::parse(options)?;
        let (compiled, source) = self.under(&options)?;
        let has_safe: bool = !compiled.checks.is_empty();
        let needs_plain: bool = !has_safe || self.launchers.iter().any(|it| it.is_unchecked);
        let plain: Option<Program> =
            needs_plain.then(|| compiler(context, &source, &options.driver)).transpose()?;
        // SAFETY: the macro or `under` has this from the front end.
        let built = has_safe
            .then(|| unsafe { Built::new(context, compiled, options.driver, compiler) })
            .transpose()?;
        let make = |launcher: &Launcher| match (&built, &plain) {
            (_, Some(plain)) if launcher.is_unchecked => {
                Ok(Held::Unchecked(Mutex::new(Kernel::new(plain, launcher.name)?)))
            }
            (Some(built), _) => built.find(launcher.name).map_or(Ok(Held::Absent), |index| {
                Ok(Held::Safe(Box::new(PrintedKernel::new(built, index)?)))
            }),
            _ => Ok(Held::Absent),
        };
        let kernels = self.launchers.iter().map(|launcher| match make(launcher) {
            Err(error) if !launcher.absence.is_empty() && is_absent(&error) => Ok(Held::Absent),
            made => made,
        });
        let kernels: Vec<Held> = kernels.collect::<Result<_>>()?;
        let program: Program = match built {
            Some(built) => {
                let record = table::find(built.program.as_raw());
                record.inspect(|record| record.with_kept(|kept| *kept = Sibling(plain)));
                built.program.try_clone()?
            }
            None => plain.expect("it is built if there are no safe kernels"),
        };
        Ok(SafeKernels { kernels, launchers: self.launchers, program })
    }
}

impl SafeKernels {
    /// Whether this build has the kernel.
    pub fn has(&self, index: usize) -> bool {
        !matches!(self.kernels[index], Held::Absent)
    }

    /// The program in which `Kernel::new` finds these kernels.
    pub fn program(&self) -> Result<Program> {
        self.program.try_clone()
    }

    /// Only its kernels keep a program from being built again, so one that is absent stays so.
    pub fn try_clone(&self) -> Result<Self> {
        let kernels = self.kernels.iter().zip(self.launchers).map(|(held, launcher)| {
            Ok(match held {
                Held::Safe(kernel) => Held::Safe(Box::new(kernel.try_clone()?)),
                Held::Unchecked(_) => {
                    Held::Unchecked(Mutex::new(Kernel::new(&self.program, launcher.name)?))
                }
                Held::Absent => Held::Absent,
            })
        });
        Ok(Self { kernels: kernels.collect::<Result<_>>()?, program: self.program()?, ..*self })
    }

    /// Launches a kernel that has a safe launcher.
    ///
    /// # Safety
    /// `arguments` must have the number and the kinds of its parameters, and values their sizes.
    pub unsafe fn launch<Q: Target>(
        &self,
        index: usize,
        range: EnqueueArgs<Q>,
        arguments: &[Argument<'_>],
    ) -> Result<Q::Output> {
        let Held::Safe(kernel) = &self.kernels[index] else { return Err(self.absent(index)) };
        // SAFETY: the caller's promise is passed on.
        unsafe { kernel.launch(range, arguments) }
    }

    /// Launches a kernel that is `unchecked`.
    ///
    /// # Safety
    /// As for [`Kernel::launch`], and the arguments must fit the kernel's parameters.
    #[inline(always)]
    pub unsafe fn launch_unchecked<Q: Target>(
        &self,
        index: usize,
        range: EnqueueArgs<Q>,
        arguments: impl KernelArg,
    ) -> Result<Q::Output> {
        let Held::Unchecked(kernel) = &self.kernels[index] else { return Err(self.absent(index)) };
        let kernel = lock(kernel);
        // SAFETY: the arguments are borrowed across the launch, and the caller guarantees the rest.
        unsafe {
            kernel.set_arg(0, arguments)?;
            kernel.launch(range)
        }
    }

    #[cold]
    fn absent(&self, index: usize) -> Error {
        let Launcher { name, absence, .. } = &self.launchers[index];
        error!(Unsupported, "this build has no kernel `{name}`: {absence}")
    }
}
