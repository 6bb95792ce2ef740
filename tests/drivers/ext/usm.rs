use crate::rig::Rig;
use clhpp::ext::usm::{Kind, OnDevice, OnHost, Shared, Usm};
use clhpp::info::usm;
use clhpp::*;

fn rig() -> Option<Rig> {
    Rig::with_extension("cl_intel_unified_shared_memory", |rig| {
        Usm::<u8, OnHost>::zeroed_on(&rig.queue, 1)
    })
}

/// Follows the address in `table`, which no argument names.
const FOLLOW: &str = "kernel void follow(global ulong *table) { *(global uint *)table[0] += 5; }";

fn computes<K: Kind>(rig: &Rig) -> Result<()> {
    let queue = &rig.queue;
    let mut x = Usm::<u32, K>::from_slice_on(queue, &[1, 2, 3, 4])?;
    assert_eq!(x.get_info::<usm::TypeIntel>()?, K::TYPE);
    assert_eq!(x.get_info::<usm::SizeIntel>()?, 16);
    x.fill_range(queue, 3.., 10)?;
    // SAFETY: there is an element for each work-item, and the launch ends at once.
    unsafe { rig.axpb()?.call(EnqueueArgs::new(queue.with_event(), 4), (&x, 3, 1)) }?.wait()?;
    let mut host = Usm::<u32, OnHost>::zeroed_on(queue, 5)?;
    x.copy_to(queue, .., &mut host, 1)?;
    assert_eq!(*host, [0, 4, 7, 10, 31]);
    let mut tail = [0; 2];
    scope(|scope| x.read(scope.on(queue), 2, &mut tail))?;
    assert_eq!(tail, [10, 31]);
    Ok(x.free_blocking()?)
}

#[test]
fn each_kind_computes() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    computes::<OnHost>(&rig)?;
    computes::<OnDevice>(&rig)?;
    computes::<Shared>(&rig)
}

#[test]
fn shared_memory_migrates_and_is_lent_to_transfers() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    let mut shared = Usm::<u32, Shared>::zeroed_on(&rig.queue, 2)?;
    shared[1] = 8;
    shared.migrate(&rig.queue, .., MigrationFlags::empty())?;
    shared.migrate(&rig.queue, .., MigrationFlags::HOST)?;
    let buffer = Buffer::<u32>::zeroed(&rig.context, 2)?;
    buffer.write_owned(&rig.queue, 0, shared)?.wait()?;
    assert_eq!(buffer.read_to_vec(&rig.queue)?, [0, 8]);
    Ok(())
}

#[test]
fn a_kernel_follows_a_usm_pointer() -> Result<()> {
    let Some(rig) = rig() else { return Ok(()) };
    let target = Usm::<u32, Shared>::from_slice_on(&rig.queue, &[1])?;
    let table = Buffer::from_slice(&rig.context, &[target.as_ptr() as u64])?;
    let kernel = Kernel::new(&rig.build(FOLLOW, "")?, "follow")?;
    kernel.set_indirect_usm::<Shared>(true)?;
    // SAFETY: the table holds the address of one live element, and the launch ends at once.
    unsafe {
        kernel.set_usm_pointers(&[target.as_ptr().cast()])?;
        kernel.set_arg(0, &table)?;
        kernel.launch(EnqueueArgs::new(rig.queue.with_event(), 1))?.wait()?;
    }
    assert_eq!(*target, [6]);
    Ok(())
}

#[test]
fn kernels_take_and_follow_device_addresses() -> Result<()> {
    let attempt = |rig: &Rig| Buffer::<u32>::addressable(&rig.context).map(drop);
    let Some(rig) = Rig::with_extension("cl_ext_buffer_device_address", attempt) else {
        return Ok(());
    };
    // An early draft of the extension has other functions.
    let Some(builder) = crate::rig::supported(Buffer::addressable(&rig.context)) else {
        return Ok(());
    };
    let buffer = builder.from_slice(&[1_u32, 2, 3, 4])?;
    let [first, third] = [0, 2].map(|index| buffer.device_address(&rig.device, index).unwrap());
    let table = Buffer::from_slice(&rig.context, &[first.as_raw()])?;
    let kernel = Kernel::new(&rig.build(FOLLOW, "")?, "follow")?;
    // SAFETY: two elements follow the third's address, and the buffer outlives both launches.
    unsafe {
        rig.axpb()?.call(EnqueueArgs::new(&rig.queue, 2), (third, 10, 0))?;
        kernel.set_device_addresses(&[first.as_raw()])?;
        kernel.set_arg(0, &table)?;
        kernel.launch(EnqueueArgs::new(&rig.queue, 1))?;
    }
    assert_eq!(buffer.read_to_vec(&rig.queue)?, [6, 2, 30, 40]);
    Ok(())
}
