use bytemuck::{Pod, Zeroable};
use clhpp::KernelValue;

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct Line {
    ends: [Point; 2],
}

clhpp::kernels! {
    mod shapes = inline "
        struct swapped { float y, x; };
        struct retyped { float x; int y; };
        struct longer { float x, y, z; };
        struct shorter { float x; };
        struct __attribute__((aligned(8))) aligned { float x, y; };
        struct nested { struct { float x; uint y; } ends[2]; };
        struct underived { float x, y; };
        kernel void k() {}
    " {
        type swapped = Point;
        //~^ E0080 `Point` does not have the layout of `struct swapped`: `y` is at byte 0 in C and at byte 4 in Rust
        type retyped = Point;
        //~^ E0080 `Point` does not have the layout of `struct retyped`: `y` is `int` in C and `float` in Rust
        type longer = Point;
        //~^ E0080 `Point` does not have the layout of `struct longer`: no Rust field starts where `z` does, at byte 8
        type shorter = Point;
        //~^ E0080 `Point` does not have the layout of `struct shorter`: its size is 4 in C and 8 in Rust
        type aligned = Point;
        //~^ E0080 `Point` does not have the layout of `struct aligned`: its alignment is 8 in C and 4 in Rust
        type nested = Line;
        //~^ E0080 `Point` does not have the layout of `struct { ... }`: `y` is `uint` in C and `float` in Rust
        type underived = clhpp::vector::Float2;
        //~^ E0080 `float2` does not have the layout of `struct underived`: it is not a struct that derives `KernelValue`
    }
}
