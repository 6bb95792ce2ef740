//! Shared virtual memory: allocation, and what needs no queue.

pub mod grain;

use crate::error::{Result, ensure, error};
use crate::handle::Context;
use crate::info::device;
use crate::loader::{Raw, api, lock};
use crate::object::explain;
use crate::object::{ArgValue, Buffer, HostMemory, Void, arguments, fits};
use crate::state::svm as svm_ranges;
use crate::values::{MemFlags, bytes};
use crate::vector::KernelValue;
use crate::workarounds::Fault;
use bytemuck::Pod;
use grain::{Coarse, FineGrain, Grain};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::sync::Mutex;

/// An array in shared virtual memory (SVM), which has the same address on the host and on devices.
/// It has one owner. It is allocated by [`clSVMAlloc`] and freed by [`clSVMFree`].
///
/// With the grain [`Fine`](crate::grain::Fine), it works like a `Vec<T>`. With [`Coarse`], it works
/// like a `Box<[T]>` that you must [map](Svm::map) before you access it. You can pass either to a
/// kernel in place of a `Buffer<T>`.
///
/// ```
/// use clhpp::{Context, Svm, grain::Fine};
///
/// // An error where the device has no fine-grained SVM.
/// if let Ok(mut numbers) = Svm::<u32, Fine>::from_slice(Context::get_default()?, &[1, 2]) {
///     numbers.push(3)?;
///     assert_eq!(numbers.iter().sum::<u32>(), 6);
/// }
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clSVMAlloc`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSVMAlloc
/// [`clSVMFree`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSVMFree
#[doc(alias("clSVMAlloc", "clSVMFree", "SVMAllocator", "coarse_svm_vector", "fine_svm_vector"))]
pub struct Svm<T, G: Grain = Coarse> {
    pub(crate) context: Context,
    free: unsafe extern "system" fn(Raw, Raw),
    /// Dangles while the capacity is zero.
    pointer: NonNull<T>,
    pub(crate) len: usize,
    pub(crate) capacity: usize,
    pub(crate) access: MemFlags,
    grain: PhantomData<G>,
}

// SAFETY: it owns its elements as a `Vec` does, and any thread may free them.
unsafe impl<T: Send, G: Grain> Send for Svm<T, G> {}
// SAFETY: a shared reference only reads.
unsafe impl<T: Sync, G: Grain> Sync for Svm<T, G> {}
// SAFETY: it alone owns its elements, which do not move with it.
unsafe impl<T: Pod + Send, G: FineGrain> HostMemory<T> for Svm<T, G> {}

impl<T: Pod, G: Grain> Svm<T, G> {
    /// Creates an empty array.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_access(context, MemFlags::READ_WRITE)
    }

    /// Creates an empty array, and sets what kernels may do with its future elements: `READ_ONLY`,
    /// `WRITE_ONLY` or `READ_WRITE`. The host may always read and write them.
    #[doc(alias("SVMTraitReadOnly", "SVMTraitWriteOnly"))]
    pub fn with_access(context: &Context, access: MemFlags) -> Result<Self> {
        let known = [MemFlags::READ_ONLY, MemFlags::WRITE_ONLY, MemFlags::READ_WRITE];
        ensure!(known.contains(&access), InvalidInput, "{access} is no access of kernels to SVM");
        Self::allocate(context, access, 0)
    }

    /// No elements yet, and room for `capacity`.
    pub(crate) fn allocate(context: &Context, access: MemFlags, capacity: usize) -> Result<Self> {
        const { assert!(size_of::<T>() > 0, "the elements of SVM must have a size") };
        let (allocate, free) =
            (api::clSVMAlloc().on(context)?, api::clSVMFree().on(context)?.pointer);
        for device in context.devices()? {
            let missing = G::CAPABILITY - device.capability::<device::SvmCapabilities>()?;
            device.ensure_has(
                missing.is_empty(),
                &format!("{missing} in CL_DEVICE_SVM_CAPABILITIES"),
            )?;
        }
        let size = bytes(capacity, size_of::<T>())?;
        let (context, pointer) = (context.try_clone()?, NonNull::dangling());
        let mut svm =
            Self { context, free, pointer, len: 0, capacity: 0, access, grain: PhantomData };
        if size > 0 {
            let (context, flags) = (svm.context.as_raw(), (G::FLAGS | access).bits());
            // SAFETY: the context is alive, and its devices have this kind of SVM.
            let raw = one_at_a_time(&svm.context, || unsafe {
                (allocate.pointer)(context, flags, size, alignment::<T>())
            });
            let refused = || {
                let error =
                    error!(Driver, "clSVMAlloc refused {size} bytes").in_call(allocate.name);
                explain::allocation(error, &svm.context, size)
            };
            (svm.pointer, svm.capacity) = (NonNull::new(raw.cast()).ok_or_else(refused)?, capacity);
            let is_fine = G::FLAGS.contains(MemFlags::SVM_FINE_GRAIN_BUFFER);
            svm_ranges::add(raw.addr(), size, is_fine.then_some(svm.context.as_raw()));
            ensure!(svm.pointer.is_aligned(), BadReply, "clSVMAlloc returned a misaligned address");
        }
        Ok(svm)
    }

    /// Returns the number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns whether the array has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns the address of the first element, which is the same on the host and on devices. It
    /// is null while nothing is allocated, and changes when the allocation grows.
    pub fn as_ptr(&self) -> *const T {
        self.address()
    }

    /// Works like [`as_ptr`](Self::as_ptr), but returns a pointer that you may write through.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.address()
    }

    pub(crate) fn address(&self) -> *mut T {
        if self.capacity == 0 { std::ptr::null_mut() } else { self.pointer.as_ptr() }
    }

    /// # Safety
    /// `range` must be in bounds.
    pub(crate) unsafe fn elements(&self, range: Range<usize>) -> NonNull<[T]> {
        // SAFETY: the start is in bounds.
        NonNull::slice_from_raw_parts(unsafe { self.pointer.add(range.start) }, range.len())
    }

    /// Leaves the allocation to the driver.
    pub(crate) fn forget_allocation(&mut self) {
        svm_ranges::remove(self.pointer.addr().get(), self.capacity * size_of::<T>());
        (self.pointer, self.len, self.capacity) = (NonNull::dangling(), 0, 0);
    }

    /// Shortens the array to `len` elements. The memory stays allocated.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

/// Runs `call`, which allocates or frees SVM, and keeps other such calls out if the driver needs that.
fn one_at_a_time<R>(context: &Context, call: impl FnOnce() -> R) -> R {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = Fault::SvmFreeRace.affects(context).unwrap_or(true).then(|| lock(&TURN));
    call()
}

/// The alignment to ask of SVM or USM. Zero is that of the largest built-in type, which is at least 64.
pub(crate) const fn alignment<T>() -> u32 {
    if align_of::<T>() > 64 { align_of::<T>() as u32 } else { 0 }
}

impl<T: Pod, G: FineGrain> Svm<T, G> {
    /// Allocates `len` zeros. Calls [`clSVMAlloc`].
    ///
    /// [`clSVMAlloc`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSVMAlloc
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        let mut svm = Self::new(context)?;
        svm.resize(len, T::zeroed()).map(|()| svm)
    }

    /// Allocates a copy of `data`. Calls [`clSVMAlloc`].
    ///
    /// [`clSVMAlloc`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clSVMAlloc
    pub fn from_slice(context: &Context, data: &[T]) -> Result<Self> {
        let mut svm = Self::new(context)?;
        svm.extend_from_slice(data).map(|()| svm)
    }

    /// Returns how many elements the array can hold before it must move to a new address.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Makes room for `additional` more elements. It changes nothing if it fails.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        let needed = self.len.saturating_add(additional);
        if needed > self.capacity {
            let mut larger =
                Self::allocate(&self.context, self.access, needed.max(2 * self.capacity))?;
            larger.extend_from_slice(self)?;
            *self = larger;
        }
        Ok(())
    }

    /// Appends an element.
    pub fn push(&mut self, value: T) -> Result<()> {
        self.extend_from_slice(&[value])
    }

    /// Removes the last element and returns it, or returns `None` if the array is empty.
    pub fn pop(&mut self) -> Option<T> {
        self.last().copied().inspect(|_| self.len -= 1)
    }

    /// Appends copies of `data`.
    pub fn extend_from_slice(&mut self, data: &[T]) -> Result<()> {
        self.reserve(data.len())?;
        // SAFETY: there is room, and `data` cannot be a part of what is borrowed mutably.
        unsafe {
            self.pointer.as_ptr().add(self.len).copy_from_nonoverlapping(data.as_ptr(), data.len())
        };
        self.len += data.len();
        Ok(())
    }

    /// Changes the length to `len`, by truncating or by appending copies of `value`.
    pub fn resize(&mut self, len: usize, value: T) -> Result<()> {
        self.reserve(len.saturating_sub(self.len))?;
        for index in self.len..len {
            // SAFETY: there is room for `len` elements.
            unsafe { self.pointer.add(index).write(value) };
        }
        self.len = len;
        Ok(())
    }
}

impl<T: Pod, G: FineGrain> Deref for Svm<T, G> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `len` elements are initialised, and a launch's contract keeps kernels out of them.
        unsafe { self.elements(0..self.len).as_ref() }
    }
}

impl<T: Pod, G: FineGrain> DerefMut for Svm<T, G> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { self.elements(0..self.len).as_mut() }
    }
}

impl<T: Pod, G: FineGrain> AsRef<[T]> for Svm<T, G> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod, G: FineGrain> AsMut<[T]> for Svm<T, G> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, G: Grain> Drop for Svm<T, G> {
    fn drop(&mut self) {
        if self.capacity > 0 {
            svm_ranges::remove(self.pointer.addr().get(), self.capacity * size_of::<T>());
            // SAFETY: this context made the allocation, and no command may still use it.
            one_at_a_time(&self.context, || unsafe {
                (self.free)(self.context.as_raw(), self.pointer.as_ptr().cast())
            });
        }
    }
}

impl<T, G: Grain> std::fmt::Debug for Svm<T, G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Svm({:p}, len {})", self.pointer, self.len)
    }
}

arguments! {
    [T: Pod, G: Grain] &Svm<T, G>: |svm| ArgValue::Pointer(svm.as_ptr().cast());
}

fits! {
    [T: KernelValue, G: Grain] &Svm<T, G> => Buffer<T>;
    [T: Pod, G: Grain] &Svm<T, G> => Buffer<Void>;
}
