//! `clhpp::engine` on the driver that `OCL_ICD_VENDORS` selects.

#[cfg(feature = "cache")]
mod cache;
#[cfg(all(feature = "cache", target_os = "linux"))]
mod cache_sharing;
mod choice;
mod examples;
mod pinned;
mod pool;
#[cfg(target_os = "linux")]
mod remote;
mod trace;

use clhpp::{
    Buffer, CommandQueue, Context, Device, EnqueueArgs, ErrorKind, KernelFunctor, Program,
};

/// A context and a queue of the test's own, on the default device.
struct Rig {
    device: Device,
    context: Context,
    queue: CommandQueue,
}

impl Rig {
    /// `None`, after saying so, if the driver has no device.
    fn new() -> Option<Self> {
        let device = match Device::get_default() {
            Err(error) if error.kind() == ErrorKind::NoDevice => {
                harness::skip("the driver has no device");
                return None;
            }
            device => device.unwrap().clone(),
        };
        let context = Context::new(std::slice::from_ref(&device)).unwrap();
        Some(Self { queue: CommandQueue::new(&context, &device).unwrap(), device, context })
    }

    fn another_queue(&self) -> CommandQueue {
        CommandQueue::new(&self.context, &self.device).unwrap()
    }

    /// What the kernel of a program from [`source`] writes.
    fn answer(&self, program: &Program) -> u32 {
        let out = Buffer::zeroed(&self.context, 1).unwrap();
        // SAFETY: the kernel writes one element.
        unsafe { answer_kernel(program).call(EnqueueArgs::new(&self.queue, 1), (&out,)) }.unwrap();
        out.read_to_vec(&self.queue).unwrap()[0]
    }
}

/// A kernel that writes `expression` to the first element.
fn source(expression: impl std::fmt::Display) -> String {
    format!("kernel void answer(global uint *out) {{ *out = {expression}; }}\n")
}

fn answer_kernel(program: &Program) -> KernelFunctor<(Buffer<u32>,)> {
    KernelFunctor::new(program, "answer").unwrap()
}
