//! Waiting, callbacks, user events and futures.
//!
//! No thread may release an object while a command waits for a user event, so tests that make one
//! run alone.

use crate::rig::{Rig, alone, block_on, received};
use clhpp::*;
use std::sync::mpsc;

/// Runs `body` alone, with a user event and a command that waits for it to fill a buffer with 7.
fn gated(body: impl FnOnce(&Rig, UserEvent, Event, &Buffer<u32>) -> Result<()>) {
    alone(|| {
        let rig = Rig::new()?;
        let buffer = rig.counting(2)?;
        // SAFETY: the process is this test's, and releases only events before the gate is set.
        let gate = unsafe { UserEvent::new(&rig.context) }?;
        let held = buffer.fill(rig.queue.after(&gate).with_event(), .., 7)?;
        body(&rig, gate, held, &buffer)
    });
}

#[test]
fn commands_of_several_queues_are_waited_for() -> Result<()> {
    let rig = Rig::new()?;
    let (other, buffer) = (CommandQueue::new(&rig.context, &rig.device)?, rig.counting(2)?);
    let first = buffer.fill(rig.queue.with_event(), .., 1)?;
    rig.queue.flush()?;
    let second = buffer.fill(other.after(&first).with_event(), 1.., 2)?;
    Event::wait_all(&[])?;
    Event::wait_all(&[first.clone(), second.clone()])?;
    assert!(first.is_complete()? && second.is_complete()?);
    assert_eq!(buffer.read_to_vec(&rig.queue)?, [1, 2]);
    Ok(())
}

#[test]
fn a_user_event_holds_commands_back() {
    gated(|rig, gate, held, buffer| {
        let empty = buffer.fill(rig.queue.after(&gate).with_event(), ..0, 0)?;
        let (sender, receiver) = mpsc::channel();
        held.on_complete(move |outcome| sender.send(outcome).unwrap())?;
        rig.queue.flush()?;
        assert!(!held.is_complete()? && !empty.is_complete()? && receiver.try_recv().is_err());
        gate.complete()?;
        received(&receiver)?;
        assert_eq!(buffer.read_to_vec(rig.queue.after(&empty))?, [7, 7]);
        Ok(())
    });
}

#[test]
fn a_failed_user_event_fails_what_waits() {
    gated(|_, gate, held, _| {
        let own = Event::clone(&gate);
        gate.fail(Status::OUT_OF_RESOURCES)?;
        assert_eq!(own.is_complete().unwrap_err().status(), Some(Status::OUT_OF_RESOURCES));
        assert_eq!(held.wait().unwrap_err().kind(), ErrorKind::Driver);
        Ok(())
    });
}

#[test]
fn a_dropped_user_event_fails() {
    gated(|_, gate, held, _| {
        drop(gate);
        assert_eq!(held.wait().unwrap_err().kind(), ErrorKind::Driver);
        Ok(())
    });
}

#[test]
fn a_callback_hears_of_a_failure() {
    gated(|rig, gate, held, _| {
        let (sender, receiver) = mpsc::channel();
        held.on_complete(move |outcome| sender.send(outcome).unwrap())?;
        rig.queue.flush()?;
        gate.fail(Status::OUT_OF_RESOURCES)?;
        assert_eq!(received(&receiver).unwrap_err().kind(), ErrorKind::Driver);
        Ok(())
    });
}

#[test]
fn callbacks_fire_for_states_that_are_past() -> Result<()> {
    let rig = Rig::new()?;
    let buffer = rig.counting(2)?;
    let event = buffer.fill(rig.queue.with_event(), .., 7)?;
    event.wait()?;
    let (sender, receiver) = mpsc::channel();
    for status in [ExecutionStatus::SUBMITTED, ExecutionStatus::RUNNING, ExecutionStatus::COMPLETE]
    {
        let (sender, buffer, queue) = (sender.clone(), buffer.clone(), rig.queue.clone());
        let read = move |outcome: Result<()>| outcome.and_then(|()| buffer.read_to_vec(&queue));
        event.on_status(status, move |outcome| sender.send(read(outcome)).unwrap())?;
        assert_eq!(received(&receiver)?, [7, 7]);
    }
    Ok(())
}

#[test]
fn a_future_flushes_and_is_woken() {
    gated(|rig, gate, held, buffer| {
        block_on(held, || gate.complete().unwrap())?;
        assert_eq!(buffer.read_to_vec(&rig.queue)?, [7, 7]);
        Ok(())
    });
}

#[test]
fn the_future_of_a_failed_command_ends() {
    gated(|_, gate, held, _| {
        let outcome = block_on(held, || gate.fail(Status::OUT_OF_RESOURCES).unwrap());
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Driver);
        Ok(())
    });
}

#[test]
fn the_future_of_a_failed_user_event_ends() {
    gated(|_, gate, _, _| {
        let outcome =
            block_on(Event::clone(&gate), || gate.fail(Status::OUT_OF_RESOURCES).unwrap());
        assert_eq!(outcome.unwrap_err().status(), Some(Status::OUT_OF_RESOURCES));
        Ok(())
    });
}

#[test]
fn a_transfer_that_fails_gives_its_memory_back() {
    gated(|rig, gate, _, buffer| {
        let pending = buffer.read_owned(rig.queue.after(&gate), 0, vec![5, 5])?;
        let failed =
            block_on(pending, || gate.fail(Status::OUT_OF_RESOURCES).unwrap()).unwrap_err();
        assert_eq!(failed.into_data().map(|data| data.len()), Some(2));
        Ok(())
    });
}

#[test]
fn a_scope_does_not_block_before_its_end() {
    gated(|rig, gate, _, buffer| {
        let mut host = [0; 2];
        scope(|scope| {
            assert!(!buffer.read(scope.on(&rig.queue).with_event(), 0, &mut host)?.is_complete()?);
            gate.complete()
        })?;
        assert_eq!(host, [7, 7]);
        Ok(())
    });
}
