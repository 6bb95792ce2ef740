//! Running code that might kill its process.

use crate::rig::{Rig, alone, unless_faulty};
use clhpp::Result;

/// Runs `body` in a process of its own, and checks that the driver still works afterwards.
pub fn survive(body: impl FnOnce(&Rig) -> Result<()>) {
    alone(|| {
        let rig = Rig::new()?;
        unless_faulty(body(&rig))?;
        rig.queue.finish()?;
        assert_eq!(rig.counting(3)?.read_to_vec(&rig.queue)?, [0, 1, 2]);
        Ok(())
    });
}

/// `cases! { |rig| name => body; ... }` makes a test of each body that must [`survive`].
macro_rules! cases {
    (|$rig:ident| $($name:ident => $body:expr;)*) => {$(
        #[test]
        fn $name() {
            crate::misuse::case::survive(|$rig| {
                $body;
                Ok(())
            });
        }
    )*};
}

pub(super) use cases;

/// Asserts that the crate or the driver refused.
#[track_caller]
pub fn fails<T, E>(result: Result<T, E>) {
    eprintln!("refusal expected at {}", std::panic::Location::caller());
    assert!(result.is_err(), "it was accepted");
}

/// For calls that drivers may accept or refuse.
#[track_caller]
pub fn returns<T, E>(_: Result<T, E>) {
    eprintln!("returned at {}", std::panic::Location::caller());
}
