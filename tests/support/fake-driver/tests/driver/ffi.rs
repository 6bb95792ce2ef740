//! Untyped calls: every argument of an OpenCL function fits a 64-bit register or stack slot.

use libloading::Library;
use std::sync::LazyLock;

pub fn address(name: &str) -> usize {
    // SAFETY: the loader is safe to load, and is never closed.
    static LOADER: LazyLock<Library> =
        LazyLock::new(|| unsafe { Library::new("libOpenCL.so.1") }.unwrap());
    // SAFETY: the symbol is only read as an address.
    *unsafe { LOADER.get::<usize>(name.as_bytes()) }.unwrap()
}

/// # Safety
///
/// The arguments must be those that the function at `address` needs.
pub unsafe fn call(address: usize, args: &[usize]) -> usize {
    type W = usize;
    let a: [W; 16] = std::array::from_fn(|index| args.get(index).copied().unwrap_or(0));
    // SAFETY: on the 64-bit Unix ABIs the caller clears the stack, so a function ignores surplus arguments.
    unsafe {
        let function: unsafe extern "C" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W) -> W =
            std::mem::transmute(address);
        function(
            a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
            a[14], a[15],
        )
    }
}

/// Calls a function of the loader, or the one at an address. Arguments left off the end are null.
macro_rules! cl {
    ($name:ident($($arg:expr),*)) => { cl!([$crate::ffi::address(stringify!($name))]($($arg),*)) };
    ([$address:expr]($($arg:expr),*)) => {{
        let (address, args) = ($address, [$($arg as usize),*]);
        // SAFETY: each test passes live memory of the sizes that it states, and handles that are never unmapped.
        unsafe { $crate::ffi::call(address, &args) }
    }};
}

/// Like `cl!`, for a function that returns a status.
macro_rules! status {
    ($($call:tt)*) => { cl!($($call)*) as i32 };
}

/// Like `cl!`, for a function that must return success.
macro_rules! ok {
    ($($call:tt)*) => { assert_eq!(status!($($call)*), 0, stringify!($($call)*)) };
}

/// A context and a queue on the first device.
pub struct Session {
    pub device: usize,
    pub context: usize,
    pub queue: usize,
}

impl Session {
    pub fn new(driver: &harness::Driver) -> Self {
        let device = driver.device(0, 0);
        let context = cl!(clCreateContext(0, 1, &raw const device));
        Self { device, context, queue: cl!(clCreateCommandQueue(context, device, 2)) }
    }

    pub fn buffer(&self, bytes: &[u8]) -> usize {
        cl!(clCreateBuffer(self.context, 32, bytes.len(), bytes.as_ptr()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        cl!(clReleaseCommandQueue(self.queue));
        cl!(clReleaseContext(self.context));
    }
}

/// Builds a source and makes its kernel `k`, which alone keeps the program alive.
pub fn kernel(session: &Session, source: &std::ffi::CStr) -> usize {
    let text = source.as_ptr();
    let program = cl!(clCreateProgramWithSource(session.context, 1, &raw const text));
    ok!(clBuildProgram(program));
    let kernel = cl!(clCreateKernel(program, c"k".as_ptr()));
    ok!(clReleaseProgram(program));
    kernel
}

pub fn extension(driver: &harness::Driver, platform: usize, name: &str) -> usize {
    let name = format!("{name}\0");
    cl!(clGetExtensionFunctionAddressForPlatform(driver.platform(platform), name.as_ptr()))
}
