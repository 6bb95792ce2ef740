//! The structs and constants that `kernels!` writes.

use bytemuck::{Pod, Zeroable};
use clhpp::vector::Float3;
use clhpp::{KernelValue, Result};

use super::cases::launch;
use crate::rig::Rig;

/// A type of the user's with the name of a generated one, and without `Debug` or `PartialEq`.
#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
pub struct SpanInfo(i32);

clhpp::kernels! {
    mod shapes = inline "
        typedef struct { long steps[2]; long start; } span_info;
        struct body {
            char type;
            float3 at;
            short grid[2][3];
            span_info spans[2];
            struct { uchar flag; long wide; } inner;
            union { int i; float f; };
            enum { NO, YES } answer;
            int one[1];
        };
        typedef struct __attribute__((packed)) { char tag; int2 pair; span_info span; short last; } HEADER_T;
        typedef struct { int x; } __attribute__((aligned(32))) kernels;
        typedef struct { int y; } own;
        typedef struct { char _padding_1; own first; } Q;

        kernel void fill(global struct body *b, span_info span) {
            b[1].type = 1, b[1].at.z = 2, b[1].grid[1][0] = 3, b[1].spans[1] = span;
            b[1].inner.wide = 4, b[1].f = 1, b[1].answer = YES, b[1].one[0] = 5;
        }
        kernel void pack(global HEADER_T *h, kernels k, Q q) {
            h[1].pair = (int2)(k.x, q.first.y), h[1].last = q._padding_1;
        }
    " {
        type own = SpanInfo;
    }

    /// A generated struct can be another module's too.
    mod shared = inline "typedef struct { long steps[2]; long start; } span; kernel void k(span s) {}" {
        type span = shapes::SpanInfo;
    }

    mod tiled = inline "kernel void try_clone(global int *program, int SHIFT) { *program = TENFOLD(TILE) + shift + SHIFT; }" {
        define TILE = 16;
        define shift = -3;
        define LARGE = 5000000000;
        define REAL = "float";
        define FAST;
        define TENFOLD(x) = "((x) * 10)";
    }
}

#[test]
fn generated_structs_have_the_devices_layout() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = shapes::Kernels::build_with_options(&rig.context, "-cl-kernel-arg-info")?;
    let span = shapes::SpanInfo { steps: [1, 2], start: 10 };
    let expected = shapes::Body {
        r#type: 1,
        at: Float3::new([0.0, 0.0, 2.0]),
        grid: [[0; 3], [3, 0, 0]],
        spans: [Default::default(), span],
        inner: shapes::BodyInner { wide: 4, ..Default::default() },
        anonymous: shapes::BodyAnonymous { bytes: 1_f32.to_ne_bytes() },
        answer: 1,
        one: [5],
        ..Default::default()
    };
    let filled = launch!(rig, [shapes::Body::default(); 2], |x| kernels.fill(x, span));
    crate::rig::unless_faulty(filled.map(|it| assert_eq!(it, [Default::default(), expected])))?;
    assert_eq!(format!("{:?}", expected.inner), "BodyInner { flag: 0, wide: 4 }");
    assert_eq!((align_of::<shapes::SpanInfo>(), align_of::<shapes::Kernels_>()), (8, 32));

    let aligned = shapes::Kernels_ { x: 6, ..Default::default() };
    let mixed = shapes::Q { first: SpanInfo(7), _padding_1: 8, ..Default::default() };
    let packed = launch!(rig, [shapes::HeaderT::default(); 2], |x| kernels.pack(x, aligned, mixed));
    let expected = shapes::HeaderT { pair: [6, 7], last: 8, ..Default::default() };
    crate::rig::unless_faulty(packed.map(|packed| assert_eq!(packed[1], expected)))?;
    shared::Kernels::build(&rig.context).map(drop)
}

#[test]
fn defines_are_constants() -> Result<()> {
    let all: (usize, i32, u64, &str, bool) =
        (tiled::TILE, tiled::SHIFT, tiled::LARGE, tiled::REAL, tiled::FAST);
    assert_eq!(all, (16, -3, 5_000_000_000, "float", true));
    let rig = Rig::new()?;
    let kernels = tiled::Kernels::build(&rig.context)?.try_clone_()?;
    assert_eq!(launch!(rig, [0], |x| kernels.try_clone(x, 1))?, [158]);
    Ok(())
}
