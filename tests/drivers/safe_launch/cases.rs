//! The files of kernels in `tests/support/kernels/safe`. CI also runs their launches under Oclgrind.

use safe_launches::cases::{file, try_file};
use safe_launches::launch::Launcher;

use crate::rig::*;

fn holds(name: &str) -> clhpp::Result<()> {
    if Rig::with_images()?.is_some() {
        let (failures, count) = try_file(&Launcher::new()?, &file(name), false);
        assert!(failures.is_empty() && count > 0, "{}", failures.join("\n\n"));
    }
    Ok(())
}

#[test]
fn usual_shapes_launch_on_exactly_the_smallest_buffers() -> clhpp::Result<()> {
    holds("shapes.cl")
}

#[test]
fn kernels_that_only_look_safe_are_refused() -> clhpp::Result<()> {
    holds("traps.cl")
}
