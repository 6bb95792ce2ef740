//! Loops that must not pile up threads, memory or objects. The random tester's soak runs more of them.

use crate::rig::*;
use clhpp::*;
use harness::{resident_bytes, thread_count};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::task::Waker;

#[test]
fn owning_buffers_are_freed_beside_idle_queues() {
    static FREED: AtomicUsize = AtomicUsize::new(0);
    alone(|| {
        let rig = Rig::new()?;
        let _idle = [(); 16].map(|()| rig.another_queue());
        for made in 0..3000 {
            let buffer = Buffer::builder(&rig.context).owning(vec![1_u8; 4096])?;
            buffer.on_destroy(|| _ = FREED.fetch_add(1, Relaxed))?;
            buffer.read(&rig.queue, 0, &mut [0])?;
            assert!(made - FREED.load(Relaxed) < 1000, "only {FREED:?} of {made} were freed");
        }
        Ok(())
    });
}

#[test]
fn threads_that_make_and_drop_queues_leave_no_threads_behind() {
    alone(|| {
        let (rig, before) = (Rig::new()?, thread_count());
        let churn = || {
            (0..150).map(|_| rig.another_queue().finish().map(|()| thread_count()).unwrap()).max()
        };
        let most = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(churn)).map(|it| it.join().unwrap())
        });
        assert!(
            most.iter().all(|&most| most < Some(before + 50)),
            "{before} threads became {most:?}"
        );
        Ok(())
    });
}

#[test]
fn the_events_of_a_dropped_queue_are_awaited_without_a_thread_each() {
    alone(|| {
        let rig = Rig::new()?;
        let (queue, buffer) = (rig.another_queue(), rig.counting(1)?);
        // SAFETY: releasing the queue while its commands wait for a user event is undefined by the letter,
        // but is the only way to hold them back for certain.
        let gate = unsafe { UserEvent::new(&rig.context) }?;
        let fills = (0..200).map(|value| buffer.fill(queue.after(&gate).with_event(), .., value));
        let mut futures = Vec::from_iter(fills.map(|fill| Box::pin(fill.unwrap().into_future())));
        if !drop_without_waiting(&rig, queue) {
            return gate.complete();
        }
        let (before, task) = (thread_count(), &mut std::task::Context::from_waker(Waker::noop()));
        assert!(futures.iter_mut().all(|future| future.as_mut().poll(task).is_pending()));
        assert!(thread_count() < before + 5);
        gate.complete()?;
        futures.into_iter().try_for_each(|future| block_on(future, || ()))?;
        assert_eq!(buffer.read_to_vec(&rig.queue)?, [199]);
        Ok(())
    });
}

/// Skips on a GPU, whose driver may finish a queue as it releases it.
fn drop_without_waiting(rig: &Rig, queue: CommandQueue) -> bool {
    let is_cpu = rig.ask::<info::device::Type>().contains(DeviceType::CPU);
    if !is_cpu {
        harness::skip("releasing a queue may wait for its commands");
        std::mem::forget(queue);
    }
    is_cpu
}

#[test]
fn a_long_command_on_a_dropped_queue_keeps_no_other_context_alive() {
    alone(|| {
        let (rig, (sender, destroyed)) = (Rig::new()?, channel());
        // SAFETY: as above.
        let (gate, queue) = (unsafe { UserEvent::new(&rig.context) }?, rig.another_queue());
        let held = queue.after(&gate).marker()?;
        if drop_without_waiting(&rig, queue) {
            for _ in 0..20 {
                let (other, sender) = (Rig::new()?, sender.clone());
                if supported(other.context.on_destroy(move || sender.send(()).unwrap())).is_none() {
                    return gate.complete();
                }
                other.queue.finish()?;
            }
            (0..20).for_each(|_| received(&destroyed));
        }
        assert!(!held.is_complete()?);
        gate.complete()
    });
}

#[test]
fn a_device_is_partitioned_again_and_again() {
    alone(|| {
        let rig = Rig::new()?;
        let Some(_part) = super::sub_device(&rig) else { return Ok(()) };
        let before = resident_bytes();
        (0..5000).try_for_each(|_| rig.device.partition(&Partition::Equally(1)).map(drop))?;
        let grown = resident_bytes().saturating_sub(before);
        assert!(grown < 2 << 20, "the process grew by {grown} bytes");
        Ok(())
    });
}
