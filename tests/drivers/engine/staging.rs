use crate::rig::Rig;
use clhpp::engine::Staging;
use clhpp::{Buffer, Result, UserEvent};

#[test]
fn staged_transfers_keep_their_data_and_their_place_in_the_queue() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    // Long enough for `new` to stage it on a GPU. No chunk divides it.
    let data = Vec::from_iter(1..=5_000_001_u32);
    for staging in [Staging::new(&queue)?, Staging::with_chunks(&queue, 3, 100_003)?] {
        let buffer = Buffer::<u32>::zeroed(&context, data.len() + 2)?;
        buffer.fill(&queue, .., u32::MAX)?;
        buffer.write(&staging, 1, &data)?;
        buffer.fill(&staging, 5..6, 0)?;
        let mut expected = [&[u32::MAX], &data[..], &[u32::MAX]].concat();
        expected[5] = 0;
        assert!(buffer.read_to_vec(&staging)? == expected);
        let mut part = vec![0; data.len()];
        buffer.read(staging.with_event(), 2, &mut part)?.wait()?;
        assert!(part == expected[2..]);
    }
    Ok(())
}

#[test]
fn threads_share_a_staging_and_its_reads_wait_for_their_events() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let staging = Staging::with_chunks(&queue, 2, 4096)?;
    let buffer = Buffer::<u32>::zeroed(&context, 1 << 14)?;
    let other = clhpp::CommandQueue::new(&context, queue.device()?)?;
    // SAFETY: nothing is dropped until the event is complete, and it does not fail.
    let gate = unsafe { UserEvent::new(&context) }?;
    let filled = buffer.fill(other.after(&gate).with_event(), .., 7)?;
    other.flush()?;
    std::thread::scope(|scope| {
        let readers = [(); 3].map(|()| scope.spawn(|| buffer.read_to_vec(staging.after(&filled))));
        gate.complete()?;
        for reader in readers {
            assert!(reader.join().unwrap()? == [7; 1 << 14]);
        }
        Ok(())
    })
}
