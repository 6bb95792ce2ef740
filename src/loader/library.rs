//! Opening the OpenCL library and filling the table from it.

use super::call::Raw;
use super::table::{NAMES, REQUIRED, SLOTS};
use crate::error::{Result, error};
use libloading::Library;
use std::ffi::OsStr;
use std::mem::ManuallyDrop;

/// The names to give the system's loader. They are not looked for on disk, since macOS's framework is not a file.
const CANDIDATES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.dylib"]
} else if cfg!(all(target_os = "android", target_pointer_width = "64")) {
    &["libOpenCL.so", "/vendor/lib64/libOpenCL.so", "/vendor/lib64/egl/libGLES_mali.so"]
} else if cfg!(target_os = "android") {
    &["libOpenCL.so", "/vendor/lib/libOpenCL.so", "/vendor/lib/egl/libGLES_mali.so"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

const ADVICE: &str = "Install your GPU vendor's driver, or a CPU driver (on Debian and Ubuntu: \
    apt install ocl-icd-libopencl1 pocl-opencl-icd), or set CLHPP_LIBRARY to the library's path.";

/// Fills the table from `explicit`, or else from the process and the system's library.
///
/// # Safety
/// No thread may use the table meanwhile, and `explicit` must be an OpenCL library.
pub(super) unsafe fn fill_table(explicit: Option<&OsStr>) -> Result<()> {
    // What is in the process comes first, so that preloaded tools see the calls.
    let process = if explicit.is_none() { process() } else { None };
    let fill = |library: Option<&Library>| {
        for (slot, name) in SLOTS.iter().zip(NAMES) {
            let address = process.iter().chain(library).find_map(|source| address(source, name));
            // SAFETY: the caller keeps other threads away from the table.
            unsafe { slot.set(address.unwrap_or(std::ptr::null_mut())) };
            if address.is_none() && NAMES[..REQUIRED].contains(name) {
                return Err(format!("it lacks {name}"));
            }
        }
        Ok(())
    };
    if fill(None).is_ok() {
        return Ok(());
    }
    let mut tried = String::new();
    let defaults = CANDIDATES.iter().filter(|_| explicit.is_none()).map(OsStr::new);
    for name in explicit.into_iter().chain(defaults) {
        // SAFETY: the name is the system's OpenCL library or one that the caller guarantees.
        let opened = unsafe { Library::new(name) }.map_err(|error| reason(&error));
        // Never closed: drivers leave threads and exit handlers behind.
        match opened.and_then(|library| fill(Some(&ManuallyDrop::new(library)))) {
            Ok(()) => {
                // SAFETY: its initialisers have run.
                unsafe { publish(name) };
                return Ok(());
            }
            Err(why) => tried += &format!("\n  {}: {why}", name.display()),
        }
    }
    Err(error!(NoLibrary, "no OpenCL library could be loaded. Tried:{tried}\n{ADVICE}"))
}

/// The system's own words, which name the missing file or symbol.
fn reason(error: &libloading::Error) -> String {
    std::error::Error::source(error).unwrap_or(error).to_string()
}

fn address(library: &Library, name: &str) -> Option<Raw> {
    // SAFETY: the symbol is read as a plain address.
    let symbol = unsafe { library.get::<Raw>(name) }.ok()?;
    Some(*symbol).filter(|address| !address.is_null())
}

#[cfg(unix)]
fn process() -> Option<Library> {
    Some(libloading::os::unix::Library::this().into())
}

/// Windows has no global symbols, and opening a library by name finds the loaded copy.
#[cfg(not(unix))]
fn process() -> Option<Library> {
    None
}

/// Adds a library's symbols to those of the process, as if it were linked, so that a preloaded tool
/// finds the functions that it forwards to. Those of a library that was refused must stay out, or
/// the next attempt would take them first.
///
/// # Safety
/// The library must be open.
#[cfg(unix)]
unsafe fn publish(name: &OsStr) {
    use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};
    // SAFETY: opening a library again runs none of its code.
    std::mem::forget(unsafe { Library::open(Some(name), RTLD_LAZY | RTLD_GLOBAL) });
}

/// # Safety
/// As on Unix.
#[cfg(not(unix))]
unsafe fn publish(_name: &OsStr) {}

/// Keeps the plugin that this crate is a part of from being unloaded. From now on the crate's threads run
/// its code, and the driver has the addresses of its callbacks.
#[cfg(unix)]
pub(super) fn keep_this_code_loaded() {
    let mut found = std::mem::MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: there is room for the answer, whose name is terminated. The library is loaded already, so
    // opening it runs none of its code. It only adds a reference, which is never given up.
    unsafe {
        if libc::dladdr(keep_this_code_loaded as *const _, found.as_mut_ptr()) != 0 {
            libc::dlopen(found.assume_init().dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
    }
}

#[cfg(windows)]
pub(super) fn keep_this_code_loaded() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: &mut Raw) -> i32;
    }
    const PIN_BY_ADDRESS: u32 = 1 | 4;
    // SAFETY: with these flags the address is only compared with those of the modules.
    unsafe {
        GetModuleHandleExW(
            PIN_BY_ADDRESS,
            keep_this_code_loaded as *const _,
            &mut std::ptr::null_mut(),
        )
    };
}
