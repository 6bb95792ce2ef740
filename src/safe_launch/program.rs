//! Safe kernels whose source is known only at run time.

use super::build::{self, Built, Compiler};
use super::jit::{self, refusal};
use super::kernel::PrintedKernel;
use super::options::Options;
use crate::error::{Result, ensure, error};
use crate::object::kernel::safe_arg::{Argument, Kind};
use crate::object::kernel::signature::{Shape, is_built_in};
use crate::{AnyArg, Context, EnqueueArgs, Kernel, Target};
use clhpp_front::{Data, Diagnostic, Help, Module, Object, Parameter, Passing, Request, Space};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// A program that is checked and built at run time, and whose kernels launch without `unsafe`. It
/// needs the feature `jit`.
///
/// Its kernels have the [guarantee](crate::manual::safe_launches) of a `safe mod`.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, EnqueueArgs, SafeProgram};
///
/// let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
/// let source = "kernel void map(global float *x, float a) { size_t i = get_global_id(0); x[i] = BODY; }";
/// let kernel = SafeProgram::build(context, source, "-D BODY=a*x[i]+1")?.kernel("map")?;
///
/// let x = Buffer::from_slice(context, &[1.0_f32, 2.0])?;
/// kernel.launch(EnqueueArgs::new(queue, 2), &[(&x).into(), 10.0_f32.into()])?;
/// assert_eq!(x.read_to_vec(queue)?, [11.0, 21.0]);
/// # Ok::<(), clhpp::Error>(())
/// ```
pub struct SafeProgram {
    built: Arc<Built>,
    module: Module,
    /// For each check of `built`.
    checked_accesses: Vec<Vec<String>>,
    /// Each names its kernel.
    refusals: Vec<Diagnostic>,
}

/// A kernel of a [`SafeProgram`]. Threads may share it, and it may outlive its program.
pub struct SafeKernel {
    kernel: PrintedKernel,
    name: String,
    parameters: Vec<Expected>,
    checked_accesses: Vec<String>,
}

static_assertions::assert_impl_all!(SafeProgram: Send, Sync);
static_assertions::assert_impl_all!(SafeKernel: Send, Sync);

/// What the source declares for one parameter.
struct Expected {
    passing: Passing,
    /// The built-in type that it is or points to. `None` for a struct, and for `void`.
    type_name: Option<String>,
    /// The size of that type or struct.
    size: Option<usize>,
    /// For messages.
    declaration: String,
}

impl SafeProgram {
    /// Checks `source`, and builds the printed text for every device of `context`. The options may
    /// hold `-D`, `-U` and `-I`, and those that a safe module takes.
    ///
    /// # Errors
    /// It returns `InvalidInput`, with the line, if the source is wrong or none of its kernels can be
    /// launched safely. If only some cannot, [`kernel`](Self::kernel) gives their errors.
    pub fn build(context: &Context, source: &str, options: &str) -> Result<Self> {
        Self::new(context, source, options, build::directly())
    }

    /// Works like [`build`](Self::build), but takes the binaries from `cache` if it has them, and
    /// otherwise stores them there. It also says which of the two it did.
    #[cfg(feature = "cache")]
    pub fn build_cached(
        context: &Context,
        cache: &crate::engine::ProgramCache,
        source: &str,
        options: &str,
    ) -> Result<(Self, crate::engine::CacheOutcome)> {
        build::through(cache, |compiler| Self::new(context, source, options, compiler))
    }

    /// Works like [`build`](Self::build), but the driver gets what `edit` makes of each printed text.
    /// The crate's own tests use it to show that each defence is needed. It is not part of the API.
    ///
    /// # Safety
    /// The edited text must be as safe to launch as the printed one.
    #[doc(hidden)]
    pub unsafe fn build_edited(
        context: &Context,
        source: &str,
        options: &str,
        edit: impl Fn(&str) -> String + Send + Sync + RefUnwindSafe + UnwindSafe + 'static,
    ) -> Result<Self> {
        let directly: Compiler = build::directly();
        let edited: Compiler =
            Box::new(move |context, text, options| directly(context, &edit(text), options));
        Self::new(context, source, options, edited)
    }

    fn new(context: &Context, source: &str, options: &str, compiler: Compiler) -> Result<Self> {
        let options = Options::parse(options)?;
        let (module, mut refusals) = scan_readable(jit::request(source.into(), &options))?;
        let (safe, more) = clhpp_front::compile_accepted(&module, &Vec::from_iter(&module.kernels))
            .map_err(|diagnostics| refusal(&diagnostics))?;
        refusals.extend(more);
        if safe.compiled.checks.is_empty() {
            ensure!(!refusals.is_empty(), InvalidInput, "the source defines no kernel");
            return Err(refusal(&refusals));
        }
        // SAFETY: this comes from the front end.
        let built = unsafe { Built::new(context, safe.compiled, options.driver, compiler) }?;
        Ok(Self { built, module, checked_accesses: safe.checked_accesses, refusals })
    }

    /// Creates the kernel `name`.
    ///
    /// # Errors
    /// It fails if the source has no such kernel, or says why that one cannot be launched safely.
    pub fn kernel(&self, name: &str) -> Result<SafeKernel> {
        let declared = self.module.kernels.iter().find(|kernel| kernel.name == name);
        let Some((index, declared)) = self.built.find(name).zip(declared) else {
            let own = self.refusals.iter().find(|it| it.kernel.as_deref() == Some(name));
            let names: String = Vec::from_iter(self.kernel_names()).join("`, `");
            return Err(own.map_or_else(
                || error!(InvalidInput, "the program has no kernel `{name}`, but it has `{names}`"),
                |own| refusal(std::slice::from_ref(own)),
            ));
        };
        Ok(SafeKernel {
            kernel: PrintedKernel::new(&self.built, index)?,
            name: name.into(),
            parameters: declared
                .parameters
                .iter()
                .map(|it| Expected::new(it, &self.module))
                .collect(),
            checked_accesses: self.checked_accesses[index].clone(),
        })
    }

    /// Returns the names of the kernels that can be launched safely.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.built.compiled.checks.iter().map(|check| &*check.kernel)
    }

    /// Returns the printed text, which the driver has compiled in place of the source.
    pub fn text(&self) -> &str {
        &self.built.compiled.text
    }
}

/// Scans a source without the kernels whose signatures cannot be read, and says why for each.
fn scan_readable(mut request: Request) -> Result<(Module, Vec<Diagnostic>)> {
    let mut diagnostics: Vec<Diagnostic> = match clhpp_front::scan(&request) {
        Ok(module) => return Ok((module, Vec::new())),
        Err(diagnostics) => diagnostics,
    };
    for diagnostic in &mut diagnostics {
        if let Some(
            Help::Define { kernel, .. } | Help::Decide { kernel } | Help::Declare { kernel },
        ) = &diagnostic.help
        {
            request.skipped.push(kernel.clone());
            diagnostic.kernel = Some(kernel.clone());
        }
    }
    let is_hopeless: bool = request.skipped.len() < diagnostics.len();
    match (!is_hopeless).then(|| clhpp_front::scan(&request)) {
        Some(Ok(module)) => Ok((module, diagnostics)),
        _ => Err(refusal(&diagnostics)),
    }
}

impl Expected {
    fn new(parameter: &Parameter, module: &Module) -> Self {
        let data = match parameter.passing {
            Passing::Value(data) | Passing::Pipe(data) => Some(data),
            Passing::Pointer(_, data) => data,
            Passing::Object(_) => None,
        };
        let (type_name, size): (Option<String>, Option<u64>) = match (parameter.passing, data) {
            (Passing::Object(object), _) => (Some(object_name(object).into()), None),
            (_, Some(Data::Numeric(numeric))) => (Some(numeric.name()), Some(numeric.size())),
            (_, Some(Data::Enum)) => (Some("int".into()), Some(4)),
            (_, Some(Data::Record(index))) => (None, Some(module.records[index].size)),
            (_, Some(Data::Mapped(_)) | None) => (None, None),
        };
        let Parameter { before_name, name, after_name, .. } = parameter;
        let declaration =
            format!("{before_name}{}{after_name}", name.as_deref().unwrap_or_default());
        Self {
            passing: parameter.passing,
            type_name,
            size: size.map(|it| it as usize),
            declaration,
        }
    }

    /// The kind comes from `argument` and not from its name, which any type may claim.
    fn takes(&self, argument: &Argument<'_>, shape: Shape) -> bool {
        let (given, fits): (Option<&str>, bool) = match (self.passing, argument.0, shape) {
            (Passing::Value(_), Kind::Value(bytes), Shape::Value(name)) => {
                (Some(name), Some(bytes.len()) == self.size)
            }
            (Passing::Pointer(Space::Local, _), Kind::Local { .. }, Shape::Local(name))
            | (
                Passing::Pointer(Space::Global | Space::Constant, _),
                Kind::Buffer { .. } | Kind::Null,
                Shape::Global(name),
            ) => {
                (name, name.and(self.size).is_none_or(|size| argument.size().is_multiple_of(size)))
            }
            (Passing::Object(Object::Sampler), Kind::Sampler(_), _) => (None, true),
            (Passing::Object(_), Kind::Image { .. }, Shape::Image(name)) => (Some(name), true),
            _ => return false,
        };
        fits && match (self.type_name.as_deref(), given) {
            (_, None) => true,
            // `cl_half` is a `ushort`, so that is how C hosts hold halves.
            (Some(own), Some(given)) => {
                own == given
                    || own
                        .strip_prefix("half")
                        .is_some_and(|it| given.strip_prefix("ushort") == Some(it))
            }
            (None, Some(given)) => self.size.is_none() || !is_built_in(given),
        }
    }
}

fn object_name(object: Object) -> &'static str {
    match object {
        Object::Image1D => "image1d_t",
        Object::Image1DBuffer => "image1d_buffer_t",
        Object::Image1DArray => "image1d_array_t",
        Object::Image2D => "image2d_t",
        Object::Image2DArray => "image2d_array_t",
        Object::Image3D => "image3d_t",
        Object::Sampler => "sampler_t",
        Object::DeviceCommandQueue => "queue_t",
    }
}

impl SafeKernel {
    /// Launches the kernel on a queue, or records it in a command buffer.
    ///
    /// # Errors
    /// It returns `InvalidInput`, and enqueues nothing, if the arguments do not have the number and the
    /// types of the parameters, or if a work-item is sure to go out of bounds. If one does so as the
    /// kernel runs, the next wait or read returns [`KernelFault`](crate::ErrorKind::KernelFault).
    pub fn launch<Q: Target>(
        &self,
        range: EnqueueArgs<Q>,
        arguments: &[AnyArg<'_>],
    ) -> Result<Q::Output> {
        let arguments: Vec<Argument> = self.typed(arguments)?;
        // SAFETY: the arguments have been compared with the parameters.
        unsafe { self.kernel.launch(range, &arguments) }
    }

    /// Returns the accesses that the kernel checks as it runs even when its launch is proved, such as
    /// `` `x[col[j]]` at <source>:6 ``.
    pub fn checked_accesses(&self) -> &[String] {
        &self.checked_accesses
    }

    /// Returns a kernel of the same program, for queries such as its work-group size.
    pub fn for_queries(&self) -> Result<Kernel> {
        self.kernel.for_queries()
    }

    fn typed<'a>(&self, arguments: &'a [AnyArg<'_>]) -> Result<Vec<Argument<'a>>> {
        let (name, declared, given) = (&self.name, self.parameters.len(), arguments.len());
        ensure!(
            declared == given,
            InvalidInput,
            "kernel `{name}` takes {declared} arguments, not {given}"
        );
        let (mut typed, mut shapes) = (Vec::with_capacity(given), Vec::<Shape>::new());
        for (index, (any, expected)) in arguments.iter().zip(&self.parameters).enumerate() {
            shapes.clear();
            (any.describe)(&mut shapes);
            let (Some(argument), &[shape]) = (any.argument().for_safe_launch(), &shapes[..]) else {
                return Err(error!(
                    InvalidInput,
                    "argument {index} of kernel `{name}` is SVM, USM, a pipe, a queue or a tuple, which a safe \
                     launch does not take"
                ));
            };
            ensure!(
                expected.takes(&argument, shape),
                InvalidInput,
                "argument {index} of kernel `{name}` is `{}`, which this `{shape}` does not fit",
                expected.declaration
            );
            typed.push(argument);
        }
        Ok(typed)
    }
}

impl fmt::Debug for SafeProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SafeProgram ")?;
        f.debug_list().entries(self.kernel_names()).finish()
    }
}

impl fmt::Debug for SafeKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SafeKernel").field(&self.name).finish()
    }
}
