//! Value sets of programs and kernels.

use super::declare::open_enum;
use super::flags::flags;

open_enum! {
    /// The result of the last build, compile or link on one device.
    BuildStatus: i32 = cl_build_status {
        SUCCESS = CL_BUILD_SUCCESS,
        NONE = CL_BUILD_NONE,
        ERROR = CL_BUILD_ERROR,
        IN_PROGRESS = CL_BUILD_IN_PROGRESS,
    }
}

open_enum! {
    /// The kind of a program's binary, such as an executable or a library.
    BinaryType: u32 = cl_program_binary_type {
        NONE = CL_PROGRAM_BINARY_TYPE_NONE,
        COMPILED_OBJECT = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        LIBRARY = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        EXECUTABLE = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        INTERMEDIATE = CL_PROGRAM_BINARY_TYPE_INTERMEDIATE as 0x40E1,
    }
}

open_enum! {
    /// The address space of a kernel parameter.
    AddressQualifier: u32 = cl_kernel_arg_address_qualifier {
        GLOBAL = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        LOCAL = CL_KERNEL_ARG_ADDRESS_LOCAL,
        CONSTANT = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        PRIVATE = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    }
}

open_enum! {
    /// How a kernel uses an image or a pipe.
    AccessQualifier: u32 = cl_kernel_arg_access_qualifier {
        READ_ONLY = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        WRITE_ONLY = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        READ_WRITE = CL_KERNEL_ARG_ACCESS_READ_WRITE,
        NONE = CL_KERNEL_ARG_ACCESS_NONE,
    }
}

flags! {
    /// The qualifiers of a kernel parameter's type.
    TypeQualifier: u64 = cl_kernel_arg_type_qualifier {
        CONST = CL_KERNEL_ARG_TYPE_CONST,
        RESTRICT = CL_KERNEL_ARG_TYPE_RESTRICT,
        VOLATILE = CL_KERNEL_ARG_TYPE_VOLATILE,
        PIPE = CL_KERNEL_ARG_TYPE_PIPE,
    }
}
