use super::{answer_kernel, source};
use crate::rig::Rig;
use clhpp::engine::BufferPool;
use clhpp::{Buffer, EnqueueArgs, Program};

#[test]
fn new_memory_is_zero_and_a_pool_of_one_reuses_it() {
    let rig = Rig::new().unwrap();
    let pool = BufferPool::new(&rig.context, 4096).unwrap();
    for round in 0..20 {
        let buffer = pool.take::<u32>(&rig.queue, 1024).unwrap();
        assert_eq!(buffer.read_to_vec(&rig.queue).unwrap(), [round; 1024]);
        buffer.fill(&rig.queue, .., round + 1).unwrap();
    }
}

#[test]
fn a_pending_launch_or_copy_on_another_queue_keeps_its_buffer() {
    let rig = Rig::new().unwrap();
    let program = Program::from_source(&rig.context, &source("*out + 1")).unwrap();
    program.build("").unwrap();
    let (pool, other) = (BufferPool::new(&rig.context, 1 << 20).unwrap(), rig.another_queue());
    let take = || pool.take_for::<u32>(&[&rig.queue, &other], 256).unwrap();
    let (launched, copied, copy) = (take(), take(), Buffer::zeroed(&rig.context, 256).unwrap());
    copied.write(&rig.queue, 0, &[5; 256]).unwrap();
    // Spares, since on a busy CPU device, clearing new memory may have to wait.
    drop([take(), take()]);
    let busy = [launched.as_raw(), copied.as_raw()];

    // Something slow, so that what follows stays pending. It is not a user event, during which no
    // object may be released.
    let slow = "kernel void answer(global uint *out) {
        uint x = *out;
        for (uint i = 0; i < 100000000; i++) x = (x ^ x >> 7) * 31 + i;
        *out = x;
    }";
    let spin = Program::from_source(&rig.context, slow).unwrap();
    spin.build("").unwrap();
    let (spin, add) = (answer_kernel(&spin), answer_kernel(&program));
    let counter = Buffer::zeroed(&rig.context, 1).unwrap();
    // SAFETY: each kernel uses one element.
    unsafe {
        spin.call(EnqueueArgs::new(&other, 1), (&counter,)).unwrap();
        add.call(EnqueueArgs::new(&other, 1), (&launched,)).unwrap();
    }
    let first = other.marker().unwrap();
    copied.copy_to(&other, .., &copy, 0).unwrap();
    other.flush().unwrap();
    drop((launched, copied, add));

    let next = [take(), take()];
    if first.is_complete().unwrap() {
        return harness::skip("the commands did not stay pending");
    }
    assert!(next.iter().all(|buffer| !busy.contains(&buffer.as_raw())));
    next.iter().for_each(|buffer| buffer.write(&rig.queue, 0, &[9; 256]).unwrap());
    assert_eq!(copy.read_to_vec(&other).unwrap(), [5; 256]);
}

#[test]
fn threads_that_stream_through_a_small_pool_never_share_a_buffer() {
    let rig = Rig::new().unwrap();
    const LEN: usize = 1 << 14;
    const CAP: usize = 16 * LEN * size_of::<u32>();
    let pool = BufferPool::new(&rig.context, CAP).unwrap();
    let stream = |thread: u32| {
        let (queue, results) = (rig.another_queue(), Buffer::zeroed(&rig.context, 200).unwrap());
        for round in 0..200 {
            let scratch = pool.take::<u32>(&queue, LEN - round).unwrap();
            scratch.fill(&queue, .., thread + round as u32).unwrap();
            scratch.copy_to(&queue, LEN / 2..=LEN / 2, &results, round).unwrap();
            assert!(pool.allocated_bytes() <= CAP);
        }
        assert!(results.read_to_vec(&queue).unwrap().into_iter().eq(thread..thread + 200));
    };
    std::thread::scope(|threads| {
        for thread in [1000, 2000, 3000] {
            threads.spawn(move || stream(thread));
        }
    });
}

#[test]
fn launches_stream_through_two_buffers() {
    let rig = Rig::new().unwrap();
    let program = Program::from_source(&rig.context, &source("*out + 1")).unwrap();
    program.build("").unwrap();
    assert_eq!(rig.answer(&program), 1);
    let (add, pool) = (answer_kernel(&program), BufferPool::new(&rig.context, 2048).unwrap());
    let results = Buffer::zeroed(&rig.context, 50).unwrap();
    for round in 0..50 {
        let scratch = pool.take::<u32>(&rig.queue, 256).unwrap();
        scratch.fill(&rig.queue, .., round).unwrap();
        // SAFETY: the kernel uses one element.
        unsafe { add.call(EnqueueArgs::new(&rig.queue, 1), (&scratch,)) }.unwrap();
        scratch.copy_to(&rig.queue, ..1, &results, round as usize).unwrap();
    }
    assert!(results.read_to_vec(&rig.queue).unwrap().into_iter().eq(1..=50));
}
