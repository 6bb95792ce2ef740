//! Makes the functors of a module from a table.

use super::options::{definitions, options_of};
use crate::error::{Result, error};
use crate::handle::objects::Program;
use crate::info::{build, program};
use crate::safe_launch::build::is_absent;
use crate::values::program::BuildStatus;
use crate::{KernelFunctor, KernelParam};
use std::any::Any;

/// A `KernelFunctor` on its way from the table to its field.
type AnyFunctor = Box<dyn Any>;

/// One kernel of a module.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    name: &'static str,
    is_optional: bool,
    make: fn(&Program, &str) -> Result<AnyFunctor>,
}

impl Entry {
    /// The kernel of this name, whose signature is `S`.
    pub const fn new<S: KernelParam + 'static>(name: &'static str, is_optional: bool) -> Self {
        Self {
            name,
            is_optional,
            make: |program, name| Ok(Box::new(KernelFunctor::<S>::new(program, name)?)),
        }
    }

    #[inline]
    fn functor(&self, program: &Program) -> Result<Option<AnyFunctor>> {
        let mut made = (self.make)(program, self.name);
        // A kernel's name may be a macro that an option defines.
        if made.as_ref().is_err_and(is_absent)
            && let Some(options) = options_of(program)?.first()
            && let Some((_, name)) =
                definitions(options).iter().rfind(|define| define.0 == self.name)
        {
            made = (self.make)(program, name);
        }
        match made {
            Err(error) if self.is_optional && is_absent(&error) && is_built(program)? => Ok(None),
            made => made.map(Some),
        }
    }
}

#[inline]
fn is_built(program: &Program) -> Result<bool> {
    let status = |device| program.get_build_info::<build::Status>(device).ok();
    let devices = program.get_info::<program::Devices>()?;
    Ok(devices.iter().any(|device| status(device) == Some(BuildStatus::SUCCESS)))
}

/// The functors of a table, to be taken in its order.
pub struct Functors(std::vec::IntoIter<Option<AnyFunctor>>);

impl Functors {
    /// Makes a functor for each of `entries`.
    #[inline]
    pub fn new(program: &Program, entries: &[Entry]) -> Result<Self> {
        let functors: Result<Vec<_>> = entries.iter().map(|entry| entry.functor(program)).collect();
        Ok(Self(functors?.into_iter()))
    }

    /// The next functor, if the program has its kernel.
    #[inline(never)]
    pub fn optional<S: 'static>(&mut self) -> Option<KernelFunctor<S>> {
        Some(*self.0.next()??.downcast().expect("the table has the signatures of the fields"))
    }

    /// The next functor, whose entry is not optional.
    #[inline(never)]
    pub fn required<S: 'static>(&mut self) -> KernelFunctor<S> {
        self.optional().expect("the table has an entry for each field")
    }
}

/// The kernel `name`, or an error that gives the `cause` of its absence.
#[inline]
pub fn present<'a, F>(functor: Option<&'a F>, name: &str, cause: &str) -> Result<&'a F> {
    functor.ok_or_else(|| error!(Unsupported, "this build has no kernel `{name}`: {cause}"))
}
