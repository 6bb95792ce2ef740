//! `clBuildProgram` as a C program calls it.

use clhpp::Program;
use std::ffi::{CString, c_char, c_void};
use std::ptr::null;

type Address = *const c_void;
type Build =
    unsafe extern "system" fn(Address, u32, Address, *const c_char, Address, Address) -> i32;

/// Builds with exactly these options, and gives the status.
pub fn build(program: &Program, options: &str) -> i32 {
    let name = if cfg!(windows) { "OpenCL.dll" } else { "libOpenCL.so.1" };
    let options = CString::new(options).expect("the options hold no NUL");
    // SAFETY: the loader is open already, and this is the function's signature. The options may
    // crash the driver, which is what the parent process is there to see.
    unsafe {
        let library = libloading::Library::new(name).expect("the OpenCL loader");
        let build = library.get::<Build>(b"clBuildProgram").expect("clBuildProgram");
        build(program.as_raw(), 0, null(), options.as_ptr(), null(), null())
    }
}
