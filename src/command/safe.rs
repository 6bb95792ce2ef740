//! A launch that has passed the checks of a safe launcher, on its way to a queue or a recorder.

#![cfg_attr(not(all(feature = "macros", feature = "command-buffer")), allow(dead_code))]

use super::device_command::DeviceCommand;
use crate::handle::{CommandQueue, Event, Memory, Sampler};
use crate::object::kernel::safe_arg::Argument;

pub struct SafeLaunch<'a> {
    pub(crate) command: DeviceCommand<'a>,
    pub(crate) arguments: &'a [Argument<'a>],
    /// Those that the kernel may have got in place of the arguments'.
    pub(crate) samplers: &'a [Sampler],
    /// A buffer that it may have got in place of a record.
    pub(crate) spare: Option<&'a Memory>,
    /// `None` if the kernel checks nothing as it runs.
    pub(crate) record: Option<Box<dyn FaultRecord>>,
}

/// The memory in which one launch notes its first fault.
pub(crate) trait FaultRecord:
    Send + Sync + std::panic::RefUnwindSafe + std::panic::UnwindSafe
{
    /// Has a later wait report the fault of the launch that `end` stands for.
    fn watch(self: Box<Self>, queue: &CommandQueue, end: Event);

    /// Likewise for one run of a recorded launch. The next must wait for the event that this returns.
    #[cfg(feature = "command-buffer")]
    fn watch_run(&self, queue: &CommandQueue, end: Event) -> crate::Result<Event>;
}
