//! The id of an object that an extension's own functions count.

use crate::error::Result;
use crate::handle::ClObject;
use crate::loader::{Function, Raw, call};
use std::ffi::c_void;
use std::hash::{Hash, Hasher};
use std::ptr::NonNull;

pub(super) type Count = Function<unsafe extern "system" fn(Raw) -> i32>;

/// A table that has an object's retain and release.
pub(super) trait Counts: Sync + 'static {
    const NAME: &'static str;

    fn retain_and_release(&self) -> [Count; 2];
}

/// A handle with the functions of its platform.
pub(super) struct Id<T: Counts> {
    pub raw: NonNull<c_void>,
    pub functions: &'static T,
}

// SAFETY: an id is only a number; whatever uses the object behind it is `unsafe`.
unsafe impl<T: Counts> Send for Id<T> {}
// SAFETY: as above.
unsafe impl<T: Counts> Sync for Id<T> {}

// SAFETY: the driver counts references, and the specification lets any thread do so.
unsafe impl<T: Counts> ClObject for Id<T> {
    const NAME: &'static str = T::NAME;

    fn as_raw(self) -> Raw {
        self.raw.as_ptr()
    }

    unsafe fn retain(self) -> Result<()> {
        // SAFETY: the caller keeps the object alive.
        unsafe { call!(self.functions.retain_and_release()[0], self.as_raw()) }
    }

    unsafe fn release(self) {
        // SAFETY: the caller owns the reference.
        unsafe { (self.functions.retain_and_release()[1].pointer)(self.as_raw()) };
    }
}

impl<T: Counts> Copy for Id<T> {}

impl<T: Counts> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Counts> Eq for Id<T> {}

impl<T: Counts> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<T: Counts> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}
