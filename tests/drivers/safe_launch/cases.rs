//! The files of kernels in `tests/support/kernels/safe`. CI also runs them under Oclgrind.

use safe_launches::cases::{self, Report};
use std::time::Duration;

/// The cases use the default context, which would show their faults to other tests too.
fn holds(name: &str) {
    harness::isolated_for(Duration::from_secs(1200), || {
        let text = cases::read(&cases::file(name)).unwrap();
        let Report { count, failures, lacking } = cases::try_all(&text).unwrap();
        assert!(failures.is_empty() && count > 0, "{}", failures.join("\n\n"));
        if !lacking.is_empty() {
            harness::skip(format_args!("some cases need {}", lacking.join(", ")));
        }
    });
}

#[test]
fn kernels_that_drivers_miscompile_give_their_right_results() {
    holds("holes.cl");
}

#[test]
fn idioms_of_real_projects_give_their_right_results() {
    holds("idioms.cl");
}

#[test]
fn usual_shapes_run_on_exactly_the_smallest_buffers() {
    holds("shapes.cl");
}

#[test]
fn kernels_that_only_look_safe_are_refused_or_fault() {
    holds("traps.cl");
}
