//! What the devices of a context allow one kernel.

use super::description::Check;
use crate::error::{Result, ensure};
use crate::handle::{Context, Kernel};
use crate::info::{device, work_group};
use crate::values::DeviceType;

/// The most bytes of private memory in one work-group on a CPU. No query gives a limit, and its driver
/// keeps them on the stack of one thread.
const CPU_PRIVATE_BYTES: u64 = 2 << 20;

/// Each is the strictest among the devices, so that a launch need not ask its queue for one.
#[derive(Debug)]
pub struct Limits {
    pub size_max: usize,
    /// The largest work-group that any of them may choose.
    pub group_size: usize,
    /// The largest work-group whose private memory fits.
    pub private_group_size: usize,
    pub local_bytes: u64,
    /// Of the kernel's own `local` variables.
    pub own_local_bytes: u64,
    pub constant_bytes: u64,
    /// Of memory that the driver allocates.
    pub align: usize,
}

impl Limits {
    /// `kernel` has no argument set yet.
    #[inline]
    pub fn new(context: &Context, kernel: &Kernel, check: &Check) -> Result<Self> {
        let mut limits = Self {
            size_max: usize::MAX,
            group_size: 1,
            private_group_size: usize::MAX,
            local_bytes: u64::MAX,
            own_local_bytes: check.local_bytes,
            constant_bytes: u64::MAX,
            align: usize::MAX,
        };
        let constants = check.uses.iter().filter(|used| used.is_constant).count();
        for device in context.devices()? {
            if device.get_info::<device::AddressBits>()? < 64 {
                limits.size_max = u32::MAX as usize;
            }
            if device.get_info::<device::Type>()?.contains(DeviceType::CPU)
                && check.private_bytes > 0
            {
                limits.private_group_size = (CPU_PRIVATE_BYTES / check.private_bytes) as usize;
            }
            let own = kernel.get_work_group_info::<work_group::LocalMemSize>(&device)?;
            limits.own_local_bytes = limits.own_local_bytes.max(own);
            limits.group_size =
                limits.group_size.max(device.get_info::<device::MaxWorkGroupSize>()?);
            limits.local_bytes = limits.local_bytes.min(device.get_info::<device::LocalMemSize>()?);
            limits.constant_bytes =
                limits.constant_bytes.min(device.get_info::<device::MaxConstantBufferSize>()?);
            limits.align =
                limits.align.min(device.get_info::<device::MemBaseAddrAlign>()? as usize / 8);
            let most = device.get_info::<device::MaxConstantArgs>()?;
            ensure!(
                constants <= most as usize,
                Unsupported,
                "kernel `{}` has {constants} `constant` parameters, but the device allows {most}",
                check.kernel
            );
        }
        Ok(limits)
    }
}
