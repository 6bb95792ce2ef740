//! What is known about each platform, and the summary of those in use that commands test.

use super::table;
use crate::error::Result;
use crate::loader::{Raw, RawPlatform, lock, newest_callable, oldest_installed};
use crate::values::Version;
use crate::workarounds::table::{BLOCKING_FAULTS, Driver, Fault};
use std::any::Any;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, RwLock};

/// Resolved once for each platform. Platforms never go away, so neither does this.
#[derive(Debug)]
pub(crate) struct PlatformState {
    pub raw: RawPlatform,
    pub version: Version,
    faults: u128,
    /// The address of its first context, once that is in the summary.
    first_context: AtomicUsize,
    /// Builds read it, and unloading the compiler writes it.
    pub compiler: RwLock<()>,
    /// The tables of extension functions that have been looked up.
    #[cfg_attr(not(feature = "ext"), allow(dead_code))]
    pub(super) functions: Mutex<Vec<&'static (dyn Any + Send + Sync)>>,
}

impl PlatformState {
    pub fn of(raw: RawPlatform) -> Result<&'static Self> {
        if let Some(known) = of(raw.as_raw()) {
            return Ok(known);
        }
        let (version, faults) = (raw.version()?, faults_of(raw)?);
        let (first_context, compiler, functions) = Default::default();
        let new = Box::into_raw(Box::new(Self {
            raw,
            version,
            faults,
            first_context,
            compiler,
            functions,
        }));
        table::register(raw.as_raw(), &|| (new.cast_const().cast(), None));
        // Another thread may have been first.
        Ok(of(raw.as_raw()).expect("the platform is registered"))
    }

    #[inline]
    pub fn has(&self, fault: Fault) -> bool {
        self.has_any(fault.bit())
    }

    /// Whether it has one of a set of [`Fault::bit`]s.
    #[inline]
    pub fn has_any(&self, faults: u128) -> bool {
        self.faults & faults != 0
    }

    /// Called before the crate uses a context of this platform, whoever made it.
    pub fn note_context(&'static self, context: Raw) {
        if self.first_context.load(Acquire) == 0 {
            self.note_first_context(context);
        }
        if self.first_context.load(Acquire) != context.addr()
            && self.has(Fault::ForeignEventInWaitList)
        {
            widen_summary(self.version, self.faults, CHECK_EVENTS);
        }
    }

    fn note_first_context(&'static self, context: Raw) {
        /// The dispatch table of each platform in use.
        static IN_USE: Mutex<Vec<Option<usize>>> = Mutex::new(Vec::new());
        let (mut in_use, mut checks) = (lock(&IN_USE), 0);
        // Another thread may have been first.
        if self.first_context.load(Relaxed) != 0 {
            return;
        }
        FIRST_IN_USE.get_or_init(|| self);
        let own = self.raw.dispatch_table();
        for &other in &*in_use {
            let distinct = own.zip(other).is_some_and(|(own, other)| own != other);
            checks |= if distinct { CHECK_DRIVER } else { CHECK_DRIVER | CHECK_BY_QUERY };
        }
        in_use.push(own);
        widen_summary(self.version, self.faults, checks);
        self.first_context.store(context.addr(), Release);
    }
}

fn faults_of(raw: RawPlatform) -> Result<u128> {
    let has = |kind| raw.device_types().map(|types| types & kind != 0);
    Ok(match Driver::named(&raw.name()?) {
        Driver::Untested => Driver::Untested.faults(0),
        // Intel's older GPU driver has this name too, and can list the CPU beside the GPU.
        Driver::IntelCpu if has(opencl_sys::CL_DEVICE_TYPE_GPU)? => {
            let of_cpu = has(opencl_sys::CL_DEVICE_TYPE_CPU)?.then(|| Driver::IntelCpu.faults(0));
            Driver::IntelGpu.faults(0) | of_cpu.unwrap_or(0)
        }
        driver => driver.faults(raw.pocl_version()?.map_or_else(|| raw.driver_version(), Ok)?),
    })
}

/// The platform of an object that has a record, such as a context, queue, program or kernel.
#[inline]
pub(crate) fn of(object: Raw) -> Option<&'static PlatformState> {
    // SAFETY: only the address of a leaked `PlatformState` is ever registered.
    unsafe { table::find(object)?.platform.load(Acquire).cast::<PlatformState>().as_ref() }
}

// The summary of the platforms that have had a context. It only ever asks for more checks.
static FIRST_IN_USE: OnceLock<&PlatformState> = OnceLock::new();
static OLDEST_IN_USE: AtomicU32 = AtomicU32::new(u32::MAX);
static FAULTS_IN_USE: AtomicU64 = AtomicU64::new(0);
static CHECKS: AtomicU32 = AtomicU32::new(0);
/// Not zero if a blocking call has more to do than to block, so that one test serves for both reasons.
/// The lowest bit is set under [`BLOCKING_FAULTS`], and `object::unreported` counts in the others.
pub(crate) static CAREFUL_WAITS: AtomicUsize = AtomicUsize::new(0);

/// Several platforms are in use, so an object could be another driver's.
pub(crate) const CHECK_DRIVER: u32 = 1;
/// Dispatch tables do not tell those platforms apart, so it takes a query.
pub(crate) const CHECK_BY_QUERY: u32 = 2;
/// A platform with [`Fault::ForeignEventInWaitList`] has had several contexts, or one with
/// [`Fault::OverlappingRanges`] has had a user event.
pub(crate) const CHECK_EVENTS: u32 = 4;

/// A platform in use, or the library, is older than OpenCL 1.2.
pub(crate) const CHECK_VERSION: u32 = 8;
/// A platform with [`Fault::OutOfOrderWait`] has had an out-of-order queue.
pub(crate) const CHECK_WAITS: u32 = 16;

/// Writes only what changes, since every command on every thread reads these.
fn widen_summary(version: Version, faults: u128, checks: u32) {
    let version = version.min(newest_callable());
    let (checks, version) =
        (if version < Version::V1_2 { checks | CHECK_VERSION } else { checks }, version.as_raw());
    if version < OLDEST_IN_USE.load(Relaxed)
        || faults & !faults_in_use() != 0
        || checks & !self::checks() != 0
    {
        OLDEST_IN_USE.fetch_min(version, Relaxed);
        CAREFUL_WAITS.fetch_or(usize::from(faults & BLOCKING_FAULTS != 0), Relaxed);
        FAULTS_IN_USE.fetch_or(faults as u64 | u64::from(faults >> 64 != 0) << 63, Relaxed);
        CHECKS.fetch_or(checks, Relaxed);
    }
}

/// Called for an object whose platform could not be found out. From then on, all is checked.
#[cold]
pub(crate) fn note_unknown_context() {
    widen_summary(oldest_installed(), u128::MAX, CHECK_DRIVER | CHECK_BY_QUERY);
}

/// Turns `CHECK_*` bits on for good.
pub(crate) fn require_checks(checks: u32) {
    CHECKS.fetch_or(checks, Relaxed);
}

/// Whether there has been a context.
#[cfg(unix)]
pub(crate) fn any_in_use() -> bool {
    OLDEST_IN_USE.load(Relaxed) != u32::MAX
}

/// The one platform that every object in a context belongs to, unless there are several.
#[inline]
pub(crate) fn only_one_in_use() -> Option<&'static PlatformState> {
    FIRST_IN_USE.get().copied().filter(|_| checks() & CHECK_DRIVER == 0)
}

/// Whether the library and the platform of every context have all functions of `version`.
#[inline(always)]
pub(crate) fn all_in_use_have(version: Version) -> bool {
    OLDEST_IN_USE.load(Relaxed) >= version.as_raw()
}

/// It is one word, so that a test is one load. Its last bit stands for all later faults too.
#[inline(always)]
pub(crate) fn faults_in_use() -> u128 {
    FAULTS_IN_USE.load(Relaxed) as i64 as u128
}

#[inline(always)]
pub(crate) fn waits_need_care() -> bool {
    CAREFUL_WAITS.load(Relaxed) != 0
}

/// The `CHECK_*` bits that this process needs.
#[inline(always)]
pub(crate) fn checks() -> u32 {
    CHECKS.load(Relaxed)
}
