//! `clhpp::engine` on the driver that `OCL_ICD_VENDORS` selects.

#[cfg(feature = "cache")]
mod cache;
#[cfg(all(feature = "cache", target_os = "linux"))]
mod cache_sharing;
mod choice;
mod pinned;
mod pool;
mod staging;
mod trace;

use crate::rig::Rig;
use clhpp::{Buffer, EnqueueArgs, KernelFunctor, Program};

impl Rig {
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
