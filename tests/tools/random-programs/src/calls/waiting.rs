//! Transfers that do not block, events, futures and callbacks.

use super::buffers;
use crate::model::{Command, Object, Queue, Words, assert_holds};
use crate::world::{Outcome, World, say, start_unwinding, unwind};
use clhpp::HostMemory;
use clhpp::engine::Pinned;
use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::Thread;

/// How a transfer ends.
#[derive(Clone, Copy, Debug)]
pub enum How {
    Wait,
    Await,
    /// Polls its future once, and drops it.
    Cancel,
    Drop,
    Forget,
}

type Finish = Box<dyn FnOnce(How) -> Outcome>;

/// A `Pending`, with what its memory should hold.
pub struct InFlight(Cell<Option<Finish>>);

impl InFlight {
    pub fn end(&self, how: How) -> Outcome {
        self.0.take().map_or(Ok(()), |finish| finish(how))
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    let mut future = pin!(future.into_future());
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::park(),
        }
    }
}

fn cancel(future: impl IntoFuture) {
    drop(pin!(future.into_future()).poll(&mut Context::from_waker(Waker::noop())));
}

pub fn start_transfer(world: &mut World) -> Outcome {
    let (buffer, queue) = buffers::pick(world)?;
    let range = world.range(buffer.handle.len());
    let (reads, pinned) = (world.random.one_in(2), world.random.one_in(4));
    let name = if reads { "read_owned" } else { "write_owned" };
    say!(world, "pending{} = {buffer}.{name}({queue}, {range:?}), pinned: {pinned}", world.step);
    let words = world.words(range.len());
    if pinned {
        let host = Pinned::from_slice_on(&queue.handle, &words)?;
        start(world, &buffer, &queue, range.start, reads, host)
    } else {
        start(world, &buffer, &queue, range.start, reads, words)
    }
}

fn start<H: HostMemory<u32>>(
    world: &mut World,
    buffer: &Words,
    queue: &Object<Queue>,
    offset: usize,
    reads: bool,
    host: H,
) -> Outcome {
    let wait = world.events_before(queue, &[&buffer.part])?;
    if !reads {
        buffer.part.set(offset, &host);
    }
    let (expected, on) = (buffer.part.get(offset..offset + host.len()), queue.handle.after(&wait));
    let pending = match reads {
        true => buffer.handle.read_owned(on, offset, host)?,
        false => buffer.handle.write_owned(on, offset, host)?,
    };
    world.record(queue, &[&buffer.part], pending.events().first().cloned());
    let finish = move |how| {
        match how {
            How::Wait => assert_holds(&pending.wait()?, &expected),
            How::Await => assert_holds(&block_on(pending)?, &expected),
            How::Cancel => cancel(pending),
            How::Drop => drop(pending),
            How::Forget => std::mem::forget(pending),
        }
        Ok(())
    };
    world.add("pending", queue.context, InFlight(Cell::new(Some(Box::new(finish)))));
    Ok(())
}

pub fn end_transfer(world: &mut World) -> Outcome {
    let transfer = world.pick::<InFlight>()?;
    let how = *world.random.pick(&[How::Wait, How::Await, How::Cancel, How::Drop, How::Forget]);
    say!(world, "{transfer}: {how:?}");
    world.remove(&transfer);
    transfer.end(how)
}

/// Writes and reads in a scope, which may be unwound past.
pub fn scope(world: &mut World) -> Outcome {
    let (buffer, queue) = buffers::pick(world)?;
    let (range, unwinds) = (world.range(buffer.handle.len()), world.random.one_in(3));
    say!(
        world,
        "in a scope, write {range:?} of {buffer} on {queue} and read it; unwinds: {unwinds}"
    );
    let (words, mut all) = (world.words(range.len()), vec![0; buffer.handle.len()]);
    let (wait, mut outcome) = (world.events_before(&queue, &[&buffer.part])?, Ok(()));
    unwind(|| {
        outcome = clhpp::scope(|scope| {
            let on = scope.on(&queue.handle);
            let written = buffer.handle.write(on.after(&wait).with_event(), range.start, &words)?;
            buffer.handle.read(on.after(&written), 0, &mut all)?;
            if unwinds { start_unwinding() } else { Ok(()) }
        });
    });
    outcome?;
    buffer.part.set(range.start, &words);
    assert_holds(&all, &buffer.part.get(0..all.len()));
    Ok(())
}

pub fn use_event(world: &mut World) -> Outcome {
    let command = world.pick::<Command>()?;
    let way = *world.random.pick(&["wait", "await", "cancel", "on_complete"]);
    say!(world, "{command}: {way}");
    let event = command.event.as_ref().expect("only commands with an event are kept");
    match way {
        "wait" => event.wait()?,
        "await" => block_on(event.clone())?,
        "cancel" => cancel(event.clone()),
        _ => {
            let (sender, receiver) = std::sync::mpsc::channel();
            event.on_complete(move |outcome| drop(sender.send(outcome)))?;
            world.callbacks.push(receiver);
            command.queue.upgrade().map_or(Ok(()), |queue| queue.handle.flush())?;
        }
    }
    assert!(!way.ends_with("wait") || event.is_complete()?, "the command has not ended");
    Ok(())
}
