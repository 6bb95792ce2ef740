//! The check of a functor's signature.

use crate::rig::*;
use clhpp::ErrorKind::InvalidInput;
use clhpp::grain::{Coarse, Fine};
use clhpp::vector::{Float3, Float4};
use clhpp::*;
use harness::{Fake, Reply, spec};

fn check<S: KernelParam>(rig: &Rig, parameters: &str) -> Result<Vec<Checked>> {
    let kernel = rig.kernel(&format!("kernel void k({parameters}) {{}}"))?;
    Ok(KernelFunctor::<S>::try_from(kernel)?.checked().into())
}

#[test]
fn arguments_that_certainly_mismatch_are_refused_when_the_functor_is_made() {
    with_rig(|rig| {
        let message = "argument 1 (`a`) of kernel `k` is `float`, not `int`";
        assert_fails(check::<(u8, i32)>(rig, "uchar n, float a"), InvalidInput, message);
        assert_fails(
            check::<(f32,)>(rig, "float a, float b"),
            InvalidInput,
            "takes 2 arguments, not 1",
        );
        let mismatches = [
            (check::<(u64,)>(rig, "global float *a"), "is `global float*`, not `ulong`"),
            (check::<(Buffer<u64>,)>(rig, "ulong a"), "is `ulong`, not `global ulong*`"),
            (check::<(Buffer<i32>,)>(rig, "global float *a"), "not `global int*`"),
            (check::<(Buffer<f32>,)>(rig, "local float *a"), "is `local float*`"),
            (check::<(Local<f32>,)>(rig, "constant float *a"), "is `constant float*`"),
            (check::<(Float4,)>(rig, "float3 a"), "is `float3`, not `float4`"),
            (check::<(Image3D,)>(rig, "image2d_t a"), "not `image3d_t`"),
            (check::<(Buffer<f32>,)>(rig, "image2d_t a"), "image2d_t"),
            (check::<(u64,)>(rig, "sampler_t a"), "is `sampler_t`"),
        ];
        mismatches.into_iter().for_each(|(result, text)| assert_fails(result, InvalidInput, text));
        Ok(())
    });
}

#[test]
fn arguments_reach_the_driver_with_opencls_sizes_and_are_all_set_for_each_launch() {
    with_rig(|rig @ Rig { driver, context, queue, .. }| {
        let kernel = rig.kernel("kernel void k(float3 v, local int *l, global int *g) {}")?;
        let functor = KernelFunctor::<(Float3, Local<i32>, Buffer<i32>)>::try_from(kernel)?;
        // Each buffer is gone before the next launch, which the driver would notice.
        for _ in 0..2 {
            let buffer = Buffer::<i32>::zeroed(context, 1)?;
            driver.clear_calls();
            let arguments = (Float3::from([1.0, 2.0, 3.0]), Local::<i32>::new(5), &buffer);
            // SAFETY: the kernel does nothing.
            unsafe { functor.call(EnqueueArgs::new(queue, 1), arguments) }?;
            let calls = driver.calls_of("clSetKernelArg");
            assert_eq!(
                Vec::from_iter(calls.iter().map(|call| call["arg_size"].int())),
                [16, 20, 8]
            );
            assert_eq!(
                calls[0]["arg_value"].bytes()[..12],
                *bytemuck::bytes_of(&[1.0_f32, 2.0, 3.0])
            );
            assert_eq!(calls[2]["arg_value"].bytes(), buffer.as_raw().addr().to_ne_bytes());
        }
        Ok(())
    });
}

#[test]
fn over_eager_checks_pass_structs_and_typedefs() {
    with_rig(|rig| {
        // Each name holds that of a built-in type.
        for name in ["Point", "struct Point", "int_pair", "uint5", "real"] {
            let checked = check::<(f32, Buffer<f32>)>(rig, &format!("{name} a, global {name} *b"))?;
            assert_eq!(checked, [Checked::AddressSpace; 2], "{name}");
        }
        let checked = check::<(Buffer<f32>, Buffer<Void>)>(rig, "constant void *a, global int *b")?;
        assert_eq!(checked, [Checked::Type; 2]);
        Ok(())
    });
}

#[test]
fn over_eager_checks_only_count_where_pocl_nvidia_or_an_old_driver_gives_no_argument_info() {
    for fake in [Fake::new(), versions(&["1.1"])] {
        with_rig_on(fake, |rig| {
            let none = Reply::status(spec::status("CL_KERNEL_ARG_INFO_NOT_AVAILABLE"));
            rig.driver.reply("CL_KERNEL_ARG_ADDRESS_QUALIFIER", none);
            assert_eq!(check::<(i32,)>(rig, "float a")?, [Checked::Count]);
            assert_fails(check::<()>(rig, "float a"), InvalidInput, "takes 1 arguments, not 0");
            Ok(())
        });
    }
}

#[test]
fn svm_keeps_the_access_of_kernels_as_it_grows() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let flags =
            || MemFlags::from_bits_retain(driver.last_call("clSVMAlloc")["flags"].int() as _);
        let mut fine = Svm::<u8, Fine>::with_access(context, MemFlags::READ_ONLY)?;
        fine.push(1).and_then(|()| fine.resize(100, 2))?;
        assert_eq!(flags(), MemFlags::READ_ONLY | MemFlags::SVM_FINE_GRAIN_BUFFER);
        assert_eq!(fine.capacity(), 100);
        Svm::<u8, Coarse>::with_access(context, MemFlags::WRITE_ONLY)?.resize_on(queue, 4)?;
        assert_eq!(flags(), MemFlags::WRITE_ONLY);
        let other = Svm::<u8, Fine>::with_access(context, MemFlags::HOST_NO_ACCESS);
        assert_fails(other, InvalidInput, "no access of kernels");
        Ok(())
    });
}

#[test]
fn a_vendors_flags_join_the_plain_ones() {
    with_rig(|Rig { driver, context, .. }| {
        let (plain, vendors) = (MemFlags::READ_ONLY, MemFlags::from_bits_retain(1 << 40));
        // SAFETY: the fake driver gives the flag no meaning, and the buffer is not read.
        let _ =
            unsafe { Buffer::<u8>::builder(context).flags(plain).vendor_flags(vendors).uninit(1) };
        assert_eq!(driver.last_call("clCreateBuffer")["flags"].int(), (plain | vendors).bits());
        Ok(())
    });
}
