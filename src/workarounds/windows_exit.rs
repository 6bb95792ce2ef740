//! Keeping a driver's clean-up from running after Windows has ended a thread inside that driver.
//!
//! `process::exit` runs no handler there, and a DLL's handlers come too late. The system ends the other
//! threads, runs the exiting thread's fiber-local destructors, and then tells the DLLs. Intel's runtime
//! aborts at that point if it was building. So a destructor ends the process first, with the same status.

use super::{Fault, process};
use std::ffi::c_void;
use std::os::windows::io::AsRawHandle;
use std::sync::OnceLock;
use std::thread::{self, JoinHandle};

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn FlsAlloc(destructor: extern "system" fn(*const c_void)) -> u32;
    fn FlsSetValue(index: u32, value: *const c_void) -> i32;
    safe fn GetCurrentProcess() -> *mut c_void;
    fn GetExitCodeThread(thread: *mut c_void, status: &mut u32) -> i32;
    fn TerminateProcess(process: *mut c_void, status: u32) -> i32;
    fn WaitForSingleObject(object: *mut c_void, milliseconds: u32) -> u32;
}

#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn RtlDllShutdownInProgress() -> u8;
}

/// A thread that runs until the process exits. Windows then sets its exit code to that of the process.
static WITNESS: OnceLock<Option<JoinHandle<()>>> = OnceLock::new();

pub(super) fn other_threads_are_gone() -> bool {
    RtlDllShutdownInProgress() != 0
}

/// Called on each thread that uses the driver, any of which may end the process.
pub(super) fn watch_thread() {
    static INDEX: OnceLock<u32> = OnceLock::new();
    let index = *INDEX.get_or_init(|| FlsAlloc(at_thread_end));
    // SAFETY: the index is this file's own, or one that the call refuses. Nothing reads the value.
    unsafe { FlsSetValue(index, std::ptr::dangling()) };
    if Fault::CommandsAtExit.is_in_use() {
        let idle = || loop {
            thread::park();
        };
        WITNESS.get_or_init(|| thread::Builder::new().name("clhpp-exit".into()).spawn(idle).ok());
    }
}

extern "system" fn at_thread_end(_value: *const c_void) {
    let Some(Some(witness)) = WITNESS.get() else { return };
    let (witness, mut status) = (witness.as_raw_handle(), 0);
    // SAFETY: the handle is never closed, and the process is ending anyway.
    unsafe {
        if other_threads_are_gone()
            && process::is_any_thread_inside()
            && WaitForSingleObject(witness, 1000) == 0
            && GetExitCodeThread(witness, &mut status) != 0
        {
            TerminateProcess(GetCurrentProcess(), status);
        }
    }
}
