//! The flags, properties and host memory for a new buffer or image.

use crate::error::{Failed, Result, ensure, error};
use crate::handle::{Context, Memory};
use crate::loader::{RELEASES, Raw, api, lock};
use crate::values::{MemFlags, Pitch};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

/// Owned host memory, such as a `Vec`, that can be handed to a buffer as its storage or to a
/// non-blocking transfer.
///
/// # Safety
/// While the value is only moved, stored or forgotten, the slice that it dereferences to must keep
/// its address, and nothing else may use or free that slice.
pub unsafe trait HostMemory<T: Pod>: DerefMut<Target = [T]> + Send + 'static {}

// SAFETY: a vector alone owns its elements, which are on the heap.
unsafe impl<T: Pod + Send> HostMemory<T> for Vec<T> {}

/// A builder for a [`Buffer`](crate::Buffer) or an [`Image`](crate::Image) with flags or
/// properties.
///
/// ```
/// use clhpp::{Buffer, Context, MemFlags, info::mem};
///
/// let context = Context::get_default()?;
/// let table = Buffer::builder(context).flags(MemFlags::READ_ONLY).from_slice(&[1_u32, 2, 3])?;
/// assert!(table.get_info::<mem::Flags>()?.contains(MemFlags::READ_ONLY));
/// # Ok::<(), clhpp::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct MemoryBuilder<'a, M> {
    pub(crate) context: &'a Context,
    pub(crate) flags: MemFlags,
    vendor_flags: MemFlags,
    properties: Option<&'a [u64]>,
    pub(crate) pitch: Pitch,
    makes: PhantomData<fn() -> M>,
}

/// Where a new object's bytes come from.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    flag: MemFlags,
    pub pointer: Raw,
}

impl Source {
    pub const NONE: Self = Self { flag: MemFlags::empty(), pointer: std::ptr::null_mut() };

    pub fn copy_of<T>(data: &[T]) -> Self {
        Self { flag: MemFlags::COPY_HOST_PTR, pointer: data.as_ptr().cast_mut().cast() }
    }

    #[inline(always)]
    pub fn is_used_in_place(self) -> bool {
        self.flag == MemFlags::USE_HOST_PTR
    }

    pub fn using<T>(pointer: *mut T) -> Self {
        Self { flag: MemFlags::USE_HOST_PTR, pointer: pointer.cast() }
    }
}

/// The flags that give no meaning to a pointer.
const PLAIN_FLAGS: MemFlags = MemFlags::READ_WRITE
    .union(MemFlags::WRITE_ONLY)
    .union(MemFlags::READ_ONLY)
    .union(MemFlags::ALLOC_HOST_PTR)
    .union(MemFlags::HOST_WRITE_ONLY)
    .union(MemFlags::HOST_READ_ONLY)
    .union(MemFlags::HOST_NO_ACCESS);

#[inline]
pub(crate) fn ensure_plain(flags: MemFlags) -> Result<()> {
    let others = flags - PLAIN_FLAGS;
    ensure!(
        others.is_empty(),
        InvalidInput,
        "{others} is not an access flag or ALLOC_HOST_PTR; the constructor says how host memory is \
         used, and vendors' flags go through `MemoryBuilder::vendor_flags`"
    );
    Ok(())
}

impl<'a, M> MemoryBuilder<'a, M> {
    #[inline]
    pub(crate) fn new(context: &'a Context) -> Self {
        let (flags, pitch) = (MemFlags::empty(), Pitch::TIGHT);
        Self { context, flags, vendor_flags: flags, properties: None, pitch, makes: PhantomData }
    }

    /// Sets the memory flags. Only the access flags and `ALLOC_HOST_PTR` are allowed, and any other
    /// flag makes creating the object fail.
    #[inline]
    pub fn flags(self, flags: MemFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets flags that an extension defines, in addition to those given to [`flags`](Self::flags).
    ///
    /// # Safety
    /// The flags must not change how the driver uses the host pointer. For example, they must not
    /// make it keep a pointer that the constructor passes only to be copied.
    pub unsafe fn vendor_flags(self, vendor_flags: MemFlags) -> Self {
        Self { vendor_flags, ..self }
    }

    /// Sets the whole property list. Leave out the terminating zero. Core OpenCL defines no
    /// properties. The object is then created by [`clCreateBufferWithProperties`] or
    /// [`clCreateImageWithProperties`].
    ///
    /// # Safety
    /// The list must be well formed, and everything that it refers to must meet the requirements of
    /// the extension that defines the property.
    ///
    /// [`clCreateBufferWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBufferWithProperties
    /// [`clCreateImageWithProperties`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateImageWithProperties
    #[doc(alias("clCreateBufferWithProperties", "clCreateImageWithProperties"))]
    pub unsafe fn property_list(self, properties: &'a [u64]) -> Self {
        Self { properties: Some(properties), ..self }
    }

    /// The same settings, for another kind of object.
    pub(crate) fn recast<N>(&self) -> MemoryBuilder<'a, N> {
        let Self { context, flags, vendor_flags, properties, pitch, .. } = *self;
        MemoryBuilder { context, flags, vendor_flags, properties, pitch, makes: PhantomData }
    }

    #[inline]
    pub(crate) fn flag_bits(&self, source: Source) -> Result<u64> {
        ensure_plain(self.flags)?;
        Ok((self.flags | self.vendor_flags | source.flag).bits())
    }

    /// The flags, unless a vendor's flag or a property could change what they mean.
    #[inline]
    pub(crate) fn core_flags(&self) -> Option<MemFlags> {
        (self.vendor_flags.is_empty() && self.properties.is_none()).then_some(self.flags)
    }

    #[inline]
    pub(crate) fn terminated_properties(&self) -> Option<Vec<u64>> {
        self.properties.map(|list| [list, &[0]].concat())
    }

    /// Makes an object over `host` with `make`, and drops `host` when the driver is done with it.
    pub(crate) fn with_owned_host<T: Pod, H: HostMemory<T>>(
        &self,
        mut host: H,
        make: impl FnOnce(*mut T, usize) -> Result<M>,
    ) -> Result<M, Failed<H>>
    where
        M: Deref<Target = Memory>,
    {
        RELEASES.let_catch_up();
        let slice: &mut [T] = &mut host;
        let (pointer, length) = (slice.as_mut_ptr(), slice.len());
        let callbacks = api::clSetMemObjectDestructorCallback().on(self.context);
        let object = match callbacks.and_then(|_| make(pointer, length)) {
            Ok(object) => object,
            Err(error) => return Err(Failed::new(error, host)),
        };
        let shared = Arc::new(Mutex::new(Some(host)));
        let for_callback = Arc::clone(&shared);
        match object.on_destroy_by(&RELEASES, move || drop(lock(&for_callback).take())) {
            Ok(()) => Ok(object),
            Err(error) => {
                // No command has used the object, so this destroys it.
                drop(object);
                Err(Failed { error, data: lock(&shared).take() })
            }
        }
    }
}

/// Zeros to fill a new object from. The system maps them lazily, so they cost little.
pub(crate) fn zeros(size: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(size).map_err(|()| error!(System, "no host memory for {size} bytes"))
}
