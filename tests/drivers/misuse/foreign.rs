//! Objects of another context, device or platform.

use super::case::{cases, fails_as, invalid, rejected, returns};
use crate::rig::{RGBA8, Rig};
use clhpp::ErrorKind::{Driver, InvalidInput, Unsupported};
use clhpp::info::{build, device, sub_group, work_group};
use clhpp::*;

const EMPTY: &str = "kernel void k(int unused) {}";
const TIGHT: RectLayout = RectLayout::TIGHT;

fn buffers(own: &Rig, other: &Rig) -> Result<()> {
    let (queue, mine, theirs) = (&own.queue, own.counting(4)?, other.counting(4)?);
    rejected(theirs.read(queue, 0, &mut [0]));
    rejected(theirs.write(queue, 0, &[0]));
    rejected(theirs.read_owned(queue, 0, vec![0]));
    rejected(theirs.fill(queue, .., 0));
    rejected(theirs.read_rect(queue, 1, TIGHT, &mut [0], TIGHT));
    rejected(theirs.write_rect(queue, 1, TIGHT, &[0], TIGHT));
    rejected(Memory::migrate_all(queue, &[&mine, &theirs], MigrationFlags::empty()));
    for (from, to) in [(&mine, &theirs), (&theirs, &mine)] {
        rejected(from.copy_to(queue, .., to, 0));
        rejected(from.copy_rect_to(queue, 1, TIGHT, to, TIGHT));
    }
    Ok(())
}

fn images(own: &Rig, other: &Rig) -> Result<()> {
    let new = |rig: &Rig| Image2D::zeroed(&rig.context, RGBA8, [2, 2]);
    let (queue, mine, theirs) = (&own.queue, new(own)?, new(other)?);
    let (all, near, far) = (mine.whole(), own.counting(4)?, other.counting(4)?);
    rejected(theirs.read(queue, all, &mut [0_u32; 4]));
    rejected(theirs.write(queue, all, &[0_u32; 4]));
    rejected(theirs.fill(queue, all, [0_u32; 4]));
    rejected(theirs.copy_to(queue, all, &mine, [0, 0]));
    rejected(mine.copy_to(queue, all, &theirs, [0, 0]));
    for (image, buffer) in [(&mine, &far), (&theirs, &near)] {
        rejected(image.copy_to_buffer(queue, all, buffer, 0));
        rejected(image.copy_from_buffer(queue, all, buffer, 0));
    }
    invalid(Image1DBuffer::builder(&own.context).over_buffer(RGBA8, [4], &far));
    invalid(Image2D::builder(&own.context).view_of(RGBA8, &theirs));
    Ok(())
}

fn events(own: &Rig, other: &Rig) -> Result<()> {
    let (buffer, theirs) =
        (own.counting(4)?, other.counting(1)?.fill(other.queue.with_event(), .., 0)?);
    theirs.wait()?;
    let (after, image) = (own.queue.after(&theirs), Image2D::zeroed(&own.context, RGBA8, [1, 1])?);
    // NVIDIA waits for both.
    returns(Event::wait_all(&[own.queue.marker()?, theirs.clone()]));
    rejected(after.marker());
    rejected(after.barrier());
    rejected(buffer.read(after, 0, &mut [0]));
    rejected(buffer.read(after, 0, &mut []));
    rejected(buffer.write(after, 0, &[0]));
    rejected(buffer.fill(after, .., 0));
    rejected(buffer.copy_to(after, ..1, &buffer, 1));
    rejected(buffer.read_rect(after, 1, TIGHT, &mut [0], TIGHT));
    rejected(Memory::migrate_all(after, &[&buffer], MigrationFlags::empty()));
    rejected(image.read(after, image.whole(), &mut [0_u32]));
    rejected(image.fill(after, image.whole(), [0_u32; 4]));
    if let Ok(mut svm) = Svm::<_>::from_slice_on(&own.queue, &[1_u32]) {
        rejected(svm.write(after, 0, &[0]));
        rejected(svm.fill_range(after, .., 0));
        rejected(svm.migrate(after, .., MigrationFlags::HOST));
        rejected(svm.map(after, ..));
        rejected(svm.map(&own.queue, ..)?.unmap(after));
        rejected(svm.free(after));
    }
    Ok(())
}

fn shared_memory(own: &Rig, other: &Rig) -> Result<()> {
    let new = |rig: &Rig| Svm::<_>::from_slice_on(&rig.queue, &[1_u32]);
    let mut theirs = match new(other) {
        Ok(svm) => svm,
        Err(error) => {
            harness::skip(error);
            return Ok(());
        }
    };
    let queue = &own.queue;
    invalid(theirs.read(queue, 0, &mut [0]));
    invalid(theirs.write(queue, 0, &[0]));
    invalid(theirs.fill_range(queue, .., 0));
    invalid(theirs.migrate(queue, .., MigrationFlags::HOST));
    invalid(theirs.map(queue, ..));
    invalid(theirs.map(&other.queue, ..)?.unmap(queue));
    invalid(new(own).and_then(|mine| mine.copy_to(queue, .., &mut theirs, 0)));
    invalid(theirs.free(queue));
    Ok(())
}

fn programs(own: &Rig, other: &Rig) -> Result<()> {
    let theirs = Program::from_source(&other.context, EMPTY)?;
    invalid(Program::from_source(&own.context, EMPTY)?.compile(&[], "", &[("a.h", &theirs)]));
    theirs.compile(&[], "", &[])?;
    invalid(Program::link(&own.context, &[], "", &[&theirs]));
    Ok(())
}

/// `stranger` is not in the context of `own`. PoCL takes a sub-device for its parent.
fn devices(own: &Rig, stranger: &Device) -> Result<()> {
    let (context, list) = (&own.context, std::slice::from_ref(stranger));
    returns(
        CommandQueue::new(context, stranger).and_then(|queue| own.counting(1)?.read_to_vec(&queue)),
    );
    fails_as(
        &[Driver, InvalidInput, Unsupported],
        DeviceCommandQueue::new(context, stranger, QueueProperties::empty(), None),
    );
    returns(Program::from_built_in_kernels(context, list, &["pocl.add.i8"]));
    let program = Program::from_source(context, EMPTY)?;
    returns(program.get_build_info::<build::Log>(stranger));
    returns(program.build_for(list, ""));
    returns(program.compile(list, "", &[]));
    program.compile(&[], "", &[])?;
    returns(Program::link(context, list, "", &[&program]));
    let kernel = own.kernel(EMPTY)?;
    returns(kernel.get_work_group_info::<work_group::WorkGroupSize>(stranger));
    returns(kernel.get_sub_group_info::<sub_group::MaxNumSubGroups>(stranger, ()));
    Ok(())
}

cases! { |rig|
    buffers_of_another_context => buffers(rig, &Rig::new()?)?;
    images_of_another_context => images(rig, &Rig::new()?)?;
    events_of_another_context => events(rig, &Rig::new()?)?;
    svm_of_another_context => shared_memory(rig, &Rig::new()?)?;
    programs_of_another_context => programs(rig, &Rig::new()?)?;
    a_sub_device_in_place_of_its_parent => match rig.device.partition(&Partition::Equally(1)) {
        Ok(parts) => devices(rig, &parts[0])?,
        Err(error) => harness::skip(error),
    };
    a_parent_in_place_of_its_sub_device => match rig.device.partition(&Partition::Equally(1)) {
        Ok(parts) => devices(&Rig::on(&parts[0])?, &rig.device)?,
        Err(error) => harness::skip(error),
    };
    a_device_twice => {
        let twice = [rig.device.clone(), rig.device.clone()];
        let context = Context::new(&twice)?;
        let program = Program::from_source(&context, EMPTY)?;
        program.build_for(&twice, "")?;
        assert_eq!(program.get_info::<info::program::Binaries>()?.len(), 1);
        let object = Program::from_source(&context, EMPTY)?;
        object.compile(&twice, "", &[])?;
        Kernel::new(&Program::link(&context, &twice, "", &[&object])?, "k")?
    };
    siblings_in_one_context => match rig.device.partition(&Partition::Equally(1)) {
        Ok(parts) => {
            let context = Context::new(&parts)?;
            let program = Program::from_source(&context, EMPTY)?;
            program.build_for(&parts[..1], "")?;
            returns(program.get_info::<info::program::Binaries>());
            let kernel = Kernel::new(&program, "k")?;
            for part in &parts {
                returns(program.get_build_info::<build::Log>(part));
                returns(kernel.get_work_group_info::<work_group::WorkGroupSize>(part));
                CommandQueue::new(&context, part)?.finish()?;
            }
        }
        Err(error) => harness::skip(error),
    };
}

/// `CLHPP_TEST_TWO_DRIVERS` is a folder of two `.icd` files whose drivers can share a process.
#[test]
fn objects_of_another_platform() {
    let vendors = std::env::var("CLHPP_TEST_TWO_DRIVERS");
    let Ok(vendors) = vendors else {
        return harness::skip("CLHPP_TEST_TWO_DRIVERS names no folder with two .icd files");
    };
    harness::isolated(&[("OCL_ICD_VENDORS", Some(&vendors))], || {
        let found = Device::all(DeviceType::ALL).unwrap();
        let [a, b] = [&found[0], found.last().unwrap()].map(|device| Rig::on(device).unwrap());
        let platform = |rig: &Rig| rig.device.get_info::<device::Platform>().unwrap();
        assert_ne!(platform(&a), platform(&b), "{vendors} must give two platforms with devices");
        for (own, other) in [(&a, &b), (&b, &a)] {
            invalid(Context::new(&[own.device.clone(), other.device.clone()]));
            invalid(
                Context::builder()
                    .platform(platform(other))
                    .build(std::slice::from_ref(&own.device)),
            );
            for mix in [buffers, images, events, shared_memory, programs] {
                mix(own, other).unwrap();
            }
            devices(own, &other.device).unwrap();
        }
    });
}
