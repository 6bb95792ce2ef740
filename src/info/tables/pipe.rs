//! Queries of a pipe. They are answered by [`clGetPipeInfo`].
//!
//! [`clGetPipeInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetPipeInfo

use crate::info::decode::Terminated;
use crate::info::param::table;
use crate::info::subject;

table! {
    PipeInfo for subject::Pipe {
        /// The size of a packet, in bytes.
        CL_PIPE_PACKET_SIZE = 0x1120 => PacketSize: u32, "2.0";
        CL_PIPE_MAX_PACKETS = 0x1121 => MaxPackets: u32, "2.0";
        CL_PIPE_PROPERTIES = 0x1122 => Properties: Vec<isize> as Terminated, "3.0";
    }
}
