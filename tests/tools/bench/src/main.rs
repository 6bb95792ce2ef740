//! The same operations in C, `opencl.hpp`, `opencl3`, `ocl` and clhpp. docs/performance.md has the
//! method and the figures.

mod application;
mod builds;
mod chart;
mod conditions;
mod contender;
mod field;
mod growth;
mod instructions;
mod times;
mod with_clhpp;
mod with_native;
mod with_ocl;
mod with_opencl3;

use contender::Outcome;
use std::path::PathBuf;
use std::process::{Command, Stdio};

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => instructions::measure(None)
            .and_then(|()| times::measure())
            .and_then(|()| growth::measure())
            .and_then(|()| builds::measure()),
        ["instructions"] => instructions::measure(None),
        ["instructions", chart] => instructions::measure(Some(chart)),
        ["times"] => times::measure(),
        ["builds"] => builds::measure(),
        ["growth"] => growth::measure(),
        ["growth-run"] => growth::run_on_this_driver(),
        ["marked-run", condition] => instructions::marked_run(condition.parse()?),
        _ => Err("usage: bench [instructions [CHART.svg] | times | growth | builds]".into()),
    }
}

/// The repository.
fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

/// Builds the fake driver, and gives the path of the library.
fn fake_driver() -> Outcome<PathBuf> {
    let target = root().join("tests/tools/bench/target/fake-driver");
    let arguments = ["build", "-q", "--release", "-p", "fake-driver", "--target-dir"];
    run(Command::new("cargo").current_dir(root()).args(arguments).arg(&target))?;
    Ok(target.join("release/libfake_driver.so"))
}

/// Runs `command` for its output.
fn run(command: &mut Command) -> Outcome<String> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|why| format!("{command:?}: {why}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
