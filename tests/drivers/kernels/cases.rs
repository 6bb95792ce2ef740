//! One small file for each thing that real projects' sources do.

use clhpp::{Buffer, EnqueueArgs, ErrorKind, KernelValue, Result};

use super::building::fails_with;
use crate::rig::{Rig, assert_unsupported, refused};

clhpp::kernels! {
    mod with_bool = "tests/support/kernels/cases/bool_in_struct.cl";
    mod bytes = "tests/support/kernels/cases/byte_pointer.cl";
    mod any_bytes = "tests/support/kernels/cases/byte_pointer.cl" { type uchar = _; }
    safe mod safe_bytes = "tests/support/kernels/cases/byte_pointer.cl" { type uchar = _; }
    mod stepped = "tests/support/kernels/cases/define_overrides_option.cl" { define STEP = 1; }
    mod table = "tests/support/kernels/cases/device_dependent_parameter.cl" { undef cl_qcom_reqd_sub_group_size; }
    mod gated = "tests/support/kernels/cases/device_gated_kernel.cl";
    mod without_doubles = "tests/support/kernels/cases/device_gated_kernel.cl" { undef cl_khr_fp64; }
    mod metal = "tests/support/kernels/cases/foreign_language_macro.cl";
    mod planes = "tests/support/kernels/cases/function_like_macro_parameters.cl";
    mod implicit = "tests/support/kernels/cases/implicit_int.cl";
    mod included = "tests/support/kernels/cases/include_macro.cl";
    #[allow(deprecated)]
    mod absent = "tests/support/kernels/cases/missing_include_under_device_condition.cl";
    mod hidden = "tests/support/kernels/cases/option_hides_kernel.cl";
    mod unbiased = "tests/support/kernels/cases/optional_parameters.cl";
    mod biased = "tests/support/kernels/cases/optional_parameters.cl" { define WITH_BIAS; }
    mod prefixed = "tests/support/kernels/cases/own_macro_with_driver_prefix.cl";
    mod unprefixed = "tests/support/kernels/cases/own_macro_with_driver_prefix.cl" { undef CL_DOWNLOADS; }
    mod raw = "tests/support/kernels/cases/raw_string_wrapper.cl";
    mod raw_with_helper = "tests/support/kernels/cases/raw_string_wrapper_silent.cl";
    mod renamed = "tests/support/kernels/cases/runtime_kernel_name.cl";
    mod listed = "tests/support/kernels/cases/runtime_parameter_list.cl" { define INPUTS = "IN(0) IN(1)"; }
    mod typed<ELEM: [f32, i16]> = "tests/support/kernels/cases/runtime_type.cl";
    mod stringified = "tests/support/kernels/cases/stringify_wrapper.cl";
    mod viewed = "tests/support/kernels/cases/struct_parameter.cl";
    mod tuned = "tests/support/kernels/cases/unlisted_driver_macro.cl";
}

/// What `launch` leaves in a buffer of `before`, with one work-item.
pub fn after<T: KernelValue>(
    rig: &Rig,
    before: &[T],
    launch: impl FnOnce(EnqueueArgs<&clhpp::CommandQueue>, &Buffer<T>) -> Result<()>,
) -> Result<Vec<T>> {
    let buffer = Buffer::from_slice(&rig.context, before)?;
    launch(EnqueueArgs::new(&rig.queue, 1), &buffer)?;
    buffer.read_to_vec(&rig.queue)
}

/// `launch!(rig, before, |x| kernels.name(arguments))`, where `x` is a buffer of `before`.
macro_rules! launch {
    ($rig:expr, $before:expr, |$x:ident| $kernels:ident.$name:ident($($argument:expr),*)) => {
        // SAFETY: each test gives its kernel the elements that one work-item uses.
        super::cases::after(&$rig, &$before, |one, $x| unsafe { $kernels.$name(one, $($argument),*) })
    };
}
pub(super) use launch;

#[test]
fn a_wrapper_for_cpp_is_removed() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = raw::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [2.0], |x| kernels.negate(x))?, [-2.0]);
    let kernels = raw_with_helper::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [2.0], |x| kernels.twice(x))?, [4.0]);
    let kernels = stringified::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [2], |x| kernels.bump(x))?, [3]);
    Ok(())
}

#[test]
fn macros_make_parameters_and_name_includes() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = planes::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [1.0, 2.0], |x| kernels.blend(x, 0, x, 1))?, [3.0, 2.0]);
    let (kernels, seven) =
        (listed::Kernels::build(&rig.context)?, Buffer::from_slice(&rig.context, &[7])?);
    assert_eq!(launch!(rig, [0], |x| kernels.gather(&seven, x, x))?, [7]);
    let kernels = included::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [5_i32], |x| kernels.wipe(x))?, [0]);
    let kernels = typed::Kernels::<i16>::build(&rig.context)?;
    assert_eq!(launch!(rig, [5], |x| kernels.scale(x, -3))?, [-15]);
    Ok(())
}

#[test]
fn structs_and_bytes_need_no_setting() -> Result<()> {
    let rig = Rig::new()?;
    let (kernels, shape) =
        (viewed::Kernels::build(&rig.context)?, viewed::View { extent: [1, 1], start: 1 });
    let shifted = launch!(rig, [1.0, 2.0], |x| kernels.shift(x, shape));
    crate::rig::unless_faulty(shifted.map(|shifted| assert_eq!(shifted, [1.0, 0.0])))?;
    let (kernels, branch) = (
        with_bool::Kernels::build(&rig.context)?,
        with_bool::Branch { key: 4, ..Default::default() },
    );
    assert_eq!(
        launch!(rig, [branch], |x| kernels.prune(x))?,
        [with_bool::Branch { leaf: 1, ..branch }]
    );
    let kernels = bytes::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [9_u8; 8], |x| kernels.zero_row(x, 4))?, [9, 9, 9, 9, 0, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_pointer_to_bytes_can_take_a_buffer_of_any_type() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = any_bytes::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [9.0_f32; 2], |x| kernels.zero_row(x, 4))?, [9.0, 0.0]);
    let kernels = safe_bytes::Kernels::build(&rig.context)?;
    assert_eq!(after(&rig, &[9.0_f32; 2], |one, x| kernels.zero_row(one, x, 4))?, [9.0, 0.0]);
    refused(after(&rig, &[9.0_f32; 2], |one, x| kernels.zero_row(one, x, 8)), "could write");
    Ok(())
}

#[test]
fn conditions_are_settled_by_define_and_undef() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = metal::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [1_u32], |x| kernels.tick(x))?, [2]);
    let kernels = table::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [1_u32], |x| kernels.fetch(x, x))?, [0]);
    let kernels = biased::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [1.0], |x| kernels.add(x, 0.0))?, [2.0]);
    fails_with(
        unbiased::Kernels::build_with_options(&rig.context, "-DWITH_BIAS"),
        &["expect", "add"],
    );
    let kernels = without_doubles::Kernels::build(&rig.context)?;
    assert_eq!(format!("{kernels:?}"), r#"Kernels ["halve32"]"#);
    let kernels = unprefixed::Kernels::build(&rig.context)?;
    assert_eq!(format!("{kernels:?}"), r#"Kernels ["upload"]"#);
    Ok(())
}

#[test]
fn a_kernel_that_the_build_lacks_is_unsupported() -> Result<()> {
    let rig = Rig::new()?;
    let kernels = gated::Kernels::build(&rig.context)?;
    assert_eq!(launch!(rig, [1.0], |x| kernels.halve32(x))?, [0.5]);
    assert_eq!(kernels.has_halve(), rig.device.has_extension("cl_khr_fp64")?);
    match launch!(rig, [1.0_f64], |x| kernels.halve(x)) {
        Ok(halved) => assert_eq!((kernels.has_halve(), halved), (true, vec![0.5])),
        Err(error) => {
            assert_eq!((kernels.has_halve(), error.kind()), (false, ErrorKind::Unsupported))
        }
    }
    let kernels = prefixed::Kernels::build(&rig.context)?;
    assert!(kernels.download.is_none());
    assert_unsupported(
        launch!(rig, [0], |x| kernels.download(x)),
        "own_macro_with_driver_prefix.cl:2",
    );
    Ok(())
}

#[test]
fn an_option_or_a_driver_may_add_or_name_a_kernel() -> Result<()> {
    let rig = Rig::new()?;
    assert!(!hidden::Kernels::build(&rig.context)?.has_extra());
    let kernels = hidden::Kernels::build_with_options(&rig.context, "-DWITH_EXTRA")?;
    assert_eq!(launch!(rig, [0], |x| kernels.extra(x))?, [2]);
    assert!(kernels.try_clone()?.has_extra());
    let extra = kernels.extra.as_ref().expect("the option adds it").kernel();
    assert_eq!(extra.get_info::<clhpp::info::kernel::FunctionName>()?, "extra");
    let kernels = tuned::Kernels::build(&rig.context)?;
    assert_eq!(
        clhpp::Kernel::all(&kernels.program()?)?.len(),
        1 + usize::from(kernels.has_tuned())
    );
    let kernels = renamed::Kernels::build_with_options(&rig.context, "-DENTRY=go")?;
    assert_eq!(launch!(rig, [0], |x| kernels.ENTRY(x))?, [3]);
    Ok(())
}

#[test]
fn an_option_cannot_silently_lose_to_a_define() -> Result<()> {
    let rig = Rig::new()?;
    for options in ["-DSTEP=7", "-w -D  STEP=7", "-D \"STEP=3 + 4\""] {
        refused(
            stepped::Kernels::build_with_options(&rig.context, options),
            "`mod stepped` defines it as `1`",
        );
    }
    refused(
        unprefixed::Kernels::build_with_options(&rig.context, "-DCL_DOWNLOADS"),
        "undefines it",
    );
    let kernels = stepped::Kernels::build_with_options(&rig.context, "-DSTEP=1 -DSTEPS=7")?;
    assert_eq!(launch!(rig, [0], |x| kernels.stamp(x))?, [stepped::STEP as i32]);
    let program = clhpp::Program::from_source(&rig.context, stepped::SOURCE)?;
    match program.build("-DSTEP=7") {
        Ok(()) => refused(stepped::Kernels::from_program(&program), "-D STEP=7"),
        // NVIDIA's compiler refuses it by itself.
        Err(error) => assert!(error.to_string().contains("macro redefined"), "{error}"),
    }
    Ok(())
}

#[test]
fn the_log_names_an_include_that_could_not_be_read() {
    fails_with(absent::Kernels::build(&Rig::new().unwrap().context), &["absent.h"]);
}

#[test]
fn a_parameter_without_a_type_is_an_int() {
    let _: fn(implicit::Kernels) -> clhpp::KernelFunctor<(Buffer<i32>, i32)> =
        |kernels| kernels.pad;
    assert!(implicit::SOURCE.contains("kernel void pad(global int *, int);"));
}
