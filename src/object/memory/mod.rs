//! What all memory objects share.

pub(crate) mod buffer;
pub(crate) mod builder;
pub(crate) mod pipe;
pub(crate) mod rights;

use crate::error::{Result, ensure};
use crate::handle::Memory;
use crate::info::{MemInfo, Param, Value, get, mem};
use crate::loader::reply::{self, getter};
use crate::loader::{api, call, callback};
use crate::state::OnPlatform;
use crate::state::table;
use crate::values::{MemObjectType, Version};
use crate::workarounds::{Fault, host_memory};

impl Memory {
    /// Returns the result of the query `P`, one of those in [`info::mem`](crate::info::mem). Calls
    /// [`clGetMemObjectInfo`].
    ///
    /// [`clGetMemObjectInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetMemObjectInfo
    #[doc(alias = "clGetMemObjectInfo")]
    #[inline]
    pub fn get_info<P: Param<Memory>>(&self) -> Result<P::Value> {
        // SAFETY: this is the query's getter, and the borrows keep its objects alive.
        unsafe { get::<_, P>(getter!(api::clGetMemObjectInfo(), self.as_raw())) }
    }

    /// Works like [`get_info`](Self::get_info), but for a query that is chosen at run time.
    #[inline]
    pub fn query(&self, info: MemInfo) -> Result<Value> {
        // SAFETY: as above.
        unsafe { info.row().get(&getter!(api::clGetMemObjectInfo(), self.as_raw())) }
    }

    /// Runs `callback` on this crate's callback thread once the driver has destroyed the object.
    /// Calls [`clSetMemObjectDestructorCallback`].
    ///
    /// [`clSetMemObjectDestructorCallback`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSetMemObjectDestructorCallback
    #[doc(alias = "clSetMemObjectDestructorCallback")]
    pub fn on_destroy(&self, callback: impl FnOnce() + Send + 'static) -> Result<()> {
        self.on_destroy_by(&callback::CLOSURES, callback)
    }

    pub(crate) fn on_destroy_by(
        &self,
        worker: &'static callback::Worker,
        callback: impl FnOnce() + Send + 'static,
    ) -> Result<()> {
        let register = api::clSetMemObjectDestructorCallback().on(self)?;
        let callback = host_memory::after_its_commands(self, worker, callback)?;
        // SAFETY: the object is alive, and the callback only looks its key up.
        callback::once(
            worker,
            move |_| callback(),
            |key| unsafe { call!(register, self.as_raw(), callback::object_gone, key) },
        )
    }

    /// The address of a sub-buffer's parent, or else of this buffer, and this buffer's offset there in bytes.
    #[inline]
    pub(crate) fn parent_and_offset(&self) -> Result<(usize, usize)> {
        // SAFETY: the borrow keeps the object alive.
        let get = unsafe { getter!(api::clGetMemObjectInfo(), self.as_raw()) };
        if self.platform_has(Version::V1_1)?
            && let parent @ 1.. = reply::address(mem::AssociatedMemobject::QUERY, get)?
        {
            return Ok((parent, self.get_info::<mem::Offset>()?));
        }
        Ok((self.as_raw().addr(), 0))
    }

    /// How to name this buffer in a rectangular copy, and its offset there in bytes.
    #[inline]
    pub(crate) fn for_rect_copy(&self) -> Result<(Self, usize)> {
        if Fault::SubBufferInRectCopy.affects(self)?
            && let Some(parent) = self.get_info::<mem::AssociatedMemobject>()?
        {
            return Ok((parent, self.get_info::<mem::Offset>()?));
        }
        Ok((self.try_clone()?, 0))
    }

    /// Called before a sub-buffer or an image is made that shares this memory. A pool must know, and
    /// not every driver shows those in the reference count.
    #[inline]
    pub(crate) fn note_view(&self) {
        // Only a pool's buffers have records, and this handle is not one of the owners.
        table::if_owned(self.as_raw(), |record| {
            record.has_views.store(true, std::sync::atomic::Ordering::Relaxed)
        });
    }

    #[inline]
    pub(crate) fn ensure_type(&self, expected: MemObjectType) -> Result<()> {
        let found = self.get_info::<mem::Type>()?;
        ensure!(found == expected, InvalidInput, "{self:?} is a {found}, not a {expected}");
        Ok(())
    }
}

/// What a typed memory object has in common with the [`Memory`] in its field `memory`: identity,
/// conversion, cloning and the methods for raw handles. Its other fields are `Copy`.
macro_rules! typed_memory {
    ($name:ident<$parameter:ident: $bound:path>) => {
        impl<$parameter: $bound> $name<$parameter> {
            /// Takes ownership of a reference to a C handle, without retaining it. If the handle is
            /// another kind of memory object, this releases it and fails.
            ///
            /// # Safety
            /// Meet the requirements of [`Memory::from_raw`].
            pub unsafe fn from_raw(raw: *mut std::ffi::c_void) -> Result<Self> {
                // SAFETY: the caller's promise is passed on.
                unsafe { Memory::from_raw(raw) }?.try_into()
            }

            /// Retains a C handle and wraps the new reference. The caller keeps its own. Calls
            /// [`clRetainMemObject`].
            ///
            /// # Safety
            /// Meet the requirements of [`Memory::retain`].
            ///
            /// [`clRetainMemObject`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clRetainMemObject
            pub unsafe fn retain(raw: *mut std::ffi::c_void) -> Result<Self> {
                // SAFETY: the caller's promise is passed on.
                unsafe { Memory::retain(raw) }?.try_into()
            }

            /// Returns the C handle together with its reference, which the caller must release.
            #[must_use = "the reference leaks unless it is released"]
            pub fn into_raw(self) -> *mut std::ffi::c_void {
                self.memory.into_raw()
            }

            /// Works like `clone`, but returns an error instead of panicking if the driver refuses
            /// to retain the object.
            #[inline]
            pub fn try_clone(&self) -> Result<Self> {
                Ok(Self { memory: self.memory.try_clone()?, ..*self })
            }
        }

        /// Returns another handle to the same memory, without copying its contents.
        impl<$parameter: $bound> Clone for $name<$parameter> {
            #[inline]
            fn clone(&self) -> Self {
                // One copy of all fields takes fewer instructions than one of each.
                std::mem::forget(self.memory.clone());
                // SAFETY: the copy owns that reference, and the other fields are `Copy`.
                unsafe { std::ptr::read(self) }
            }
        }

        impl<$parameter: $bound> std::ops::Deref for $name<$parameter> {
            type Target = Memory;

            #[inline]
            fn deref(&self) -> &Memory {
                &self.memory
            }
        }

        impl<$parameter: $bound> From<$name<$parameter>> for Memory {
            fn from(typed: $name<$parameter>) -> Self {
                typed.memory
            }
        }

        impl<$parameter: $bound> PartialEq for $name<$parameter> {
            fn eq(&self, other: &Self) -> bool {
                self.memory == other.memory
            }
        }

        impl<$parameter: $bound> Eq for $name<$parameter> {}

        impl<$parameter: $bound> std::hash::Hash for $name<$parameter> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.memory.hash(state);
            }
        }

        impl<$parameter: $bound> std::fmt::Debug for $name<$parameter> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let parameter = std::any::type_name::<$parameter>();
                write!(f, "{}<{parameter}>({:p})", stringify!($name), self.memory.as_raw())
            }
        }
    };
}

pub(crate) use typed_memory;
