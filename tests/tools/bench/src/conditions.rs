//! States of a process that turn a guard on. Objects that need no guard should not pay for it.

use crate::contender::{OPERATIONS, Objects, Operation, Outcome};
use clhpp::engine::BufferPool;
use clhpp::{CommandQueue, Context, DeviceType, MemFlags, Platform};
use std::mem::forget;

pub struct Condition {
    pub title: &'static str,
    /// The versions of the fake driver's platforms. The measured objects are of the first.
    pub platforms: &'static str,
    /// What it makes stays alive.
    pub enter: fn(&Objects) -> Outcome,
    /// The limits that differ from those of `OPERATIONS`.
    limits: &'static [(&'static [Operation], f64)],
}

const ONE: &str = "OpenCL 3.0 fake";
const COMMANDS: &[Operation] = {
    use Operation::*;
    &[Read, LaunchAfter, Fill, FillAfter, Copy, Wait]
};

/// The first is a process that has done nothing else.
pub const CONDITIONS: &[Condition] = &[
    Condition { title: "Plain", platforms: ONE, enter: |_| Ok(()), limits: &[] },
    Condition {
        title: "A second context",
        platforms: ONE,
        enter: |_| use_platform(0),
        limits: &[],
    },
    Condition {
        title: "Two platforms in use",
        platforms: "OpenCL 3.0 fake;OpenCL 3.0 fake",
        enter: |_| use_platform(1),
        limits: &[(COMMANDS, 1.5)],
    },
    Condition {
        title: "An unused 1.1 platform",
        platforms: "OpenCL 3.0 fake;OpenCL 1.1 fake",
        enter: |_| Ok(Platform::all()?[1].devices(DeviceType::ALL).map(forget)?),
        // Each device is looked up in the state table before it is retained or released.
        limits: &[(&[Operation::Devices], 1.30)],
    },
    Condition {
        title: "A sub-buffer",
        platforms: ONE,
        enter: |objects| Ok(objects.x.sub_buffer(..1, MemFlags::empty()).map(forget)?),
        limits: &[],
    },
    Condition {
        title: "A pool",
        platforms: ONE,
        enter: |Objects { context, queue, .. }| {
            let pool = BufferPool::new(context, 64)?;
            forget((pool.take::<u8>(queue, 64)?, pool));
            Ok(())
        },
        // A released buffer could be the pool's.
        limits: &[(&[Operation::Clone, Operation::Create], 1.25)],
    },
];

/// Makes another context, with a queue and an event.
fn use_platform(index: usize) -> Outcome {
    let devices = Platform::all()?[index].devices(DeviceType::ALL)?;
    let queue = CommandQueue::new(&Context::new(&devices)?, &devices[0])?;
    forget((queue.marker()?, queue));
    Ok(())
}

impl Condition {
    /// The most instructions that clhpp may take against C.
    pub fn limit(&self, operation: usize) -> f64 {
        let (operation, _, usual) = OPERATIONS[operation];
        self.limits
            .iter()
            .find(|(these, _)| these.contains(&operation))
            .map_or(usual, |&(_, limit)| limit)
    }
}
