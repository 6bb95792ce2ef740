use crate::rig::*;
use clhpp::ErrorKind;
use clhpp::engine::BufferPool;
use clhpp::info::queue;
use clhpp::{
    ChannelOrder, ChannelType, CommandQueue, Image1DBuffer, ImageFormat, MemFlags, QueueProperties,
};
use harness::{Fake, Kind, Platform, Progress};

fn queue_beside(queue: &CommandQueue, properties: QueueProperties) -> CommandQueue {
    let context = queue.get_info::<queue::Context>().unwrap();
    let device = queue.get_info::<queue::Device>().unwrap();
    CommandQueue::with_properties(&context, &device, properties).unwrap()
}

#[test]
fn reuse_needs_no_allocation_no_command_and_no_wait() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pool = BufferPool::new(&context, 1 << 20).unwrap();
        drop(pool.take::<u32>(&queue, 100).unwrap());
        driver.clear_calls();
        assert_eq!(pool.take::<u32>(&queue, 100).unwrap().len(), 100);
        assert_eq!(pool.take::<u16>(&queue, 101).unwrap().len(), 101);
        let slow = ["clCreateBuffer", "clEnqueue", "clF", "clWait"];
        let calls = driver.call_names();
        assert!(!calls.iter().any(|call| slow.iter().any(|it| call.starts_with(it))), "{calls:?}");
        assert_eq!(pool.allocated_bytes(), 400);
    });
}

#[test]
fn new_memory_is_cleared_before_any_queue_can_see_it() {
    for version in ["OpenCL 1.1 fake", "OpenCL 3.0 fake"] {
        Fake::new().platform(Platform::version(version)).run(|driver| {
            let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
            driver.progress(Progress::Held);
            let buffer = BufferPool::new(&context, 64).unwrap().take::<u8>(&queue, 64).unwrap();
            assert_eq!(buffer.read_to_vec(&queue).unwrap(), [0; 64]);
        });
    }
}

#[test]
fn a_pending_command_keeps_its_buffer_unless_one_ordered_queue_has_both_turns() {
    Fake::new().run(|driver| {
        let Rig { context, queue: a, .. } = Rig::new(driver, 0).unwrap();
        let b = queue_beside(&a, QueueProperties::empty());
        let unordered = queue_beside(&a, QueueProperties::OUT_OF_ORDER);
        driver.progress(Progress::Held);
        let turns: [(&[_], &[_], bool); 6] = [
            (&[&a], &[&a], true),
            (&[&a], &[&b], false),
            (&[&a], &[&a, &b], false),
            (&[&a, &b], &[&a], false),
            (&[&a, &b], &[&a, &b], false),
            (&[&unordered], &[&unordered], false),
        ];
        for (first, second, reused) in turns {
            let pool = BufferPool::new(&context, 1 << 20).unwrap();
            let buffer = pool.take_for::<u8>(first, 8).unwrap();
            buffer.fill(first[first.len() - 1], .., 1).unwrap();
            let address = buffer.as_raw();
            drop(buffer);
            let next = pool.take_for::<u8>(second, 8).unwrap();
            assert_eq!(next.as_raw() == address, reused, "{first:?} then {second:?}");
            assert!(!driver.pending().is_empty());
            driver.complete_all();
            assert_eq!(pool.take_for::<u8>(second, 8).unwrap().as_raw() == address, !reused);
        }
    });
}

#[test]
fn a_queue_that_was_dropped_or_whose_marker_failed_is_still_minded() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pool = BufferPool::new(&context, 8).unwrap();
        driver.progress(Progress::Held);
        let other = queue_beside(&queue, QueueProperties::empty());
        pool.take::<u8>(&other, 8).unwrap().fill(&other, .., 1).unwrap();
        drop(other);
        assert_eq!(pool.take::<u8>(&queue, 8).unwrap().read_to_vec(&queue).unwrap(), [1; 8]);

        let other = queue_beside(&queue, QueueProperties::empty());
        driver.fail_next_command(OUT_OF_RESOURCES);
        assert_eq!(pool.take::<u8>(&other, 8).unwrap().read_to_vec(&other).unwrap(), [0; 8]);
    });
}

#[test]
fn any_handle_keeps_its_buffer() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pool = BufferPool::new(&context, 1 << 20).unwrap();
        let take = || pool.take::<u8>(&queue, 8).unwrap();
        let handles = (take().try_clone().unwrap(), take().cast::<u32>().unwrap());
        drop(take());
        assert_eq!(pool.allocated_bytes(), 24);
        pool.trim();
        assert_eq!(pool.allocated_bytes(), 16);
        drop(handles);
        pool.trim();
        assert_eq!(pool.allocated_bytes(), 0);
    });
}

#[test]
fn a_buffer_that_got_a_sub_buffer_or_an_image_is_never_lent_again() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pool = BufferPool::new(&context, 8).unwrap();
        let take = || pool.take::<u8>(&queue, 8).unwrap();
        let part = take().sub_buffer(..4, MemFlags::empty()).unwrap();
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
        let image = Image1DBuffer::builder(&context).over_buffer(format, [2], &take()).unwrap();
        take().fill(&queue, .., 1).unwrap();

        let mut pixels = [9_u8; 8];
        image.read(&queue, image.whole(), &mut pixels).unwrap();
        assert_eq!((part.read_to_vec(&queue).unwrap(), pixels), (vec![0; 4], [0; 8]));
    });
}

#[test]
fn at_the_cap_it_evicts_then_waits_then_refuses() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pool = BufferPool::new(&context, 100).unwrap();
        drop([pool.take::<u8>(&queue, 40).unwrap(), pool.take(&queue, 40).unwrap()]);
        let large = pool.take::<u8>(&queue, 100).unwrap();
        assert_eq!((pool.allocated_bytes(), driver.live(Kind::Mem)), (100, 1));

        driver.progress(Progress::Held);
        large.fill(&queue, .., 3).unwrap();
        drop(large);
        let other = queue_beside(&queue, QueueProperties::empty());
        let again = pool.take::<u8>(&other, 100).unwrap();
        assert!(driver.pending().is_empty());
        assert_eq!(again.read_to_vec(&other).unwrap(), [3; 100]);

        assert_fails(pool.take::<u8>(&queue, 1), ErrorKind::Exhausted, "still use 100 of its 100");
        assert_fails(pool.take::<u8>(&queue, 101), ErrorKind::InvalidInput, "cap of 100");
    });
}

#[test]
fn bad_input_and_failing_calls_do_no_harm() {
    Fake::new().run(|driver| {
        let Rig { context, queue, .. } = Rig::new(driver, 0).unwrap();
        let pool = BufferPool::new(&context, 64).unwrap();
        assert_fails(pool.take::<u8>(&queue, 0), ErrorKind::InvalidInput, "empty");
        assert_fails(pool.take::<u64>(&queue, usize::MAX), ErrorKind::InvalidInput, "");
        assert_fails(pool.take_for::<u8>(&[], 1), ErrorKind::InvalidInput, "at least one queue");
        assert_fails(
            pool.take::<u8>(&Rig::new(driver, 0).unwrap().queue, 1),
            ErrorKind::InvalidInput,
            "belongs to",
        );
        let other = queue_beside(&queue, QueueProperties::empty());
        let cycle = || {
            let Ok(pool) = BufferPool::new(&context, 64) else { return };
            [&queue, &queue, &other].into_iter().for_each(|it| drop(pool.take::<u8>(it, 8)));
        };
        assert!(driver.fail_each_call(OUT_OF_RESOURCES, cycle) >= 10);
    });
}

#[test]
fn taking_costs_the_same_calls_however_many_buffers_there_are() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let calls = |count: usize| -> clhpp::Result<_> {
            let pool = BufferPool::new(context, 8 * count + 8)?;
            let mut held =
                (0..count).map(|_| pool.take::<u8>(queue, 8)).collect::<Result<Vec<_>, _>>()?;
            driver.clear_calls();
            held.push(pool.take(queue, 8)?);
            let address = held.swap_remove(count / 2).as_raw();
            assert_eq!(pool.take::<u8>(queue, 8)?.as_raw(), address);
            Ok(driver.total_calls())
        };
        assert_eq!(calls(10)?, calls(500)?);
        Ok(())
    });
}

#[test]
fn a_buffer_that_foreign_code_released_comes_back() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let pool = BufferPool::new(context, 8)?;
        let raw = pool.take::<u8>(queue, 8)?.into_raw();
        // SAFETY: this is the reference that `into_raw` gave up.
        assert_eq!(unsafe { driver_release(raw) }, 0);
        assert_eq!(pool.take::<u8>(queue, 8)?.as_raw(), raw);
        assert_eq!(driver.live(Kind::Mem), 1);
        Ok(())
    });
}

/// `clReleaseMemObject`, called as C would.
unsafe fn driver_release(memory: *mut std::ffi::c_void) -> i32 {
    // SAFETY: the loader is open already, that is the function's signature, and the caller owns a reference.
    unsafe {
        let loader = libloading::Library::new("libOpenCL.so.1").unwrap();
        loader
            .get::<unsafe extern "system" fn(*mut std::ffi::c_void) -> i32>(b"clReleaseMemObject")
            .unwrap()(memory)
    }
}

#[test]
fn a_thread_that_grows_the_pool_holds_up_no_other() {
    with_rig(|Rig { driver, context, queue, .. }| {
        let pool = BufferPool::new(context, 4 << 20)?;
        drop(pool.take::<u8>(queue, 8)?);
        // SAFETY: no object loses its last handle while the fill waits.
        let gate = unsafe { clhpp::UserEvent::new(context) }?;
        driver.hold_next("clEnqueueFillBuffer", gate.as_raw());
        std::thread::scope(|scope| {
            let growing = scope.spawn(|| pool.take::<u8>(queue, 1 << 20));
            while driver.calls("clEnqueueFillBuffer") == 0 {
                std::thread::yield_now();
            }
            pool.take::<u8>(queue, 8)?;
            assert_eq!(pool.allocated_bytes(), 8 + (1 << 20));
            assert!(!growing.is_finished());
            gate.complete()?;
            growing.join().unwrap().map(drop)
        })
    });
}
