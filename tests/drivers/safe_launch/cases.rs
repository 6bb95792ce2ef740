//! The files of kernels in `tests/support/kernels/safe`. CI also runs them under Oclgrind.

use safe_launches::cases::{self, Report};

fn holds(name: &str) -> safe_launches::Result<()> {
    let Report { count, failures, lacking } = cases::try_all(&cases::read(&cases::file(name))?)?;
    assert!(failures.is_empty() && count > 0, "{}", failures.join("\n\n"));
    if !lacking.is_empty() {
        harness::skip(format_args!("some cases need {}", lacking.join(", ")));
    }
    Ok(())
}

#[test]
fn kernels_that_drivers_miscompile_give_their_right_results() {
    // Some of them crash a driver if their defence is lost.
    harness::isolated(&[], || holds("holes.cl").unwrap());
}

#[test]
fn idioms_of_real_projects_give_their_right_results() -> safe_launches::Result<()> {
    holds("idioms.cl")
}

#[test]
fn usual_shapes_run_on_exactly_the_smallest_buffers() -> safe_launches::Result<()> {
    holds("shapes.cl")
}

#[test]
fn kernels_that_only_look_safe_are_refused_or_fault() -> safe_launches::Result<()> {
    holds("traps.cl")
}
