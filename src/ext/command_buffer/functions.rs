//! The functions of command buffers and of mutable dispatch.

use crate::ext::counted::{Count, Counts};
use crate::ext::functions::functions;
use crate::loader::Raw;
use crate::values::Version;
use std::ffi::c_void;

type Sizes = *const usize;
type Properties = *const u64;

// 0.9.5 gave every recording function a property list.
functions! {
    Functions for "cl_khr_command_buffer", oldest Some(Version::new(0, 9, 5));
    clCreateCommandBufferKHR(u32, *const Raw, Properties, *mut i32) -> Raw;
    clRetainCommandBufferKHR(Raw) -> i32;
    clReleaseCommandBufferKHR(Raw) -> i32;
    clFinalizeCommandBufferKHR(Raw) -> i32;
    clGetCommandBufferInfoKHR(Raw, u32, usize, Raw, *mut usize) -> i32;
    clEnqueueCommandBufferKHR(u32, *const Raw, Raw, u32, *const Raw, *mut Raw) -> i32;
    clCommandBarrierWithWaitListKHR(Raw, Raw, Properties, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandCopyBufferKHR(Raw, Raw, Properties, Raw, Raw, usize, usize, usize, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandCopyBufferRectKHR(Raw, Raw, Properties, Raw, Raw, Sizes, Sizes, Sizes, usize, usize, usize, usize, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandCopyBufferToImageKHR(Raw, Raw, Properties, Raw, Raw, usize, Sizes, Sizes, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandCopyImageKHR(Raw, Raw, Properties, Raw, Raw, Sizes, Sizes, Sizes, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandCopyImageToBufferKHR(Raw, Raw, Properties, Raw, Raw, Sizes, Sizes, usize, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandFillBufferKHR(Raw, Raw, Properties, Raw, *const c_void, usize, usize, usize, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandFillImageKHR(Raw, Raw, Properties, Raw, *const c_void, Sizes, Sizes, u32, *const u32, *mut u32, *mut Raw) -> i32;
    clCommandNDRangeKernelKHR(Raw, Raw, Properties, Raw, u32, Sizes, Sizes, Sizes, u32, *const u32, *mut u32, *mut Raw) -> i32;
}

// 0.9.2 replaced a linked list of changes with an array.
functions! {
    MutableFunctions for "cl_khr_command_buffer_mutable_dispatch", oldest Some(Version::new(0, 9, 2));
    clUpdateMutableCommandsKHR(Raw, u32, *const u32, *const *const c_void) -> i32;
    clGetMutableCommandInfoKHR(Raw, u32, usize, Raw, *mut usize) -> i32;
}

impl Counts for Functions {
    const NAME: &'static str = "CommandBuffer";

    fn retain_and_release(&self) -> [Count; 2] {
        [self.clRetainCommandBufferKHR, self.clReleaseCommandBufferKHR]
    }
}
