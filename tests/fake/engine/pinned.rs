use crate::rig::*;
use clhpp::ErrorKind;
use clhpp::engine::Pinned;
use clhpp::{Buffer, MemFlags};
use harness::{Fake, Kind, Progress};

#[test]
fn is_one_mapped_buffer_whose_address_goes_straight_to_the_driver() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pinned = Pinned::<u32>::zeroed_on(&queue, 4).unwrap();
        let flags = driver.last_call("clCreateBuffer")["flags"].int();
        assert_eq!(flags, MemFlags::ALLOC_HOST_PTR.bits());
        assert_eq!(*pinned, [0; 4]);
        assert_eq!(format!("{pinned:?}"), "[0, 0, 0, 0]");

        let buffer = Buffer::from_slice(&context, &[1_u32, 2, 3, 4]).unwrap();
        driver.progress(Progress::Held);
        let address = pinned.as_ptr();
        let pending = buffer.read_owned(&queue, 0, pinned).unwrap();
        assert_eq!((driver.pending().len(), driver.calls("clEnqueueUnmapMemObject")), (1, 0));
        let pinned = pending.wait().unwrap();
        assert_eq!((pinned.as_ptr(), &*pinned), (address, &[1, 2, 3, 4][..]));

        drop((pinned, buffer));
        queue.finish().unwrap();
        assert_eq!((driver.calls("clEnqueueUnmapMemObject"), driver.live(Kind::Mem)), (1, 0));
    });
}

#[test]
fn bad_sizes_and_failing_calls_leak_nothing() {
    Fake::new().run(|driver| {
        let Rig { queue, .. } = Rig::new(driver, 0).unwrap();
        assert_fails(Pinned::<u8>::zeroed_on(&queue, 0), ErrorKind::InvalidInput, "empty");
        assert_fails(Pinned::<u64>::zeroed_on(&queue, usize::MAX), ErrorKind::InvalidInput, "");
        let make = || drop(Pinned::from_slice_on(&queue, &[1_u8]));
        assert!(driver.fail_each_call(OUT_OF_RESOURCES, make) >= 4);
    });
}
