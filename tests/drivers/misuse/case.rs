//! Running code that might kill its process.

use crate::rig::{Rig, alone, unless_faulty};
use clhpp::{Error, ErrorKind, Result};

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

/// Asserts an error of one of `kinds`. Which one may depend on the driver.
#[track_caller]
pub fn fails_as<T>(kinds: &[ErrorKind], result: Result<T, impl Into<Error>>) {
    eprintln!("refusal expected at {}", std::panic::Location::caller());
    let error = result.err().expect("it was accepted").into();
    assert!(kinds.contains(&error.kind()), "{:?}: {error}", error.kind());
}

/// Asserts that the crate refused an argument before the driver saw it.
#[track_caller]
pub fn invalid<T>(result: Result<T, impl Into<Error>>) {
    fails_as(&[ErrorKind::InvalidInput], result);
}

/// Asserts that the driver refused, or that the crate did so for a driver that would not.
#[track_caller]
pub fn rejected<T>(result: Result<T, impl Into<Error>>) {
    fails_as(&[ErrorKind::Driver, ErrorKind::InvalidInput], result);
}

/// For calls that drivers may accept or refuse.
#[track_caller]
pub fn returns<T, E>(_: Result<T, E>) {
    eprintln!("returned at {}", std::panic::Location::caller());
}

/// Two to the power of `bits`, or the largest power that a `usize` holds.
pub const fn two_to(bits: u32) -> usize {
    1 << if bits < usize::BITS { bits } else { usize::BITS - 1 }
}
