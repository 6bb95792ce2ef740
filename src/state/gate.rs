//! Asking what an object's platform has: a version, a function or a fault. A symbol in the library
//! says nothing about the driver behind it.

use super::platform::{PlatformState, all_in_use_have, faults_in_use};
use crate::error::{Result, ensure, error};
use crate::loader::{Function, Optional, RawPlatform, all_platforms_have};
use crate::values::Version;
use crate::workarounds::Fault;

/// Something that belongs to a platform.
pub(crate) trait OnPlatform {
    /// Whether it is a context or lives in one, so that the summary of the platforms in use covers it.
    const IN_CONTEXT: bool;

    fn platform_state(&self) -> Result<&'static PlatformState>;

    /// The handle, if this is a platform or a device. Only those can be simulated.
    #[cfg(feature = "testing")]
    fn platform_or_device(&self) -> crate::loader::call::Raw {
        std::ptr::null_mut()
    }

    /// Whether the platform has `version` of OpenCL.
    #[inline]
    fn platform_has(&self, version: Version) -> Result<bool> {
        Ok(surely_has::<Self>(version) || self.platform_state()?.version >= version)
    }
}

/// Whether the library and the platform of any `T` have `version`, which takes one comparison.
#[inline(always)]
fn surely_has<T: OnPlatform + ?Sized>(version: Version) -> bool {
    if T::IN_CONTEXT { all_in_use_have(version) } else { all_platforms_have(version) }
}

impl OnPlatform for RawPlatform {
    const IN_CONTEXT: bool = false;

    fn platform_state(&self) -> Result<&'static PlatformState> {
        PlatformState::of(*self)
    }

    #[cfg(feature = "testing")]
    fn platform_or_device(&self) -> crate::loader::call::Raw {
        self.as_raw()
    }
}

impl<F> Optional<F> {
    /// # Safety
    /// [`on`](Self::on) must be known to succeed for the object that the function gets.
    #[inline(always)]
    pub unsafe fn unchecked(self) -> Function<F> {
        // SAFETY: `on` succeeds only if the library has the function.
        Function { name: self.name, pointer: unsafe { self.pointer.unwrap_unchecked() } }
    }

    /// The function, if the library and the platform of `object` both have it.
    #[inline(always)]
    pub fn on<T: OnPlatform>(self, object: &T) -> Result<Function<F>> {
        let Self { name, since, pointer } = self;
        #[cfg(feature = "testing")]
        if !T::IN_CONTEXT {
            crate::loader::simulated::refuse(object.platform_or_device(), name)?;
        }
        if since == Version::V1_0 || !surely_has::<T>(since) {
            require(&|| object.platform_state(), name, since, pointer.is_some())?;
        }
        // SAFETY: a version later than 1.0 is counted only if the library has all its functions, and
        // `require` fails without this one.
        Ok(Function { name, pointer: unsafe { pointer.unwrap_unchecked() } })
    }
}

#[cold]
#[inline(never)]
fn require(
    platform: &dyn Fn() -> Result<&'static PlatformState>,
    name: &'static str,
    since: Version,
    in_library: bool,
) -> Result<()> {
    let short = |version: Version| format!("{}.{}", version.major(), version.minor());
    let found = if since == Version::V1_0 { since } else { platform()?.version };
    let error = if found < since {
        error!(
            Unsupported,
            "{name} needs OpenCL {}; the platform has {}",
            short(since),
            short(found)
        )
    } else if !in_library {
        error!(Unsupported, "the OpenCL library lacks {name}, of OpenCL {}", short(since))
    } else {
        return Ok(());
    };
    Err(error.in_call(name))
}

impl Fault {
    /// Whether any context is of a driver with this fault. It is one load and one test.
    #[inline(always)]
    pub fn is_in_use(self) -> bool {
        faults_in_use() & self.bit() != 0
    }

    /// Whether the driver of `object` has this fault.
    #[inline(always)]
    pub fn affects<T: OnPlatform>(self, object: &T) -> Result<bool> {
        Ok((!T::IN_CONTEXT || self.is_in_use()) && object.platform_state()?.has(self))
    }

    /// An `Unsupported` error with the fault's sentence, if the driver of `object` has it.
    #[inline]
    pub fn refuse_on(self, object: &impl OnPlatform) -> Result<()> {
        ensure!(
            !self.affects(object)?,
            Unsupported,
            "this version of the driver {}",
            self.sentence()
        );
        Ok(())
    }
}
