//! Events and futures.

use super::*;
use clhpp::*;
use harness::{Kind, Progress};
use std::task::Waker;

#[test]
fn a_future_ends_with_a_synchronisation_point() {
    with_rig(|rig| {
        let event = rig.queue.marker()?;
        assert!(event.is_complete()?);
        assert_eq!(rig.effects(|| block_on(event))?, ["clWaitForEvents"]);
        Ok(())
    });
}

#[test]
fn a_future_needs_no_callback() {
    with_rig(|Rig { driver, context, queue, .. }| {
        driver.fail("clSetEventCallback", OUT_OF_RESOURCES);
        let buffer = Buffer::from_slice(context, &[1_u8, 2])?;
        // SAFETY: no object loses its last handle before the event is set.
        let gate = unsafe { UserEvent::new(context) }?;
        let mut future =
            Box::pin(buffer.read_owned(queue.after(&gate), 0, vec![0; 2])?.into_future());
        assert!(
            future.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())).is_pending()
        );
        gate.complete()?;
        assert_eq!(block_on(future)?, [1, 2]);
        Ok(())
    });
}

#[test]
fn an_event_of_a_foreign_queue_can_be_awaited() {
    with_rig(|Rig { driver, context, device, .. }| {
        driver.progress(Progress::OnFlush);
        let queue = CommandQueue::new(context, device)?;
        let (event, foreign) = (queue.marker()?, queue.into_raw());
        assert!(!event.is_complete()?);
        block_on(event)?;
        // SAFETY: this is the reference that `into_raw` gave up.
        unsafe { CommandQueue::from_raw(foreign) }.map(drop)
    });
}

#[test]
fn events_hold_their_queue_only_where_the_driver_needs_it() {
    for (name, held) in [(ROCM, 1), ("clvk", 1), ("Another driver", 0)] {
        posing_as(name, Fake::new(), |Rig { driver, context, device, .. }| {
            driver.progress(Progress::OnFlush);
            let queue = CommandQueue::new(context, device)?;
            let (raw, first) = (queue.as_raw(), queue.marker()?);
            let second = first.clone();
            drop((queue, first));
            assert_eq!(driver.entry(raw).references, held);
            assert!(second.is_complete()?, "dropping the queue did not flush it");
            drop(second);
            assert_eq!((driver.entry(raw).references, driver.live(Kind::Event)), (0, 0));
            Ok(())
        });
    }
}

#[test]
fn only_a_driver_that_returns_early_is_waited_for_again() {
    for (name, again) in [("rusticl", 2), ("Another driver", 0)] {
        posing_as(name, Fake::new(), |Rig { driver, context, queue, .. }| {
            Buffer::from_slice(context, &[1_u8])?.read_to_vec(queue)?;
            queue.finish()?;
            assert_eq!(driver.calls("clWaitForEvents"), again);
            Ok(())
        });
    }
}

#[test]
fn only_a_wait_for_an_out_of_order_queue_sleeps_outside_intels_runtime() {
    let (intel, unordered) = (INTEL_CPU, QueueProperties::OUT_OF_ORDER);
    for (name, properties, sleeps) in [
        (intel, unordered, true),
        (intel, QueueProperties::empty(), false),
        ("Another driver", unordered, false),
    ] {
        posing_as(name, Fake::new(), |Rig { driver, context, device, .. }| {
            driver.progress(Progress::OnFlush);
            let beside = CommandQueue::with_properties(context, device, unordered)?;
            let queue = CommandQueue::with_properties(context, device, properties)?;
            assert_eq!(Buffer::from_slice(context, &[1_u8])?.read_to_vec(&queue)?, [1]);
            queue.marker()?.wait()?;
            queue.finish()?;
            let calls = ["clSetEventCallback", "clFinish"].map(|name| driver.calls(name));
            assert_eq!(calls, if sleeps { [3, 0] } else { [0, 1] });
            let raw = beside.as_raw();
            drop((queue, beside));
            while driver.live(Kind::Queue) > 1 {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            assert_eq!(driver.entry(raw).references, 0);
            Ok(())
        });
    }
}

#[test]
fn a_queue_that_is_released_late_keeps_its_context() {
    posing_as(INTEL_CPU, Fake::new(), |Rig { driver, device, .. }| {
        let context = Context::new(std::slice::from_ref(device))?;
        let queue = CommandQueue::with_properties(&context, device, QueueProperties::OUT_OF_ORDER)?;
        let (raw_context, raw_queue) = (context.as_raw(), queue.as_raw());
        drop((context, queue));
        while driver.entry(raw_context).references > 0 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert_eq!(driver.entry(raw_queue).references, 0);
        Ok(())
    });
}

#[test]
fn only_an_old_pocl_orders_launches_over_different_ranges() {
    for (version, ordered) in [("3.1", 1), ("6.0", 0)] {
        with_driver(Fake::new(), |driver| {
            driver.reply("CL_PLATFORM_NAME", Reply::text("Portable Computing Language"));
            driver.reply("CL_DRIVER_VERSION", Reply::text(version));
            driver.progress(Progress::Held);
            let rig = Rig::new(driver, 0)?;
            let second = CommandQueue::new(&rig.context, &rig.device)?;
            let (kernel, other) =
                (rig.kernel("kernel void k() {}")?, rig.kernel("kernel void k() {;}")?);
            let waits = |kernel: &Kernel, queue, items: usize| -> Result<usize> {
                // SAFETY: the kernels do nothing.
                unsafe { kernel.launch(EnqueueArgs::new(queue, items)) }?;
                Ok(driver.last_call("clEnqueueNDRangeKernel")["num_events_in_wait_list"].int()
                    as usize)
            };
            assert_eq!(waits(&kernel, &rig.queue, 8)?, 0);
            assert_eq!(waits(&kernel, &second, 8)?, 0, "the range is the same");
            assert_eq!(waits(&other, &second, 16)?, 0, "the source is another");
            assert_eq!(waits(&kernel, &second, 16)?, ordered);
            assert_eq!(waits(&kernel, &rig.queue, 16)?, ordered, "`second` also runs 8 items");
            // SAFETY: only an event loses its last handle before this one is set.
            let gate = unsafe { UserEvent::new(&rig.context) }?;
            assert_eq!(waits(&kernel, &rig.queue, 24)?, ordered, "no command waits for the gate");
            second.after(&gate).marker()?;
            assert_eq!(waits(&kernel, &rig.queue, 32)?, 0, "the wait could be for ever");
            gate.complete()?;
            driver.complete_all();
            assert_eq!(waits(&kernel, &second, 64)?, 0, "the others have ended");
            driver.progress(Progress::AtOnce);
            drop((kernel, other, second, rig));
            driver.complete_all();
            while !driver.leaks().is_empty() {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            Ok(())
        });
    }
}

#[test]
fn the_events_of_a_foreign_queue_share_one_waiting_thread() {
    with_rig(|Rig { driver, context, device, .. }| {
        driver.progress(Progress::OnFlush);
        let queue = CommandQueue::new(context, device)?;
        // SAFETY: no object loses its last handle before the event is set.
        let gate = unsafe { UserEvent::new(context) }?;
        let events = (0..20).map(|_| queue.after(&gate).marker()).collect::<Result<Vec<_>>>()?;
        let (foreign, task) =
            (queue.into_raw(), &mut std::task::Context::from_waker(Waker::noop()));
        let mut futures = Vec::from_iter(events.into_iter().map(|it| Box::pin(it.into_future())));
        assert!(futures.iter_mut().all(|future| future.as_mut().poll(task).is_pending()));
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(driver.calls("clWaitForEvents") <= 1);
        gate.complete()?;
        futures.into_iter().try_for_each(block_on)?;
        // SAFETY: this is the reference that `into_raw` gave up.
        unsafe { CommandQueue::from_raw(foreign) }.map(drop)
    });
}

#[test]
fn a_long_command_on_a_dropped_queue_keeps_no_other_queue_alive() {
    posing_as("rusticl", Fake::new(), |Rig { driver, context, device, .. }| {
        driver.progress(Progress::Held);
        let long = CommandQueue::new(context, device)?.marker()?;
        driver.progress(Progress::AtOnce);
        (0..50).try_for_each(|_| CommandQueue::new(context, device)?.finish())?;
        // The rig has a queue too.
        while driver.live(Kind::Queue) > 2 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert!(!long.is_complete()?);
        driver.complete_all();
        Ok(())
    });
}

#[test]
fn host_memory_waits_only_for_the_queues_that_used_it() {
    posing_as("rusticl", Fake::new(), |rig @ Rig { driver, context, device, queue, .. }| {
        let (busy, (sender, destroyed)) =
            (CommandQueue::new(context, device)?, std::sync::mpsc::channel());
        let kernel = rig.kernel("kernel void k(global uchar *x) {}")?;
        driver.progress(Progress::Held);
        let long = busy.marker()?;
        driver.progress(Progress::AtOnce);
        // The commands use a view, and the launch a copy of the kernel.
        for (use_it, markers) in [("never", 0), ("fill", 1), ("launch", 1)] {
            let (buffer, sender) =
                (Buffer::builder(context).owning(vec![0_u8; 256])?, sender.clone());
            let part = buffer.sub_buffer(..128, MemFlags::empty())?;
            driver.clear_calls();
            match use_it {
                "fill" => part.fill(queue, .., 1)?,
                // SAFETY: the argument fits, and the kernel does nothing.
                "launch" => unsafe {
                    kernel
                        .set_arg(0, &part)
                        .and_then(|()| kernel.duplicate())?
                        .launch_task(queue)?
                },
                _ => {}
            }
            buffer.on_destroy(move || sender.send(()).unwrap())?;
            drop((buffer, part));
            receive(&destroyed);
            // The vector and the closure each wait for a marker.
            while driver.calls("clEnqueueMarkerWithWaitList") < 2 * markers {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            assert_eq!(driver.calls("clEnqueueMarkerWithWaitList"), 2 * markers, "{use_it}");
        }
        assert!(!long.is_complete()?);
        driver.complete_all();
        Ok(())
    });
}
