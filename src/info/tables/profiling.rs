//! Queries of a command's timestamps, which are on the device's clock. They are answered by
//! [`clGetEventProfilingInfo`].
//!
//! [`clGetEventProfilingInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetEventProfilingInfo

use crate::info::param::table;
use crate::info::subject;

table! {
    ProfilingInfo for subject::EventProfiling {
        /// The time at which the host enqueued the command.
        CL_PROFILING_COMMAND_QUEUED = 0x1280 => CommandQueued: std::time::Duration, "1.0";
        /// The time at which the command was submitted to the device.
        CL_PROFILING_COMMAND_SUBMIT = 0x1281 => CommandSubmit: std::time::Duration, "1.0";
        /// The time at which the command started to run.
        CL_PROFILING_COMMAND_START = 0x1282 => CommandStart: std::time::Duration, "1.0";
        /// The time at which the command finished.
        CL_PROFILING_COMMAND_END = 0x1283 => CommandEnd: std::time::Duration, "1.0";
        /// The time at which the command and all kernels that it enqueued had finished.
        CL_PROFILING_COMMAND_COMPLETE = 0x1284 => CommandComplete: std::time::Duration, "2.0";
    }
}
