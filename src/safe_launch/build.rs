//! The programs that a driver builds from printed text.

use crate::error::{Error, Result};
use crate::handle::{Context, Kernel, Program};
use crate::loader::lock;
use crate::values::Status;
use crate::workarounds::printed_text;
use clhpp_check::Compiled;
use clhpp_check::protocol::{FIRST_AXIS, KERNEL_PREFIX, MEETS_PROOF, WANTED_PREFIX};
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

/// One of the ways to build the checked text.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// Whether it only confines the accesses that are proved.
    pub meets_proof: bool,
    /// The axis that its launches swap with the first, or 0.
    pub first_axis: usize,
}

impl Variant {
    pub const COUNT: usize = 6;

    pub fn index(self) -> usize {
        self.first_axis * 2 + usize::from(self.meets_proof)
    }

    /// Each ends with a space.
    fn options(self) -> String {
        let trust = self.meets_proof.then(|| format!("-D{MEETS_PROOF} "));
        let swap = (self.first_axis > 0).then(|| format!("-D{FIRST_AXIS}={} ", self.first_axis));
        trust.into_iter().chain(swap).collect()
    }
}

/// The printed kernels of one source, in one context.
pub(crate) struct Built {
    pub compiled: Arc<Compiled>,
    pub context: Context,
    /// The program of the proved forms. It cannot be built again while it has a kernel.
    pub program: Program,
    options: String,
    compiler: Compiler,
    /// For each kernel the program of each [`Variant`], once a launch has needed it.
    checked: Box<[[Mutex<Option<Program>>; Variant::COUNT]]>,
}

impl Built {
    /// `options` are [`Options::driver`](super::options::Options::driver).
    ///
    /// # Safety
    /// `compiled` must come from the front end.
    pub unsafe fn new(
        context: &Context,
        compiled: Compiled,
        options: String,
        compiler: Compiler,
    ) -> Result<Arc<Self>> {
        let options: String = printed_text::options_for(context, options)?;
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

    /// A kernel of the checked text.
    #[cold]
    pub(super) fn checked_kernel(&self, index: usize, variant: Variant) -> Result<Kernel> {
        let kept: &mut Option<Program> = &mut lock(&self.checked[index][variant.index()]);
        let program: Program = match kept.take() {
            Some(program) => program,
            None => {
                let name = &self.compiled.checks[index].kernel;
                let options =
                    format!("-D{WANTED_PREFIX}{name} {}{}", variant.options(), self.options);
                (self.compiler)(&self.context, &self.compiled.checked_text, options.trim_end())?
            }
        };
        self.kernel(kept.insert(program), index)
    }

    fn kernel(&self, program: &Program, index: usize) -> Result<Kernel> {
        Kernel::named(program, KERNEL_PREFIX, &self.compiled.checks[index].kernel)
    }
}
