use crate::rig::Rig;
use clhpp::Buffer;
use clhpp::engine::Pinned;

#[test]
fn goes_through_blocking_scoped_and_owning_transfers() {
    let Rig { context, queue, .. } = Rig::new().unwrap();
    let numbers: Vec<u32> = (0..100_000).collect();
    let buffer = Buffer::zeroed(&context, numbers.len()).unwrap();
    let mut up = Pinned::from_slice_on(&queue, &numbers).unwrap();
    let mut down = Pinned::<u32>::zeroed_on(&queue, numbers.len()).unwrap();
    assert!(down.iter().all(|&n| n == 0));

    buffer.write(&queue, 0, &up).unwrap();
    buffer.read(&queue, 0, &mut down).unwrap();
    assert!(*down == *numbers);

    up.reverse();
    clhpp::scope(|scope| {
        buffer.write(scope.on(&queue), 0, &up)?;
        buffer.read(scope.on(&queue), 0, &mut down)
    })
    .unwrap();
    assert!(down.iter().eq(numbers.iter().rev()));

    up.fill(7);
    let upload = buffer.write_owned(&queue, 0, up).unwrap();
    let download = buffer.read_owned(queue.after(&upload), 0, down).unwrap();
    assert!(download.wait().unwrap().iter().all(|&n| n == 7));
}

#[test]
fn outlives_its_queue_and_serves_another_context_on_another_thread() {
    let (first, second) = (Rig::new().unwrap(), Rig::new().unwrap());
    let pinned = Pinned::from_slice_on(&first.queue, &[1_u64, 2, 3]).unwrap();
    drop(first);
    let buffer = Buffer::zeroed(&second.context, 3).unwrap();
    std::thread::scope(|threads| {
        threads.spawn(|| buffer.write_owned(&second.queue, 0, pinned).unwrap().wait().unwrap());
    });
    assert_eq!(buffer.read_to_vec(&second.queue).unwrap(), [1, 2, 3]);
}
