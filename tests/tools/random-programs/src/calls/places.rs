//! Devices, contexts, queues and threads.

use crate::model::{Command, Queue};
use crate::world::{Outcome, World, require, say};
use clhpp::info::{context, device};
use clhpp::{CommandQueue, Context, Device, Partition, QueueProperties, Status};

pub fn partition(world: &mut World) -> Outcome {
    require(world.root.get_info::<device::MaxComputeUnits>()? > 1)?;
    say!(world, "device{} = the first half of the device", world.step);
    let half = world.root.get_info::<device::MaxComputeUnits>()? / 2;
    let part = world.root.partition(&Partition::Equally(half))?.swap_remove(0);
    world.add("device", 0, part);
    Ok(())
}

pub fn context(world: &mut World) -> Outcome {
    require(world.all::<Context>().len() < 3)?;
    let part = world.pick::<Device>().ok().filter(|_| world.random.one_in(2));
    let name = part.as_ref().map_or("the device".into(), |part| part.to_string());
    say!(world, "context{0} and queue{0} on {name}", world.step);
    let device = part.map_or_else(|| world.root.clone(), |part| part.value.clone());
    let context = Context::new(std::slice::from_ref(&device))?;
    let handle = CommandQueue::new(&context, &device)?;
    world.add("context", world.step, context);
    world.add("queue", world.step, Queue { handle, in_order: true });
    Ok(())
}

pub fn queue(world: &mut World) -> Outcome {
    require(world.all::<Queue>().len() < 6)?;
    let context = world.pick::<Context>()?;
    let part = world.pick::<Device>().ok().filter(|_| world.random.one_in(2));
    let (in_order, mut properties) = (!world.random.one_in(3), QueueProperties::empty());
    if !in_order {
        properties |= QueueProperties::OUT_OF_ORDER;
    }
    if world.random.one_in(4) {
        properties |= QueueProperties::PROFILING;
    }
    let name = part.as_ref().map_or("its device".into(), |part| part.to_string());
    say!(world, "queue{} in {context} on {name}, {properties:?}", world.step);
    let own = context.get_info::<context::Devices>()?.swap_remove(0);
    let device = part.as_ref().map_or(&own, |part| &part.value);
    match CommandQueue::with_properties(&context, device, properties) {
        // Only some drivers take a sub-device that the context was not made with.
        Err(error) if part.is_some() && error.status() == Some(Status::INVALID_DEVICE) => {}
        handle => drop(world.add("queue", context.id, Queue { handle: handle?, in_order })),
    }
    Ok(())
}

pub fn synchronize(world: &mut World) -> Outcome {
    let queue = world.pick::<Queue>()?;
    let way = *world.random.pick(&["flush", "flush", "barrier", "finish", "flush and finish"]);
    say!(world, "{queue}: {way}");
    match way {
        "flush" => queue.handle.flush()?,
        "barrier" => queue.handle.barrier()?,
        _ => {
            if way != "finish" {
                queue.handle.flush()?;
            }
            queue.handle.finish()?;
            for command in world.all::<Command>() {
                if let Some(event) = &command.event
                    && command.queue.ptr_eq(&std::rc::Rc::downgrade(&queue))
                {
                    assert!(event.is_complete()?, "finish returned before {command} had ended");
                }
            }
        }
    }
    Ok(())
}

/// Reads a buffer several times while other threads flush every queue.
pub fn flush_from_other_threads(world: &mut World) -> Outcome {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    let buffer = world.pick()?;
    say!(world, "read {buffer} while two threads flush");
    let queues: Vec<_> = world.all::<Queue>().iter().map(|queue| queue.handle.clone()).collect();
    let done = AtomicBool::new(false);
    std::thread::scope(|threads| {
        for _ in 0..2 {
            threads.spawn(|| {
                while !done.load(Relaxed) {
                    queues.iter().for_each(|queue| queue.flush().expect("a flush"));
                    std::thread::sleep(std::time::Duration::from_micros(20));
                }
            });
        }
        let outcome = (0..4).try_for_each(|_| super::buffers::check(world, &buffer));
        done.store(true, Relaxed);
        outcome
    })
}
