//! Making buffers.

use super::builder::{HostMemory, MemoryBuilder, Source, ensure_plain, zeros};
use super::rights::Rights;
use super::typed_memory;
use crate::error::{Error, Failed, Result, ensure};
use crate::handle::{Context, Memory};
use crate::info::mem;
use crate::loader::{api, create};
use crate::object::{Content, explain};
use crate::values::{MemFlags, MemObjectType, bytes, resolve};
use crate::workarounds::{edge_guards, host_memory};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::ops::RangeBounds;

/// An array of `T` in device memory. Lengths and offsets count elements, not bytes. It owns a
/// `cl_mem` from [`clCreateBuffer`].
///
/// Cloning a buffer does not copy its contents. As with a file, every clone is a handle to the same
/// data, and any of them may write. Commands that race leave unspecified values in it.
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context};
///
/// let queue = CommandQueue::get_default()?;
/// let buffer = Buffer::from_slice(Context::get_default()?, &[1.0_f32, 2.0, 3.0])?;
/// buffer.write(queue, 1, &[20.0])?;
/// let mut tail = [0.0; 2];
/// buffer.read(queue, 1, &mut tail)?;
/// assert_eq!(tail, [20.0, 3.0]);
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
#[doc(alias = "clCreateBuffer")]
pub struct Buffer<T> {
    memory: Memory,
    len: NonZeroUsize,
    /// The address of a sub-buffer's parent, or else of this buffer. Only those with one root can overlap.
    root: usize,
    rights: Rights,
    element: PhantomData<fn() -> T>,
}

static_assertions::assert_eq_size!(Option<Buffer<u8>>, [usize; 4]);
static_assertions::assert_impl_all!(Buffer<u8>: Send, Sync);

typed_memory!(Buffer<T: Pod>);

impl<T: Pod> Buffer<T> {
    /// Creates a buffer that holds a copy of `data`, which must not be empty. Calls
    /// [`clCreateBuffer`].
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    #[inline]
    pub fn from_slice(context: &Context, data: &[T]) -> Result<Self> {
        Self::builder(context).from_slice(data)
    }

    /// Creates a buffer of `len` zeros, which any queue may use at once. On a GPU, a large buffer
    /// is filled by the device itself. Calls [`clCreateBuffer`].
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        Self::builder(context).zeroed(len)
    }

    /// Creates a buffer of `len` uninitialised elements. Calls [`clCreateBuffer`].
    ///
    /// # Safety
    /// Until an element has been written, the host must not read or map it, or a copy of it.
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    #[inline]
    pub unsafe fn uninit(context: &Context, len: usize) -> Result<Self> {
        // SAFETY: the caller's promise is passed on.
        unsafe { Self::builder(context).uninit(len) }
    }

    /// Returns a builder for a buffer that has flags or properties, or that uses host memory.
    #[inline]
    pub fn builder(context: &Context) -> MemoryBuilder<'_, Self> {
        MemoryBuilder::new(context)
    }

    /// Returns the number of elements, which is never zero.
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// Returns a handle to the same memory as elements of `U`. It fails unless the buffer holds a
    /// whole number of them.
    ///
    /// A buffer that [uses host memory](MemoryBuilder::owning) is only as aligned as that memory.
    /// Transfers and copies work with any alignment. Where a kernel would crash on memory that is not
    /// aligned for `U`, passing the buffer to one is an error.
    pub fn cast<U: Pod>(&self) -> Result<Buffer<U>> {
        let (size, rights) = (self.len() * size_of::<T>(), self.rights);
        Buffer::with_size(self.memory.try_clone()?, size, self.root, rights)
    }

    /// Creates a sub-buffer for the elements in `range`. If `flags` is empty, it inherits this
    /// buffer's access flags. Calls [`clCreateSubBuffer`].
    ///
    /// The start of the range must be aligned to the device's
    /// [`MemBaseAddrAlign`](crate::info::device::MemBaseAddrAlign), which is given in bits. You
    /// cannot create a sub-buffer of a sub-buffer. [On NVIDIA](crate::manual::drivers#sub-buffers-on-nvidia),
    /// the first call may wait while the parent moves to the device.
    ///
    /// [`clCreateSubBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateSubBuffer
    #[doc(alias("clCreateSubBuffer", "createSubBuffer"))]
    pub fn sub_buffer(&self, range: impl RangeBounds<usize>, flags: MemFlags) -> Result<Self> {
        let new = api::clCreateSubBuffer().on(&self.memory)?;
        ensure_plain(flags)?;
        let range = resolve(range, self.len())?;
        let region = [range.start * size_of::<T>(), buffer_size::<T>(range.len())?];
        ensure!(
            !self.is_sub_buffer(),
            InvalidInput,
            "a sub-buffer cannot have sub-buffers; use its parent"
        );
        self.note_view();
        let kind = opencl_sys::CL_BUFFER_CREATE_TYPE_REGION;
        // SAFETY: two sizes are a `cl_buffer_region`, and the result comes with one reference.
        let create = || unsafe {
            create!(new, self.as_raw(), flags.bits(), kind, region.as_ptr().cast())
                .map(|raw| Memory::adopt(raw))
        };
        let part = edge_guards::around(self, region[0]..region[0] + region[1], &create).map_err(
            |error| explain::sub_buffer(error, self, flags, [region[0], size_of::<T>()]),
        )?;
        host_memory::watch_view(self, &part)?;
        Ok(Self {
            root: self.root,
            ..Self::with_len(part, range.len(), self.rights.of_part(flags, region[0]))
        })
    }

    #[inline]
    pub(crate) fn with_len(memory: Memory, len: usize, rights: Rights) -> Self {
        let len = NonZeroUsize::new(len).expect("no buffer is empty");
        Self { root: memory.as_raw().addr(), memory, len, rights, element: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn rights(&self) -> Rights {
        self.rights
    }

    /// The address of the buffer that this one is, or is a part of.
    #[inline(always)]
    pub(crate) fn root(&self) -> usize {
        self.root
    }

    #[inline(always)]
    pub(crate) fn is_sub_buffer(&self) -> bool {
        self.root != self.as_raw().addr()
    }

    #[inline(always)]
    pub(crate) fn may_overlap(&self, other: &Self) -> bool {
        self.root == other.root
    }

    fn with_size(memory: Memory, size: usize, root: usize, rights: Rights) -> Result<Self> {
        let (size, unit) = (bytes(size, 1)?, size_of::<T>());
        let divides = size > 0 && size.checked_rem(unit) == Some(0);
        ensure!(divides, InvalidInput, "{size} bytes are no whole number of {unit}-byte elements");
        Ok(Self { root, ..Self::with_len(memory, size / unit, rights) })
    }
}

/// Fails unless the object is a buffer that holds a whole number of elements.
impl<T: Pod> TryFrom<Memory> for Buffer<T> {
    type Error = Error;

    fn try_from(memory: Memory) -> Result<Self> {
        memory.ensure_type(MemObjectType::BUFFER)?;
        let size = memory.get_info::<mem::Size>()?;
        let (root, _) = memory.parent_and_offset()?;
        Self::with_size(memory, size, root, Rights::UNKNOWN)
    }
}

#[inline]
fn buffer_size<T>(len: usize) -> Result<usize> {
    let size = bytes(len, size_of::<T>())?;
    ensure!(size > 0, InvalidInput, "an OpenCL buffer cannot be empty");
    Ok(size)
}

impl<T: Pod> MemoryBuilder<'_, Buffer<T>> {
    /// Creates a buffer that holds a copy of `data`, which must not be empty. Calls
    /// [`clCreateBuffer`].
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    #[inline]
    pub fn from_slice(&self, data: &[T]) -> Result<Buffer<T>> {
        let (size, content) = (size_of_val(data), Content::Bytes(bytemuck::cast_slice(data)));
        // SAFETY: the buffer comes back only after all of it has been written.
        let uninit = || unsafe { self.uninit(data.len()) };
        if let Some(buffer) = self.written_on_device(size, content, uninit) {
            return Ok(buffer);
        }
        // SAFETY: the slice has this many elements, and is only read during the call.
        unsafe { self.make(data.len(), Source::copy_of(data)) }
    }

    /// Creates a buffer of `len` zeros. Calls [`clCreateBuffer`].
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    pub fn zeroed(&self, len: usize) -> Result<Buffer<T>> {
        let size = buffer_size::<T>(len)?;
        // SAFETY: the buffer comes back only after all of it has been written.
        let uninit = || unsafe { self.uninit(len) };
        if let Some(buffer) = self.written_on_device(size, Content::ZeroBytes(size), uninit) {
            return Ok(buffer);
        }
        let zeros = zeros(size).map_err(|error| explain::allocation(error, self.context, size))?;
        // SAFETY: the zeros have the buffer's size, and are only read during the call.
        unsafe { self.make(len, Source::copy_of(&zeros)) }
    }

    /// Creates a buffer of `len` uninitialised elements. Calls [`clCreateBuffer`].
    ///
    /// # Safety
    /// Until an element has been written, the host must not read or map it, or a copy of it.
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    #[inline]
    pub unsafe fn uninit(&self, len: usize) -> Result<Buffer<T>> {
        // SAFETY: there is no host pointer, and the caller minds the content.
        unsafe { self.make(len, Source::NONE) }
    }

    /// Creates a buffer that uses `host` as its storage. `host` is dropped when the driver no
    /// longer needs it. Calls [`clCreateBuffer`] with `CL_MEM_USE_HOST_PTR`.
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    pub fn owning<H: HostMemory<T>>(&self, host: H) -> Result<Buffer<T>, Failed<H>> {
        // SAFETY: `with_owned_host` keeps the memory, untouched, until the buffer is destroyed.
        self.with_owned_host(host, |pointer, len| unsafe { self.borrowing(pointer, len) })
    }

    /// Creates a buffer that uses the `len` elements at `pointer` as its storage. Calls
    /// [`clCreateBuffer`] with `CL_MEM_USE_HOST_PTR`.
    ///
    /// # Safety
    /// The elements must be initialised and writable, and must stay valid until the driver destroys
    /// the buffer, which [`Memory::on_destroy`] reports. Until then, no other memory object may use
    /// them as storage, and the host may access them only through a mapping.
    ///
    /// [`clCreateBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clCreateBuffer
    pub unsafe fn borrowing(&self, pointer: *mut T, len: usize) -> Result<Buffer<T>> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.make(len, Source::using(pointer)) }
    }

    /// # Safety
    /// `source` must cover `len` elements for as long as its flag demands.
    #[inline(always)]
    pub(crate) unsafe fn make(&self, len: usize, source: Source) -> Result<Buffer<T>> {
        let (size, flags) = (buffer_size::<T>(len)?, self.flag_bits(source)?);
        let (context, host) = (self.context.as_raw(), source.pointer);
        // SAFETY: the caller guarantees the host pointer, the list is terminated, and the buffer
        // comes with one reference.
        let memory = unsafe {
            Memory::adopt(
                match self.terminated_properties() {
                    None => create!(api::clCreateBuffer(), context, flags, size, host),
                    Some(list) => {
                        let new = api::clCreateBufferWithProperties().on(self.context)?;
                        create!(new, context, list.as_ptr(), flags, size, host)
                    }
                }
                .map_err(|error| explain::new_buffer(error, self.context, flags, size))?,
            )
        };
        if source.is_used_in_place() {
            host_memory::watch(&memory)?;
        }
        Ok(Buffer::with_len(
            memory,
            len,
            Rights::new(context.addr(), MemFlags::from_bits_retain(flags)),
        ))
    }
}
