//! Queries of a program's build on one device. They are answered by [`clGetProgramBuildInfo`].
//!
//! [`clGetProgramBuildInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetProgramBuildInfo

use crate::info::decode::Verbatim;
use crate::info::param::table;
use crate::info::subject;

table! {
    BuildInfo for subject::ProgramBuild {
        CL_PROGRAM_BUILD_STATUS = 0x1181 => Status: clhpp::BuildStatus, "1.0";
        CL_PROGRAM_BUILD_OPTIONS = 0x1182 => Options: String, "1.0";
        CL_PROGRAM_BUILD_LOG = 0x1183 => Log: String as Verbatim, "1.0";
        CL_PROGRAM_BINARY_TYPE = 0x1184 => BinaryType: clhpp::BinaryType, "1.2";
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE = 0x1185 => GlobalVariableTotalSize: usize, "2.0";
    }
}
