use bytemuck::{Pod, Zeroable};
use clhpp::vector::Float3;
use clhpp::{Buffer, EnqueueArgs, KernelValue, Result};

use super::building::fails_with;
use crate::rig::Rig;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct Range(i16, i16);

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, KernelValue)]
#[repr(C)]
struct Particle {
    position: Float3,
    is_alive: u8,
    gap: [u8; 3],
    /// Documented, and visible.
    pub(crate) mass: f32,
    ranges: [Range; 2],
    phase: u32,
    tail: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C, packed)]
struct Header {
    kind: u8,
    length: u32,
}

#[derive(Clone, Copy, Pod, Zeroable, KernelValue)]
#[repr(C, align(16))]
struct Grid {
    global: [[u8; 2]; 3],
    r#type: Range,
    rest: [i16; 3],
}

clhpp::kernels! {
    mod declared_in_c = "tests/support/kernels/structs.cl" {
        type particle_t = Particle;
        type range_t = self::Range;
        type header = super::structs::Header;
        type bits = u32;
    }

    mod declared_in_rust = inline "
        kernel void describe(global const Grid *grids, global const header_t *headers, Range range, global int *out) {
            vstore4((int4)(grids[1].global_[2][1], grids[1].type._1, headers[1].length, range._0), 0, out);
        }
    " {
        type Grid = Grid;
        type header_t = Header;
        type Range = Range;
    }
}

#[test]
fn the_derive_writes_the_declaration() {
    assert_eq!(
        Range::CL_DECLARATION,
        "typedef struct Range {\n    short _0;\n    short _1;\n} Range;\n"
    );
    assert_eq!(
        Grid::CL_DECLARATION,
        "typedef struct Grid {\n    uchar global_[3][2];\n    Range type;\n    short rest[3];\n\
         } __attribute__((packed, aligned(16))) Grid;\n"
    );
}

#[test]
fn structs_of_the_source_cross_in_both_directions() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let kernels =
        declared_in_c::Kernels::build_with_options(&context, "-cl-kernel-arg-info -Werror")?;
    let before = Particle { is_alive: 1, mass: 2.5, ..Particle::zeroed() };
    let particles = Buffer::from_slice(&context, &[before; 2])?;
    let headers =
        Buffer::from_slice(&context, &[Header::zeroed(), Header { kind: 1, length: 70_000 }])?;
    let length = Buffer::zeroed(&context, 1)?;
    // SAFETY: two particles for two work-items; two headers are read and one length is written.
    unsafe {
        kernels.advance(EnqueueArgs::new(&queue, 2), &particles, Range(-1, 9))?;
        kernels.measure(EnqueueArgs::new(&queue, 1), &headers, &length)?;
    }
    let after = Particle {
        position: Float3::new([0.0, 0.0, 2.5]),
        ranges: [Range(0, 0), Range(-1, 9)],
        phase: 1,
        ..before
    };
    assert_eq!(particles.read_to_vec(&queue)?, [after; 2]);
    assert_eq!(length.read_to_vec(&queue)?, [70_000]);
    Ok(())
}

#[test]
fn structs_that_the_source_only_uses_are_declared_from_rust() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let grid = Grid { global: [[0, 0], [0, 0], [0, 1]], r#type: Range(0, 2), rest: [0; 3] };
    let grids = Buffer::from_slice(&context, &[Grid::zeroed(), grid])?;
    let headers = Buffer::from_slice(&context, &[Header::zeroed(), Header { kind: 0, length: 3 }])?;
    let (kernels, out) =
        (declared_in_rust::Kernels::build(&context)?, Buffer::zeroed(&context, 4)?);
    // SAFETY: two of each struct are read, and four numbers are written.
    unsafe { kernels.describe(EnqueueArgs::new(&queue, 1), &grids, &headers, Range(4, 0), &out) }?;
    assert_eq!(out.read_to_vec(&queue)?, [1, 2, 3, 4]);
    Ok(())
}

#[test]
fn an_option_that_moves_a_field_fails_the_build() {
    let Rig { context, .. } = Rig::new().unwrap();
    // The new field fits in what was padding, so only the offsets change.
    fails_with(
        declared_in_c::Kernels::build_with_options(&context, "-D TAGGED"),
        &["offset_of_mass_of_particle_t_differs_from_rust"],
    );
}
