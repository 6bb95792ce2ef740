//! Host memory that the driver allocated.

use crate::command::map::Mapped;
use crate::error::Result;
use crate::handle::CommandQueue;
use crate::info::queue;
use crate::object::{Buffer, HostMemory};
use crate::values::{MapFlags, MemFlags};
use bytemuck::Pod;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// A slice in page-locked host memory, which a GPU reads and writes without a staging copy. In C
/// terms, it is a buffer created with `CL_MEM_ALLOC_HOST_PTR` that stays mapped.
///
/// You can use it in any transfer that takes a slice or a `Vec`. It is fast only in the context
/// that created it, and acts as ordinary memory in any other. Creating one is slow, so reuse it.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, engine::Pinned};
///
/// let queue = CommandQueue::get_default()?;
/// let buffer = Buffer::<u32>::zeroed(Context::get_default()?, 3)?;
/// let mut host = Pinned::from_slice_on(queue, &[1, 2, 3])?;
/// buffer.write(queue, 0, &host)?;
/// host.fill(0);
/// let host = buffer.read_owned(queue, 0, host)?.wait()?;
/// assert_eq!(*host, [1, 2, 3]);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[doc(alias = "CL_MEM_ALLOC_HOST_PTR")]
pub struct Pinned<T: Pod> {
    /// Borrows `_buffer`, so it is declared first and dropped first. It is boxed because a reference in a
    /// `self` that is passed by value must stay valid until that function returns.
    mapped: Box<Mapped<'static, T>>,
    /// Never handed out, since a command on it would change the slice's memory. It is an `Arc` because a
    /// `Box` must not move while its content is borrowed.
    _buffer: Arc<Buffer<T>>,
}

static_assertions::assert_impl_all!(Pinned<u8>: Send, Sync);
static_assertions::assert_not_impl_any!(Pinned<u8>: Clone);

impl<T: Pod> Pinned<T> {
    /// Allocates `len` zeros, where `len` is at least one. The memory is mapped through `queue`,
    /// after that queue's earlier commands. Calls [`clCreateBuffer`] and [`clEnqueueMapBuffer`].
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    /// [`clEnqueueMapBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMapBuffer
    pub fn zeroed_on(queue: &CommandQueue, len: usize) -> Result<Self> {
        // SAFETY: every element is written next.
        unsafe { Self::uninit(queue, len) }.map(|mut pinned| {
            bytemuck::fill_zeroes(&mut pinned);
            pinned
        })
    }

    /// Allocates a copy of `data`, which must not be empty. The memory is mapped as for
    /// [`zeroed_on`](Self::zeroed_on).
    pub fn from_slice_on(queue: &CommandQueue, data: &[T]) -> Result<Self> {
        // SAFETY: every element is written next.
        unsafe { Self::uninit(queue, data.len()) }.map(|mut pinned| {
            pinned.copy_from_slice(data);
            pinned
        })
    }

    /// # Safety
    /// No element may be read before it is written.
    unsafe fn uninit(queue: &CommandQueue, len: usize) -> Result<Self> {
        let context = queue.get_info::<queue::Context>()?;
        let builder = Buffer::builder(&context).flags(MemFlags::ALLOC_HOST_PTR);
        // SAFETY: the caller minds the content. The buffer stays put in the `Arc`, which outlives
        // the mapping. There is no other handle to it, and a plain queue blocks until it is mapped.
        unsafe {
            let buffer = Arc::new(builder.uninit(len)?);
            let mapped =
                (*Arc::as_ptr(&buffer)).map(queue, .., MapFlags::READ | MapFlags::WRITE)?;
            Ok(Self { mapped: Box::new(mapped), _buffer: buffer })
        }
    }
}

// SAFETY: the elements are the driver's, so moving the value leaves them in place, and only this
// value can reach or unmap them.
unsafe impl<T: Pod + Send> HostMemory<T> for Pinned<T> {}

impl<T: Pod> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.mapped
    }
}

impl<T: Pod> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.mapped
    }
}

impl<T: Pod> AsRef<[T]> for Pinned<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> AsMut<[T]> for Pinned<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
