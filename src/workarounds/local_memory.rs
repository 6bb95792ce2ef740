//! Refusing a launch with more local memory than the device has, under `Fault::LocalMemoryUnchecked`.

use super::{Fault, arguments};
use crate::error::{Result, ensure};
use crate::handle::{CommandQueue, Kernel};
use crate::info::{device, work_group};

#[cold]
#[inline(never)]
pub(crate) fn ensure_fits(queue: &CommandQueue, kernel: &Kernel) -> Result<()> {
    if !Fault::LocalMemoryUnchecked.affects(queue)? {
        return Ok(());
    }
    let device = queue.device()?;
    // If the kernel is not for this device, the launch gives the better error.
    let mut needed = kernel.get_work_group_info::<work_group::LocalMemSize>(device).unwrap_or(0);
    if Fault::LocalArgumentsUncounted.affects(queue)? {
        needed = needed.saturating_add(arguments::local_bytes(kernel.as_raw()));
    }
    let present = if needed == 0 { 0 } else { device.get_info::<device::LocalMemSize>()? };
    ensure!(
        needed <= present,
        InvalidInput,
        "kernel `{}` needs {needed} bytes of local memory, but the device has {present}",
        kernel.label()
    );
    Ok(())
}
