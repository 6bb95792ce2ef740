//! Objects that are dropped with work in flight. The random tester varies the exit of the process further.

use super::sub_device;
use crate::rig::*;
use clhpp::*;

#[test]
fn sub_buffers_come_and_go_while_their_parent_is_filled() {
    alone(|| {
        let Rig { context, queue, .. } = Rig::new()?;
        let parent = Buffer::<u32>::zeroed(&context, 4096)?;
        for round in 1..=1000 {
            let part = parent.sub_buffer(..1024, MemFlags::empty())?;
            parent.fill(&queue, .., round)?;
            drop(part);
            if round % 100 == 0 {
                assert_eq!(parent.read_to_vec(&queue)?, [round; 4096]);
            }
        }
        Ok(())
    });
}

#[test]
fn a_kernel_is_dropped_before_its_launch_starts() {
    let overwrite_freed_memory = "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0";
    harness::isolated(&[("GLIBC_TUNABLES", Some(overwrite_freed_memory))], || {
        let run = || -> Result<Vec<u32>> {
            let rig = Rig::new()?;
            let program = rig.build("kernel void k(global uint *x) { x[0]++; }", "")?;
            let count = rig.counting(1)?;
            for _ in 0..100 {
                let kernel = Kernel::new(&program, "k")?;
                // SAFETY: the kernel uses one element. Releasing it while the launch waits for a user
                // event is undefined by the letter, but is the only way to hold a launch back for certain.
                let gate = unsafe {
                    let gate = UserEvent::new(&rig.context)?;
                    kernel.set_arg(0, &count)?;
                    kernel.launch_task(rig.queue.after(&gate)).map(|()| gate)?
                };
                drop(kernel);
                gate.complete()?;
                rig.queue.finish()?;
            }
            count.read_to_vec(&rig.queue)
        };
        assert_eq!(run().unwrap(), [100]);
    });
}

#[test]
fn a_sub_device_and_its_queue_are_dropped_with_work_in_flight() {
    alone(|| {
        let rig = Rig::new()?;
        let buffer = Buffer::<u32>::zeroed(&rig.context, 1 << 20)?;
        for round in 1..=10 {
            let Some(part) = sub_device(&rig) else { return Ok(()) };
            let queue = CommandQueue::new(&rig.context, &part);
            let Some(queue) = unless_refused(queue, Status::INVALID_DEVICE) else { return Ok(()) };
            drop(part);
            let filled = buffer.fill(queue.with_event(), .., round)?;
            drop(queue);
            assert!(buffer.read_to_vec(rig.queue.after(&filled))? == vec![round; 1 << 20]);
        }
        Ok(())
    });
}

#[test]
fn out_of_order_queues_are_dropped_with_work_in_flight() {
    alone(|| {
        let Rig { context, device, queue } = Rig::new()?;
        let buffer = Buffer::<u32>::zeroed(&context, 1 << 19)?;
        // The fills are not ordered, but all write the same value.
        for _ in 0..120 {
            let mut last_fills = Vec::new();
            for _ in 0..3 {
                let made =
                    CommandQueue::with_properties(&context, &device, QueueProperties::OUT_OF_ORDER);
                let Some(busy) = supported(made) else { return Ok(()) };
                (0..8).try_for_each(|_| buffer.fill(&busy, .., 7))?;
                last_fills.push(buffer.fill(busy.with_event(), .., 7)?);
                busy.flush()?;
            }
            last_fills.iter().try_for_each(Event::wait)?;
        }
        assert!(buffer.read_to_vec(&queue)? == vec![7; 1 << 19]);
        Ok(())
    });
}

/// The check is the status of each child, which exits after the closure.
#[test]
fn the_process_exits_with_queues_that_were_never_dropped() {
    for round in 0..24 {
        alone(|| {
            let Rig { context, device, queue } = Rig::new()?;
            let made =
                CommandQueue::with_properties(&context, &device, QueueProperties::OUT_OF_ORDER);
            let queue = supported(made).unwrap_or(queue);
            let buffer = Buffer::<u32>::zeroed(&context, 4096)?;
            if round % 2 == 0 {
                buffer.write(&queue, 0, &[7; 9])?;
            } else {
                (0..8).try_for_each(|_| buffer.fill(&queue, .., 7))?;
            }
            std::mem::forget((queue, buffer));
            Ok(())
        });
    }
}
