//! The driver's object, which is the same while it records and once it is finalized.

use super::functions::{Functions, MutableFunctions};
use crate::command::safe::FaultRecord;
use crate::error::{Result, ensure, error};
use crate::ext::counted::Id;
use crate::ext::values::CommandBufferFlags as Flags;
use crate::handle::{CommandQueue, Context, Device, KernelId, Memory, Sampler, Wrapper};
use crate::info::{device, queue};
use crate::loader::{count, create, or_null};
use crate::object::{InContext, ListsExtensions};
use crate::values::CommandBufferCapabilities;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const CL_COMMAND_BUFFER_FLAGS_KHR: u64 = 0x1293;

/// Identifies a recorded command, so that later commands of the same recorder can wait for it. Its
/// C type is `cl_sync_point_khr`.
#[doc(alias = "cl_sync_point_khr")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SyncPoint {
    pub(super) owner: u64,
    pub(super) number: u32,
}

impl SyncPoint {
    /// Returns the number that C uses.
    pub fn as_raw(self) -> u32 {
        self.number
    }
}

/// What recorded commands name. The specification only recommends that the driver retain it.
#[derive(Default)]
pub(super) struct Retained {
    pub memory: HashSet<Memory>,
    pub kernels: HashSet<Wrapper<KernelId>>,
    pub samplers: HashSet<Sampler>,
    /// Those of the safe launches that check something as they run.
    pub records: Vec<Box<dyn FaultRecord>>,
}

pub(super) struct Handle {
    pub object: Wrapper<Id<Functions>>,
    pub context: Context,
    /// At least one.
    pub queues: Vec<CommandQueue>,
    mutable: Option<&'static MutableFunctions>,
    /// Tells command buffers apart where an address could have been reused.
    pub serial: u64,
}

impl Handle {
    pub fn create(queues: &[&CommandQueue], flags: Flags) -> Result<Self> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        ensure!(!queues.is_empty(), InvalidInput, "a command buffer needs a queue");
        let (context, first) = (queues[0].context()?, queues[0].get_info::<queue::Device>()?);
        let functions = Functions::of(&first)?;
        for queue in queues {
            queue.ensure_in(context)?;
            ensure_able(&queue.get_info::<queue::Device>()?, flags, queues.len())?;
        }
        let mutable = flags.contains(Flags::MUTABLE).then(|| MutableFunctions::of(&first));
        let mutable = mutable.transpose()?;
        let queues = queues.iter().map(|queue| queue.try_clone()).collect::<Result<Vec<_>>>()?;
        let list = [CL_COMMAND_BUFFER_FLAGS_KHR, flags.bits(), 0];
        let list = or_null(if flags.is_empty() { &[] } else { &list[..] });
        // SAFETY: a queue is its handle, all are alive, the list is terminated, and the object comes
        // with one reference.
        let object = unsafe {
            let new = functions.clCreateCommandBufferKHR;
            let raw = create!(new, count(&queues)?, queues.as_ptr().cast(), list)?;
            Wrapper::from_raw(Id { raw, functions })
        };
        Ok(Self {
            object,
            context: context.try_clone()?,
            queues,
            mutable,
            serial: SERIAL.fetch_add(1, Relaxed),
        })
    }

    pub fn functions(&self) -> &'static Functions {
        self.object.id().functions
    }

    pub fn mutable_functions(&self) -> Result<&'static MutableFunctions> {
        let fixed = || error!(InvalidInput, "the command buffer lacks CommandBufferFlags::MUTABLE");
        self.mutable.ok_or_else(fixed)
    }

    pub fn ensure_owns(&self, point: SyncPoint, what: &str) -> Result<()> {
        ensure!(point.owner == self.serial, InvalidInput, "the {what} is another command buffer's");
        Ok(())
    }
}

fn ensure_able(device: &Device, flags: Flags, queues: usize) -> Result<()> {
    let unknown = flags - Flags::SIMULTANEOUS_USE - Flags::MUTABLE - Flags::DEVICE_SIDE_SYNC;
    ensure!(unknown.is_empty(), InvalidInput, "{unknown} is no flag of a command buffer");
    Functions::of(device)?;
    if flags.contains(Flags::MUTABLE) {
        MutableFunctions::of(device)?;
    }
    if flags.contains(Flags::SIMULTANEOUS_USE) {
        let able = device.get_info::<device::CommandBufferCapabilitiesKhr>()?;
        let able = able.contains(CommandBufferCapabilities::SIMULTANEOUS_USE);
        device.ensure_has(able, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR")?;
    }
    if queues > 1 || flags.contains(Flags::DEVICE_SIDE_SYNC) {
        let extension = "cl_khr_command_buffer_multi_device";
        device.ensure_extension(extension)?;
    }
    Ok(())
}
