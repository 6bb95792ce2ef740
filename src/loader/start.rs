//! Loading the library once.

use super::{library, platform};
use crate::error::{Error, Result, ensure};
use crate::workarounds::{calls, exit, process};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

static LOADED: AtomicBool = AtomicBool::new(false);

/// Loads the library unless that is done. A failure is not remembered, so a program can go on to
/// [`load_library`].
#[inline]
pub(crate) fn ensure_loaded() -> Result<()> {
    if LOADED.load(Ordering::Acquire) {
        return Ok(());
    }
    let path = std::env::var_os("CLHPP_LIBRARY").filter(|path| !path.is_empty());
    // SAFETY: the variable is documented to name an OpenCL library, and whoever sets a process's
    // environment already chooses its code.
    unsafe { load(path.as_deref()) }.map(drop)
}

/// Loads the OpenCL library at `path` in place of the system's.
///
/// Call it before anything else in this crate, because it fails once a library is loaded. The
/// environment variable `CLHPP_LIBRARY` does the same without code.
///
/// # Safety
/// If the file exists, it must be an OpenCL loader or driver. Loading it runs its initialisation
/// code.
pub unsafe fn load_library(path: impl AsRef<Path>) -> Result<()> {
    // SAFETY: the caller guarantees the file.
    let loaded_now = unsafe { load(Some(path.as_ref().as_os_str())) }?;
    ensure!(loaded_now, InvalidInput, "an OpenCL library is already loaded");
    Ok(())
}

/// Says whether this call was the one that loaded.
///
/// # Safety
/// `path` must be an OpenCL library.
#[cold]
unsafe fn load(path: Option<&OsStr>) -> Result<bool> {
    static LOADING: Mutex<()> = Mutex::new(());
    let _inside = process::enter().map_err(|status| Error::driver("clGetPlatformIDs", status))?;
    let _loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
    if LOADED.load(Ordering::Acquire) {
        return Ok(false);
    }
    exit::watch_process();
    // SAFETY: nothing reads the table before `LOADED` is set, and the lock keeps writers apart.
    unsafe {
        library::fill_table(path)?;
        library::keep_this_code_loaded();
        let platforms = platform::RawPlatform::all().unwrap_or_default();
        platform::note_installed(&platforms);
        calls::install(&platforms);
    }
    LOADED.store(true, Ordering::Release);
    Ok(true)
}
