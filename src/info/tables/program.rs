//! Queries of a program. They are answered by [`clGetProgramInfo`].
//!
//! [`clGetProgramInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetProgramInfo

use crate::info::decode::Verbatim;
use crate::info::param::table;

table! {
    ProgramInfo for clhpp::Program {
        CL_PROGRAM_REFERENCE_COUNT = 0x1160 => ReferenceCount: u32, "1.0";
        CL_PROGRAM_CONTEXT = 0x1161 => Context: clhpp::Context, "1.0";
        CL_PROGRAM_NUM_DEVICES = 0x1162 => NumDevices: u32, "1.0";
        CL_PROGRAM_DEVICES = 0x1163 => Devices: Vec<clhpp::Device>, "1.0";
        /// The program's source. It is empty unless the program was created from source.
        CL_PROGRAM_SOURCE = 0x1164 => Source: String as Verbatim, "1.0";
        CL_PROGRAM_BINARY_SIZES = 0x1165 => BinarySizes: Vec<usize>, "1.0";
        /// One binary for each device, in the order of [`Devices`]. The query fails until the
        /// program has been built.
        CL_PROGRAM_BINARIES = 0x1166 => Binaries: Vec<Vec<u8>> as crate::info::binaries::Binaries, "1.0";
        CL_PROGRAM_NUM_KERNELS = 0x1167 => NumKernels: usize, "1.2";
        CL_PROGRAM_KERNEL_NAMES = 0x1168 => KernelNames: clhpp::NameList as crate::info::kernel_names::CountedNames, "1.2";
        /// The program's IL. It is empty unless the program was created from IL.
        CL_PROGRAM_IL = 0x1169 => Il: Vec<u8>, "2.1";
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT = 0x116A => ScopeGlobalCtorsPresent: bool, "2.2", deprecated "3.0";
        CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT = 0x116B => ScopeGlobalDtorsPresent: bool, "2.2", deprecated "3.0";
        CL_PROGRAM_IL_KHR = 0x1169 => IlKhr: Vec<u8>, "cl_khr_il_program";
        CL_PROGRAM_NUM_HOST_PIPES_INTEL = 0x4216 => NumHostPipesIntel: usize, "cl_intel_program_scope_host_pipe";
        CL_PROGRAM_HOST_PIPE_NAMES_INTEL = 0x4217 => HostPipeNamesIntel: clhpp::NameList, "cl_intel_program_scope_host_pipe";
    }
}
