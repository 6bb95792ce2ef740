//! Structs with 64-bit fields, which 32-bit x86 aligns to 4 bytes and OpenCL C to 8.

use crate::rig::Rig;
use bytemuck::{Pod, Zeroable};
use clhpp::{Buffer, EnqueueArgs, KernelValue, Result};

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct Stamp {
    id: u32,
    gap: u32,
    time: i64,
}

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct Interval {
    ends: [Stamp; 2],
}

/// Its second field is where OpenCL C would not put it unasked.
#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C, packed(4))]
struct Tight {
    id: u32,
    time: i64,
}

clhpp::kernels! {
    mod in_c = inline "
        typedef struct { uint id; long time; } stamp;
        typedef struct { stamp ends[2]; } interval;
        kernel void elapsed(uint first, global const stamp *start, global const interval *all, global long *out) {
            *out = all[first].ends[1].time - start->time;
        }
    " {
        type stamp = Stamp;
        type interval = Interval;
    }

    mod in_rust = inline "
        kernel void elapsed(uint first, global const Stamp *start, global const Tight *all, global long *out) {
            *out = all[first].time - start->time;
        }
    " {
        type Stamp = Stamp;
        type Tight = Tight;
    }
}

#[test]
fn a_declaration_is_the_same_on_every_host() {
    assert!(Stamp::CL_DECLARATION.ends_with("long time;\n} Stamp;\n"));
    assert!(Interval::CL_DECLARATION.ends_with("Stamp ends[2];\n} Interval;\n"));
    assert!(Tight::CL_DECLARATION.ends_with("} __attribute__((packed, aligned(4))) Tight;\n"));
}

#[test]
fn wide_fields_arrive_through_memory() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let [start, end] = [3, 1 << 40].map(|time| Stamp { id: 7, gap: 0, time });
    let intervals = [Interval::zeroed(), Interval { ends: [start, end] }];
    let intervals = Buffer::from_slice(&context, &intervals)?;
    let tight = Buffer::from_slice(&context, &[Tight::zeroed(), Tight { id: 7, time: 1 << 41 }])?;
    let (a, b) = (Buffer::zeroed(&context, 1)?, Buffer::zeroed(&context, 1)?);
    let start = Buffer::from_slice(&context, &[start])?;
    let one = || EnqueueArgs::new(&queue, 1);
    // SAFETY: each kernel reads `start` and the second of two structs, and writes one number.
    unsafe {
        in_c::Kernels::build(&context)?.elapsed(one(), 1, &start, &intervals, &a)?;
        in_rust::Kernels::build(&context)?.elapsed(one(), 1, &start, &tight, &b)?;
    }
    assert_eq!(
        [a.read_to_vec(&queue)?, b.read_to_vec(&queue)?],
        [[(1 << 40) - 3], [(1 << 41) - 3]]
    );
    Ok(())
}
