//! Queues out of order, with profiling, and on the device.

use crate::rig::{Rig, alone, offered, supported};
use clhpp::info::{device, event, profiling, queue};
use clhpp::*;

#[test]
fn events_and_barriers_order_an_unordered_queue() -> Result<()> {
    let rig = Rig::new()?;
    let unordered = QueueProperties::OUT_OF_ORDER;
    let made = CommandQueue::with_properties(&rig.context, &rig.device, unordered);
    let present = rig.ask::<device::QueueOnHostProperties>().contains(unordered);
    let Some(queue) = &offered(present, made, "OUT_OF_ORDER") else { return Ok(()) };
    assert_eq!(queue.get_info::<queue::Properties>()?, unordered);
    let [a, b, c] = [(); 3].map(|()| Buffer::<u32>::zeroed(&rig.context, 1 << 18).unwrap());
    let filled = a.fill(queue.with_event(), .., 7)?;
    a.copy_to(queue.after(&filled), .., &b, 0)?;
    queue.barrier()?;
    b.copy_to(queue, .., &c, 0)?;
    assert!(c.read_to_vec(queue.after(&queue.marker()?))?.iter().all(|&n| n == 7));
    Ok(())
}

#[test]
fn a_flush_starts_commands_and_a_finish_ends_them() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::new()?;
    let buffer = rig.counting(1 << 18)?;
    let flushed = buffer.fill(queue.with_event(), .., 1)?;
    queue.flush()?;
    let start = std::time::Instant::now();
    while !flushed.is_complete()? {
        assert!(start.elapsed().as_secs() < 60, "the command never ended");
        std::thread::yield_now();
    }
    let finished = buffer.fill(queue.with_event(), .., 2)?;
    queue.finish()?;
    assert!(finished.is_complete()?);
    let barrier = queue.with_event().barrier()?;
    barrier.wait()?;
    assert_eq!(barrier.get_info::<event::CommandType>()?, CommandType::BARRIER);
    Ok(())
}

#[test]
fn profiling_times_are_in_order() -> Result<()> {
    let rig = Rig::new()?;
    let queue =
        CommandQueue::with_properties(&rig.context, &rig.device, QueueProperties::PROFILING)?;
    let buffer = rig.counting(1 << 18)?;
    let event = buffer.fill(queue.with_event(), .., 1)?;
    event.wait()?;
    let Some(duration) = supported(event.duration()) else { return Ok(()) };
    let times = [
        event.get_profiling_info::<profiling::CommandQueued>()?,
        event.get_profiling_info::<profiling::CommandSubmit>()?,
        event.get_profiling_info::<profiling::CommandStart>()?,
        event.get_profiling_info::<profiling::CommandEnd>()?,
        event.get_profiling_info::<profiling::CommandComplete>()?,
    ];
    assert!(times.is_sorted(), "{times:?}");
    assert_eq!(duration, times[3] - times[2]);
    assert!(duration.as_nanos() > 1, "no driver fills a MiB in a nanosecond");
    Ok(())
}

#[test]
fn a_property_list_comes_back() -> Result<()> {
    let Rig { context, device, .. } = &Rig::new()?;
    let profiling = [0x1093, QueueProperties::PROFILING.bits()];
    // SAFETY: every device profiles.
    let queue = unsafe { CommandQueue::with_property_list(context, device, &profiling) }?;
    assert_eq!(queue.get_info::<queue::PropertiesArray>()?[..2], profiling);
    assert_eq!(queue.get_info::<queue::Properties>()?, QueueProperties::PROFILING);
    Ok(())
}

#[test]
fn a_kernel_enqueues_on_a_device_queue() {
    alone(|| {
        let rig @ Rig { context, device, .. } = &Rig::new()?;
        let present = !rig.ask::<device::DeviceEnqueueCapabilities>().is_empty();
        let new = |properties| DeviceCommandQueue::new(context, device, properties, Some(1 << 14));
        let made = new(QueueProperties::ON_DEVICE_DEFAULT);
        let Some(first) = offered(present, made, "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES") else {
            return Ok(());
        };
        assert!(first.get_info::<queue::Size>()? >= 1 << 14);
        assert_eq!(rig.queue.get_info::<queue::DeviceDefault>()?, Some(first.id()));
        let second = new(QueueProperties::empty())?;
        second.update_default()?;
        assert_eq!(rig.queue.get_info::<queue::DeviceDefault>()?, Some(second.id()));

        let source = "kernel void k(queue_t queue, global uint *x) {
            enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3),
                           ^{ x[get_global_id(0)] += 10; });
        }";
        let program = rig.build(source, "-cl-std=CL3.0 -cl-kernel-arg-info")?;
        let parent = KernelFunctor::<(DeviceCommandQueue, Buffer<u32>)>::new(&program, "k")?;
        let x = rig.counting(3)?;
        // SAFETY: there is one element for each work-item of the child.
        unsafe { parent.call(EnqueueArgs::new(&rig.queue, 1), (&second, &x)) }?;
        assert_eq!(x.read_to_vec(&rig.queue)?, [10, 11, 12]);
        Ok(())
    });
}
