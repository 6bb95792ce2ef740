//! Errors as exceptions, as under `CL_HPP_ENABLE_EXCEPTIONS`. Feature `exceptions`.
//!
//! The feature only adds this module. Outside [`catch`], a throw is a panic with the error's message
//! at the caller's line. Inside, it is silent and arrives as the [`Error`].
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

use crate::handle::objects::*;
use crate::image_kind::ImageKind;
use crate::info::{Param, SubGroupParam, subject};
use crate::{Error, Image, Pipe, Result};
use bytemuck::Pod;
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
/// If there is none.
#[cold]
#[track_caller]
pub fn throw(error: Error) -> ! {
    if cfg!(panic = "unwind") && DEPTH.get() > 0 {
        resume_unwind(Box::new(Thrown(error)));
    }
    panic!("{error}")
}

/// Turns a result into its value or a [`throw`].
///
/// ```
/// use clhpp::exceptions::OrThrow;
///
/// assert!(!clhpp::Platform::all().or_throw().is_empty());
/// ```
pub trait OrThrow<T> {
    /// The value. An error is thrown.
    #[track_caller]
    fn or_throw(self) -> T;
}

impl<T, E: Into<Error>> OrThrow<T> for Result<T, E> {
    #[inline]
    fn or_throw(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => throw(error.into()),
        }
    }
}

/// `throwing! { [generics] Object: info = get_info<Bound>(parameters); }`
macro_rules! throwing {
    ($(
        [$($generics:tt)*] $object:ty: $name:ident = $getter:ident<$bound:path>($($parameter:ident: $ty:ty),*);
    )*) => {$(
        impl<$($generics)*> $object {
            #[doc = concat!(
                "[`", stringify!($getter), "`](Self::", stringify!($getter),
                "), which [throws](crate::exceptions) its error. Feature `exceptions`."
            )]
            #[inline]
            #[track_caller]
            pub fn $name<P: $bound>(&self $(, $parameter: $ty)*) -> P::Value {
                $crate::exceptions::OrThrow::or_throw(self.$getter::<P>($($parameter),*))
            }
        }
    )*};
}

pub(crate) use throwing;

throwing! {
    [] Platform: info = get_info<Param<Platform>>();
    [] Device: info = get_info<Param<Device>>();
    [] Context: info = get_info<Param<Context>>();
    [] CommandQueue: info = get_info<Param<CommandQueue>>();
    [] DeviceCommandQueue: info = get_info<Param<CommandQueue>>();
    [] Memory: info = get_info<Param<Memory>>();
    [K: ImageKind] Image<K>: image_info = get_image_info<Param<subject::Image>>();
    [T: Pod] Pipe<T>: pipe_info = get_pipe_info<Param<subject::Pipe>>();
    [] Sampler: info = get_info<Param<Sampler>>();
    [] Program: info = get_info<Param<Program>>();
    [] Program: build_info = get_build_info<Param<subject::ProgramBuild>>(device: &Device);
    [] Kernel: info = get_info<Param<Kernel>>();
    [] Kernel: arg_info = get_arg_info<Param<subject::KernelArg>>(index: u32);
    [] Kernel: work_group_info = get_work_group_info<Param<subject::KernelWorkGroup>>(device: &Device);
    [] Kernel: sub_group_info = get_sub_group_info<SubGroupParam>(device: &Device, input: P::Input);
    [] Event: info = get_info<Param<Event>>();
    [] Event: profiling_info = get_profiling_info<Param<subject::EventProfiling>>();
}
