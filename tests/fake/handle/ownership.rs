//! Ownership of handles, checked against the driver's ledger.

use crate::rig::*;
use clhpp::handle::{ContextId, QueueId};
use clhpp::info::{context, event, queue};
use clhpp::*;
use harness::{Fake, Kind};
use std::collections::HashSet;
use std::panic::catch_unwind;
use std::ptr::null_mut;

#[test]
fn raw_handles_lend_give_adopt_and_retain() {
    with_rig(|rig @ Rig { driver, device, context, queue, .. }| {
        macro_rules! check {
            ($($object:ty = $new:expr;)*) => {$({
                let object: $object = $new;
                let raw = object.as_raw();
                let references = || driver.entry(raw).references;
                assert_eq!((object.into_raw(), references()), (raw, 1));
                // SAFETY: the reference is the one just given up, and keeps the object alive.
                let (adopted, retained, null) = unsafe {
                    (<$object>::from_raw(raw)?, <$object>::retain(raw)?, <$object>::from_raw(null_mut()))
                };
                assert_eq!((references(), &adopted), (2, &retained));
                assert_fails(null, ErrorKind::InvalidInput, "is null");
                drop((adopted, retained));
                assert_eq!(references(), 0);
            })*};
        }
        check! {
            Device = device.partition(&Partition::Equally(8))?.remove(0);
            Context = Context::from_type(DeviceType::GPU)?;
            CommandQueue = CommandQueue::new(context, device)?;
            DeviceCommandQueue = DeviceCommandQueue::new(context, device, QueueProperties::empty(), None)?;
            Memory = Buffer::<u8>::zeroed(context, 1)?.into();
            Buffer<u32> = Buffer::zeroed(context, 1)?;
            Image2D = Image2D::zeroed(context, RGBA8, [1, 1])?;
            Pipe<u32> = Pipe::new(context, 1)?;
            Sampler = Sampler::new(context, false, AddressingMode::NONE, FilterMode::NEAREST)?;
            Program = rig.program(SAXPY)?;
            Kernel = rig.kernel(SAXPY)?;
            Event = queue.marker()?;
        }
        Ok(())
    });
}

#[test]
fn raw_handles_of_the_wrong_kind_are_refused_and_released() {
    with_rig(|Rig { driver, context, .. }| {
        let raw = Image2D::zeroed(context, RGBA8, [1, 1])?.into_raw();
        // SAFETY: the reference is the one just given up.
        assert_fails(unsafe { Buffer::<u8>::from_raw(raw) }, ErrorKind::InvalidInput, "IMAGE2D");
        assert_eq!(driver.live(Kind::Mem), 0);
        Ok(())
    });
}

#[test]
fn a_wrapper_counts_compares_hashes_and_prints_by_its_handle() {
    with_rig(|Rig { driver, .. }| {
        let context = Context::from_type(DeviceType::ALL)?;
        let (raw, other) = (context.as_raw(), Context::from_type(DeviceType::ALL)?);
        // SAFETY: both contexts are alive.
        let (first, second) =
            unsafe { (Wrapper::retain(ContextId::from_raw(raw)?)?, Wrapper::retain(other.id())?) };
        assert_eq!((first.id(), first.as_raw()), (context.id(), raw));
        assert_eq!(format!("{first:?} {context:?}"), format!("Context({raw:p}) Context({raw:p})"));
        assert_ne!(first, second);

        let set = HashSet::from([first.clone(), first.try_clone()?, second]);
        assert_eq!((set.len(), driver.entry(raw).references), (2, 3));
        drop(set);
        let id = first.into_raw();
        assert_eq!(driver.entry(raw).references, 2);
        // SAFETY: the reference is the one just given up.
        drop(unsafe { Wrapper::from_raw(id) });
        let entry = driver.entry(raw);
        assert_eq!((entry.references, entry.retains, entry.releases), (1, 3, 3));
        Ok(())
    });
}

#[test]
fn a_refused_retain_fails_try_clone_and_panics_clone_and_a_refused_release_is_silent() {
    with_rig(|Rig { driver, context, .. }| {
        let copy = context.clone();
        driver.fail("clRetainContext", OUT_OF_RESOURCES);
        assert_fails(context.try_clone(), ErrorKind::Driver, "clRetainContext failed");
        let panic = catch_unwind(|| context.clone()).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("CL_OUT_OF_RESOURCES"));

        driver.fail_nth("clReleaseContext", 1, OUT_OF_RESOURCES);
        drop(copy);
        let entry = driver.entry(context.as_raw());
        assert_eq!((entry.refused_releases, entry.releases), (1, 0));
        Ok(())
    });
}

#[test]
fn queried_handles_are_retained_and_released_once_in_1000_queries() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let before = driver.entry(context.as_raw());
        for _ in 0..1000 {
            assert_eq!(queue.get_info::<queue::Context>()?, *context);
        }
        let after = driver.entry(context.as_raw());
        assert_eq!(
            (after.retains - before.retains, after.releases - before.releases),
            (1000, 1000)
        );
        Ok(())
    });
}

#[test]
fn queried_handles_are_given_back_when_a_retain_fails_halfway_through_a_list() {
    with_rig(|Rig { driver, device, .. }| {
        let parts = device.partition(&Partition::Equally(2))?;
        let context = Context::new(&parts)?;
        driver.fail_nth("clRetainDevice", 3, OUT_OF_RESOURCES);
        assert_fails(context.get_info::<context::Devices>(), ErrorKind::Driver, "clRetainDevice");
        let entries = parts.iter().map(|part| driver.entry(part.as_raw()));
        // One is the list's, and one the context's.
        assert_eq!(entries.map(|entry| entry.references).collect::<Vec<_>>(), [2; 4]);
        Ok(())
    });
}

#[test]
fn queried_handles_of_an_events_queue_own_nothing() {
    with_rig(|Rig { driver, device, context, .. }| {
        let queue = CommandQueue::new(context, device)?;
        let (event, id): (_, QueueId) = (queue.marker()?, queue.id());
        drop(queue);
        assert!(!driver.entry(id.as_raw()).is_alive());
        assert_eq!(event.get_info::<event::CommandQueue>()?, Some(id));
        assert_eq!(driver.entry(id.as_raw()).retains, 0);
        Ok(())
    });
}

#[test]
fn exit_never_drops_the_defaults() {
    with_driver(Fake::new().allow_leaks(), |driver| {
        // A thread's own values would be dropped as it ends.
        let queue = std::thread::spawn(CommandQueue::get_default).join().unwrap()?;
        assert!(std::ptr::eq(queue, CommandQueue::get_default()?));
        let kept: HashSet<_> = driver.leaks().iter().map(|entry| entry.handle).collect();
        assert_eq!(kept, [queue.as_raw().addr(), Context::get_default()?.as_raw().addr()].into());
        assert_eq!(driver.calls("clReleaseCommandQueue"), 0);
        Ok(())
    });
}
