//! The priority and throttle hints of a queue.

const CL_QUEUE_PRIORITY_KHR: u64 = 0x1096;
const CL_QUEUE_THROTTLE_KHR: u64 = 0x1097;

/// A hint for [`CommandQueue::with_hints`](crate::CommandQueue::with_hints). A priority
/// (`cl_khr_priority_hints`) ranks a queue against others, and a throttle (`cl_khr_throttle_hints`)
/// trades speed for power. The default of both is medium, and a driver may ignore them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QueueHint {
    /// Runs the queue's commands at high priority (`CL_QUEUE_PRIORITY_HIGH_KHR`).
    HighPriority,
    /// Runs the queue's commands at medium priority (`CL_QUEUE_PRIORITY_MED_KHR`).
    MediumPriority,
    /// Runs the queue's commands at low priority (`CL_QUEUE_PRIORITY_LOW_KHR`).
    LowPriority,
    /// Runs at full speed, which uses the most power (`CL_QUEUE_THROTTLE_HIGH_KHR`).
    HighThrottle,
    /// Balances speed against power (`CL_QUEUE_THROTTLE_MED_KHR`).
    MediumThrottle,
    /// Uses the least power (`CL_QUEUE_THROTTLE_LOW_KHR`).
    LowThrottle,
}

impl QueueHint {
    /// The extension that defines it, and its key and value in a property list.
    #[inline]
    pub(super) fn property(self) -> (&'static str, [u64; 2]) {
        let priority = |level| ("cl_khr_priority_hints", [CL_QUEUE_PRIORITY_KHR, level]);
        let throttle = |level| ("cl_khr_throttle_hints", [CL_QUEUE_THROTTLE_KHR, level]);
        match self {
            Self::HighPriority => priority(1 << 0),
            Self::MediumPriority => priority(1 << 1),
            Self::LowPriority => priority(1 << 2),
            Self::HighThrottle => throttle(1 << 0),
            Self::MediumThrottle => throttle(1 << 1),
            Self::LowThrottle => throttle(1 << 2),
        }
    }
}
