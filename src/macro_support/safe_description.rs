//! The macro's description of a `safe mod`, and how `-D` and `-U` change it.

use super::description::Description;
use crate::error::{Result, ensure};
use crate::safe_launch::options::Options;
use clhpp_check::Compiled;
use std::borrow::Cow;

/// One safe module, or one instance of a generic one.
#[derive(Debug)]
pub struct SafeDescription {
    /// The source as it was written.
    pub plain: Description,
    /// What `declare` says.
    pub declared: &'static [&'static str],
    /// What `skip` names.
    pub skipped: &'static [&'static str],
    /// In the order of their indices.
    pub launchers: &'static [Launcher],
    /// The kernels that have safe launchers.
    pub compiled: Compiled,
}

/// One kernel of a safe module.
#[derive(Debug)]
pub struct Launcher {
    /// Its name in the source.
    pub name: &'static str,
    /// Whether `unchecked` names it.
    pub is_unchecked: bool,
    /// Why a build may lack it. It is empty if none does.
    pub absence: &'static str,
}

impl SafeDescription {
    /// The safe kernels under `options`, and the source of the unchecked ones.
    pub(super) fn under(&self, options: &Options) -> Result<(Compiled, Cow<'static, str>)> {
        ensure!(
            options.include_directories.is_empty(),
            InvalidInput,
            "`mod {}` already holds its included files, so it takes no `-I`; add `include \"directory\";` to \
             `kernels!`",
            self.plain.name
        );
        if options.macros.is_empty() {
            return Ok((self.compiled.clone(), self.plain.source.into()));
        }
        self.compile_again(options)
    }

    #[cfg(not(feature = "jit"))]
    fn compile_again(&self, _: &Options) -> Result<(Compiled, Cow<'static, str>)> {
        Err(crate::error::error!(
            InvalidInput,
            "`-D` and `-U` could change the kernels that were proved; turn on the feature `jit` of `clhpp` to \
             check `mod {}` again at run time, or put the defines in `kernels!`",
            self.plain.name
        ))
    }

    #[cfg(feature = "jit")]
    fn compile_again(&self, options: &Options) -> Result<(Compiled, Cow<'static, str>)> {
        use crate::safe_launch::jit::refusal;
        use clhpp_front::{Kernel, Module};

        fn find<'a>(module: &'a Module, name: &str) -> Option<&'a Kernel> {
            module.kernels.iter().find(|kernel| kernel.name == name)
        }
        let (before, after) = (self.scan(&Options::default())?, self.scan(options)?);
        let mut wanted: Vec<&Kernel> = Vec::new();
        for &Launcher { name, is_unchecked, absence } in self.launchers {
            let is_safe: bool = self.compiled.checks.iter().any(|check| check.kernel == name);
            let Some(old) = find(&before, name).filter(|_| is_safe || is_unchecked) else {
                continue;
            };
            let Some(new) = find(&after, name) else {
                ensure!(
                    !absence.is_empty(),
                    InvalidInput,
                    "the options remove the kernel `{name}`"
                );
                continue;
            };
            let (old_text, new_text) = (old.prototype(true), new.prototype(true));
            ensure!(
                old.parameters.len() == new.parameters.len(),
                InvalidInput,
                "the options change `{old_text}` to `{new_text}`, which its launcher cannot call"
            );
            if let Some((was, is)) =
                old.parameters.iter().zip(&new.parameters).find(|(a, b)| a.shape != b.shape)
            {
                let what: &str =
                    if was.before_name == is.before_name { "the layout" } else { "the type" };
                return Err(crate::error::error!(
                    InvalidInput,
                    "the options change {what} of `{}{}` in kernel `{name}`, which its launcher cannot follow",
                    was.before_name,
                    was.name.as_deref().unwrap_or_default()
                ));
            }
            wanted.extend(is_safe.then_some(new));
        }
        let compiled: Compiled = match &wanted[..] {
            [] => Compiled::default(),
            wanted => {
                clhpp_front::compile(&after, wanted).map_err(|errors| refusal(&errors))?.compiled
            }
        };
        Ok((compiled, after.source.into()))
    }

    /// Reads the source again. An option takes the place of the module's own `define` or `undef`.
    #[cfg(feature = "jit")]
    fn scan(&self, options: &Options) -> Result<clhpp_front::Module> {
        use crate::safe_launch::{jit, options::bare};

        let Description { source, checks_length, defines, undefined, .. } = self.plain;
        let mut text: String = source[..source.len() - checks_length].into();
        let is_given = |name: &str| options.macros.iter().any(|it| bare(&it.0) == bare(name));
        for (name, value) in defines.iter().filter(|define| is_given(define.0)) {
            text = text.replacen(&format!("#define {name} {value}\n"), "\n", 1);
        }
        for name in undefined.iter().filter(|name| is_given(name)) {
            text = text.replacen(&format!("#undef {name}\n"), "\n", 1);
        }
        let mut request = jit::request(text, options);
        request.declared.extend(self.declared.iter().map(|it| it.to_string()));
        request.skipped.extend(self.skipped.iter().map(|it| it.to_string()));
        jit::scan(&request)
    }
}
