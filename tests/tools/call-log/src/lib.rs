//! A library for `LD_PRELOAD` that passes the core OpenCL functions on to `libOpenCL.so.1` and logs which were called.
//!
//! Once per process and function it appends `DRIVER<TAB>function` to the file named by `CLHPP_CALL_LOG`, and once per
//! query that succeeded, `DRIVER<TAB>function<TAB>0xID`. `DRIVER` is the value of `CLHPP_TEST_DRIVER`, which the harness
//! sets to `fake` in its children. `call-report` sums the file up.
//!
//! A function that the loader lacks is not logged, and fails with `CL_INVALID_OPERATION`. The one exception is
//! `clGetKernelSuggestedLocalWorkSize`, which loaders before 3.1 lack. For that, this library stands in for a 3.1 loader
//! and calls the slot of the driver's dispatch table. Only a 3.1 driver has the slot, and `clhpp` calls it on no other.
//! Intel's CPU runtime leaves the slot empty, so it is the fake driver that answers.
//!
//! Every OpenCL parameter is an integer or a pointer, which 64-bit Linux passes as one word. So the functions here
//! differ only in how many words they pass on.

#![cfg(all(target_os = "linux", target_pointer_width = "64"))]
#![allow(non_snake_case)]

use libloading::Library;
use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{LazyLock, Mutex, Once, OnceLock, PoisonError};
use std::{env, fs};

const INVALID_OPERATION: i32 = -59;

/// How a function reports.
#[derive(Clone, Copy)]
enum Shape {
    Status,
    /// It returns a status, and the parameter at this position is a query's id.
    Getter(usize),
    /// It returns a handle, and its last parameter is `errcode_ret`.
    Creator,
    Pointer,
}

fn find(name: &str) -> Option<usize> {
    // SAFETY: the loader is safe to load, and is never closed.
    static LOADER: LazyLock<Option<Library>> =
        LazyLock::new(|| unsafe { Library::new("libOpenCL.so.1") }.ok());
    // SAFETY: the symbol is only read as an address.
    let exported = unsafe { LOADER.as_ref()?.get(name.as_bytes()) }.ok();
    let stand_in =
        (name == "clGetKernelSuggestedLocalWorkSize").then_some(suggest as *const () as usize);
    exported.map(|address| *address).or(stand_in)
}

/// `clGetKernelSuggestedLocalWorkSize`, as a loader has it.
///
/// # Safety
///
/// The arguments must be that function's, with a queue of an OpenCL 3.1 driver.
unsafe extern "C" fn suggest(
    queue: usize,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
) -> usize {
    /// Its position in `cl_icd_dispatch`.
    const SLOT: usize = 149;
    type Suggest = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> usize;
    // SAFETY: a handle starts with the address of its driver's table, which in 3.1 has this slot.
    unsafe {
        let table = *(queue as *const *const Option<Suggest>);
        (*table.add(SLOT)).map_or(INVALID_OPERATION as usize, |slot| slot(queue, a, b, c, d, e))
    }
}

fn append(entry: &str) {
    let Some(path) = env::var_os("CLHPP_CALL_LOG") else { return };
    let driver = env::var("CLHPP_TEST_DRIVER").unwrap_or("unnamed".into());
    // One write to a file in append mode, so that the lines of several processes do not mix.
    let file = fs::File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(format!("{driver}\t{entry}\n").as_bytes()))
        .expect("CLHPP_CALL_LOG");
}

fn note_query(getter: &'static str, id: u32) {
    static SEEN: Mutex<BTreeSet<(u32, &str)>> = Mutex::new(BTreeSet::new());
    if SEEN.lock().unwrap_or_else(PoisonError::into_inner).insert((id, getter)) {
        append(&format!("{getter}\t0x{id:04X}"));
    }
}

/// What a function that the loader lacks returns.
///
/// # Safety
///
/// The arguments must be those of a function of this shape.
unsafe fn refuse(shape: Shape, args: &[usize]) -> usize {
    match (shape, args.last()) {
        (Shape::Status | Shape::Getter(_), _) => return INVALID_OPERATION as usize,
        // SAFETY: `errcode_ret` is not null, so it has room for a status.
        (Shape::Creator, Some(&status @ 1..)) => unsafe {
            (status as *mut i32).write(INVALID_OPERATION)
        },
        _ => {}
    }
    0
}

macro_rules! forward {
    ($name:ident, $shape:expr, $($arg:ident)*) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: usize),*) -> usize {
            static REAL: OnceLock<Option<usize>> = OnceLock::new();
            static LOGGED: Once = Once::new();
            let args: &[usize] = &[$($arg),*];
            let Some(real) = *REAL.get_or_init(|| find(stringify!($name))) else {
                // SAFETY: the table below gives this function's shape.
                return unsafe { refuse($shape, args) };
            };
            LOGGED.call_once(|| append(stringify!($name)));
            // SAFETY: the loader's function of the same name gets the caller's words unchanged.
            let result = unsafe { std::mem::transmute::<usize, unsafe extern "C" fn($($arg: usize),*) -> usize>(real)($($arg),*) };
            if let (Shape::Getter(position), 0) = ($shape, result as i32) {
                note_query(stringify!($name), args[position] as u32);
            }
            result
        }
    };
}

/// Defines the functions, each given as `name/number of parameters/shape`.
macro_rules! functions {
    ($($name:ident/$count:tt/$shape:ident$(($position:literal))?,)*) => {
        $(functions!($count, $name, Shape::$shape$(($position))?);)*
    };
    (0, $name:ident, $shape:expr) => { forward!($name, $shape, ); };
    (1, $name:ident, $shape:expr) => { forward!($name, $shape, a); };
    (2, $name:ident, $shape:expr) => { forward!($name, $shape, a b); };
    (3, $name:ident, $shape:expr) => { forward!($name, $shape, a b c); };
    (4, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d); };
    (5, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e); };
    (6, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f); };
    (7, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g); };
    (8, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h); };
    (9, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h i); };
    (10, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h i j); };
    (11, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h i j k); };
    (12, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h i j k l); };
    (13, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h i j k l m); };
    (14, $name:ident, $shape:expr) => { forward!($name, $shape, a b c d e f g h i j k l m n); };
}

functions! {
    clGetPlatformIDs/3/Status, clGetPlatformInfo/5/Getter(1), clGetDeviceIDs/5/Status, clGetDeviceInfo/5/Getter(1),
    clCreateContext/6/Creator, clCreateContextFromType/5/Creator, clRetainContext/1/Status, clReleaseContext/1/Status,
    clGetContextInfo/5/Getter(1), clRetainCommandQueue/1/Status, clReleaseCommandQueue/1/Status,
    clGetCommandQueueInfo/5/Getter(1), clCreateBuffer/5/Creator, clRetainMemObject/1/Status,
    clReleaseMemObject/1/Status, clGetSupportedImageFormats/6/Status, clGetMemObjectInfo/5/Getter(1),
    clGetImageInfo/5/Getter(1), clRetainSampler/1/Status, clReleaseSampler/1/Status, clGetSamplerInfo/5/Getter(1),
    clCreateProgramWithSource/5/Creator, clCreateProgramWithBinary/7/Creator, clRetainProgram/1/Status,
    clReleaseProgram/1/Status, clBuildProgram/6/Status, clGetProgramInfo/5/Getter(1), clGetProgramBuildInfo/6/Getter(2),
    clCreateKernel/3/Creator, clCreateKernelsInProgram/4/Status, clRetainKernel/1/Status, clReleaseKernel/1/Status,
    clSetKernelArg/4/Status, clGetKernelInfo/5/Getter(1), clGetKernelWorkGroupInfo/6/Getter(2),
    clWaitForEvents/2/Status, clGetEventInfo/5/Getter(1), clRetainEvent/1/Status, clReleaseEvent/1/Status,
    clGetEventProfilingInfo/5/Getter(1), clFlush/1/Status, clFinish/1/Status, clEnqueueReadBuffer/9/Status,
    clEnqueueWriteBuffer/9/Status, clEnqueueCopyBuffer/9/Status, clEnqueueReadImage/11/Status,
    clEnqueueWriteImage/11/Status, clEnqueueCopyImage/9/Status, clEnqueueCopyImageToBuffer/9/Status,
    clEnqueueCopyBufferToImage/9/Status, clEnqueueMapBuffer/10/Creator, clEnqueueMapImage/12/Creator,
    clEnqueueUnmapMemObject/6/Status, clEnqueueNDRangeKernel/9/Status, clEnqueueNativeKernel/10/Status,
    clSetCommandQueueProperty/4/Status, clCreateImage2D/8/Creator, clCreateImage3D/10/Creator, clEnqueueMarker/2/Status,
    clEnqueueWaitForEvents/3/Status, clEnqueueBarrier/1/Status, clUnloadCompiler/0/Status,
    clGetExtensionFunctionAddress/1/Pointer, clCreateCommandQueue/4/Creator, clCreateSampler/5/Creator,
    clEnqueueTask/5/Status, clCreateSubBuffer/5/Creator, clSetMemObjectDestructorCallback/3/Status,
    clCreateUserEvent/2/Creator, clSetUserEventStatus/2/Status, clSetEventCallback/4/Status,
    clEnqueueReadBufferRect/14/Status, clEnqueueWriteBufferRect/14/Status, clEnqueueCopyBufferRect/13/Status,
    clCreateSubDevices/5/Status, clRetainDevice/1/Status, clReleaseDevice/1/Status, clCreateImage/6/Creator,
    clCreateProgramWithBuiltInKernels/5/Creator, clCompileProgram/9/Status, clLinkProgram/9/Creator,
    clUnloadPlatformCompiler/1/Status, clGetKernelArgInfo/6/Getter(2), clEnqueueFillBuffer/9/Status,
    clEnqueueFillImage/8/Status, clEnqueueMigrateMemObjects/7/Status, clEnqueueMarkerWithWaitList/4/Status,
    clEnqueueBarrierWithWaitList/4/Status, clGetExtensionFunctionAddressForPlatform/2/Pointer,
    clCreateCommandQueueWithProperties/4/Creator, clCreatePipe/6/Creator, clGetPipeInfo/5/Getter(1),
    clSVMAlloc/4/Pointer, clSVMFree/2/Status, clCreateSamplerWithProperties/3/Creator,
    clSetKernelArgSVMPointer/3/Status, clSetKernelExecInfo/4/Status, clEnqueueSVMFree/8/Status,
    clEnqueueSVMMemcpy/8/Status, clEnqueueSVMMemFill/8/Status, clEnqueueSVMMap/8/Status, clEnqueueSVMUnmap/5/Status,
    clSetDefaultDeviceCommandQueue/3/Status, clGetDeviceAndHostTimer/3/Status, clGetHostTimer/2/Status,
    clCreateProgramWithIL/4/Creator, clCloneKernel/2/Creator, clGetKernelSubGroupInfo/8/Getter(2),
    clEnqueueSVMMigrateMem/8/Status, clSetProgramSpecializationConstant/4/Status, clSetProgramReleaseCallback/3/Status,
    clSetContextDestructorCallback/3/Status, clCreateBufferWithProperties/6/Creator,
    clCreateImageWithProperties/7/Creator, clGetKernelSuggestedLocalWorkSize/6/Status,
}
