//! Objects go on working when the handles to what they were made from are dropped. Intel's runtime
//! refuses a handle that the program has released.

use crate::rig::{Rig, refused};
use clhpp::info::{context, device, kernel, program, queue};
use clhpp::*;

const SOURCE: &str = "kernel void k(global uint *x) { *x = 7; }";

#[test]
fn a_queue_outlives_its_context() -> Result<()> {
    // With a second context, wait lists are checked.
    let (_other, rig) = (Rig::new()?, Rig::new()?);
    let (buffer, Rig { queue, context, .. }) = (rig.counting(2)?, rig);
    drop(context);
    let filled = buffer.fill(queue.with_event(), 1.., 9)?;
    assert_eq!(buffer.read_to_vec(queue.after(&filled))?, [0, 9]);
    let another = Buffer::from_slice(&queue.get_info::<queue::Context>()?, &[5_u8])?;
    assert_eq!(another.read_to_vec(&queue)?, [5]);
    Ok(())
}

#[test]
fn a_program_outlives_its_context_and_a_kernel_its_program() -> Result<()> {
    let program = Program::from_source(&Rig::new()?.context, SOURCE)?;
    program.build("")?;
    let kernel = Kernel::new(&program, "k")?;
    drop(program);
    assert_eq!(kernel.get_info::<kernel::Program>()?.get_info::<program::Source>()?, SOURCE);
    assert_eq!(kernel.get_info::<kernel::Context>()?.get_info::<context::NumDevices>()?, 1);
    Ok(())
}

#[test]
fn a_context_outlives_its_sub_devices() -> Result<()> {
    let whole = Device::get_default()?;
    if whole.get_info::<device::PartitionMaxSubDevices>()? < 2 {
        harness::skip("the device cannot be split");
        return Ok(());
    }
    let context = Context::new(&whole.partition(&Partition::Equally(1))?[..1])?;
    assert_eq!(context.get_info::<context::Devices>()?.len(), 1);
    Program::from_source(&context, SOURCE)?.build("")
}

#[test]
fn a_sub_buffer_outlives_its_parent() -> Result<()> {
    let rig = Rig::new()?;
    let (part, out) =
        (rig.counting(2048)?.sub_buffer(1024.., MemFlags::empty())?, rig.counting(2)?);
    let tight = RectLayout::new([0, 0, 0], Pitch::TIGHT);
    part.copy_rect_to(&rig.queue, 2, tight, &out, tight)?;
    assert_eq!(out.read_to_vec(&rig.queue)?, [1024, 1025]);
    refused(part.sub_buffer(..1, MemFlags::empty()), "use its parent");
    Ok(())
}
