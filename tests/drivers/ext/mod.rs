//! Extensions on the driver that `OCL_ICD_VENDORS` selects. Each test checks results where the
//! device lists the extension, and the refusal where it does not.

mod command_buffer;
mod queries;
mod semaphore;
mod sharing;
mod usm;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod vulkan;

use crate::rig::Rig;
use clhpp::{Buffer, KernelFunctor, Result};

impl Rig {
    /// `x = a * x + b`
    fn axpb(&self) -> Result<KernelFunctor<(Buffer<u32>, u32, u32)>> {
        let source = "kernel void axpb(global uint *x, uint a, uint b) {
            x[get_global_id(0)] = a * x[get_global_id(0)] + b;
        }";
        KernelFunctor::new(&self.build(source, "")?, "axpb")
    }
}
