//! The OpenCL C front end of `clhpp`. Use it through `clhpp`.
//!
//! Text is lexed, preprocessed and parsed into one typed tree. [`scan`] reads the kernels' signatures
//! from that tree. [`compile`] proves what it can of their bodies, and prints them as OpenCL C in which
//! nothing is undefined. `README.md` says why that text is safe to run.

mod diagnostic;
mod error;
mod flow;
mod lex;
pub mod limits;
mod parse;
mod preprocess;
mod print;
mod prove;
mod request;
mod safe;
mod signature;
mod tree;

pub use diagnostic::{Diagnostic, Help};
pub use lex::keywords::is_keyword;
pub use request::{Request, Source};
pub use safe::compile::Safe;
pub use signature::model::{
    Data, Element, Field, Gate, Kernel, Mapping, Module, Parameter, Passing, Record,
};
pub use tree::numeric::{Numeric, Scalar};
pub use tree::types::{Object, Space};

/// Reads the signatures of a source's kernels.
pub fn scan(request: &Request) -> Result<Module, Vec<Diagnostic>> {
    on_own_stack(|| signature::scan::scan(request))
}

/// Proves and prints the `kernels` of a module. There is a diagnostic for each one that is refused.
pub fn compile(module: &Module, kernels: &[&Kernel]) -> Result<Safe, Vec<Diagnostic>> {
    on_own_stack(|| safe::compile::compile(module, kernels))
}

/// Like [`compile`], but leaves out the kernels that are refused, and returns a diagnostic for each.
pub fn compile_accepted(
    module: &Module,
    kernels: &[&Kernel],
) -> Result<(Safe, Vec<Diagnostic>), Vec<Diagnostic>> {
    let (mut kernels, mut refusals) = (kernels.to_vec(), Vec::<Diagnostic>::new());
    while !kernels.is_empty() {
        match compile(module, &kernels) {
            Ok(safe) => return Ok((safe, refusals)),
            Err(errors) if errors.iter().any(|it| it.kernel.is_none()) => return Err(errors),
            Err(errors) => refusals.extend(errors),
        }
        kernels.retain(|kernel| refusals.iter().all(|it| it.kernel.as_ref() != Some(&kernel.name)));
    }
    Ok((Safe::default(), refusals))
}

/// Prints `kernels` as they were read, with no defences and under their own names.
pub fn print(module: &Module, kernels: &[&Kernel]) -> Result<String, Vec<Diagnostic>> {
    on_own_stack(|| safe::source::Source::read(module, kernels).map(|source| source.plain_text()))
}

/// Each text that drivers may make of a module by preprocessing it, with a space between tokens.
pub fn expand(module: &Module) -> Result<Vec<String>, Vec<Diagnostic>> {
    on_own_stack(|| safe::source::expand(module))
}

/// The stages recurse as deep as the [`limits`] allow, whatever stack the caller has.
fn on_own_stack<T: Send>(
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).map_err(|error| {
            let message = format!("cannot start a thread to read the source: {error}");
            vec![Diagnostic {
                file: String::new(),
                line: 0,
                column: 0,
                message,
                help: None,
                kernel: None,
            }]
        })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
