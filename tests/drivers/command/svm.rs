//! Shared virtual memory of each grain.

use crate::rig::{Rig, offered};
use clhpp::grain::{Coarse, Fine, FineAtomic, FineGrain};
use clhpp::info::{device, event};
use clhpp::*;

const DOUBLE: &str = "kernel void k(global uint *x) { x[get_global_id(0)] *= 2; }";

/// A rig and 1, 2, 3, 4 in coarse-grained memory.
fn coarse() -> Result<Option<(Rig, Svm<u32, Coarse>)>> {
    let rig = Rig::new()?;
    let present =
        rig.ask::<device::SvmCapabilities>().contains(SvmCapabilities::COARSE_GRAIN_BUFFER);
    let svm =
        offered(present, Svm::<_>::from_slice_on(&rig.queue, &[1, 2, 3, 4]), "COARSE_GRAIN_BUFFER");
    Ok(svm.map(|svm| (rig, svm)))
}

#[test]
fn coarse_memory_is_copied_filled_and_mapped() -> Result<()> {
    let Some((Rig { queue, .. }, svm)) = &mut coarse()? else { return Ok(()) };
    let (queue, mut other) = (&*queue, Svm::<_>::zeroed_on(queue, 5)?);
    svm.map(queue, ..)?.reverse();
    svm.write(queue, 3, &[10])?;
    svm.copy_to(queue, 1.., &mut other, 2)?;
    other.fill_range(queue, 1..2, 7)?;
    let mapped = other.map(queue, ..)?;
    assert_eq!(*mapped, [0, 7, 3, 2, 10]);
    let unmapped = mapped.unmap(queue.with_event())?;
    assert_eq!(unmapped.get_info::<event::CommandType>()?, CommandType::SVM_UNMAP);
    let mut tail = [0; 2];
    other.read(queue, 3, &mut tail)?;
    assert_eq!(tail, [2, 10]);
    Ok(())
}

#[test]
fn coarse_memory_keeps_its_content_when_resized() -> Result<()> {
    let Some((Rig { queue, .. }, svm)) = &mut coarse()? else { return Ok(()) };
    svm.resize_on(queue, 2)?;
    svm.resize_on(queue, 5)?;
    assert_eq!(*svm.map(&*queue, ..)?, [1, 2, 0, 0, 0]);
    Ok(())
}

#[test]
fn migration_keeps_the_content() -> Result<()> {
    let Some((Rig { queue, .. }, svm)) = &mut coarse()? else { return Ok(()) };
    for flags in [MigrationFlags::HOST, MigrationFlags::empty()] {
        assert!(svm.migrate(queue.with_event(), .., flags)?.is_complete()?);
        assert_eq!(*svm.map(&*queue, ..)?, [1, 2, 3, 4]);
    }
    Ok(())
}

#[test]
fn a_queued_free_comes_after_the_kernel() -> Result<()> {
    let Some((rig, svm)) = coarse()? else { return Ok(()) };
    let source = "kernel void k(global uint *from, global uint *to) { *to = from[3]; }";
    let last = KernelFunctor::<(Buffer<u32>, Buffer<u32>)>::try_from(rig.kernel(source)?)?;
    let out = rig.counting(1)?;
    // SAFETY: both indices are in bounds, and the same queue frees the memory.
    unsafe { last.call(EnqueueArgs::new(&rig.queue, 1), (&svm, &out)) }?;
    let freed = svm.free(rig.queue.with_event())?;
    assert_eq!(freed.get_info::<event::CommandType>()?, CommandType::SVM_FREE);
    assert_eq!(out.read_to_vec(rig.queue.after(&freed))?, [4]);
    Ok(())
}

#[test]
fn a_kernel_follows_a_pointer_that_it_was_told_of() -> Result<()> {
    let Some((rig, mut svm)) = coarse()? else { return Ok(()) };
    let kernel = rig.kernel("kernel void k(ulong at) { ((global uint *)at)[1] = 20; }")?;
    kernel.set_system_svm(false)?;
    // SAFETY: the pointer is SVM of four elements, which outlives the launch.
    unsafe {
        kernel.set_svm_pointers(&[svm.as_ptr().cast()])?;
        kernel.set_arg(0, svm.as_ptr() as u64)?;
        kernel.launch_task(&rig.queue)?;
    }
    assert_eq!(*svm.map(&rig.queue, ..)?, [1, 20, 3, 4]);
    Ok(())
}

#[test]
fn a_kernel_follows_a_pointer_into_host_memory() -> Result<()> {
    let rig = Rig::new()?;
    let kernel = rig.kernel("kernel void k(ulong at) { *(global uint *)at = 20; }")?;
    let present = rig.ask::<device::SvmCapabilities>().contains(SvmCapabilities::FINE_GRAIN_SYSTEM);
    let Some(()) = offered(present, kernel.set_system_svm(true), "FINE_GRAIN_SYSTEM") else {
        return Ok(());
    };
    let mut host = 0_u32;
    // SAFETY: the device reaches host memory, and `host` is left alone until the kernel ends.
    unsafe {
        kernel.set_arg(0, &raw mut host as u64)?;
        kernel.launch_task(rig.queue.with_event())?.wait()?;
    }
    assert_eq!(host, 20);
    Ok(())
}

fn works_like_a_vec<G: FineGrain>(needed: SvmCapabilities) -> Result<()> {
    let rig = Rig::new()?;
    let present = rig.ask::<device::SvmCapabilities>().contains(needed);
    let made = Svm::<u32, G>::new(&rig.context);
    let Some(mut svm) = offered(present, made, &needed.to_string()) else { return Ok(()) };
    (1..=100).try_for_each(|n| svm.push(n))?;
    assert_eq!(svm.pop(), Some(100));
    svm.truncate(2);
    svm.extend_from_slice(&[5])?;
    svm.resize(4, 6)?;
    let double = KernelFunctor::<(Buffer<u32>,)>::try_from(rig.kernel(DOUBLE)?)?;
    // SAFETY: there is one element for each work-item, and the host waits.
    unsafe { double.call(EnqueueArgs::new(rig.queue.with_event(), 4), (&svm,)) }?.wait()?;
    assert_eq!(*svm, [2, 4, 10, 12]);
    assert_eq!(*rig.counting(4)?.read_owned(&rig.queue, 0, svm)?.wait()?, [0, 1, 2, 3]);
    Ok(())
}

#[test]
fn fine_memory_works_like_a_vec() -> Result<()> {
    works_like_a_vec::<Fine>(SvmCapabilities::FINE_GRAIN_BUFFER)
}

#[test]
fn atomic_memory_works_like_a_vec() -> Result<()> {
    works_like_a_vec::<FineAtomic>(SvmCapabilities::ATOMICS)
}

#[test]
fn a_part_is_mapped_and_a_mapping_is_no_host_data() -> Result<()> {
    let Some((Rig { queue, .. }, svm)) = &mut coarse()? else { return Ok(()) };
    let mut middle = svm.map(&*queue, 1..3)?;
    middle.reverse();
    crate::rig::refused(Svm::<u32>::from_slice_on(queue, &middle), "mapped SVM");
    drop(middle);
    assert_eq!(*svm.map(&*queue, ..)?, [1, 3, 2, 4]);
    Ok(())
}

#[test]
fn fine_memory_is_host_data_in_its_own_context_only() -> Result<()> {
    let (rig, other) = (Rig::new()?, Rig::new()?);
    let present = rig.ask::<device::SvmCapabilities>().contains(SvmCapabilities::FINE_GRAIN_BUFFER);
    let made = Svm::<u32, Fine>::from_slice_on(&rig.queue, &[1, 2]);
    let Some(fine) = offered(present, made, "FINE_GRAIN_BUFFER") else { return Ok(()) };
    assert_eq!(*Svm::<u32, Fine>::from_slice_on(&rig.queue, &fine[1..])?, [2]);
    crate::rig::refused(Svm::<u32, Fine>::from_slice_on(&other.queue, &fine), "another context");
    assert_eq!(Buffer::builder(&rig.context).owning(fine)?.read_to_vec(&rig.queue)?, [1, 2]);
    Ok(())
}

#[test]
fn raw_arguments_reach_the_kernel() -> Result<()> {
    let Some((rig, svm)) = &mut coarse()? else { return Ok(()) };
    let kernel = rig.kernel("kernel void k(global uint *x, uint value) { *x = value; }")?;
    // SAFETY: the address is the third element, and the map waits for the kernel.
    unsafe {
        kernel.set_arg_svm_pointer(0, svm.as_mut_ptr().add(2).cast())?;
        kernel.set_arg_bytes(1, &9_u32.to_ne_bytes())?;
        kernel.launch_task(&rig.queue)?;
    }
    assert_eq!(*svm.map(&rig.queue, ..)?, [1, 2, 9, 4]);
    Ok(())
}
