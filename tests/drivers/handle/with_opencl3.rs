//! Handles to and from `opencl3`, whose `new` takes a reference over and whose `get` lends one.

use crate::rig::Rig;
use clhpp::info::{context, mem, queue};
use clhpp::{Buffer, CommandQueue, Context, Device, Event};
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use opencl3::types::CL_BLOCKING;
use std::mem::ManuallyDrop;

fn to_opencl3(context: &Context, queue: &CommandQueue) {
    let buffer = Buffer::from_slice(context, &[1_u32, 2, 3]).unwrap();
    let counts = || {
        let of_context = context.get_info::<context::ReferenceCount>().unwrap();
        let of_queue = queue.get_info::<queue::ReferenceCount>().unwrap();
        [of_context, of_queue, buffer.get_info::<mem::ReferenceCount>().unwrap()]
    };
    let hand_over = || {
        let device = queue.get_info::<queue::Device>().unwrap().as_raw();
        (
            opencl3::context::Context::new(context.clone().into_raw(), &[device]),
            opencl3::command_queue::CommandQueue::new(queue.clone().into_raw(), 3),
            opencl3::memory::Buffer::<u32>::new(buffer.clone().into_raw()),
        )
    };
    // Before any command, since PoCL counts those too.
    let (before, theirs) = (counts(), hand_over());
    assert_eq!(counts(), before.map(|count| count + 1));
    drop(theirs);
    assert_eq!(counts(), before);

    let (_, their_queue, mut their_buffer) = hand_over();
    // SAFETY: the write is in bounds and blocks, and the event is alive while it is retained.
    let written = unsafe {
        let event = their_queue.enqueue_write_buffer(&mut their_buffer, CL_BLOCKING, 4, &[20], &[]);
        Event::retain(event.unwrap().get()).unwrap()
    };
    assert_eq!(buffer.read_to_vec(queue.after(&written)).unwrap(), [1, 20, 3]);
}

fn from_opencl3(device: &Device) {
    let device = opencl3::device::Device::new(device.as_raw());
    let their_context = opencl3::context::Context::from_device(&device).unwrap();
    let their_queue =
        opencl3::command_queue::CommandQueue::create_default(&their_context, 0).unwrap();
    // SAFETY: there is no host pointer.
    let their_buffer = unsafe {
        opencl3::memory::Buffer::<u32>::create(
            &their_context,
            CL_MEM_READ_WRITE,
            2,
            std::ptr::null_mut(),
        )
    };
    let their_buffer = their_buffer.unwrap();
    let counts = || {
        [
            their_context.reference_count(),
            their_queue.reference_count(),
            their_buffer.reference_count(),
        ]
        .map(Result::unwrap)
    };
    let before = counts();
    // SAFETY: the three are alive and of these kinds, and the buffer is not read.
    let ours = unsafe {
        (
            Context::retain(their_context.get()).unwrap(),
            CommandQueue::retain(their_queue.get()).unwrap(),
            Buffer::<u32>::retain(their_buffer.get()).unwrap(),
        )
    };
    // Our queue holds the context too.
    assert_eq!(counts(), [before[0] + 2, before[1] + 1, before[2] + 1]);
    drop(ours);
    // On some drivers the crate holds a dropped queue until it has seen its commands end.
    let start = std::time::Instant::now();
    while counts() != before && start.elapsed().as_secs() < 60 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(counts(), before);

    // SAFETY: their wrappers are never dropped, so their references pass on. The buffer is written
    // before it is read.
    let (queue, buffer) = unsafe {
        let queue = CommandQueue::from_raw(ManuallyDrop::new(their_queue).get());
        (queue.unwrap(), Buffer::<u32>::from_raw(ManuallyDrop::new(their_buffer).get()).unwrap())
    };
    assert_eq!(buffer.get_info::<mem::ReferenceCount>().unwrap(), before[2]);
    buffer.write(&queue, 0, &[8, 9]).unwrap();
    assert_eq!(buffer.read_to_vec(&queue).unwrap(), [8, 9]);
}

#[test]
fn handles_go_both_ways() {
    let Rig { context, queue, .. } = Rig::new().unwrap();
    to_opencl3(&context, &queue);
    from_opencl3(Device::get_default().unwrap());
}

/// The fake driver fails the test on any leak, double release or use after release.
#[test]
#[cfg(target_os = "linux")]
fn every_reference_is_released_once() {
    harness::Fake::new().run(|_| {
        if !clhpp::Platform::all().is_ok_and(|all| !all.is_empty()) {
            return harness::skip("only ocl-icd loads the fake driver by its path");
        }
        let Rig { context, queue, .. } = Rig::new().unwrap();
        to_opencl3(&context, &queue);
        from_opencl3(Device::get_default().unwrap());
    });
}
