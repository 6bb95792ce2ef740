//! `kernels!` and `#[derive(KernelValue)]`, on the first device found.

mod building;
mod launching;
mod names;
mod structs;

use clhpp::{CommandQueue, Context, Device, DeviceType};

/// A context and a queue on the first device, or `None` once the skip is reported.
fn first_device() -> Option<(Context, CommandQueue)> {
    let Some(device) = Device::all(DeviceType::ALL).unwrap_or_default().into_iter().next() else {
        harness::skip("there is no OpenCL device");
        return None;
    };
    let context = Context::new(std::slice::from_ref(&device)).unwrap();
    let queue = CommandQueue::new(&context, &device).unwrap();
    Some((context, queue))
}

/// What an optional feature of the device made, or `None` once the skip is reported.
fn supported<T>(made: clhpp::Result<T>) -> Option<T> {
    match made {
        Err(error) if error.kind() == clhpp::ErrorKind::Unsupported => {
            harness::skip(error);
            None
        }
        made => Some(made.unwrap()),
    }
}

#[test]
fn mistakes_compile_fail_with_their_messages() {
    trybuild::TestCases::new().compile_fail("tests/macros/compile_fail/*.rs");
}
