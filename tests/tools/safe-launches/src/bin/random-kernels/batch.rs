//! Runs the kernels of a few seeds as one program, in this process.

use clhpp::{Kernel, Program, SafeProgram};
use clhpp_front::Module;
use safe_launches::Result;
use safe_launches::launch::Launch;
use safe_launches::random::{Case, Class};
use safe_launches::runner::{Outcome, Runner};
use safe_launches::source::Source;

use crate::defences;
use crate::options::Options;

/// Starts the results of a kernel that went wrong.
pub const FAILED: &str = "FAILED:";

/// Stands for the results of a kernel that the crate refuses for a fault of the driver.
pub const UNSUPPORTED: &str = "unsupported";

struct Batch {
    runner: Runner,
    module: Module,
    safe: SafeProgram,
    /// Under Oclgrind, the well-defined kernels as they were written.
    unchecked: Option<Program>,
}

/// FNV-1a, which is the same for every version of Rust.
fn digest(contents: &[Vec<u8>]) -> u32 {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    contents.iter().flatten().fold(0x811c_9dc5, step)
}

fn source<'a>(cases: impl Iterator<Item = &'a Case>) -> Source {
    Source::new(cases.map(|case| &*case.text).collect::<String>())
}

impl Batch {
    /// A word for each launch.
    fn results(&mut self, case: &Case) -> Result<String> {
        let words = case.launches.iter().enumerate().map(|(index, launch)| {
            self.result(case, launch).map_err(|error| format!("launch {index}: {error}"))
        });
        Ok(words.collect::<std::result::Result<Vec<String>, String>>()?.join(" "))
    }

    fn result(&mut self, case: &Case, launch: &str) -> Result<String> {
        let launch = Launch::parse(&self.module, &case.name, launch)?;
        let outcome: Outcome = self.runner.run(&self.safe.kernel(&case.name)?, &launch)?;
        if let Some(program) = self.unchecked.as_ref().filter(|_| case.class == Class::Defined) {
            let unchecked =
                self.runner.run_unchecked(&Kernel::new(program, &case.name)?, &launch)?;
            match (&outcome, unchecked) {
                (Outcome::Ran(safe), Ok(plain)) if *safe == plain => {}
                (Outcome::Ran(_), Ok(_)) => {
                    return Err("the unchecked kernel's result differs".into());
                }
                (Outcome::Ran(_), Err(report)) => {
                    return Err(format!("no fault for: {report}").into());
                }
                (_, Ok(_)) => return Err(format!("Oclgrind finds nothing, but {outcome:?}").into()),
                (_, Err(_)) => {}
            }
        }
        Ok(match outcome {
            Outcome::Refused(_) => "refused".into(),
            _ if case.class == Class::Racy => "raced".into(),
            Outcome::Faulted(_) => "faulted".into(),
            Outcome::Ran(contents) => format!("{:08x}", digest(&contents)),
        })
    }
}

pub fn run(options: &Options) -> Result<()> {
    let cases: Vec<Case> = options.seeds.clone().map(Case::new).collect();
    let (runner, all) = (Runner::new()?, source(cases.iter()));
    let defined = source(cases.iter().filter(|case| case.class == Class::Defined));
    let has_unchecked = runner.is_on_oclgrind() && !defined.text.is_empty();
    let mut batch = Batch {
        module: all.scan()?,
        safe: match &options.without {
            Some(defence) => defences::build_without(defence, &all)?,
            None => runner.build(&all)?,
        },
        unchecked: has_unchecked.then(|| runner.build_unchecked(&defined)).transpose()?,
        runner,
    };
    for (seed, case) in options.seeds.clone().zip(&cases) {
        match batch.results(case) {
            Ok(results) => println!("{seed} {results}"),
            Err(error) if error.to_string().contains("this version of the driver") => {
                println!("{seed} {UNSUPPORTED}")
            }
            Err(error) => println!("{seed} {FAILED} {}", error.to_string().replace('\n', " ")),
        }
    }
    Ok(())
}
