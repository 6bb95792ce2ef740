//! What a buffer remembers for safe launches, so that they need not ask the driver.

use crate::values::MemFlags;

/// The address of a buffer's context, with its kernel access in the two lowest bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rights(usize);

const READ_ONLY: usize = 1;
const WRITE_ONLY: usize = 2;

#[cfg_attr(not(feature = "macros"), allow(dead_code))]
impl Rights {
    /// Nothing is remembered.
    pub const UNKNOWN: Self = Self(0);

    /// A buffer that remembers its context is this many bytes from the start of its parent, or a
    /// multiple of that. It is the size of the largest built-in type.
    pub const ALIGN: usize = 128;

    /// The alignment of host memory does not fit the word, so such a buffer remembers no context.
    #[inline(always)]
    pub fn new(context: usize, flags: MemFlags) -> Self {
        let fits = context.is_multiple_of(4) && !flags.contains(MemFlags::USE_HOST_PTR);
        Self(if fits { context } else { 0 }).restricted(flags)
    }

    /// The rights of a sub-buffer with these flags, at `offset` bytes. NVIDIA accepts any offset.
    #[inline(always)]
    pub fn of_part(self, flags: MemFlags, offset: usize) -> Self {
        let is_aligned = offset.is_multiple_of(Self::ALIGN);
        Self(if is_aligned { self.0 } else { self.0 & (READ_ONLY | WRITE_ONLY) }).restricted(flags)
    }

    #[inline(always)]
    fn restricted(self, flags: MemFlags) -> Self {
        /// `CL_MEM_IMMUTABLE_EXT`
        const IMMUTABLE: u64 = 1 << 6;
        let is_read_only = flags.bits() & (MemFlags::READ_ONLY.bits() | IMMUTABLE) != 0;
        Self(
            self.0
                | (usize::from(is_read_only) * READ_ONLY)
                | (usize::from(flags.contains(MemFlags::WRITE_ONLY)) * WRITE_ONLY),
        )
    }

    /// Whether the driver is known to have allocated the buffer, which is then aligned for any type.
    #[inline(always)]
    pub fn is_aligned(self) -> bool {
        self.0 & !(READ_ONLY | WRITE_ONLY) != 0
    }

    pub fn is_read_only(self) -> bool {
        self.0 & READ_ONLY != 0
    }

    /// Whether the buffer is known to be of this context, allocated by the driver, and open to this use.
    #[inline(always)]
    pub fn allow(self, context: usize, reads: bool, writes: bool) -> bool {
        let harmless = (usize::from(!writes) * READ_ONLY) | (usize::from(!reads) * WRITE_ONLY);
        self.0 & !harmless == context
    }
}
