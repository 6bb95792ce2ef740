//! Objects of two platforms, or of two contexts, in one call. The fake driver fails any test in
//! which one platform gets another's handle.

use crate::rig::*;
use clhpp::ErrorKind::InvalidInput;
use clhpp::info::{build, sub_group, work_group};
use clhpp::*;

#[test]
fn a_device_of_another_platform_is_refused() {
    with_driver(versions(&["3.1", "3.1"]), |driver| {
        let (here, foreign) = (Rig::new(driver, 0)?, Platform::all()?[1].devices(DeviceType::ALL)?);
        let (context, device, none) = (&here.context, &foreign[0], QueueProperties::empty());
        let (program, kernel) = (Program::from_source(context, SAXPY)?, here.kernel(SAXPY)?);
        let attempts = [
            Context::new(&[here.device.clone(), device.clone()]).map(drop),
            Context::builder().platform(here.platform.clone()).build(&foreign).map(drop),
            CommandQueue::new(context, device).map(drop),
            DeviceCommandQueue::new(context, device, none, None).map(drop),
            program.build_for(&foreign, ""),
            program.compile(&foreign, "", &[]),
            program.get_build_info::<build::Log>(device).map(drop),
            Program::link(context, &foreign, "", &[&program]).map(drop),
            Program::from_built_in_kernels(context, &foreign, &["fake.copy"]).map(drop),
            // SAFETY: the binary does not reach the driver.
            unsafe { Program::from_binaries(context, &[(device, b"binary")]) }.map(drop),
            kernel.get_work_group_info::<work_group::WorkGroupSize>(device).map(drop),
            kernel.get_sub_group_info::<sub_group::MaxNumSubGroups>(device, ()).map(drop),
        ];
        for attempt in attempts {
            assert_fails(attempt, InvalidInput, "the device Fake device 1.0 ");
        }
        Ok(())
    });
}

/// Calls that each mix an object of `there` with those of `here`.
fn mixed_calls(here: &Rig, there: &Rig) -> Result<Vec<Result<()>>> {
    let objects = |Rig { context, queue, .. }: &Rig| -> Result<_> {
        let (buffer, image) =
            (Buffer::<u32>::zeroed(context, 1)?, Image2D::zeroed(context, RGBA8, [1, 1])?);
        Ok((buffer, image, queue.marker()?, Program::from_source(context, SAXPY)?))
    };
    let (own_buffer, own_image, own_event, own_program) = objects(here)?;
    let (buffer, image, event, program) = objects(there)?;
    let (queue, whole, tight) = (&here.queue, image.whole(), RectLayout::TIGHT);
    Ok(vec![
        buffer.read(queue, 0, &mut [0]),
        buffer.write(queue, 0, &[0]),
        buffer.write_owned(queue, 0, vec![0]).map(drop).map_err(Error::from),
        buffer.fill(queue, .., 0),
        buffer.read_rect(queue, 1, tight, &mut [0], tight),
        own_buffer.copy_to(queue, .., &buffer, 0),
        own_buffer.copy_rect_to(queue, 1, tight, &buffer, tight),
        // SAFETY: nothing is mapped.
        unsafe { buffer.map(queue, .., MapFlags::READ) }.map(drop),
        image.read(queue, whole, &mut [0_u32]),
        image.fill(queue, whole, [0_u32; 4]),
        own_image.copy_to(queue, whole, &image, [0, 0]),
        own_image.copy_to_buffer(queue, whole, &buffer, 0),
        own_image.copy_from_buffer(queue, whole, &buffer, 0),
        Image1DBuffer::builder(&here.context).over_buffer(RGBA8, [1], &buffer).map(drop),
        Memory::migrate_all(queue, &[&own_buffer, &buffer], MigrationFlags::HOST),
        own_buffer.write(queue.after(&event), 0, &[0]),
        own_buffer.write(queue.after(&event), 0, &[]),
        queue.after(&event).barrier(),
        Event::wait_all(&[own_event, event]),
        own_program.compile(&[], "", &[("header.h", &program)]),
        Program::link(&here.context, &[], "", &[&program]).map(drop),
    ])
}

#[test]
fn an_object_of_another_platform_is_refused() {
    let sibling = versions(&["3.1"]).platform(harness::Platform::default().of_first_driver());
    for fake in
        ["1.0", "1.1", "3.1"].map(|other| versions(&["3.1", other])).into_iter().chain([sibling])
    {
        with_driver(fake, |driver| {
            let calls = mixed_calls(&Rig::new(driver, 0)?, &Rig::new(driver, 1)?)?;
            calls.into_iter().for_each(|call| assert_fails(call, InvalidInput, "belongs to"));
            Ok(())
        });
    }
}

#[test]
fn only_a_driver_that_needs_it_has_the_contexts_of_events_compared() {
    with_driver(versions(&["3.1", "3.1"]), |driver| {
        let name = harness::Reply::text("Portable Computing Language");
        driver.reply_for(driver.platform(1), "CL_PLATFORM_NAME", name);
        // Another thread polls the events of a queue that has been dropped, and its queries would count.
        let mut kept: Vec<Rig> = Vec::new();
        for (platform, kind, queries) in [(1, InvalidInput, 1), (0, ErrorKind::Driver, 0)] {
            let (here, there) = (Rig::new(driver, platform)?, Rig::new(driver, platform)?);
            let foreign = there.queue.marker()?;
            driver.clear_calls();
            assert_eq!(here.queue.after(&foreign).barrier().unwrap_err().kind(), kind);
            assert_eq!(driver.calls("clGetEventInfo"), queries);
            kept.extend([here, there]);
        }
        Ok(())
    });
}

#[test]
fn an_imported_sub_buffer_is_checked_for_overlap() {
    with_rig(|Rig { context, queue, .. }| {
        let whole = Buffer::<u8>::zeroed(context, 8)?;
        let raw = whole.sub_buffer(..4, MemFlags::empty())?.into_raw();
        // SAFETY: this is the reference that `into_raw` gave up.
        let part = unsafe { Buffer::<u16>::from_raw(raw) }?.cast::<u8>()?;
        assert_eq!(part.len(), 4);
        assert_fails(part.copy_to(queue, .., &whole, 2), InvalidInput, "overlaps");
        part.copy_to(queue, .., &whole, 4)
    });
}

#[test]
fn an_object_of_another_context_is_an_error() {
    with_rig(|here| {
        for (index, call) in mixed_calls(here, &Rig::new(&here.driver, 0)?)?.into_iter().enumerate()
        {
            let error = call.expect_err(&format!("call {index}"));
            let by_driver = error.status() == Some(Status::INVALID_CONTEXT);
            let by_crate =
                error.kind() == ErrorKind::InvalidInput && error.to_string().contains("belongs to");
            assert!(by_driver || by_crate, "call {index}: {error}");
        }
        Ok(())
    });
}

#[test]
fn maps_and_svm_on_another_contexts_queue_are_refused() {
    with_rig(|here| {
        let there = Rig::new(&here.driver, 0)?;
        let mut svm = Svm::<_>::from_slice_on(&here.queue, &[1_u8, 2])?;
        let mut other = Svm::<_>::from_slice_on(&there.queue, &[0_u8, 0])?;
        assert_fails(svm.map(&there.queue, ..), InvalidInput, "belongs to");
        assert_fails(svm.map(&here.queue, ..)?.unmap(&there.queue), InvalidInput, "belongs to");
        assert_fails(svm.write(&there.queue, 0, &[0]), InvalidInput, "belongs to");
        assert_fails(svm.fill_range(&there.queue, .., 0), InvalidInput, "belongs to");
        assert_fails(svm.copy_to(&here.queue, .., &mut other, 0), InvalidInput, "belongs to");
        let mut svm = svm.free(&there.queue).unwrap_err().into_data().unwrap();
        assert_eq!(*svm.map(&here.queue, ..)?, [1, 2]);
        assert_eq!(here.driver.calls("clEnqueueSVMMap"), here.driver.calls("clEnqueueSVMUnmap"));
        Ok(())
    });
}
