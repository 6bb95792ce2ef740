//! Queries of a command's times, on the device's clock. C: `clGetEventProfilingInfo`.

use crate::info::param::table;
use crate::info::subject;

table! {
    ProfilingInfo for subject::EventProfiling {
        /// When the host enqueued it.
        CL_PROFILING_COMMAND_QUEUED = 0x1280 => CommandQueued: std::time::Duration, "1.0";
        /// When it was sent to the device.
        CL_PROFILING_COMMAND_SUBMIT = 0x1281 => CommandSubmit: std::time::Duration, "1.0";
        /// When it began to run.
        CL_PROFILING_COMMAND_START = 0x1282 => CommandStart: std::time::Duration, "1.0";
        /// When it ended.
        CL_PROFILING_COMMAND_END = 0x1283 => CommandEnd: std::time::Duration, "1.0";
        /// When the kernels that it enqueued had ended too.
        CL_PROFILING_COMMAND_COMPLETE = 0x1284 => CommandComplete: std::time::Duration, "2.0";
    }
}
