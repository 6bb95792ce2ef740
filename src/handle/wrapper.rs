//! One counted reference to an OpenCL object.

use crate::error::{Error, Result};
use crate::state::table::Parents;
use std::ffi::c_void;
use std::fmt;
use std::hash::Hash;
use std::mem::ManuallyDrop;

/// The id of a reference-counted object, with the functions that retain and release it.
///
/// Implement it to use [`Wrapper`] for an object of an extension that this crate does not wrap.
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
/// The object must stay alive for as long as it has been retained more often than released. If the
/// id is `Send` or `Sync`, it must be safe to retain and release the object on any thread.
pub unsafe trait ClObject: Copy + Eq + Hash {
    /// The name of the object in `Debug` output.
    const NAME: &'static str;

    /// Returns the C handle.
    fn as_raw(self) -> *mut c_void;

    /// Adds a reference to the object.
    ///
    /// # Safety
    /// The object must be alive.
    unsafe fn retain(self) -> Result<()>;

    /// Releases one reference. It runs in `Drop`, so it must not fail or panic.
    ///
    /// # Safety
    /// You must own the reference that is released.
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

    /// Told when a reference goes to foreign code.
    #[doc(hidden)]
    #[inline(always)]
    fn note_export(self) {}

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
    /// Takes ownership of a reference to the object, without retaining it.
    ///
    /// # Safety
    /// You must own a reference to the object, which you give up.
    #[inline]
    pub unsafe fn from_raw(id: T) -> Self {
        // SAFETY: this is `Wrapper`.
        unsafe { id.begin_ownership() };
        Self(id)
    }

    /// Retains the object and wraps the new reference.
    ///
    /// # Safety
    /// The object must be alive during the call.
    #[inline]
    pub unsafe fn retain(id: T) -> Result<Self> {
        // SAFETY: the object is alive, and the new reference is adopted at once.
        unsafe { id.retain().map(|()| Self::from_raw(id)) }
    }

    /// Returns the object's id, which does not keep it alive.
    #[inline]
    pub fn id(&self) -> T {
        self.0
    }

    /// Returns the C handle. The reference stays with `self`, so do not release it.
    #[inline]
    pub fn as_raw(&self) -> *mut c_void {
        self.0.as_raw()
    }

    /// Returns the id together with its reference, which the caller must release.
    #[inline]
    #[must_use = "the reference leaks unless it is released"]
    pub fn into_raw(self) -> T {
        let id = ManuallyDrop::new(self).0;
        id.note_export();
        // SAFETY: this is `Wrapper`.
        drop(unsafe { id.end_ownership() });
        id
    }

    /// Works like `clone`, but returns an error instead of panicking if the driver refuses to
    /// retain the object.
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
