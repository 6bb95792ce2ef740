//! Closures and futures on a driver whose callbacks misbehave.

use crate::rig::*;
use clhpp::*;
use harness::{Callbacks, Fake, Progress};
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// Registers a callback that sends its outcome. The channel closes when the closure is freed.
fn listen(event: &Event) -> (Result<()>, Receiver<Option<Status>>) {
    let (sender, receiver) = mpsc::channel();
    let send =
        move |outcome: Result<()>| sender.send(outcome.err().and_then(|it| it.status())).unwrap();
    (event.on_complete(send), receiver)
}

#[test]
fn callbacks_run_once_though_fired_inside_registration_or_twice() {
    with_rig(|Rig { driver, queue, .. }| {
        driver.progress(Progress::Held);
        for mode in [Callbacks::Once, Callbacks::InsideRegistration, Callbacks::Twice] {
            driver.callbacks(mode);
            let event = queue.marker()?;
            let (registered, outcomes) = listen(&event);
            assert_eq!(event.is_complete()?, mode == Callbacks::InsideRegistration);
            registered.and(event.wait())?;
            assert_eq!(Vec::from_iter(outcomes), [None]);
        }
        Ok(())
    });
}

#[test]
fn callbacks_that_panic_or_block_do_so_off_the_drivers_thread() {
    with_rig(|Rig { queue, .. }| {
        let (event, inner, (sender, receiver)) = (queue.marker()?, queue.clone(), mpsc::channel());
        event.on_complete(|_| panic!("in a callback"))?;
        event.on_complete(move |_| {
            let waited = inner.marker().and_then(block_on).is_ok();
            drop(inner);
            sender.send((waited, std::thread::current().name().map(String::from))).unwrap();
        })?;
        assert_eq!(receive(&receiver), (true, Some("clhpp-callbacks".into())));
        Ok(())
    });
}

#[test]
fn callbacks_that_the_driver_never_fires_run_anyway_and_refused_ones_are_freed() {
    with_rig(|Rig { driver, queue, .. }| {
        driver.callbacks(Callbacks::Never);
        let (registered, outcomes) = listen(&queue.marker()?);
        registered?;
        assert_eq!(receive(&outcomes), None);

        driver.fail("clSetEventCallback", OUT_OF_RESOURCES);
        let (registered, outcomes) = listen(&queue.marker()?);
        assert_fails(registered, ErrorKind::Driver, "clSetEventCallback");
        assert_eq!(outcomes.try_recv(), Err(TryRecvError::Disconnected));
        Ok(())
    });
}

#[test]
fn callbacks_futures_and_waits_see_a_negative_status_as_an_error() {
    with_rig(|Rig { driver, queue, .. }| {
        driver.progress(Progress::OnFlush);
        driver.fail_next_command(OUT_OF_RESOURCES);
        let (event, message) = (queue.marker()?, "a command ended with CL_OUT_OF_RESOURCES (-5)");
        let (registered, outcomes) = listen(&event);
        assert_fails(block_on(event.clone()), ErrorKind::Driver, message);
        assert_eq!(Vec::from_iter(outcomes), [Some(Status::OUT_OF_RESOURCES)]);
        assert_fails(event.wait(), ErrorKind::Driver, message);
        assert_fails(event.is_complete(), ErrorKind::Driver, message);
        registered
    });
}

#[test]
fn callbacks_a_future_flushes_its_queue_but_not_one_that_was_released() {
    with_rig(|Rig { driver, device, context, queue, .. }| {
        driver.progress(Progress::OnFlush);
        let event = queue.marker()?;
        assert!(!event.is_complete()?);
        block_on(event)?;
        assert_eq!(driver.calls("clFlush"), 1);

        driver.progress(Progress::Held);
        let mut future = Box::pin(CommandQueue::new(context, device)?.marker()?.into_future());
        let mut task = std::task::Context::from_waker(std::task::Waker::noop());
        assert!(future.as_mut().poll(&mut task).is_pending());
        driver.complete_flushed();
        block_on(future)?;
        assert_eq!(driver.calls("clFlush"), 1);
        Ok(())
    });
}

#[test]
fn callbacks_of_a_context_get_its_errors_and_are_freed_with_it() {
    with_driver(Fake::new(), |driver| {
        let (sender, receiver) = mpsc::channel();
        let report =
            move |text: &str, data: &[u8]| sender.send((text.to_owned(), data.to_vec())).unwrap();
        let context = Context::builder().on_error(report).build_from_type(DeviceType::GPU)?;
        driver.report_error(context.as_raw(), b"caf\xE9", &[1, 2]);
        driver.report_error(context.as_raw(), "", &[]);
        drop(context);
        assert_eq!(
            Vec::from_iter(receiver),
            [("caf\u{FFFD}".into(), vec![1, 2]), ("".into(), vec![])]
        );
        Ok(())
    });
}
