//! One counted reference to an OpenCL object.

use crate::error::{Error, Result};
use crate::state::table::Parents;
use std::ffi::c_void;
use std::fmt;
use std::hash::Hash;
use std::mem::ManuallyDrop;

/// The id of a reference-counted object, and how to count it.
///
/// Implement it to give [`Wrapper`] an object of an extension that this crate does not wrap.
///
/// ```
/// use clhpp::{ClObject, Wrapper};
/// use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
///
/// static COUNT: AtomicU32 = AtomicU32::new(1);
///
/// #[derive(Clone, Copy, PartialEq, Eq, Hash)]
/// struct Counted;
///
/// // SAFETY: the object is a static, so it outlives every reference.
/// unsafe impl ClObject for Counted {
///     const NAME: &str = "Counted";
///     fn as_raw(self) -> *mut std::ffi::c_void {
///         COUNT.as_ptr().cast()
///     }
///     unsafe fn retain(self) -> clhpp::Result<()> {
///         COUNT.fetch_add(1, SeqCst);
///         Ok(())
///     }
///     unsafe fn release(self) {
///         COUNT.fetch_sub(1, SeqCst);
///     }
/// }
///
/// // SAFETY: the count starts with the reference that is adopted here.
/// let first = unsafe { Wrapper::from_raw(Counted) };
/// drop((first.clone(), first));
/// assert_eq!(COUNT.load(SeqCst), 0);
/// ```
///
/// # Safety
/// The object must stay alive while it has been retained more often than released. If the id is
/// `Send` or `Sync`, any thread must be allowed to retain and release it.
pub unsafe trait ClObject: Copy + Eq + Hash {
    /// What `Debug` calls the object.
    const NAME: &'static str;

    /// The handle as C sees it.
    fn as_raw(self) -> *mut c_void;

    /// Adds a reference.
    ///
    /// # Safety
    /// The object must be alive.
    unsafe fn retain(self) -> Result<()>;

    /// Gives up a reference. It runs in `Drop`, so it can neither fail nor panic.
    ///
    /// # Safety
    /// The caller must own that reference.
    unsafe fn release(self);

    /// Told when a wrapper begins to own a reference.
    ///
    /// # Safety
    /// Only `Wrapper` may call it.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn begin_ownership(self) {}

    /// Told when an object comes from foreign code, whose context the crate may not have seen.
    ///
    /// # Safety
    /// The object must be alive.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn note_import(self) {}

    /// Told in place of `begin_ownership` when the new wrapper is a clone.
    ///
    /// # Safety
    /// Only `Wrapper` may call it.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn share_ownership(self) {}

    /// Told before a wrapper gives its reference up. The result is dropped after that.
    ///
    /// # Safety
    /// Only `Wrapper` may call it.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn end_ownership(self) -> Parents {
        None
    }
}

/// Owns one reference to an object: `Clone` retains and `Drop` releases.
///
/// It has the layout of `T`, which for every core object is one non-null pointer.
///
/// ```
/// use clhpp::{Context, Wrapper, handle::ContextId};
///
/// let context = Context::get_default()?;
/// // SAFETY: `context` keeps the object alive during the call.
/// let second: Wrapper<ContextId> = unsafe { Wrapper::retain(context.id()) }?;
/// assert_eq!(second.as_raw(), context.as_raw());
/// assert_eq!(size_of::<Option<Wrapper<ContextId>>>(), size_of::<usize>());
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Wrapper<T: ClObject>(T);

impl<T: ClObject> Wrapper<T> {
    /// Takes over a reference, without retaining.
    ///
    /// # Safety
    /// The caller must own a reference to the object, and gives it up.
    #[inline]
    pub unsafe fn from_raw(id: T) -> Self {
        // SAFETY: this is `Wrapper`.
        unsafe { id.begin_ownership() };
        Self(id)
    }

    /// Makes a reference of its own.
    ///
    /// # Safety
    /// The object must be alive during the call.
    #[inline]
    pub unsafe fn retain(id: T) -> Result<Self> {
        // SAFETY: the object is alive, and the new reference is adopted at once.
        unsafe { id.retain().map(|()| Self::from_raw(id)) }
    }

    /// The id, which owns nothing.
    #[inline]
    pub fn id(&self) -> T {
        self.0
    }

    /// Lends the handle to C.
    #[inline]
    pub fn as_raw(&self) -> *mut c_void {
        self.0.as_raw()
    }

    /// Gives the reference to the caller, who must release it.
    #[inline]
    #[must_use = "the reference leaks unless it is released"]
    pub fn into_raw(self) -> T {
        let id = ManuallyDrop::new(self).0;
        // SAFETY: this is `Wrapper`.
        drop(unsafe { id.end_ownership() });
        id
    }

    /// Like `clone`, but a retain that the driver refuses is an error instead of a panic.
    #[inline]
    pub fn try_clone(&self) -> Result<Self> {
        // SAFETY: `self` keeps the object alive, and this is `Wrapper`.
        unsafe { self.0.retain().map(|()| self.0.share_ownership()).map(|()| Self(self.0)) }
    }
}

impl<T: ClObject> Clone for Wrapper<T> {
    /// # Panics
    /// If the driver refuses the retain.
    #[inline]
    fn clone(&self) -> Self {
        self.try_clone().unwrap_or_else(|error| refused(error))
    }
}

#[cold]
#[inline(never)]
fn refused(error: Error) -> ! {
    panic!("cannot clone an OpenCL object: {error}")
}

impl<T: ClObject> Drop for Wrapper<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this wrapper owns the reference, and is not used again.
        unsafe {
            let _parents = self.0.end_ownership();
            self.0.release();
        }
    }
}

impl<T: ClObject> fmt::Debug for Wrapper<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({:p})", T::NAME, self.as_raw())
    }
}
