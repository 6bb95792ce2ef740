//! The programs that a driver builds from printed text.

use super::limits::affects_cpu;
use super::options::EVEN_GROUPS;
use crate::error::{Error, Result};
use crate::handle::{Context, Device, Kernel, Program};
use crate::info::device;
use crate::loader::lock;
use crate::values::Status;
use crate::workarounds::Fault;
use clhpp_check::Compiled;
use clhpp_check::protocol::{self, KERNEL_PREFIX, MEETS_PROOF, WANTED_PREFIX};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};

/// Builds a source with options, directly or through a cache.
pub(crate) type Compiler =
    Box<dyn Fn(&Context, &str, &str) -> Result<Program> + Send + Sync + RefUnwindSafe + UnwindSafe>;

pub(crate) fn directly() -> Compiler {
    Box::new(|context, source, options| {
        let program = Program::from_source(context, source)?;
        program.build(options).map(|()| program)
    })
}

/// Runs `build` with a compiler that uses `cache`, and says what that did for the first program.
#[cfg(feature = "cache")]
pub(crate) fn through<T>(
    cache: &crate::engine::ProgramCache,
    build: impl FnOnce(Compiler) -> Result<T>,
) -> Result<(T, crate::engine::CacheOutcome)> {
    let (cache, first) = (cache.clone(), Arc::new(std::sync::OnceLock::new()));
    let shared = Arc::clone(&first);
    let built: T = build(Box::new(move |context, source, options| {
        let (program, outcome) = cache.build_with_outcome(context, source, options)?;
        shared.get_or_init(|| outcome);
        Ok(program)
    }))?;
    Ok((built, first.get().cloned().expect("every build makes a program")))
}

/// Whether a built program lacks the kernel, on all its devices or on some. To rusticl, a program
/// that has no kernel at all has no executable.
pub(crate) fn is_absent(error: &Error) -> bool {
    matches!(
        error.status(),
        Some(
            Status::INVALID_KERNEL_NAME
                | Status::INVALID_KERNEL_DEFINITION
                | Status::INVALID_PROGRAM_EXECUTABLE
        )
    )
}

#[cold]
fn lacks_generic_pointers(context: &Context) -> Result<bool> {
    let lacks =
        |it: &Device| matches!(it.get_info::<device::GenericAddressSpaceSupport>(), Ok(false));
    Ok(affects_cpu(Fault::GuardsLost, context)? && context.devices()?.iter().any(lacks))
}

#[cold]
fn has_only_even_groups(device: &Device) -> bool {
    matches!(device.get_info::<device::NonUniformWorkGroupSupport>(), Ok(false))
}

/// The printed kernels of one source, in one context.
pub(crate) struct Built {
    pub compiled: Arc<Compiled>,
    pub context: Context,
    /// The program of the proved forms. It cannot be built again while it has a kernel.
    pub program: Program,
    options: String,
    compiler: Compiler,
    /// For each kernel the programs of its checked and its confined form, once a launch has needed them.
    checked: Box<[[Mutex<Option<Program>>; 2]]>,
}

impl Built {
    /// `options` are [`Options::driver`](super::options::Options::driver).
    ///
    /// # Safety
    /// `compiled` must come from the front end.
    pub unsafe fn new(
        context: &Context,
        compiled: Compiled,
        mut options: String,
        compiler: Compiler,
    ) -> Result<Arc<Self>> {
        for (fault, name) in [
            (Fault::GuardsLost, protocol::LOSES_GUARDS),
            (Fault::KernelsMiscompiled, protocol::HIDE_UNIFORM_LOOPS),
            (Fault::LoopsCutShort, protocol::WATCH_LOOPS),
            (Fault::KernelsMiscompiled, protocol::HIDE_FLOATS),
            (Fault::BarriersMiscompiled, protocol::DECOY_LOOP),
            (Fault::SignedOrder, protocol::ORDER_UNSIGNED),
            (Fault::IdsMiscompiled, protocol::HIDE_IDS),
            (Fault::InlinedStructs, protocol::NO_INLINING),
        ] {
            if affects_cpu(fault, context)? {
                options = format!("-D{name} {options}").trim_end().into();
            }
        }
        // Without its optimiser, such a driver keeps every temporary value of the checks on its stack.
        if affects_cpu(Fault::KernelsMiscompiled, context)? {
            options = options.replace("-cl-opt-disable", "");
        }
        // The checks use generic pointers in OpenCL C 2.0, which a CPU's driver may take and then crash on.
        if options.contains("-cl-std=CL2.0") && lacks_generic_pointers(context)? {
            options = options.replace("-cl-std=CL2.0", "-cl-std=CL3.0");
        }
        // NVIDIA's driver refuses this option, which a device that has no uneven groups does not need.
        if options.contains(EVEN_GROUPS) && context.devices()?.iter().all(has_only_even_groups) {
            options = options.replace(EVEN_GROUPS, "");
        }
        Ok(Arc::new(Self {
            program: compiler(context, &compiled.text, &options)?,
            checked: compiled.checks.iter().map(|_| Default::default()).collect(),
            compiled: Arc::new(compiled),
            context: context.try_clone()?,
            options,
            compiler,
        }))
    }

    /// The index of a kernel's check.
    pub fn find(&self, kernel: &str) -> Option<usize> {
        self.compiled.checks.iter().position(|check| check.kernel == kernel)
    }

    pub(super) fn proved_kernel(&self, index: usize) -> Result<Kernel> {
        self.kernel(&self.program, index)
    }

    /// A kernel of the checked text. With `meets_proof`, it only confines the accesses that are proved.
    #[cold]
    pub(super) fn checked_kernel(&self, index: usize, meets_proof: bool) -> Result<Kernel> {
        let kept: &mut Option<Program> = &mut lock(&self.checked[index][usize::from(meets_proof)]);
        let program: Program = match kept.take() {
            Some(program) => program,
            None => {
                let name = &self.compiled.checks[index].kernel;
                let trust = if meets_proof { format!("-D{MEETS_PROOF} ") } else { String::new() };
                let options = format!("-D{WANTED_PREFIX}{name} {trust}{}", self.options);
                (self.compiler)(&self.context, &self.compiled.checked_text, options.trim_end())?
            }
        };
        self.kernel(kept.insert(program), index)
    }

    fn kernel(&self, program: &Program, index: usize) -> Result<Kernel> {
        Kernel::named(program, KERNEL_PREFIX, &self.compiled.checks[index].kernel)
    }
}
