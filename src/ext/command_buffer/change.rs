//! Mutable dispatch: recorded launches, and changes to them.

use super::handle::SyncPoint;
use crate::error::{Result, ensure};
use crate::loader::{Raw, count, or_null};
use crate::object::{ArgValue, KernelArg};
use crate::values::khronos::MutableDispatchFields as Fields;
use crate::values::{IntoNDRange, NDRange};
use bytemuck::Pod;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

/// A recorded launch that can be changed through its [`CommandBuffer`](super::CommandBuffer). Its C
/// type is `cl_mutable_command_khr`.
#[doc(alias("cl_mutable_command_khr", "MutableCommandKhr"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MutableCommand {
    pub(super) raw: NonNull<c_void>,
    pub(super) point: SyncPoint,
    pub(super) fields: Fields,
    pub(super) dimensions: usize,
}

// SAFETY: it is only a name; the command buffer makes every call.
unsafe impl Send for MutableCommand {}
// SAFETY: as above.
unsafe impl Sync for MutableCommand {}

impl MutableCommand {
    /// Returns the sync point of the launch, which later commands can wait for.
    pub fn sync_point(&self) -> SyncPoint {
        self.point
    }

    /// Starts an empty [`Change`] to this launch.
    pub fn change<'a>(&self) -> Change<'a> {
        Change { launch: *self, lists: Default::default(), ranges: [None; 3], borrows: PhantomData }
    }

    /// Returns the C handle, which is valid for as long as its command buffer lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.raw.as_ptr()
    }
}

/// New arguments or ranges for one recorded launch. Pass it to
/// [`CommandBuffer::update`](super::CommandBuffer::update). Its C type is
/// `cl_mutable_dispatch_config_khr`.
///
/// ```
/// use clhpp::Buffer;
/// use clhpp::ext::command_buffer::{Change, MutableCommand};
///
/// fn retarget<'a>(scale: &MutableCommand, x: &'a Buffer<f32>) -> clhpp::Result<Change<'a>> {
///     Ok(scale.change().arg(0, (x, 2.0_f32))?.global(x.len()))
/// }
/// ```
#[doc(alias = "cl_mutable_dispatch_config_khr")]
#[derive(Clone, Debug)]
#[must_use = "a change does nothing until `CommandBuffer::update` takes it"]
pub struct Change<'a> {
    pub(super) launch: MutableCommand,
    /// Arguments, pointer arguments and execution info, by index or key.
    lists: [Vec<(u32, Content)>; 3],
    /// Offset, global size and local size.
    ranges: [Option<NDRange>; 3],
    borrows: PhantomData<&'a ()>,
}

#[derive(Clone, Debug)]
enum Content {
    /// A copy in 8-byte words, which drivers read handles from, and its size in bytes.
    Copied(Vec<u64>, usize),
    Local(usize),
    Pointer(*const c_void),
}

impl Content {
    fn from_slice(bytes: &[u8]) -> Self {
        let mut words = vec![0; bytes.len().div_ceil(8)];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        Self::Copied(words, bytes.len())
    }
}

/// `cl_mutable_dispatch_arg_khr`, and `cl_mutable_dispatch_exec_info_khr`.
#[repr(C)]
pub(super) struct Setting {
    key: u32,
    size: usize,
    value: *const c_void,
}

/// `cl_mutable_dispatch_config_khr`, with neighbours of one type as arrays.
#[repr(C)]
pub(super) struct Config {
    command: Raw,
    counts: [u32; 3],
    work_dim: u32,
    lists: [*const Setting; 3],
    ranges: [*const usize; 3],
}

static_assertions::assert_eq_size!(Config, [u8; 7 * size_of::<usize>() + 16]);

impl<'a> Change<'a> {
    /// Sets the argument at `index`. A tuple sets consecutive arguments, starting at `index`.
    pub fn arg(mut self, index: u32, argument: impl KernelArg + 'a) -> Result<Self> {
        let mut values = Vec::new();
        argument.push_values(&mut values)?;
        for (value, step) in values.into_iter().zip(0..) {
            let (list, content) = match value {
                ArgValue::Bytes(bytes) => (0, Content::from_slice(bytes)),
                ArgValue::Handle(raw) => {
                    (0, Content::from_slice(&raw.expose_provenance().to_ne_bytes()))
                }
                ArgValue::Local(size) => (0, Content::Local(size)),
                ArgValue::Pointer(pointer) => (1, Content::Pointer(pointer)),
            };
            let index = index.saturating_add(step);
            // The driver reads the two lists in an order of its own.
            self.lists[..2].iter_mut().for_each(|list| list.retain(|(set, _)| *set != index));
            self.lists[list].push((index, content));
        }
        Ok(self)
    }

    /// Sets execution info, as [`Kernel::set_exec_info`](crate::Kernel::set_exec_info) does.
    pub fn exec_info<V: Pod>(mut self, key: u32, value: &[V]) -> Self {
        self.lists[2].push((key, Content::from_slice(bytemuck::cast_slice(value))));
        self
    }

    /// Sets the global offset, which is the global id of the first work-item.
    pub fn offset(self, offset: impl IntoNDRange) -> Self {
        self.range(0, offset.into())
    }

    /// Sets the global size, which must not be zero.
    pub fn global(self, global: impl IntoNDRange) -> Self {
        self.range(1, global.into())
    }

    /// Sets the local size, which is the number of work-items in a work-group.
    pub fn local(self, local: impl IntoNDRange) -> Self {
        self.range(2, local.into())
    }

    fn range(mut self, which: usize, range: NDRange) -> Self {
        self.ranges[which] = Some(range);
        self
    }

    /// The three lists as C takes them. They point into `self`.
    pub(super) fn settings(&self) -> [Vec<Setting>; 3] {
        let setting = |&(key, ref content): &(u32, Content)| match *content {
            Content::Copied(ref words, size) => Setting { key, size, value: or_null(words).cast() },
            Content::Local(size) => Setting { key, size, value: ptr::null() },
            Content::Pointer(value) => Setting { key, size: size_of::<Raw>(), value },
        };
        self.lists.each_ref().map(|list| list.iter().map(setting).collect())
    }

    /// Checks the change against its launch. The result points into `self` and `settings`.
    pub(super) fn config(&self, settings: &[Vec<Setting>; 3]) -> Result<Config> {
        let MutableCommand { fields, dimensions, .. } = self.launch;
        let mut changed = Fields::empty();
        changed.set(Fields::ARGUMENTS, !settings[0].is_empty() || !settings[1].is_empty());
        changed.set(Fields::EXEC_INFO, !settings[2].is_empty());
        let names = [Fields::GLOBAL_OFFSET, Fields::GLOBAL_SIZE, Fields::LOCAL_SIZE];
        for (field, range) in names.into_iter().zip(self.ranges) {
            let Some(range) = range else { continue };
            let fits = range.len() == dimensions && (field == names[0] || !range.is_void());
            ensure!(fits, InvalidInput, "{range:?} is no {field} of a {dimensions}D launch");
            changed |= field;
        }
        let fixed = changed - fields;
        ensure!(fixed.is_empty(), InvalidInput, "the launch was not recorded with mutable {fixed}");
        Ok(Config {
            command: self.launch.as_raw(),
            counts: [count(&settings[0])?, count(&settings[1])?, count(&settings[2])?],
            work_dim: dimensions as u32,
            lists: settings.each_ref().map(|list| or_null(list)),
            ranges: self.ranges.each_ref().map(|range| or_null(range.as_deref().unwrap_or(&[]))),
        })
    }
}
