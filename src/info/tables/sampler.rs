//! Queries of a sampler. They are answered by [`clGetSamplerInfo`].
//!
//! [`clGetSamplerInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetSamplerInfo

use crate::info::decode::Terminated;
use crate::info::param::table;

table! {
    SamplerInfo for clhpp::Sampler {
        CL_SAMPLER_REFERENCE_COUNT = 0x1150 => ReferenceCount: u32, "1.0";
        CL_SAMPLER_CONTEXT = 0x1151 => Context: clhpp::Context, "1.0";
        CL_SAMPLER_NORMALIZED_COORDS = 0x1152 => NormalizedCoords: bool, "1.0";
        CL_SAMPLER_ADDRESSING_MODE = 0x1153 => AddressingMode: clhpp::AddressingMode, "1.0";
        CL_SAMPLER_FILTER_MODE = 0x1154 => FilterMode: clhpp::FilterMode, "1.0";
        CL_SAMPLER_PROPERTIES = 0x1158 => Properties: Vec<u64> as Terminated, "3.0";
    }
}
