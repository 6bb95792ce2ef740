//! Calls that must not return early, and callbacks that must not hold others up.

use crate::rig::*;
use clhpp::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};

#[test]
fn blocking_transfers_wait_while_other_threads_flush() {
    alone(|| {
        let (Rig { context, queue, .. }, done) = (Rig::new()?, AtomicBool::new(false));
        let buffer = Buffer::<u32>::zeroed(&context, 100_000)?;
        let round = |value| -> Result<bool> {
            buffer.write(&queue, 0, &vec![value; buffer.len()])?;
            Ok(buffer.read_to_vec(&queue)? == vec![value; buffer.len()])
        };
        let flush = || {
            while !done.load(Relaxed) {
                queue.flush().unwrap();
                std::thread::sleep(std::time::Duration::from_micros(20));
            }
        };
        let right = std::thread::scope(|threads| {
            (0..3).for_each(|_| drop(threads.spawn(flush)));
            let right: Result<Vec<_>> = (1..=100).map(round).collect();
            done.store(true, Relaxed);
            right
        });
        assert_eq!(right?, [true; 100]);
        Ok(())
    });
}

#[test]
fn another_queue_sees_a_blocking_write_as_soon_as_it_returns() -> Result<()> {
    let rig = Rig::new()?;
    let (other, written) = (rig.another_queue(), rig.counting(1)?);
    let busy = Buffer::<u32>::zeroed(&rig.context, 1 << 20)?;
    for round in 1..=30 {
        busy.fill(&rig.queue, .., round)?;
        written.write(&rig.queue, 0, &[round])?;
        assert_eq!(written.read_to_vec(&other)?, [round]);
    }
    Ok(())
}

#[test]
fn threads_wait_for_their_own_queues_at_the_same_time() {
    alone(|| {
        let rig = Rig::new()?;
        let Some(first) = supported(out_of_order_queue(&rig)) else { return Ok(()) };
        // There, only a wait for the event itself is sure to update its status.
        let lags: bool = super::platform_name(&rig)? == "NVIDIA CUDA";
        let work = |queue: CommandQueue| -> Result<()> {
            let buffer = Buffer::<u32>::zeroed(&rig.context, 256)?;
            for round in 0..3000 {
                let fill = buffer.fill(queue.with_event(), .., round)?;
                match round % 3 {
                    0 => fill.wait()?,
                    1 => queue.finish()?,
                    _ => buffer.write(queue.after(&fill), 0, &[round])?,
                }
                assert!(fill.is_complete()? || (lags && round % 3 > 0));
                assert_eq!(buffer.read_to_vec(&queue)?, [round; 256]);
            }
            Ok(())
        };
        let queues = [first, out_of_order_queue(&rig)?, rig.another_queue(), rig.another_queue()];
        std::thread::scope(|threads| {
            let running = queues.map(|queue| threads.spawn(move || work(queue)));
            running.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    });
}

fn out_of_order_queue(rig: &Rig) -> Result<CommandQueue> {
    CommandQueue::with_properties(&rig.context, &rig.device, QueueProperties::OUT_OF_ORDER)
}

#[test]
fn a_wait_on_an_out_of_order_queue_passes_a_command_that_is_held_back() {
    alone(|| {
        let rig = Rig::new()?;
        let Some(queue) = supported(out_of_order_queue(&rig)) else { return Ok(()) };
        if ["rusticl", "NVIDIA CUDA"].contains(&&*super::platform_name(&rig)?) {
            harness::skip("the driver runs such a queue in order, as OpenCL allows");
            return Ok(());
        }
        let (buffer, other) = (rig.counting(4)?, rig.counting(4)?);
        // SAFETY: only events lose their last handle before this one is set.
        let gate = unsafe { UserEvent::new(&rig.context) }?;
        let held = other.fill(queue.after(&gate).with_event(), .., 9)?;
        buffer.fill(queue.with_event(), .., 7)?.wait()?;
        assert_eq!(buffer.read_to_vec(&queue)?, [7; 4]);
        // SAFETY: nothing is mapped.
        assert!(unsafe { buffer.map(&queue, 0..0, MapFlags::READ) }?.is_empty());
        assert!(!held.is_complete()?);
        gate.complete()?;
        queue.finish()?;
        assert_eq!(other.read_to_vec(&queue)?, [9; 4]);
        Ok(())
    });
}

#[test]
fn an_event_of_a_foreign_out_of_order_queue_is_waited_for_without_a_flush() {
    alone(|| {
        let rig = Rig::new()?;
        let Some(queue) = supported(out_of_order_queue(&rig)) else { return Ok(()) };
        let buffer = rig.counting(4)?;
        let raw = queue.into_raw();
        for round in 0..50 {
            // SAFETY: each round takes the queue's one reference back, and gives it up again.
            let queue = unsafe { CommandQueue::from_raw(raw) }?;
            let first = buffer.fill(queue.with_event(), .., 0)?;
            let second = buffer.fill(queue.after(&first).with_event(), .., round)?;
            assert_eq!(queue.into_raw(), raw);
            second.wait()?;
            assert_eq!(buffer.read_to_vec(&rig.queue)?, [round; 4]);
        }
        // SAFETY: as above.
        unsafe { CommandQueue::from_raw(raw) }.map(drop)
    });
}

#[test]
fn finish_waits_for_commands_that_were_flushed() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let buffer = Buffer::<u32>::zeroed(&context, 1 << 20)?;
    let fills: Result<Vec<_>> = (0..10).map(|it| buffer.fill(queue.with_event(), .., it)).collect();
    queue.flush()?;
    queue.finish()?;
    for fill in fills? {
        assert!(fill.is_complete()?);
    }
    Ok(())
}

#[test]
fn dropping_a_queue_flushes_it() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let (buffer, (sender, receiver)) = (Buffer::<u32>::zeroed(&context, 4)?, channel());
    buffer.fill(queue.with_event(), .., 1)?.on_complete(move |it| drop(sender.send(it)))?;
    drop(queue);
    received(&receiver)
}

#[test]
fn transfers_and_events_outlive_their_queue() -> Result<()> {
    let rig = Rig::new()?;
    let buffer = rig.counting(4)?;
    let start = || buffer.read_owned(&rig.another_queue(), 0, vec![0; 4]);
    assert_eq!(start()?.wait()?, [0, 1, 2, 3]);
    assert_eq!(block_on(start()?, || ())?, [0, 1, 2, 3]);
    let marker = rig.another_queue().marker()?;
    block_on(marker, || ())
}

/// Host memory that says when it is dropped.
struct Reporting(Vec<u8>, Sender<()>);

impl std::ops::Deref for Reporting {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl std::ops::DerefMut for Reporting {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for Reporting {
    fn drop(&mut self) {
        let _ = self.1.send(());
    }
}

// SAFETY: it alone owns its bytes, which do not move with it.
unsafe impl HostMemory<u8> for Reporting {}

#[test]
fn owned_memory_is_freed_while_a_callback_blocks() {
    alone(|| {
        let Rig { context, queue, .. } = Rig::new()?;
        let ((entered, inside), (_hold, held)) = (channel(), channel::<()>());
        queue.marker()?.on_complete(move |_| {
            entered.send(()).unwrap();
            let _ = held.recv();
        })?;
        queue.flush()?;
        received(&inside);
        let (sender, freed) = channel();
        for index in 0..100 {
            let buffer =
                Buffer::builder(&context).owning(Reporting(vec![0; 64], sender.clone()))?;
            if index % 10 == 0 {
                buffer.sub_buffer(..8, MemFlags::empty())?;
            }
        }
        (0..100).for_each(|_| received(&freed));
        Ok(())
    });
}

#[test]
fn owned_memory_outlives_the_kernel_that_uses_it() {
    alone(|| {
        let (rig, (sender, freed)) = (Rig::new()?, channel());
        let kernel = rig.kernel("kernel void k(global uchar *x) { x[0] = 1; }")?;
        let buffer = Buffer::builder(&rig.context).owning(Reporting(vec![0; 64], sender))?;
        // SAFETY: the kernel writes one element. Releasing the buffer while the launch waits for a user
        // event is undefined by the letter, but is the only way to hold a launch back for certain.
        let gate = unsafe {
            let gate = UserEvent::new(&rig.context)?;
            kernel.set_arg(0, &buffer).and_then(|()| kernel.launch_task(rig.queue.after(&gate)))?;
            gate
        };
        drop((buffer, kernel));
        let early = freed.recv_timeout(std::time::Duration::from_millis(300)).is_ok();
        assert!(!early, "the memory was freed before the kernel ran");
        gate.complete()?;
        rig.queue.finish()?;
        drop(rig);
        received(&freed);
        Ok(())
    });
}

#[test]
fn a_future_is_dropped_before_its_transfer_has_ended() {
    alone(|| {
        let Rig { context, queue, .. } = Rig::new()?;
        let (buffer, (sender, freed)) = (Buffer::<u8>::zeroed(&context, 64)?, channel());
        // SAFETY: no object loses its last handle before the event is set.
        let gate = unsafe { UserEvent::new(&context) }?;
        drop(
            buffer.read_owned(queue.after(&gate), 0, Reporting(vec![0; 64], sender))?.into_future(),
        );
        assert!(freed.try_recv().is_err(), "the memory was freed early");
        gate.complete()?;
        received(&freed);
        Ok(())
    });
}
