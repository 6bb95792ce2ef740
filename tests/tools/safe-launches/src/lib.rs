//! Does at run time what `safe mod` does while Rust compiles, so that many kernels can be tried quickly.

pub mod cases;
pub mod generate;
pub mod launch;
mod margins;
#[allow(missing_docs, reason = "these items are private in their own crate")]
#[path = "../../../../macros/src/prove/mod.rs"]
pub mod prove;

use clhpp::macro_support::{Check, Use};
pub use scanner::scan;

use scan::model::{Kernel, Module};
use scan::request::Request;

/// A source, with the check of each kernel or the reason why there is none.
pub struct Proved {
    /// What the scanner found.
    pub module: Module,
    /// In the order of the module's kernels.
    pub checks: Vec<Result<Check, String>>,
}

impl Proved {
    /// The error is what the scanner says of the source as a whole.
    pub fn new(mut request: Request) -> Result<Self, String> {
        request.is_safe = true;
        let module = scan::scan(&request).map_err(|refusals| refusals[0].to_string())?;
        let names: Vec<&str> = module.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        let checks =
            prove::prove(module.readings.as_ref().expect("a safe module has readings"), &names);
        let checks = checks
            .into_iter()
            .zip(names)
            .map(|(check, name)| check.map(|check| leak(name, check)))
            .collect();
        Ok(Self { module, checks })
    }

    /// The kernel of this name, and its check.
    pub fn kernel(&self, name: &str) -> Result<(&Kernel, &Check), String> {
        let mut all = self.module.kernels.iter().zip(&self.checks);
        let (kernel, check) = all
            .find(|(kernel, _)| kernel.name == name)
            .ok_or(format!("there is no kernel `{name}`"))?;
        Ok((kernel, check.as_ref().map_err(String::clone)?))
    }
}

/// The constant that the macro would write.
fn leak(kernel: &str, check: prove::Check) -> Check {
    let uses =
        check.uses.into_iter().map(|prove::Use { name, reads, writes, is_constant, align }| Use {
            name: name.leak(),
            reads,
            writes,
            is_constant,
            align: align as usize,
        });
    Check {
        kernel: kernel.to_owned().leak(),
        is_optional: false,
        operations: check.operations.leak(),
        inputs: check.inputs,
        constants: check.constants.leak(),
        messages: check
            .messages
            .into_iter()
            .map(|message| &*message.leak())
            .collect::<Vec<_>>()
            .leak(),
        uses: uses.collect::<Vec<_>>().leak(),
        required_size: check.required_size.map(|sizes| sizes.map(|size| size as usize)),
        local_bytes: check.local_bytes,
        private_bytes: check.private_bytes,
    }
}
