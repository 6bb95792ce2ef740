//! The table of core entry points: their signatures, and the slots that hold their addresses.

use super::call::{Function, Raw};
use super::shim::{Hook, Signature};
use crate::values::{ImageFormat, Version};
use opencl_sys::cl_image_desc;
use std::cell::UnsafeCell;
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub(crate) type ContextNotify =
    Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, Raw)>;
type ObjectNotify = unsafe extern "system" fn(Raw, Raw);
type EventNotify = unsafe extern "system" fn(Raw, i32, Raw);
type NativeKernel = unsafe extern "system" fn(Raw);
/// A callback that this crate never passes.
type Unused = Option<unsafe extern "system" fn()>;

/// The address of one function. Not an atomic, so that a call can read it as its operand.
pub(crate) struct Slot(UnsafeCell<Raw>);

// SAFETY: slots are written only while the library loads, under a lock, or in a forked child
// that has one thread. They are read only by threads that saw the loading end, or that hold a handle.
unsafe impl Sync for Slot {}

impl Slot {
    /// # Safety
    /// No thread may read or write a slot meanwhile.
    pub unsafe fn set(&self, address: Raw) {
        // SAFETY: the caller excludes every other access.
        unsafe { AtomicPtr::from_ptr(self.0.get()) }.store(address, Relaxed);
    }

    #[inline(always)]
    pub fn get(&self) -> Raw {
        // A simulated handle can exist while another thread loads the library.
        #[cfg(feature = "testing")]
        // SAFETY: the slot is aligned, and with this feature it is written atomically too.
        return unsafe { AtomicPtr::from_ptr(self.0.get()) }.load(Relaxed);
        #[cfg(not(feature = "testing"))]
        // SAFETY: see `Sync` above.
        unsafe {
            *self.0.get()
        }
    }
}

/// A function that a library or a driver may lack. `state::gate` has the checks that guard it.
pub(crate) struct Optional<F> {
    pub name: &'static str,
    pub since: Version,
    pub pointer: Option<F>,
}

macro_rules! entry_points {
    (
        required { $($base:ident($($base_argument:ty),*) -> $base_result:ty;)* }
        optional { $($(#[$only:meta])? $since:ident $later:ident($($argument:ty),*) -> $result:ty;)* }
    ) => {
        #[allow(non_camel_case_types)]
        enum Index { $($base,)* $($(#[$only])? $later,)* }

        /// Every function's name, the required ones first.
        pub(crate) const NAMES: &[&str] = &[$(stringify!($base),)* $($(#[$only])? stringify!($later),)*];
        /// The version that brought each.
        pub(crate) const SINCE: &[Version] = &[$({ let _ = Index::$base; Version::V1_0 },)* $($(#[$only])? Version::$since,)*];
        /// How many of them a library must have.
        pub(crate) const REQUIRED: usize = [$(Index::$base),*].len();
        pub(crate) static SLOTS: [Slot; NAMES.len()] =
            [const { Slot(UnsafeCell::new(std::ptr::null_mut())) }; NAMES.len()];

        /// For each function, one of the same type that calls `H`.
        pub(crate) fn shims<H: Hook>() -> [Raw; NAMES.len()] {
            [
                $(<unsafe extern "system" fn($($base_argument),*) -> $base_result>::shim::<H, { Index::$base as usize }>(),)*
                $($(#[$only])? <unsafe extern "system" fn($($argument),*) -> $result>::shim::<H, { Index::$later as usize }>(),)*
            ]
        }

        #[allow(non_snake_case, clippy::type_complexity, clippy::missing_transmute_annotations)]
        pub(crate) mod functions {
            use super::*;

            $(
                /// # Safety
                /// The library must be loaded, which any live handle proves.
                #[inline(always)]
                pub(crate) unsafe fn $base()
                -> Function<unsafe extern "system" fn($($base_argument),*) -> $base_result> {
                    // SAFETY: loading fails unless this slot holds the function of this name.
                    let pointer = unsafe { std::mem::transmute(SLOTS[Index::$base as usize].get()) };
                    Function { name: stringify!($base), pointer }
                }
            )*

            $(
                $(#[$only])?
                #[inline(always)]
                pub(crate) fn $later()
                -> Optional<unsafe extern "system" fn($($argument),*) -> $result> {
                    // SAFETY: the slot is null or holds the function of this name.
                    let pointer = unsafe { std::mem::transmute(SLOTS[Index::$later as usize].get()) };
                    Optional { name: stringify!($later), since: Version::$since, pointer }
                }
            )*
        }
    };
}

entry_points! {
    required {
        clGetPlatformIDs(u32, *mut Raw, *mut u32) -> i32;
        clGetPlatformInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clGetDeviceIDs(Raw, u64, u32, *mut Raw, *mut u32) -> i32;
        clGetDeviceInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clCreateContext(*const isize, u32, *const Raw, ContextNotify, Raw, *mut i32) -> Raw;
        clCreateContextFromType(*const isize, u64, ContextNotify, Raw, *mut i32) -> Raw;
        clRetainContext(Raw) -> i32;
        clReleaseContext(Raw) -> i32;
        clGetContextInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clRetainCommandQueue(Raw) -> i32;
        clReleaseCommandQueue(Raw) -> i32;
        clGetCommandQueueInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clCreateBuffer(Raw, u64, usize, Raw, *mut i32) -> Raw;
        clRetainMemObject(Raw) -> i32;
        clReleaseMemObject(Raw) -> i32;
        clGetSupportedImageFormats(Raw, u64, u32, u32, *mut ImageFormat, *mut u32) -> i32;
        clGetMemObjectInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clGetImageInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clRetainSampler(Raw) -> i32;
        clReleaseSampler(Raw) -> i32;
        clGetSamplerInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clCreateProgramWithSource(Raw, u32, *const *const c_char, *const usize, *mut i32) -> Raw;
        clCreateProgramWithBinary(Raw, u32, *const Raw, *const usize, *const *const u8, *mut i32, *mut i32) -> Raw;
        clRetainProgram(Raw) -> i32;
        clReleaseProgram(Raw) -> i32;
        clBuildProgram(Raw, u32, *const Raw, *const c_char, Unused, Raw) -> i32;
        clGetProgramInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clGetProgramBuildInfo(Raw, Raw, u32, usize, Raw, *mut usize) -> i32;
        clCreateKernel(Raw, *const c_char, *mut i32) -> Raw;
        clCreateKernelsInProgram(Raw, u32, *mut Raw, *mut u32) -> i32;
        clRetainKernel(Raw) -> i32;
        clReleaseKernel(Raw) -> i32;
        clSetKernelArg(Raw, u32, usize, *const c_void) -> i32;
        clGetKernelInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clGetKernelWorkGroupInfo(Raw, Raw, u32, usize, Raw, *mut usize) -> i32;
        clWaitForEvents(u32, *const Raw) -> i32;
        clGetEventInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clRetainEvent(Raw) -> i32;
        clReleaseEvent(Raw) -> i32;
        clGetEventProfilingInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        clFlush(Raw) -> i32;
        clFinish(Raw) -> i32;
        clEnqueueReadBuffer(Raw, Raw, u32, usize, usize, Raw, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueWriteBuffer(Raw, Raw, u32, usize, usize, *const c_void, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueCopyBuffer(Raw, Raw, Raw, usize, usize, usize, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueReadImage(Raw, Raw, u32, *const usize, *const usize, usize, usize, Raw, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueWriteImage(Raw, Raw, u32, *const usize, *const usize, usize, usize, *const c_void, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueCopyImage(Raw, Raw, Raw, *const usize, *const usize, *const usize, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueCopyImageToBuffer(Raw, Raw, Raw, *const usize, *const usize, usize, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueCopyBufferToImage(Raw, Raw, Raw, usize, *const usize, *const usize, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueMapBuffer(Raw, Raw, u32, u64, usize, usize, u32, *const Raw, *mut Raw, *mut i32) -> Raw;
        clEnqueueMapImage(Raw, Raw, u32, u64, *const usize, *const usize, *mut usize, *mut usize, u32, *const Raw, *mut Raw, *mut i32) -> Raw;
        clEnqueueUnmapMemObject(Raw, Raw, Raw, u32, *const Raw, *mut Raw) -> i32;
        clEnqueueNDRangeKernel(Raw, Raw, u32, *const usize, *const usize, *const usize, u32, *const Raw, *mut Raw) -> i32;
    }
    optional {
        V1_0 clEnqueueNativeKernel(Raw, NativeKernel, Raw, usize, u32, *const Raw, *const *const c_void, u32, *const Raw, *mut Raw) -> i32;
        V1_0 clSetCommandQueueProperty(Raw, u64, u32, *mut u64) -> i32;
        V1_0 clCreateImage2D(Raw, u64, *const ImageFormat, usize, usize, usize, Raw, *mut i32) -> Raw;
        V1_0 clCreateImage3D(Raw, u64, *const ImageFormat, usize, usize, usize, usize, usize, Raw, *mut i32) -> Raw;
        V1_0 clEnqueueMarker(Raw, *mut Raw) -> i32;
        V1_0 clEnqueueWaitForEvents(Raw, u32, *const Raw) -> i32;
        V1_0 clEnqueueBarrier(Raw) -> i32;
        V1_0 clUnloadCompiler() -> i32;
        V1_0 clGetExtensionFunctionAddress(*const c_char) -> Raw;
        V1_0 clCreateCommandQueue(Raw, Raw, u64, *mut i32) -> Raw;
        V1_0 clCreateSampler(Raw, u32, u32, u32, *mut i32) -> Raw;
        V1_0 clEnqueueTask(Raw, Raw, u32, *const Raw, *mut Raw) -> i32;
        V1_1 clCreateSubBuffer(Raw, u64, u32, *const c_void, *mut i32) -> Raw;
        V1_1 clSetMemObjectDestructorCallback(Raw, ObjectNotify, Raw) -> i32;
        V1_1 clCreateUserEvent(Raw, *mut i32) -> Raw;
        V1_1 clSetUserEventStatus(Raw, i32) -> i32;
        V1_1 clSetEventCallback(Raw, i32, EventNotify, Raw) -> i32;
        V1_1 clEnqueueReadBufferRect(Raw, Raw, u32, *const usize, *const usize, *const usize, usize, usize, usize, usize, Raw, u32, *const Raw, *mut Raw) -> i32;
        V1_1 clEnqueueWriteBufferRect(Raw, Raw, u32, *const usize, *const usize, *const usize, usize, usize, usize, usize, *const c_void, u32, *const Raw, *mut Raw) -> i32;
        V1_1 clEnqueueCopyBufferRect(Raw, Raw, Raw, *const usize, *const usize, *const usize, usize, usize, usize, usize, u32, *const Raw, *mut Raw) -> i32;
        V1_2 clCreateSubDevices(Raw, *const isize, u32, *mut Raw, *mut u32) -> i32;
        V1_2 clRetainDevice(Raw) -> i32;
        V1_2 clReleaseDevice(Raw) -> i32;
        V1_2 clCreateImage(Raw, u64, *const ImageFormat, *const cl_image_desc, Raw, *mut i32) -> Raw;
        V1_2 clCreateProgramWithBuiltInKernels(Raw, u32, *const Raw, *const c_char, *mut i32) -> Raw;
        V1_2 clCompileProgram(Raw, u32, *const Raw, *const c_char, u32, *const Raw, *const *const c_char, Unused, Raw) -> i32;
        V1_2 clLinkProgram(Raw, u32, *const Raw, *const c_char, u32, *const Raw, Unused, Raw, *mut i32) -> Raw;
        V1_2 clUnloadPlatformCompiler(Raw) -> i32;
        V1_2 clGetKernelArgInfo(Raw, u32, u32, usize, Raw, *mut usize) -> i32;
        V1_2 clEnqueueFillBuffer(Raw, Raw, *const c_void, usize, usize, usize, u32, *const Raw, *mut Raw) -> i32;
        V1_2 clEnqueueFillImage(Raw, Raw, *const c_void, *const usize, *const usize, u32, *const Raw, *mut Raw) -> i32;
        V1_2 clEnqueueMigrateMemObjects(Raw, u32, *const Raw, u64, u32, *const Raw, *mut Raw) -> i32;
        V1_2 clEnqueueMarkerWithWaitList(Raw, u32, *const Raw, *mut Raw) -> i32;
        V1_2 clEnqueueBarrierWithWaitList(Raw, u32, *const Raw, *mut Raw) -> i32;
        V1_2 clGetExtensionFunctionAddressForPlatform(Raw, *const c_char) -> Raw;
        V2_0 clCreateCommandQueueWithProperties(Raw, Raw, *const u64, *mut i32) -> Raw;
        V2_0 clCreatePipe(Raw, u64, u32, u32, *const isize, *mut i32) -> Raw;
        V2_0 clGetPipeInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        V2_0 clSVMAlloc(Raw, u64, usize, u32) -> Raw;
        V2_0 clSVMFree(Raw, Raw) -> ();
        V2_0 clCreateSamplerWithProperties(Raw, *const u64, *mut i32) -> Raw;
        V2_0 clSetKernelArgSVMPointer(Raw, u32, *const c_void) -> i32;
        V2_0 clSetKernelExecInfo(Raw, u32, usize, *const c_void) -> i32;
        V2_0 clEnqueueSVMFree(Raw, u32, *mut Raw, Unused, Raw, u32, *const Raw, *mut Raw) -> i32;
        V2_0 clEnqueueSVMMemcpy(Raw, u32, Raw, *const c_void, usize, u32, *const Raw, *mut Raw) -> i32;
        V2_0 clEnqueueSVMMemFill(Raw, Raw, *const c_void, usize, usize, u32, *const Raw, *mut Raw) -> i32;
        V2_0 clEnqueueSVMMap(Raw, u32, u64, Raw, usize, u32, *const Raw, *mut Raw) -> i32;
        V2_0 clEnqueueSVMUnmap(Raw, Raw, u32, *const Raw, *mut Raw) -> i32;
        V2_1 clSetDefaultDeviceCommandQueue(Raw, Raw, Raw) -> i32;
        V2_1 clGetDeviceAndHostTimer(Raw, *mut u64, *mut u64) -> i32;
        V2_1 clGetHostTimer(Raw, *mut u64) -> i32;
        V2_1 clCreateProgramWithIL(Raw, *const c_void, usize, *mut i32) -> Raw;
        V2_1 clCloneKernel(Raw, *mut i32) -> Raw;
        V2_1 clGetKernelSubGroupInfo(Raw, Raw, u32, usize, *const c_void, usize, Raw, *mut usize) -> i32;
        V2_1 clEnqueueSVMMigrateMem(Raw, u32, *const *const c_void, *const usize, u64, u32, *const Raw, *mut Raw) -> i32;
        V2_2 clSetProgramSpecializationConstant(Raw, u32, usize, *const c_void) -> i32;
        V2_2 clSetProgramReleaseCallback(Raw, ObjectNotify, Raw) -> i32;
        V3_0 clSetContextDestructorCallback(Raw, ObjectNotify, Raw) -> i32;
        V3_0 clCreateBufferWithProperties(Raw, *const u64, u64, usize, Raw, *mut i32) -> Raw;
        V3_0 clCreateImageWithProperties(Raw, *const u64, u64, *const ImageFormat, *const cl_image_desc, Raw, *mut i32) -> Raw;
        V3_1 clGetKernelSuggestedLocalWorkSize(Raw, Raw, u32, *const usize, *const usize, *mut usize) -> i32;
        // The library exports these; a look-up need not find them. Callers check the extension.
        #[cfg(feature = "gl")] V1_0 clCreateFromGLBuffer(Raw, u64, u32, *mut i32) -> Raw;
        #[cfg(feature = "gl")] V1_0 clCreateFromGLRenderbuffer(Raw, u64, u32, *mut i32) -> Raw;
        #[cfg(feature = "gl")] V1_0 clCreateFromGLTexture2D(Raw, u64, u32, i32, u32, *mut i32) -> Raw;
        #[cfg(feature = "gl")] V1_0 clCreateFromGLTexture3D(Raw, u64, u32, i32, u32, *mut i32) -> Raw;
        #[cfg(feature = "gl")] V1_2 clCreateFromGLTexture(Raw, u64, u32, i32, u32, *mut i32) -> Raw;
        #[cfg(feature = "gl")] V1_0 clGetGLObjectInfo(Raw, *mut u32, *mut u32) -> i32;
        #[cfg(feature = "gl")] V1_0 clGetGLTextureInfo(Raw, u32, usize, Raw, *mut usize) -> i32;
        #[cfg(feature = "gl")] V1_0 clEnqueueAcquireGLObjects(Raw, u32, *const Raw, u32, *const Raw, *mut Raw) -> i32;
        #[cfg(feature = "gl")] V1_0 clEnqueueReleaseGLObjects(Raw, u32, *const Raw, u32, *const Raw, *mut Raw) -> i32;
    }
}
