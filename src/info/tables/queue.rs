//! Queries of a queue. They are answered by [`clGetCommandQueueInfo`].
//!
//! [`clGetCommandQueueInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetCommandQueueInfo

use crate::info::decode::Terminated;
use crate::info::param::table;

table! {
    QueueInfo for clhpp::CommandQueue {
        CL_QUEUE_CONTEXT = 0x1090 => Context: clhpp::Context, "1.0";
        CL_QUEUE_DEVICE = 0x1091 => Device: clhpp::Device, "1.0";
        CL_QUEUE_REFERENCE_COUNT = 0x1092 => ReferenceCount: u32, "1.0";
        CL_QUEUE_PROPERTIES = 0x1093 => Properties: clhpp::QueueProperties, "1.0";
        /// The size of an on-device queue, in bytes. The query fails for a host queue.
        CL_QUEUE_SIZE = 0x1094 => Size: u32, "2.0";
        /// The id of the device's default queue. It is only an id because that queue may no longer
        /// be alive.
        CL_QUEUE_DEVICE_DEFAULT = 0x1095 => DeviceDefault: Option<clhpp::handle::QueueId>, "2.1";
        /// The keys and values as they were given, without the terminating zero.
        CL_QUEUE_PROPERTIES_ARRAY = 0x1098 => PropertiesArray: Vec<u64> as Terminated, "3.0";
        CL_QUEUE_FAMILY_INTEL = 0x418C => FamilyIntel: u32, "cl_intel_command_queue_families";
        CL_QUEUE_INDEX_INTEL = 0x418D => IndexIntel: u32, "cl_intel_command_queue_families";
    }
}
