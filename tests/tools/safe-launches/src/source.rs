//! OpenCL C with its options, which can be built as a safe program or as a plain one.

use clhpp::{Context, Program, SafeProgram};
use clhpp_front::{Module, Request, Safe};

use crate::Result;

/// What a program is built from.
#[derive(Clone, Debug)]
pub struct Source {
    /// The OpenCL C.
    pub text: String,
    /// Build options, each of which is one word.
    pub options: Vec<String>,
}

impl Source {
    /// `text` with no options.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), options: Vec::new() }
    }

    /// The signatures of its kernels.
    pub fn scan(&self) -> Result<Module> {
        let source =
            clhpp_front::Source::Inline { text: self.text.clone(), name: "source".into(), line: 1 };
        let settings: Request = scanner::with_options("".into(), self.options.clone());
        let request = Request { source, takes_options: false, ..settings };
        Ok(clhpp_front::scan(&request).map_err(|mut errors| errors.remove(0))?)
    }

    /// Proves and prints all its kernels, with no driver.
    pub fn compile(&self) -> Result<Safe> {
        Ok(scanner::compile_all(&self.scan()?).map_err(|mut errors| errors.remove(0))?)
    }

    /// Builds it for safe launches.
    pub fn build_safe(&self, context: &Context) -> clhpp::Result<SafeProgram> {
        SafeProgram::build(context, &self.text, &self.options.join(" "))
    }

    /// Gives it to the driver as it is.
    pub fn build_plain(&self, context: &Context) -> clhpp::Result<Program> {
        let program = Program::from_source(context, &self.text)?;
        program.build(&self.options.join(" ")).map(|()| program)
    }
}
