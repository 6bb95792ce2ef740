//! The vector types against the device's compiler.

use crate::rig::Rig;
use clhpp::vector::*;
use clhpp::*;

/// Each type's name, size and alignment.
macro_rules! layouts {
    ($($ty:ty),*) => { &[$((<$ty>::CL_NAME, size_of::<$ty>(), align_of::<$ty>())),*] };
}

/// `extension` is what the types need, if anything.
fn compare(extension: Option<&str>, layouts: &[(&str, usize, usize)]) -> Result<()> {
    let (rig, mut source) = (Rig::new()?, String::new());
    if let Some(extension) = extension {
        if !rig.device.has_extension(extension)? {
            harness::skip(format_args!("the device lacks {extension}"));
            return Ok(());
        }
        source += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
    }
    source += "kernel void k(global uint *x) {";
    for (name, ..) in layouts {
        source += &format!("*x++ = sizeof({name}); *x++ = __alignof__({name});");
    }
    // SAFETY: the kernel writes two elements for each type.
    let found = unsafe { rig.output_of(&rig.kernel(&(source + "}"))?, 2 * layouts.len()) }?;
    for (&(name, size, align), found) in layouts.iter().zip(found.chunks(2)) {
        // 32-bit x86 aligns these to 4 bytes. Structs make up for that, in `kernels::alignment`.
        let is_loose = cfg!(target_arch = "x86") && ["long", "ulong", "double"].contains(&name);
        let expected = [size, if is_loose { size } else { align }];
        assert_eq!([found[0] as usize, found[1] as usize], expected, "{name}");
    }
    Ok(())
}

#[test]
fn integers_and_floats_have_the_compilers_layout() -> Result<()> {
    let layouts = layouts! {
        i8, Char2, Char3, Char4, Char8, Char16, u8, UChar2, UChar3, UChar4, UChar8, UChar16,
        i16, Short2, Short3, Short4, Short8, Short16, u16, UShort2, UShort3, UShort4, UShort8, UShort16,
        i32, Int2, Int3, Int4, Int8, Int16, u32, UInt2, UInt3, UInt4, UInt8, UInt16,
        i64, Long2, Long3, Long4, Long8, Long16, u64, ULong2, ULong3, ULong4, ULong8, ULong16,
        f32, Float2, Float3, Float4, Float8, Float16
    };
    compare(None, layouts)
}

#[test]
fn doubles_have_the_compilers_layout() -> Result<()> {
    compare(Some("cl_khr_fp64"), layouts!(f64, Double2, Double3, Double4, Double8, Double16))
}

#[test]
fn vectors_pass_by_value_and_through_memory() -> Result<()> {
    let rig = Rig::new()?;
    let shift = KernelFunctor::<(u8, Float3, Int16, Buffer<Float3>)>::try_from(rig.kernel(
        "kernel void k(uchar a, float3 b, int16 c, global float3 *x) {
            x[get_global_id(0)] += b.zyx + (float)(a + c.sf);
        }",
    )?)?;
    let x = Buffer::from_slice(&rig.context, &[[0.0; 3], [1000.0; 3]].map(Float3::new))?;
    let (b, c) = (Float3::new([1.0, 2.0, 3.0]), Int16::new(std::array::from_fn(|i| i as i32)));
    // SAFETY: there is one element for each work-item.
    unsafe { shift.call(EnqueueArgs::new(&rig.queue, 2), (5, b, c, &x)) }?;
    let expected = [[23.0, 22.0, 21.0], [1023.0, 1022.0, 1021.0]];
    assert_eq!(x.read_to_vec(&rig.queue)?, expected.map(Float3::new));
    Ok(())
}

#[cfg(feature = "half")]
#[test]
fn halves_have_the_compilers_layout() -> Result<()> {
    compare(Some("cl_khr_fp16"), layouts!(Half, Half2, Half3, Half4, Half8, Half16))
}

#[cfg(feature = "half")]
#[test]
fn halves_are_stored_as_the_device_stores_them() -> Result<()> {
    let rig = Rig::new()?;
    let source = "kernel void k(global half *x) { vstore_half(vload_half(0, x) * -3, 1, x); }";
    let triple = KernelFunctor::<(Buffer<Half>,)>::try_from(rig.kernel(source)?)?;
    let x = Buffer::from_slice(&rig.context, &[0.5, 0.0].map(Half::from_f32))?;
    // SAFETY: one work-item uses two elements.
    unsafe { triple.call(EnqueueArgs::new(&rig.queue, 1), (&x,)) }?;
    assert_eq!(x.read_to_vec(&rig.queue)?[1].to_f32(), -1.5);
    Ok(())
}
