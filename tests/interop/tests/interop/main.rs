//! Raw handles to and from other libraries.

mod clblast;
mod with_opencl3;

use clhpp::{CommandQueue, Context, Device, ErrorKind};

/// A context and a queue that nothing else counts. `None`, after saying so, without a device.
fn open() -> Option<(Context, CommandQueue)> {
    if Device::get_default().is_err_and(|error| error.kind() == ErrorKind::NoDevice) {
        harness::skip("the driver has no device");
        return None;
    }
    let device = Device::get_default().unwrap();
    let context = Context::new(std::slice::from_ref(device)).unwrap();
    let queue = CommandQueue::new(&context, device).unwrap();
    Some((context, queue))
}
