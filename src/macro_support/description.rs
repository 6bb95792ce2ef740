//! Builds a module's source, and tells its programs from others.

use super::options::{definitions, options_of};
use crate::error::{Result, ensure, error};
use crate::handle::ProgramParts;
use crate::handle::objects::{Context, Program};
use crate::info::program;
use crate::safe_launch::options::bare;
use crate::state::table;

/// What every module's fingerprint starts with.
const FINGERPRINT_PREFIX: &str = "clhpp_signatures_";

/// What is known at run time of one module, or of one instance of a generic module.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// The module's name.
    pub name: &'static str,
    /// The text for the driver.
    pub source: &'static str,
    /// How many bytes at its end declare each kernel again, as the launcher has it.
    pub checks_length: usize,
    /// The name of a function in the text, which is made from a hash of the signatures.
    pub fingerprint: &'static str,
    /// The macros that the text starts by defining, with their values.
    pub defines: &'static [(&'static str, &'static str)],
    /// The names that it starts by undefining.
    pub undefined: &'static [&'static str],
}

impl Description {
    /// The source, built for every device of `context`.
    #[inline]
    pub fn build(&self, context: &Context, options: &str) -> Result<Program> {
        self.ensure_not_overridden(options)?;
        let program = Program::from_source(context, self.source)?;
        program.build(options).map(|()| program)
    }

    /// Fails if the source would silently override one of `options`.
    #[inline]
    fn ensure_not_overridden(&self, options: &str) -> Result<()> {
        for (name, value) in definitions(options) {
            let own = match self.defines.iter().rfind(|define| bare(define.0) == bare(&name)) {
                Some((_, own)) if own.trim().replace('"', "") == value => continue,
                Some((_, own)) => format!("defines it as `{own}`"),
                None if self.undefined.contains(&bare(&name)) => "undefines it".to_owned(),
                None => continue,
            };
            return Err(error!(
                InvalidInput,
                "the option `-D {name}={value}` would have no effect, because `mod {}` {own} in `kernels!`",
                self.name
            ));
        }
        Ok(())
    }

    /// Fails unless the kernels of `program` have the module's signatures, as far as can be known.
    #[inline]
    pub fn ensure_own(&self, program: &Program) -> Result<()> {
        let cached = table::find(program.as_raw()).and_then(|record| {
            record.with_attached(|it: &mut ProgramParts| it.cached_source.clone())?
        });
        // Drivers differ on what they answer for a program that has no source.
        let source =
            cached.or_else(|| program.get_info::<program::Source>().ok()).unwrap_or_default();
        let binaries = match &*source {
            "" => program.get_info::<program::Binaries>().unwrap_or_default(),
            _ => Vec::new(),
        };
        let holds = |name: &str| {
            source.contains(name)
                || binaries
                    .iter()
                    .flat_map(|binary| binary.utf8_chunks())
                    .any(|chunk| chunk.valid().contains(name))
        };
        if holds(self.fingerprint) {
            if self.defines.is_empty() && self.undefined.is_empty() {
                return Ok(());
            }
            return options_of(program)?
                .iter()
                .try_for_each(|options| self.ensure_not_overridden(options));
        }
        ensure!(
            !holds(FINGERPRINT_PREFIX),
            InvalidInput,
            "the program was built from another module than `{}`, whose kernels have other signatures",
            self.name
        );
        if source.is_empty() { Ok(()) } else { self.ensure_same_signatures(program, &source) }
    }

    /// Has the driver compile `source`, which no module made, together with this module's checks.
    #[inline]
    fn ensure_same_signatures(&self, program: &Program, source: &str) -> Result<()> {
        let checks = &self.source[self.source.len() - self.checks_length..];
        let context = program.get_info::<program::Context>()?;
        let probe = Program::from_source(&context, &[source, "\n\n", checks].concat())?;
        let options = options_of(program)?.into_iter().max_by_key(String::len).unwrap_or_default();
        probe.build(&options).map_err(|cause| {
            error!(
                InvalidInput,
                "the program's kernels do not have the signatures of `mod {}`: {cause}", self.name
            )
        })
    }
}
