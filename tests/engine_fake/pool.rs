use crate::{assert_says, open, out_of_resources};
use clhpp::engine::BufferPool;
use clhpp::info::{mem, queue};
use clhpp::{CommandQueue, MemFlags};
use harness::{Callbacks, Fake, Kind, Platform, Progress};

#[test]
fn reuse_needs_no_allocation_no_command_and_no_wait() {
    Fake::new().run(|driver| {
        let (context, queue) = open();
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
            let (context, queue) = open();
            driver.progress(Progress::Held);
            let buffer = BufferPool::new(&context, 64).unwrap().take::<u8>(&queue, 64).unwrap();
            assert_eq!(buffer.read_to_vec(&queue).unwrap(), [0; 64]);
        });
    }
}

#[test]
fn a_command_keeps_its_buffer_even_on_a_queue_that_is_gone() {
    Fake::new().run(|driver| {
        let (context, queue) = open();
        let pool = BufferPool::new(&context, 1 << 20).unwrap();
        let other = CommandQueue::new(&context, &queue.get_info::<queue::Device>().unwrap());
        driver.progress(Progress::Held);
        pool.take::<u8>(&queue, 8).unwrap().fill(&other.unwrap(), .., 1).unwrap();

        let second = pool.take::<u8>(&queue, 8).unwrap();
        assert_eq!((driver.pending().len(), pool.allocated_bytes()), (1, 16));
        driver.complete_all();
        assert_eq!(second.read_to_vec(&queue).unwrap(), [0; 8]);
        assert_eq!(pool.take::<u8>(&queue, 8).unwrap().read_to_vec(&queue).unwrap(), [1; 8]);
    });
}

#[test]
fn any_handle_keeps_its_buffer() {
    Fake::new().run(|_| {
        let (context, queue) = open();
        let pool = BufferPool::new(&context, 1 << 20).unwrap();
        let take = || pool.take::<u8>(&queue, 8).unwrap();
        assert!(take().sub_buffer(..4, MemFlags::empty()).is_err());
        let handles = (
            take().try_clone().unwrap(),
            take().cast::<u32>().unwrap(),
            take().get_info::<mem::AssociatedMemobject>().unwrap(),
        );
        drop(take());
        assert_eq!(pool.allocated_bytes(), 32);
        pool.trim();
        assert_eq!(pool.allocated_bytes(), 24);
        drop(handles);
        pool.trim();
        assert_eq!(pool.allocated_bytes(), 0);
    });
}

#[test]
fn at_the_cap_it_evicts_then_waits_then_refuses() {
    Fake::new().run(|driver| {
        let (context, queue) = open();
        let pool = BufferPool::new(&context, 100).unwrap();
        drop([pool.take::<u8>(&queue, 40).unwrap(), pool.take(&queue, 40).unwrap()]);
        let large = pool.take::<u8>(&queue, 100).unwrap();
        assert_eq!((pool.allocated_bytes(), driver.live(Kind::Mem)), (100, 2));

        driver.progress(Progress::Held);
        large.fill(&queue, .., 3).unwrap();
        drop(large);
        let again = pool.take::<u8>(&queue, 100).unwrap();
        assert!(driver.pending().is_empty());
        assert_eq!(again.read_to_vec(&queue).unwrap(), [3; 100]);

        assert_says(pool.take::<u8>(&queue, 1).unwrap_err(), "still use 100 of its 100");
        assert_says(pool.take::<u8>(&queue, 101).unwrap_err(), "cap of 100");
    });
}

#[test]
fn bad_sizes_failing_calls_and_repeated_callbacks_do_no_harm() {
    Fake::new().run(|driver| {
        let (context, queue) = open();
        driver.callbacks(Callbacks::Twice);
        let pool = BufferPool::new(&context, 64).unwrap();
        assert_says(pool.take::<u8>(&queue, 0).unwrap_err(), "empty");
        assert!(pool.take::<u64>(&queue, usize::MAX).is_err());
        let cycle = || {
            let Ok(pool) = BufferPool::new(&context, 64) else { return };
            (0..2).for_each(|_| drop(pool.take::<u8>(&queue, 8)));
        };
        assert!(driver.fail_each_call(out_of_resources(), cycle) >= 10);
    });
}
