//! A plugin with its own copy of the crate. `harness::Plugin` loads it.

use clhpp::*;

/// Passes 7 through the device and returns it, or prints the error and returns 0. It leaves no handle
/// behind, but gives each of the crate's threads something to do afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn round_trip() -> u32 {
    let run = || {
        let device = Platform::all()?.remove(0).devices(DeviceType::ALL)?.pop();
        let device = device.expect("the platform lists a device");
        let context = Context::from_device(&device)?;
        let queue = CommandQueue::new(&context, &device)?;
        let buffer = Buffer::builder(&context).owning(vec![7_u32])?;
        let value = buffer.read_to_vec(&queue)?[0];
        buffer.fill(queue.with_event(), .., 0)?.on_complete(drop).map(|()| value)
    };
    run().inspect_err(|error: &Error| eprintln!("{error}")).unwrap_or(0)
}

/// Starts a kernel that no driver has in its cache, and returns 1 without waiting for it.
#[unsafe(no_mangle)]
pub extern "C" fn start_a_launch() -> u32 {
    let run = || {
        let (context, queue) = (Context::get_default()?, CommandQueue::get_default()?);
        let unique = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.subsec_nanos());
        let source = format!(
            "kernel void k(global float *x) {{ x[get_global_id(0)] = sin(x[64] + {unique}); }}"
        );
        let (program, x) =
            (Program::from_source(context, &source)?, Buffer::<f32>::zeroed(context, 65)?);
        program.build("")?;
        let kernel = Kernel::new(&program, "k")?;
        // SAFETY: each work-item writes its own element, and reads the last.
        unsafe { kernel.set_arg(0, &x).and_then(|()| kernel.launch(EnqueueArgs::new(queue, 64))) }?;
        queue.flush()
    };
    run().inspect_err(|error: &Error| eprintln!("{error}")).is_ok().into()
}
