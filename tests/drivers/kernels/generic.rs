//! Modules with type parameters.

use bytemuck::{Pod, Zeroable};
use clhpp::vector::{Float2, Int2};
use clhpp::{KernelValue, Result};

use super::cases::launch;
use crate::rig::{Rig, refused};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, KernelValue)]
#[repr(C)]
pub struct Cell(i16, i16);

clhpp::kernels! {
    mod blas<T: [f32, i32, u8]> = inline "kernel void axpy(T a, global T *x, int n) { x[0] = a * x[0] + n; }";

    mod convert<FROM: [f32, i64], TO: [u8, i32]> = inline "
        kernel void convert(FROM from, global TO *to) { *to = (TO)from; }
    ";

    mod derived<T: [f32, i32]> = inline "
        #define PASTE(a, b) a ## b
        #define JOIN(a, b) PASTE(a, b)
        typedef struct { T re, im; } pair;
        typedef struct { int at; } place;
        kernel void spread(pair from, global JOIN(T, 2) *to, place p) { to[p.at] = (JOIN(T, 2))(from.re, from.im); }
        kernel void JOIN(one_, T)(global T *x) { *x = 1; }
    ";

    mod any<T: [Cell, Float2, clhpp::vector::Int2]> = inline "kernel void fill(global T *x, T value) { *x = value; }";
}

/// Needs no more than `KernelValue`.
fn axpy<T: KernelValue>(rig: &Rig, kernels: &blas::Kernels<T>, a: T, start: T) -> Result<T> {
    Ok(launch!(rig, [start], |x| kernels.axpy(a, x, 1))?[0])
}

fn build_and_run<T: blas::Instance + From<u8>>(rig: &Rig) -> Result<T> {
    axpy(rig, &blas::Kernels::<T>::build(&rig.context)?.try_clone()?, T::from(20), T::from(13))
}

#[test]
fn generic_rust_runs_each_instance() -> Result<()> {
    let rig = Rig::new()?;
    assert_eq!(build_and_run::<f32>(&rig)?, 261.0);
    assert_eq!(build_and_run::<i32>(&rig)?, 261);
    assert_eq!(build_and_run::<u8>(&rig)?, 5);
    Ok(())
}

#[test]
fn an_instance_refuses_the_program_and_the_type_of_another() -> Result<()> {
    let rig = Rig::new()?;
    let program = clhpp::Program::from_source(&rig.context, <f32 as blas::Instance>::SOURCE)?;
    program.build("")?;
    blas::Kernels::<f32>::from_program(&program)?;
    refused(blas::Kernels::<i32>::from_program(&program), "another module");
    refused(
        blas::Kernels::<i32>::build_with_options(&rig.context, "-DT=float"),
        "defines it as `int`",
    );
    Ok(())
}

#[test]
fn several_parameters_combine_freely() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = convert::Kernels::<i64, u8>::build(&rig.context)?;
    assert_eq!(launch!(rig, [0], |x| kernels.convert((1 << 40) + 3, x))?, [3]);
    let kernels = convert::Kernels::<f32, i32>::build(&rig.context)?;
    assert_eq!(launch!(rig, [0], |x| kernels.convert(-2.5, x))?, [-2]);
    Ok(())
}

#[test]
fn types_and_names_may_be_made_from_a_parameter() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = derived::Kernels::<i32>::build(&rig.context)?;
    let (pair, place) = (derived::Pair::<i32> { re: 3, im: 4 }, derived::Place { at: 0 });
    assert_eq!(
        launch!(rig, [Int2::default()], |x| kernels.spread(pair, x, place))?,
        [Int2::new([3, 4])]
    );
    assert_eq!((kernels.has_one_int(), kernels.has_one_float()), (true, false));
    assert_eq!(launch!(rig, [0], |x| kernels.one_int(x))?, [1]);
    Ok(())
}

#[test]
fn a_parameter_may_be_a_vector_or_a_struct() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = any::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [Cell(0, 0)], |x| kernels.fill(x, Cell(1, 2)))?, [Cell(1, 2)]);
    let (kernels, value) = (any::Kernels::build(&rig.context)?, Float2::new([1.0, 2.0]));
    assert_eq!(launch!(rig, [Float2::default()], |x| kernels.fill(x, value))?, [value]);
    Ok(())
}
