//! Queries of one parameter of a kernel. They are answered by [`clGetKernelArgInfo`].
//!
//! [`clGetKernelArgInfo`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clGetKernelArgInfo

use crate::info::param::table;
use crate::info::subject;

table! {
    ArgInfo for subject::KernelArg {
        CL_KERNEL_ARG_ADDRESS_QUALIFIER = 0x1196 => AddressQualifier: clhpp::AddressQualifier, "1.2";
        CL_KERNEL_ARG_ACCESS_QUALIFIER = 0x1197 => AccessQualifier: clhpp::AccessQualifier, "1.2";
        /// The parameter's type as it was declared, without qualifiers or spaces.
        CL_KERNEL_ARG_TYPE_NAME = 0x1198 => TypeName: String, "1.2";
        CL_KERNEL_ARG_TYPE_QUALIFIER = 0x1199 => TypeQualifier: clhpp::TypeQualifier, "1.2";
        CL_KERNEL_ARG_NAME = 0x119A => Name: String, "1.2";
    }
}
