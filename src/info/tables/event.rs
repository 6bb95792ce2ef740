//! Queries of an event. They are answered by [`clGetEventInfo`].
//!
//! [`clGetEventInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetEventInfo

use crate::info::param::table;
use crate::values::ext;

table! {
    EventInfo for clhpp::Event {
        /// The id of the event's queue, or `None` for a user event. It is only an id because an
        /// event can outlive its queue.
        CL_EVENT_COMMAND_QUEUE = 0x11D0 => CommandQueue: Option<clhpp::handle::QueueId>, "1.0";
        CL_EVENT_COMMAND_TYPE = 0x11D1 => CommandType: clhpp::CommandType, "1.0";
        CL_EVENT_REFERENCE_COUNT = 0x11D2 => ReferenceCount: u32, "1.0";
        CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3 => CommandExecutionStatus: clhpp::ExecutionStatus, "1.0";
        CL_EVENT_CONTEXT = 0x11D4 => Context: clhpp::Context, "1.1";
        CL_EVENT_COMMAND_TERMINATION_REASON_ARM = 0x41ED => CommandTerminationReasonArm: ext::TerminationReasonArm, "cl_arm_controlled_kernel_termination";
    }
}
