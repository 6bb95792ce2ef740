use bytemuck::{Pod, Zeroable};
use clhpp::KernelValue;

#[derive(Clone, Copy, KernelValue)]
struct Unordered {
    x: f32,
}

#[derive(Clone, Copy, KernelValue)]
#[repr(C)]
enum Mode {
    Fast,
}

#[derive(Clone, Copy, KernelValue)]
#[repr(C)]
struct Generic<T> {
    x: T,
}

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct HostSized {
    len: usize,
}

fn main() {}
