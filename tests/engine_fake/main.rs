//! `clhpp::engine` on the fake driver.

#[cfg(feature = "cache")]
mod cache;
mod choice;
mod pinned;
mod pool;
mod trace;

use clhpp::{CommandQueue, Context, Device, DeviceType};

/// A context of all devices, and a queue on the first.
fn open() -> (Context, CommandQueue) {
    let devices = Device::all(DeviceType::ALL).unwrap();
    let context = Context::new(&devices).unwrap();
    let queue = CommandQueue::new(&context, &devices[0]).unwrap();
    (context, queue)
}

fn out_of_resources() -> i32 {
    harness::spec::status("CL_OUT_OF_RESOURCES")
}

#[track_caller]
fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{part:?} is not in:\n{message}");
}
