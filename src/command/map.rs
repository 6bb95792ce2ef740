//! Mapping buffers and images into host memory.

use super::common_args::ensure_takes_image;
use super::common_args::private::Completion as _;
use super::hooks::Work;
use super::{CommonArgs, Enqueue, Transfer, enqueue, issue, transfer};
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Event, Memory};
use crate::loader::{Raw, api, create};
use crate::object::{Buffer, Image, ImageKind};
use crate::values::{MapFlags, MemObjectType, Pitch, RectLayout, Region, resolve};
use crate::workarounds::rectangles;
use bytemuck::Pod;
use std::ops::{Deref, DerefMut, RangeBounds};
use std::ptr::{self, NonNull};

/// A mapped part of a buffer or an image, which dereferences to a slice. Dropping it calls
/// [`clEnqueueUnmapMemObject`].
///
/// ```
/// use clhpp::{Buffer, CommandQueue, Context, MapFlags};
///
/// let queue = CommandQueue::get_default()?;
/// let buffer = Buffer::<u32>::zeroed(Context::get_default()?, 3)?;
/// // SAFETY: nothing else uses the buffer.
/// let mut mapped = unsafe { buffer.map(queue, 1.., MapFlags::WRITE) }?;
/// mapped.fill(7);
/// mapped.unmap(queue)?;
/// assert_eq!(buffer.read_to_vec(queue)?, [0, 7, 7]);
/// # Ok::<(), clhpp::Error>(())
/// ```
///
/// [`clEnqueueUnmapMemObject`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueUnmapMemObject
#[doc(alias("clEnqueueUnmapMemObject", "enqueueUnmapMemObject"))]
#[derive(Debug)]
#[must_use = "dropping it unmaps the memory"]
pub struct Mapped<'a, T> {
    memory: &'a Memory,
    queue: CommandQueue,
    /// Null if nothing is mapped, or no longer.
    address: Raw,
    len: usize,
    pitch: Pitch,
    event: Option<Event>,
    elements: std::marker::PhantomData<&'a mut [T]>,
}

// SAFETY: it is a borrow of elements, and any thread may unmap.
unsafe impl<T: Send> Send for Mapped<'_, T> {}
// SAFETY: a shared reference only reads.
unsafe impl<T: Sync> Sync for Mapped<'_, T> {}

impl<'a, T> Mapped<'a, T> {
    /// # Safety
    /// `map` must hand the common arguments to a map call, and return its address.
    unsafe fn new<Q: Transfer<'a>>(
        memory: &'a Memory,
        queue: &Q,
        flags: MapFlags,
        is_empty: bool,
        work: Work<'_>,
        mut map: impl FnMut(CommonArgs<'_>, u32) -> Result<Raw>,
    ) -> Result<Self> {
        ensure_map_flags(flags)?;
        let mut mapped = Self {
            memory,
            queue: queue.queue().try_clone()?,
            address: ptr::null_mut(),
            len: 0,
            pitch: Pitch::TIGHT,
            event: None,
            elements: std::marker::PhantomData,
        };
        // SAFETY: the caller guarantees `map`, which uses no host memory of ours.
        let output = unsafe {
            if is_empty {
                enqueue(queue, |common| common.on_memory(memory, || common.nothing()))
            } else {
                transfer(queue, work, |common, blocking| {
                    common
                        .on_memory(memory, || map(common, blocking))
                        .map(|address| mapped.address = address)
                })
            }
        };
        mapped.event = output?.into_event();
        let aligned = mapped.address.cast::<T>().is_aligned();
        ensure!(aligned, InvalidInput, "the mapping is not aligned to {} bytes", align_of::<T>());
        Ok(mapped)
    }

    /// Returns the distances between the rows and between the slices of a mapped image, in elements
    /// of `T`.
    pub fn pitch(&self) -> Pitch {
        self.pitch
    }

    /// Returns the event of the map command, if you asked for it with
    /// [`with_event`](CommandQueue::with_event).
    pub fn event(&self) -> Option<&Event> {
        self.event.as_ref()
    }

    /// Enqueues the unmap command. Unlike dropping, this can take a wait list, return an event and
    /// report an error. Calls [`clEnqueueUnmapMemObject`].
    ///
    /// [`clEnqueueUnmapMemObject`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueUnmapMemObject
    pub fn unmap<Q: Enqueue>(mut self, queue: Q) -> Result<Q::Output> {
        unmap(self.memory, &mut self.address, &queue)
    }
}

#[inline]
pub(super) fn ensure_map_flags(flags: MapFlags) -> Result<()> {
    let access = MapFlags::READ | MapFlags::WRITE;
    let known =
        flags == MapFlags::WRITE_INVALIDATE_REGION || (access.contains(flags) && !flags.is_empty());
    ensure!(
        known,
        InvalidInput,
        "{flags} is no way to map; use READ, WRITE, both, or WRITE_INVALIDATE_REGION"
    );
    Ok(())
}

fn unmap<Q: Enqueue>(memory: &Memory, address: &mut Raw, queue: &Q) -> Result<Q::Output> {
    // SAFETY: the address is a mapping of this object, and no slice of it is left.
    unsafe {
        enqueue(queue, |common| {
            if address.is_null() {
                return common.nothing();
            }
            common.ensure_same_driver(memory)?;
            issue!(common, api::clEnqueueUnmapMemObject(), memory.as_raw(), *address)
                .inspect(|()| *address = ptr::null_mut())
        })
    }
}

impl<T> Drop for Mapped<'_, T> {
    fn drop(&mut self) {
        // A map that did not block may still be running, and an unordered queue would overtake it.
        let _ = unmap(self.memory, &mut self.address, &self.queue.after(self.event.as_slice()));
    }
}

impl<T> Mapped<'_, T> {
    fn slice(&self) -> *mut [T] {
        let start = NonNull::new(self.address.cast()).unwrap_or(NonNull::dangling());
        ptr::slice_from_raw_parts_mut(start.as_ptr(), self.len)
    }
}

impl<T> Deref for Mapped<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: this much is mapped and aligned, and whoever mapped it keeps writers away.
        unsafe { &*self.slice() }
    }
}

impl<T> DerefMut for Mapped<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: whoever mapped it promised to write only a mapping for writing, which is alone.
        unsafe { &mut *self.slice() }
    }
}

impl<T: Pod> Buffer<T> {
    /// Maps the elements in `range` into host memory. With a plain `&queue`, it blocks until they
    /// are mapped. Calls [`clEnqueueMapBuffer`].
    ///
    /// # Safety
    /// Other handles can reach the same memory, so the borrow checker cannot enforce these rules.
    ///
    /// - Until the unmap command completes, no command and no other mapping may write the range. If
    ///   this mapping is for writing, they may not read it either.
    /// - Do not borrow a read-only mapping mutably.
    /// - If the map does not block, do not touch the slice before the map command completes, and
    ///   order the unmap after the map, with an in-order queue or with the map's event.
    ///
    /// [`clEnqueueMapBuffer`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMapBuffer
    #[doc(alias("clEnqueueMapBuffer", "enqueueMapBuffer"))]
    pub unsafe fn map<'a, Q: Transfer<'a>>(
        &'a self,
        queue: Q,
        range: impl RangeBounds<usize>,
        flags: MapFlags,
    ) -> Result<Mapped<'a, T>> {
        let range = resolve(range, self.len())?;
        let (start, size) = (range.start * size_of::<T>(), range.len() * size_of::<T>());
        // SAFETY: the range is in bounds, and the common arguments go to the map call.
        let mut mapped = unsafe {
            Mapped::new(self, &queue, flags, size == 0, Work::Bytes(size), |common, blocking| {
                let CommonArgs { queue, count, wait, event } = common;
                let (map, queue, raw) = (api::clEnqueueMapBuffer(), queue.as_raw(), self.as_raw());
                create!(map, queue, raw, blocking, flags.bits(), start, size, count, wait, event)
                    .map(NonNull::as_ptr)
            })
        }?;
        mapped.len = range.len();
        Ok(mapped)
    }
}

impl<K: ImageKind> Image<K> {
    /// Maps `region` into host memory as elements of `T`, whose size must divide the size of a
    /// pixel. The slice runs from the first pixel to the last, and [`Mapped::pitch`] gives the
    /// distances between its rows and slices. Calls [`clEnqueueMapImage`].
    ///
    /// # Safety
    /// Meet the requirements of [`Buffer::map`] for every pixel from the first to the last. Do not
    /// read or write the gaps between rows, which hold nothing meaningful.
    ///
    /// [`clEnqueueMapImage`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clEnqueueMapImage
    #[doc(alias("clEnqueueMapImage", "enqueueMapImage"))]
    pub unsafe fn map<'a, Q: Transfer<'a>, T: Pod>(
        &'a self,
        queue: Q,
        region: Region<K::Coords>,
        flags: MapFlags,
    ) -> Result<Mapped<'a, T>> {
        let (pixels, unit, pixel) = (self.locate(region)?, size_of::<T>(), self.pixel_size());
        let divides = pixel.checked_rem(unit) == Some(0);
        ensure!(divides, InvalidInput, "a pixel of {pixel} bytes is no whole number of {unit}");
        rectangles::admit_map(self, pixels.size)?;
        let (mut row, mut slice) = (0, 0);
        // SAFETY: the region is inside, and the common arguments go to the map call.
        let mut mapped = unsafe {
            Mapped::new(
                self,
                &queue,
                flags,
                pixels.is_empty(),
                Work::Pixels(pixels.size),
                |common, blocking| {
                    ensure_takes_image(common.queue, self)?;
                    let CommonArgs { queue, count, wait, event } = common;
                    let (map, queue, raw) =
                        (api::clEnqueueMapImage(), queue.as_raw(), self.as_raw());
                    let (origin, size, flags) =
                        (pixels.origin.as_ptr(), pixels.size.as_ptr(), flags.bits());
                    create!(
                        map, queue, raw, blocking, flags, origin, size, &mut row, &mut slice,
                        count, wait, event
                    )
                    .map(NonNull::as_ptr)
                },
            )
        }?;
        let pitch = match K::TYPE {
            MemObjectType::IMAGE1D_ARRAY if slice > 0 => Pitch::new(slice, 0),
            MemObjectType::IMAGE2D_ARRAY | MemObjectType::IMAGE3D => Pitch::new(row, slice),
            _ => Pitch::new(row, 0),
        };
        let extent @ [width, height, depth] = self.extent(pixels)?;
        let anywhere = ("the mapping", isize::MAX as usize, 1);
        if let Some(placed) = RectLayout::new([0; 3], pitch).place(extent, anywhere)? {
            let whole = placed.row % unit == 0 && placed.slice % unit == 0;
            ensure!(
                whole,
                InvalidInput,
                "the pitches {pitch:?} are no whole number of {unit} bytes"
            );
            mapped.pitch = Pitch::new(placed.row / unit, placed.slice / unit);
            mapped.len = ((depth - 1) * placed.slice + (height - 1) * placed.row + width) / unit;
        }
        Ok(mapped)
    }
}
