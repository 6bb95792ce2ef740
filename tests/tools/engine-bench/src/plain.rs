//! The functions of `plain.c`. Each takes live handles of the kinds that it names.

use std::ffi::{c_char, c_void};

type Raw = *mut c_void;

unsafe extern "C" {
    pub fn c_buffer(context: Raw, size: usize) -> Raw;
    pub fn c_pinned(context: Raw, queue: Raw, size: usize) -> *mut u8;
    pub fn c_transfer(queue: Raw, buffer: Raw, host: *mut u8, size: usize, upload: bool);
    pub fn c_launch(queue: Raw, kernel: Raw, buffer: Raw, items: usize);
    pub fn c_launch_fresh(context: Raw, queue: Raw, kernel: Raw, size: usize, items: usize);
    pub fn c_create_and_fill(context: Raw, queue: Raw, size: usize);
    pub fn c_create_and_write(context: Raw, queue: Raw, host: *const u8, size: usize);
    pub fn c_create_as_copy(context: Raw, queue: Raw, host: *const u8, size: usize);
    pub fn c_read_fresh(queue: Raw, buffer: Raw, size: usize);
    pub fn c_clone_queue(queue: Raw);
    pub fn c_make_kernel(program: Raw);
    pub fn c_build_source(context: Raw, source: *const u8, length: usize) -> Raw;
    pub fn c_build_binary(context: Raw, device: Raw, binary: *const u8, size: usize) -> Raw;
    pub fn c_build_file(context: Raw, device: Raw, path: *const c_char, size: usize) -> Raw;
}
