//! The functions of unified shared memory.

use crate::ext::functions::functions;
use crate::loader::Raw;
use std::ffi::c_void;

pub(super) const EXTENSION: &str = "cl_intel_unified_shared_memory";

functions! {
    Functions for EXTENSION, oldest None;
    clHostMemAllocINTEL(Raw, *const u64, usize, u32, *mut i32) -> Raw;
    clDeviceMemAllocINTEL(Raw, Raw, *const u64, usize, u32, *mut i32) -> Raw;
    clSharedMemAllocINTEL(Raw, Raw, *const u64, usize, u32, *mut i32) -> Raw;
    clMemFreeINTEL(Raw, Raw) -> i32;
    clMemBlockingFreeINTEL(Raw, Raw) -> i32;
    clGetMemAllocInfoINTEL(Raw, *const c_void, u32, usize, Raw, *mut usize) -> i32;
    clSetKernelArgMemPointerINTEL(Raw, u32, *const c_void) -> i32;
    clEnqueueMemFillINTEL(Raw, Raw, *const c_void, usize, usize, u32, *const Raw, *mut Raw) -> i32;
    clEnqueueMemcpyINTEL(Raw, u32, Raw, *const c_void, usize, u32, *const Raw, *mut Raw) -> i32;
}

// The functions for hints. They have their own table, so that USM still works on a driver that lacks them.
functions! {
    Hints for EXTENSION, oldest None;
    clEnqueueMigrateMemINTEL(Raw, *const c_void, usize, u64, u32, *const Raw, *mut Raw) -> i32;
    clEnqueueMemAdviseINTEL(Raw, *const c_void, usize, u32, u32, *const Raw, *mut Raw) -> i32;
}
