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
        type retyped = Point;
        type longer = Point;
        type shorter = Point;
        type aligned = Point;
        type nested = Line;
        type underived = clhpp::vector::Float2;
    }
}

fn main() {}
