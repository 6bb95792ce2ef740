use bytemuck::{Pod, Zeroable};
use clhpp::KernelValue;

#[derive(Clone, Copy, KernelValue)]
struct Unordered { //~ error a kernel's struct needs `#[repr(C)]`, or Rust may reorder its fields
    x: f32,
}

#[derive(Clone, Copy, KernelValue)]
#[repr(C)]
enum Mode { //~ error only a struct can derive `KernelValue`
    Fast,
}

#[derive(Clone, Copy, KernelValue)]
#[repr(C)]
struct Generic<T> { //~ error a kernel's struct needs at least one field, and no generic parameters
    x: T,
}

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct HostSized {
    len: usize, //~ E0277 `usize` cannot be a field of a kernel's struct
}
