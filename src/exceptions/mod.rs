//! Reports errors as exceptions, as `CL_HPP_ENABLE_EXCEPTIONS` does in C++. It needs the feature
//! `exceptions`.
//!
//! The feature only adds this module, whose traits give each getter a form that throws. Inside
//! [`catch`], a throw prints nothing and becomes the [`Error`] that `catch` returns. Anywhere else,
//! it is a panic that reports the error's message at the caller's line.
//!
//! ```
//! use clhpp::exceptions::*;
//! use clhpp::{Context, Device, info::device};
//!
//! let name = catch(|| Device::get_default().or_throw().info::<device::Name>())?;
//! let error = catch(|| Context::new(&[]).or_throw()).unwrap_err();
//! assert_eq!(error.kind(), clhpp::ErrorKind::InvalidInput);
//! # Ok::<(), clhpp::Error>(())
//! ```

mod getters;

pub use getters::*;

use crate::error::{Error, Result};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

thread_local! {
    /// How many calls of `catch` this thread is in.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Private, so that no other panic can pass for a throw.
struct Thrown(Error);

/// Runs `body`, and returns what it throws on this thread as an error. Other panics pass through.
///
/// With `panic = "abort"` nothing can be caught, so a throw prints its message and aborts.
pub fn catch<T>(body: impl FnOnce() -> T) -> Result<T> {
    DEPTH.set(DEPTH.get() + 1);
    // A throw leaves the same state behind as returning the error with `?` would.
    let outcome = catch_unwind(AssertUnwindSafe(body));
    DEPTH.set(DEPTH.get() - 1);
    outcome.map_err(|payload| match payload.downcast::<Thrown>() {
        Ok(thrown) => thrown.0,
        Err(other) => resume_unwind(other),
    })
}

/// Throws `error` to the nearest [`catch`] on this thread.
///
/// # Panics
/// It panics if this thread is not inside a `catch`.
#[cold]
#[track_caller]
pub fn throw(error: Error) -> ! {
    if cfg!(panic = "unwind") && DEPTH.get() > 0 {
        resume_unwind(Box::new(Thrown(error)));
    }
    panic!("{error}")
}

/// Turns a result into its value or a [`throw`].
pub trait OrThrow<T>: private::Sealed {
    /// Returns the value, or throws the error.
    #[track_caller]
    fn or_throw(self) -> T;
}

mod private {
    pub trait Sealed {}
}

impl<T, E> private::Sealed for Result<T, E> {}

impl<T, E: Into<Error>> OrThrow<T> for Result<T, E> {
    #[inline]
    fn or_throw(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => throw(error.into()),
        }
    }
}
