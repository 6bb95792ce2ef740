//! Ranges by groups, arguments of other types, borrowed wait lists and SVM's map flags.

use crate::rig::*;
use clhpp::*;
use std::cell::Cell;

#[test]
fn ranges_are_counted_in_groups_or_rounded_up() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = rig.kernel(
        "kernel void k(global uint *out) {
            if (get_global_id(0) + get_global_id(1) > 0) return;
            for (int i = 0; i < 2; i++) { out[i] = get_global_size(i); out[2 + i] = get_local_size(i); }
        }",
    )?;
    let (out, queue) = (rig.counting(4)?, &rig.queue);
    for (range, expected) in [
        (EnqueueArgs::groups(queue, [3, 5], [4, 2]), [12, 10, 4, 2]),
        (EnqueueArgs::rounded_up(queue, [9, 6], [4, 2]), [12, 6, 4, 2]),
        (EnqueueArgs::rounded_up(queue, 1, 8), [8, 1, 8, 1]),
        // These launch nothing.
        (EnqueueArgs::groups(queue, 0, 4), [8, 1, 8, 1]),
        (EnqueueArgs::rounded_up(queue, 0, 4), [8, 1, 8, 1]),
    ] {
        // SAFETY: one work-item writes the four elements.
        unsafe { kernel.set_arg(0, &out).and_then(|()| kernel.launch(range)) }?;
        assert_eq!(out.read_to_vec(queue)?, expected);
    }
    for (range, words) in [
        (EnqueueArgs::groups(queue, usize::MAX / 2, 4), "overflows"),
        (EnqueueArgs::rounded_up(queue, usize::MAX, 4).local(1), "overflows"),
        (EnqueueArgs::rounded_up(queue, 8, 0), "local size [0]"),
        (EnqueueArgs::groups(queue, [2, 2], 4), "local size [4]"),
        (EnqueueArgs::groups(queue, 2, [4, 4]), "local size [4, 4]"),
    ] {
        // SAFETY: as above.
        refused(unsafe { kernel.launch(range) }, words);
    }
    Ok(())
}

struct Tensor<T> {
    data: Buffer<T>,
    asked: Cell<u32>,
}

impl<T> AsArg for &Tensor<T> {
    type Target = Buffer<T>;

    fn as_arg(&self) -> &Buffer<T> {
        self.asked.set(self.asked.get() + 1);
        &self.data
    }
}

const ADD: &str = "kernel void k(global uint *x, uint by, local uint *tile) { x[0] += by; }";

#[test]
fn a_type_that_wraps_a_buffer_is_asked_once_for_each_launch() -> Result<()> {
    let rig = Rig::new()?;
    let tensor = Tensor { data: rig.counting(1)?, asked: Cell::new(0) };
    let typed = KernelFunctor::<(Buffer<u32>, u32, Local<u32>)>::try_from(rig.kernel(ADD)?)?;
    let untyped = KernelFunctor::<(Buffer<Void>, u32, Local<u32>)>::try_from(rig.kernel(ADD)?)?;
    let range = EnqueueArgs::new(&rig.queue, 1);
    // SAFETY: the one work-item writes the one element.
    unsafe {
        typed.call(range, (&tensor, 1, Local::new(1)))?;
        untyped.call(range, (&tensor, 10, Local::new(1)))?;
        typed.kernel().set_arg(0, &tensor)?;
        typed.kernel().launch(range)?;
    }
    assert_eq!((tensor.data.read_to_vec(&rig.queue)?, tensor.asked.get()), (vec![12], 3));
    Ok(())
}

#[test]
fn arguments_chosen_at_run_time_are_checked_before_any_is_set() -> Result<()> {
    let rig = Rig::new()?;
    let (kernel, x, other) = (rig.kernel(ADD)?, rig.counting(1)?, rig.counting(1)?);
    let (floats, tile) = (x.cast::<f32>()?, Local::<u32>::new(1));
    // SAFETY: the types are checked, and the one work-item writes the one element.
    unsafe {
        assert_eq!(kernel.set_args(&[(&x).into(), 5_u32.into(), tile.into()])?, [Checked::Type; 3]);
        let by = || AnyArg::from(7_u32);
        refused(kernel.set_args(&[(&other).into(), by()]), "takes 3 arguments, not 2");
        refused(kernel.set_args(&[(&floats).into(), by(), tile.into()]), "not `global float*`");
        refused(kernel.set_args(&[(&other).into(), by(), (&x).into()]), "argument 2 (`tile`)");
        kernel.launch_task(&rig.queue)?;
        let pair = AnyArg::new::<(Buffer<Void>, u32)>((&floats, 100));
        kernel.set_args(&[pair, tile.into()])?;
        kernel.launch_task(&rig.queue)?;
    }
    assert_eq!((x.read_to_vec(&rig.queue)?, other.read_to_vec(&rig.queue)?), (vec![105], vec![0]));
    Ok(())
}

#[test]
fn svm_is_mapped_with_flags() -> Result<()> {
    let rig = Rig::new()?;
    let Some(mut svm) = supported(Svm::<u32>::from_slice_on(&rig.queue, &[1, 2, 3])) else {
        return Ok(());
    };
    svm.map_with_flags(&rig.queue, 1.., MapFlags::WRITE_INVALIDATE_REGION)?.fill(7);
    svm.map_with_flags(&rig.queue, ..1, MapFlags::WRITE)?[0] += 10;
    let mut read_only = svm.map_with_flags(&rig.queue, .., MapFlags::READ)?;
    let write = std::panic::AssertUnwindSafe(|| read_only[0] = 0);
    std::panic::catch_unwind(write).unwrap_err();
    assert_eq!(*read_only, [11, 7, 7]);
    drop(read_only);
    refused(svm.map_with_flags(&rig.queue, .., MapFlags::all()), "no way to map");
    Ok(())
}
