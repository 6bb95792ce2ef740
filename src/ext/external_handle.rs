//! The operating system's handles, by which memory and semaphores travel between APIs.

use crate::error::{Result, ensure};
use std::ffi::c_void;
use std::fmt::Display;

/// An operating system's handle to memory or to a semaphore. Importing it does not take ownership
/// of it. It needs the feature `external-memory` or `semaphore`.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExternalHandle {
    /// A file descriptor. The driver gets a duplicate.
    #[cfg(unix)]
    Fd(std::os::fd::OwnedFd),
    /// The sync file descriptor -1, which stands for a fence that has already been signalled.
    Signaled,
    /// A Windows `HANDLE`, a wide string that names one, or an `AHardwareBuffer`. This crate never
    /// closes it.
    Pointer(*mut c_void),
}

impl ExternalHandle {
    /// Runs `import` on the handle as a property's value. A driver owns a descriptor exactly if
    /// the call that imports it succeeds, so `import` must make no other call that can fail.
    pub(super) fn import<T>(
        &self,
        (kind, is_fd): (impl Display, bool),
        import: impl FnOnce(u64) -> Result<T>,
    ) -> Result<T> {
        let fits = is_fd != matches!(self, Self::Pointer(_));
        ensure!(fits, InvalidInput, "{self:?} is no handle of type {kind}");
        match self {
            #[cfg(unix)]
            Self::Fd(fd) => {
                use std::os::fd::AsRawFd;
                let copy = fd.try_clone();
                let copy = copy.map_err(|why| {
                    crate::error::error!(System, "cannot duplicate {fd:?}: {why}")
                })?;
                import(copy.as_raw_fd() as u64).inspect(|_| std::mem::forget(copy))
            }
            Self::Signaled => import(-1_i64 as u64),
            Self::Pointer(pointer) => import(pointer.expose_provenance() as u64),
        }
    }
}
