//! What a functor checks against the signatures that real compilers report.

use crate::rig::{Rig, refused};
use clhpp::vector::{Float3, Float4};
use clhpp::*;

const SOURCE: &str = "
typedef float real;
typedef struct { int x, y; } Point;
struct Tagged { int x, y; };
kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }
kernel void aliased(global real *x, real by) { *x *= by; }
kernel void sum(Point p, global int *x) { *x = p.x + p.y; }
kernel void tagged(global struct Tagged *p) { p->x = p->y; }
kernel void spaces(constant unsigned int *a, local float4 *b, global const volatile char *restrict c,
                   global void *d, unsigned char e, float3 f) {}
";

#[derive(Clone, Copy)]
#[repr(C)]
struct Point([i32; 2]);

// SAFETY: two integers have no padding and no invalid value.
unsafe impl bytemuck::Zeroable for Point {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Point {}
// SAFETY: the source declares it as two integers.
unsafe impl KernelValue for Point {
    const CL_NAME: &str = "Point";
}

fn built() -> Result<(Rig, Program)> {
    let rig = Rig::new()?;
    rig.build(SOURCE, "-cl-kernel-arg-info").map(|program| (rig, program))
}

fn check<S: KernelParam>(program: &Program, name: &str) -> Result<Vec<Checked>> {
    Ok(KernelFunctor::<S>::new(program, name)?.checked().to_vec())
}

#[test]
fn a_certain_mismatch_names_the_kernel_and_the_argument() -> Result<()> {
    let (_, program) = &built()?;
    let message = "argument 1 (`by`) of kernel `scale` is `float`, not `int`";
    refused(check::<(Buffer<f32>, i32)>(program, "scale"), message);
    refused(check::<(u64, f32)>(program, "scale"), "is `global float*`, not `ulong`");
    refused(check::<(Buffer<u32>, f32)>(program, "scale"), "not `global uint*`");
    refused(check::<(Local<f32>, f32)>(program, "scale"), "not `local float*`");
    refused(check::<(Image2D, f32)>(program, "scale"), "not `image2d_t`");
    refused(check::<(Buffer<f32>,)>(program, "scale"), "takes 2 arguments, not 1");
    Ok(())
}

#[test]
fn qualifiers_and_spellings_do_not_matter() -> Result<()> {
    type Spaces = (Buffer<u32>, Local<Float4>, Buffer<i8>, Buffer<f32>, u8, Float3);
    assert_eq!(check::<Spaces>(&built()?.1, "spaces")?, [Checked::Type; 6]);
    Ok(())
}

#[test]
fn a_typedef_is_checked_by_its_address_space() -> Result<()> {
    let (_, program) = &built()?;
    assert_eq!(check::<(Buffer<f32>, f32)>(program, "aliased")?, [Checked::AddressSpace; 2]);
    refused(check::<(f32, f32)>(program, "aliased"), "global real*");
    assert_eq!(check::<(Buffer<Point>,)>(program, "tagged")?, [Checked::AddressSpace]);
    Ok(())
}

#[test]
fn a_struct_named_point_is_no_int() -> Result<()> {
    let (rig, program) = built()?;
    let sum = KernelFunctor::<(Point, Buffer<i32>)>::new(&program, "sum")?;
    assert_eq!(sum.checked(), [Checked::Type; 2]);
    let x = Buffer::zeroed(&rig.context, 1)?;
    // SAFETY: one work-item writes one element.
    unsafe { sum.call(EnqueueArgs::new(&rig.queue, 1), (Point([30, 12]), &x)) }?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [42]);
    Ok(())
}

#[test]
fn without_argument_info_the_count_is_still_checked() -> Result<()> {
    let rig = Rig::new()?;
    let program = rig.build(SOURCE, "-DANY_OPTION")?;
    refused(check::<(Buffer<f32>,)>(&program, "scale"), "takes 2 arguments, not 1");
    let scale = KernelFunctor::<(Buffer<f32>, f32)>::new(&program, "scale")?;
    let informed = scale.kernel().get_arg_info::<info::arg::TypeName>(0).is_ok();
    assert_eq!(scale.checked(), [if informed { Checked::Type } else { Checked::Count }; 2]);
    let x = Buffer::from_slice(&rig.context, &[1.0, 2.0])?;
    // SAFETY: the signature is right, and there is one element for each work-item.
    unsafe { scale.call(EnqueueArgs::new(&rig.queue, 2), (&x, 3.0)) }?;
    assert_eq!(x.read_to_vec(&rig.queue)?, [3.0, 6.0]);
    Ok(())
}
